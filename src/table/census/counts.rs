//! One census, as far as it is known.

use std::collections::BTreeMap;

use num_bigint::BigUint;
use num_traits::ToPrimitive;
use xxhash_rust::xxh3::xxh3_64;

use super::{Origin, Subject};
use crate::error::Result;
use crate::puzzle::Puzzle;
use crate::puzzle::answer::Answer;
use crate::search::Counts;
use crate::table::{Cells, Column, Count, Credit, ExtraColumns, Facts, Notes, Schema, schema};

/// A search gives every count. A file may give only the totals, and may have been filtered or rounded.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Census {
    pub(crate) subject: Subject,
    /// By ply. A summary has the last at most.
    pub(super) counts: BTreeMap<u32, Count>,
    /// The last ply that is known to reach something new.
    pub(super) last_ply: u32,
    /// The sum of all counts up to `last_ply`, where a summary states it.
    pub(super) stated_total: Option<Count>,
    /// Whether nothing lies beyond `last_ply`.
    pub(super) has_ended: bool,
    pub(crate) goal: GoalPly,
    /// Of the counts.
    pub(super) credit: Credit,
    /// By ply. A summary's stand at 0.
    pub(super) notes: BTreeMap<u32, Notes>,
    /// The name of the file that it was read from.
    pub(crate) source: String,
}

/// Where a census meets its goal. The counts do not depend on the goal, so a puzzle's file may get another one.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct GoalPly {
    /// The ply that first reaches it.
    pub(crate) ply: Option<u32>,
    /// Of a puzzle's goal. With it, no `ply` means that the census does not get there. A release did not store it.
    pub(super) fingerprint: Option<u64>,
    /// This run has found it, so it is about the goal that the puzzle's file has now.
    pub(super) is_current: bool,
}

/// With its newline, for censuses that are printed one by one.
pub(crate) fn census_header(schema: Schema, with: ExtraColumns) -> String {
    schema::header(&streamed_columns(schema, with))
}

fn streamed_columns(schema: Schema, with: ExtraColumns) -> Vec<Column> {
    let goal = (with.puzzles && schema == Schema::ByPly).then_some(Column::GoalFingerprint);
    schema.columns_around(with, goal.as_slice())
}

impl Census {
    pub(crate) fn new(subject: Subject, counts: &Counts) -> Self {
        Self {
            counts: (0..).zip(counts.by_ply.iter().map(|&count| count.into())).collect(),
            last_ply: counts.by_ply.len().saturating_sub(1) as u32,
            has_ended: counts.complete,
            ..Self::blank(subject)
        }
    }

    pub(crate) fn credited(self, credit: Credit) -> Self {
        Self { credit, ..self }
    }

    /// Gives it the credit of those of the two that it was merged from which say all that it does.
    pub(super) fn take_credit(&mut self, older: &Self, newer: &Self) {
        let extent = |census: &Self| (census.last_ply, census.has_ended, census.total_up_to(census.last_ply));
        let [older, newer] = [older, newer].map(|census| (&census.credit, extent(census) == extent(self)));
        self.credit = Credit::merged(older, newer);
    }

    pub(super) fn blank(subject: Subject) -> Self {
        let (counts, goal, credit, notes, source) = Default::default();
        Self { subject, counts, last_ply: 0, stated_total: None, has_ended: false, goal, credit, notes, source }
    }

    /// Stored files hold it.
    pub(crate) fn goal_fingerprint(puzzle: &Puzzle) -> u64 {
        xxh3_64(puzzle.goal().to_string().as_bytes())
    }

    pub(crate) fn last_ply(&self) -> u32 {
        self.last_ply
    }

    /// The first ply up to the last that has no count.
    pub(crate) fn first_gap(&self) -> Option<u32> {
        (0..=self.last_ply).find(|ply| !self.counts.contains_key(ply))
    }

    /// The counts from ply 0 on, up to the first that is missing or not exact.
    pub(crate) fn exact_counts(&self) -> impl Iterator<Item = &BigUint> {
        (0..).map_while(|ply| self.counts.get(&ply)?.exact())
    }

    /// What is reached up to `ply`, if that is known exactly.
    pub(in crate::table) fn total_up_to(&self, ply: u32) -> Option<BigUint> {
        let summed = || (0..=ply).map(|ply| self.counts.get(&ply)?.exact()).sum();
        let stated = self.stated_total.as_ref().filter(|_| ply == self.last_ply);
        stated.and_then(Count::exact).cloned().or_else(summed)
    }

    /// Whether a file of this kind needs no search as far as `ply`.
    pub(super) fn reaches(&self, ply: u32, schema: Schema) -> bool {
        let is_known = match schema {
            Schema::Summary => {
                self.total_up_to(self.last_ply).is_some() && (!self.has_ended || self.facts().has_census())
            }
            _ => self.exact_counts().count() > ply.min(self.last_ply) as usize,
        };
        is_known && (self.has_ended || ply <= self.last_ply)
    }

    /// Whether it is known to stop before the search would have. One of unknown origin does not say.
    pub(crate) fn is_partial(&self, schema: Schema) -> bool {
        self.complete(schema) == Some(false)
    }

    /// Whether a count was rounded, or may have been cut short.
    pub(crate) fn has_inexact_counts(&self) -> bool {
        self.counts.values().chain(&self.stated_total).any(|count| count.inexactness.is_some())
    }

    /// What its column `complete` says.
    fn complete(&self, schema: Schema) -> Option<bool> {
        let is_whole = self.has_ended && (schema == Schema::Summary || self.first_gap().is_none());
        match (&self.subject.origin, schema) {
            (Origin::Unknown, Schema::Summary) => (!is_whole).then_some(false),
            (Origin::Unknown, _) => None,
            _ => Some(is_whole),
        }
    }

    /// A partial census gives none.
    pub(crate) fn facts(&self) -> Facts {
        if !self.has_ended {
            return Facts::default();
        }
        let antipodes = self.counts.get(&self.last_ply).and_then(Count::exact).cloned();
        Facts { reachable: self.total_up_to(self.last_ply), max_ply: Some(self.last_ply), antipodes, solutions: None }
    }

    /// Each ply with its count, which is only good for drawing.
    pub(crate) fn points(&self) -> impl Iterator<Item = (u32, f64)> + Clone {
        /// Leaves an axis room above it.
        const MAX_DRAWN: f64 = 1e300;
        self.counts.iter().map(|(&ply, count)| (ply, count.value.to_f64().unwrap_or(f64::MAX).min(MAX_DRAWN)))
    }

    /// Each with its newline.
    pub(crate) fn csv_lines(&self, schema: Schema, with: ExtraColumns) -> String {
        let columns = streamed_columns(schema, with);
        self.cells(schema).iter().map(|cells| schema::line(&columns, cells)).collect()
    }

    /// A partial summary has the totals so far. Each line of a whole census names the last ply, so that a file that was
    /// cut or filtered shows it.
    pub(crate) fn cells(&self, schema: Schema) -> Vec<Cells> {
        let Credit { method, seconds, version } = self.credit.clone();
        let common = Cells { complete: self.complete(schema), method, seconds, version, ..self.subject.cells() };
        let notes = |ply| self.notes.get(&ply).cloned().unwrap_or_default();
        if schema == Schema::Summary {
            let summary = Cells {
                configs: self.subject.configs.as_ref().map(Count::to_string),
                reachable: self.total_up_to(self.last_ply).map(Count::from).or(self.stated_total.clone()),
                max_ply: Some(self.last_ply),
                antipodes: self.counts.get(&self.last_ply).filter(|_| self.has_ended).cloned(),
                notes: notes(0),
                ..common
            };
            return vec![summary.vouched_for()];
        }
        let max_ply = (common.complete == Some(true)).then_some(self.last_ply);
        let line = |(&ply, count): (&u32, &Count)| Cells {
            ply: Some(ply),
            count: Some(count.clone()),
            max_ply,
            goal_ply: self.goal.ply,
            goal_fingerprint: self.goal.fingerprint,
            notes: notes(ply),
            ..common.clone()
        };
        self.counts.iter().map(line).map(Cells::vouched_for).collect()
    }

    /// Enters the goal's ply, if `answer` tells at which ply of this census it is, or that it is at none. Says whether.
    pub(crate) fn meet(&mut self, puzzle: &Puzzle, answer: Answer) -> Result<bool> {
        let plies = answer.plies();
        let is_beyond = plies.min().is_none_or(|least| least > self.last_ply);
        if is_beyond && self.has_ended && plies.max().is_some() {
            return Err(
                self.contradiction(&format!("the census ends at ply {}, but the goal takes {plies}", self.last_ply))
            );
        }
        let ply = plies.value().filter(|_| !is_beyond);
        if is_beyond || ply.is_some() {
            let fingerprint = self.subject.as_swap().is_none().then(|| Self::goal_fingerprint(puzzle));
            self.goal = GoalPly { ply, fingerprint, is_current: true };
        }
        Ok(is_beyond || ply.is_some())
    }

    /// Whether its `goal_ply`, even an empty one, is known to be true of this puzzle.
    pub(crate) fn knows_goal_of(&self, puzzle: &Puzzle) -> bool {
        match self.subject.origin {
            // Every piece of a swap has to move.
            Origin::Swap(_) => self.goal.ply.is_some() || (self.last_ply as usize) < puzzle.start().pieces().count(),
            _ => self.goal.fingerprint == Some(Self::goal_fingerprint(puzzle)),
        }
    }

    /// What this and another census of the same subject say of the goal together.
    pub(super) fn goal_with(&self, newer: &Self) -> Result<GoalPly> {
        let (old, new) = (self.goal, newer.goal);
        let extent = |census: &Self| (census.last_ply, census.has_ended);
        // That a census does not get there says nothing of one that goes further.
        let holds = |census: &&Self| census.goal.ply.is_some() || extent(census) == extent(self).max(extent(newer));
        let holding = [self, newer].into_iter().filter(holds);
        if old.fingerprint != new.fingerprint {
            let rank = |census: &&Self| {
                let GoalPly { ply, fingerprint, is_current } = census.goal;
                let is_evidence = holds(census) && (ply.is_some() || census.has_ended || is_current);
                (is_evidence, is_current, fingerprint.is_some())
            };
            if rank(&self) == rank(&newer) && rank(&self).0 {
                let remedy = "run its census into the older file again, or rename one of the puzzles";
                return Err(self.contradiction(&format!("goal_ply is about two different goals; {remedy}")));
            }
            return Ok(holding.max_by_key(rank).map(|census| census.goal).unwrap_or_default());
        }
        // An empty cell says nothing where it may also stand for a ply that is not known.
        let denies = |census: &Self, ply| {
            let is_known = census.goal.fingerprint.is_some() || census.goal.is_current;
            census.goal.ply.map_or(is_known && ply <= census.last_ply, |own| own != ply)
        };
        if new.ply.is_some_and(|ply| denies(self, ply)) || old.ply.is_some_and(|ply| denies(newer, ply)) {
            let [old, new] = [old, new].map(|goal| goal.ply.map_or("empty".to_owned(), |ply| ply.to_string()));
            return Err(self.contradiction(&format!("goal_ply {new} contradicts the earlier {old}")));
        }
        Ok(holding.map(|census| census.goal).max_by_key(|goal| (goal.ply, goal.is_current)).unwrap_or_default())
    }
}
