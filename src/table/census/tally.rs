//! One census, as far as it is known.

use std::collections::BTreeMap;

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::goal::GoalPly;
use super::subject::{Origin, Subject};
use crate::search::Counts;
use crate::table::column::{Cells, Column};
use crate::table::count::Count;
use crate::table::facts::Facts;
use crate::table::notes::Notes;
use crate::table::schema::{self, ExtraColumns, Schema};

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
    /// By ply. A summary's stand at 0.
    pub(super) notes: BTreeMap<u32, Notes>,
    /// The name of the file that it was read from.
    pub(crate) source: String,
}

/// With its newline, for censuses that are printed one by one: those of a puzzle file, or of swaps.
pub(crate) fn census_header(schema: Schema, is_puzzle: bool) -> String {
    schema::header(&streamed_columns(schema, is_puzzle))
}

fn streamed_columns(schema: Schema, is_puzzle: bool) -> Vec<Column> {
    let goal = (is_puzzle && schema == Schema::ByPly).then_some(Column::GoalFingerprint);
    schema.columns(ExtraColumns::default()).into_iter().chain(goal).collect()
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

    pub(super) fn blank(subject: Subject) -> Self {
        let (counts, goal, notes, source) = Default::default();
        Self { subject, counts, last_ply: 0, stated_total: None, has_ended: false, goal, notes, source }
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
    pub(super) fn total_up_to(&self, ply: u32) -> Option<BigUint> {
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
    pub(crate) fn csv_lines(&self, schema: Schema) -> String {
        let columns = streamed_columns(schema, self.subject.as_swap().is_none());
        self.cells(schema).iter().map(|cells| schema::line(&columns, cells)).collect()
    }

    /// A partial summary has the totals so far. Each line of a whole census names the last ply, so that a file that was
    /// cut or filtered shows it.
    pub(in crate::table) fn cells(&self, schema: Schema) -> Vec<Cells> {
        let common = Cells { complete: self.complete(schema), ..self.subject.cells() };
        let notes = |ply| self.notes.get(&ply).cloned().unwrap_or_default();
        if schema == Schema::Summary {
            return vec![
                Cells {
                    configs: self.subject.configs.as_ref().map(Count::to_string),
                    reachable: self.total_up_to(self.last_ply).map(Count::from).or(self.stated_total.clone()),
                    max_ply: Some(self.last_ply),
                    antipodes: self.counts.get(&self.last_ply).filter(|_| self.has_ended).cloned(),
                    notes: notes(0),
                    ..common
                }
                .vouched_for(),
            ];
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
}
