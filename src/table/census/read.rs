//! Gathers a file's lines into censuses.

use std::collections::BTreeMap;

use super::counts::GoalPly;
use super::{Census, Origin, Subject};
use crate::error::{Error, Result};
use crate::table::cell::missing;
use crate::table::{
    CellReader, Cells, Column, Credit, Extras, Fit, Inexact, ReadLine, RoundedCells, Schema, Sheet, theorem,
};

/// What a file says, and what is wrong with it.
pub(crate) struct CensusFile {
    pub(crate) schema: Schema,
    /// In order, each subject once.
    pub(crate) censuses: Vec<Census>,
    /// Contradictions, each with its place.
    pub(crate) faults: Vec<Error>,
    /// The plies that are missing.
    pub(crate) gaps: Vec<String>,
    /// Whether a count may have been cut short.
    pub(crate) is_cut: bool,
    /// The first line with a number that only a complete census has, in one that is not. That number is not read.
    pub(crate) stray_line: Option<usize>,
    /// The first line of a census that is called complete, but names no last ply. It is read as a partial one.
    pub(crate) endless_line: Option<usize>,
    pub(crate) extras: Extras,
}

/// A census whose lines are being read.
struct Draft {
    census: Census,
    first_line: usize,
    /// The last ply that `max_ply` names on a line that is `complete`, or without that column the last such line's own.
    end: Option<u32>,
    is_called_complete: bool,
    /// The greatest `goal_ply`, `complete` and `ply` of a line with a `goal_fingerprint`.
    fingerprinted: (Option<u32>, bool, u32),
}

impl CensusFile {
    /// Fails only if a line is malformed. It goes on past a false one.
    pub(crate) fn read(sheet: &Sheet, schema: Schema) -> Result<Self> {
        let (mut drafts, mut rounded, mut faults) = (BTreeMap::new(), RoundedCells::default(), vec![]);
        let mut stray_line = None;
        let CellReader { extras, is_cut, .. } = CellReader::new(sheet, schema, |line, columns| {
            let Cells { complete, max_ply, antipodes, .. } = &line.cells;
            if *complete != Some(true) && (antipodes.is_some() || schema == Schema::ByPly && max_ply.is_some()) {
                stray_line.get_or_insert(line.number);
            }
            let subject = Subject::read(line)?;
            let key = subject.owned_key();
            let draft = drafts.entry(key).or_insert_with(|| Draft {
                census: Census { source: sheet.name.clone(), ..Census::blank(subject.clone().completed()) },
                first_line: line.number,
                end: None,
                is_called_complete: false,
                fingerprinted: Default::default(),
            });
            let added = match schema {
                Schema::Summary => draft.add_summary(line, subject, &mut rounded),
                _ => {
                    // The lines of two censuses may have been joined, and the one that goes further says it all.
                    let is_further = draft.census.counts.is_empty()
                        || line.cells.complete == Some(true)
                        || line.cells.ply > Some(draft.census.last_ply);
                    if is_further && draft.end.is_none() {
                        draft.census.credit = credit(&line.cells);
                    }
                    draft.add_ply(line, &subject, columns.contains(&Column::MaxPly))
                }
            };
            let damage = line.damage.as_deref().map(|cause| draft.census.contradiction(cause));
            match added.and(damage.map_or(Ok(()), Err)) {
                Err(error @ Error::Contradiction(_)) => faults.push(sheet.at(line.number, error)),
                other => other?,
            }
            Ok(())
        })?;
        let mut file =
            Self { schema, censuses: vec![], faults, gaps: vec![], is_cut, stray_line, endless_line: None, extras };
        file.extras.warnings.extend(rounded.warning(&sheet.name, Column::Configs));
        drafts.into_values().for_each(|draft| file.finish(draft, sheet));
        Ok(file)
    }

    fn finish(
        &mut self,
        Draft { mut census, first_line, end, is_called_complete, fingerprinted }: Draft,
        sheet: &Sheet,
    ) {
        self.endless_line = self.endless_line.or((is_called_complete && end.is_none()).then_some(first_line));
        if let Some(end) = end {
            (census.last_ply, census.has_ended) = (end, true);
        }
        // The lines of a shorter census may have been appended, and their goal is not known to be that of the others.
        let (goal_ply, is_complete, ply) = fingerprinted;
        let is_whole = goal_ply.is_some() || is_complete || (!census.has_ended && ply == census.last_ply);
        census.goal.fingerprint.take_if(|_| goal_ply != census.goal.ply || !is_whole);
        self.is_cut |= census.counts.values().any(|count| count.inexactness == Some(Inexact::Cut));
        if let Some(ply) = census.first_gap().filter(|_| self.schema == Schema::ByPly) {
            self.gaps.push(format!("{}: the census of {} lacks ply {ply}", sheet.name, census.subject));
        }
        let proved = census.subject.as_swap().and_then(theorem::row);
        let refuted = proved.and_then(|row| census.check_against(&row).err());
        let place = format!("{}, line {first_line}", sheet.name);
        self.extras.refuted.extend(refuted.map(|error| format!("{place}: {error} by {}", theorem::NAME)));
        // One of unknown origin is only held to this by `strict_faults`, so that whatever opened once still opens.
        match census.check() {
            Err(error) if census.subject.origin != Origin::Unknown => self.faults.push(sheet.at(first_line, error)),
            _ => self.censuses.push(census),
        }
    }

    /// The faults, with those of the censuses of unknown origin.
    pub(crate) fn strict_faults(&self) -> Vec<String> {
        let more =
            self.censuses.iter().filter_map(|census| Some(format!("{}: {}", census.source, census.check().err()?)));
        self.faults.iter().map(Error::to_string).chain(more).collect()
    }
}

fn credit(cells: &Cells) -> Credit {
    Credit { method: cells.method, seconds: cells.seconds, version: cells.version.clone() }
}

impl Draft {
    fn add_ply(&mut self, ReadLine { cells, .. }: &ReadLine, subject: &Subject, has_max_ply: bool) -> Result<()> {
        let census = &mut self.census;
        let (ply, count) =
            (cells.ply.ok_or_else(|| missing("ply"))?, cells.count.as_ref().ok_or_else(|| missing("count"))?);
        census.subject = census.subject.merged_with(subject)?;
        match census.counts.get(&ply) {
            Some(earlier) if earlier.contradicts(count) => {
                return Err(census.contradiction(&format!(
                    "the count at ply {ply} is {count}, and was {earlier} on an earlier line"
                )));
            }
            Some(_) if count.inexactness.is_some() => {}
            _ => drop(census.counts.insert(ply, count.clone())),
        }
        census.last_ply = census.last_ply.max(ply);
        // Each line says it of the whole census, and an empty cell may have been cut off.
        let (earlier, fingerprint) = (census.goal, cells.goal_fingerprint.filter(|_| cells.puzzle.is_some()));
        if earlier.fingerprint.zip(fingerprint).is_some_and(|(earlier, goal)| earlier != goal) {
            return Err(census.contradiction("goal_fingerprint was another on an earlier line"));
        }
        if let Some((earlier, ply)) = earlier.ply.zip(cells.goal_ply).filter(|(earlier, ply)| earlier != ply) {
            return Err(census.contradiction(&format!("goal_ply {ply} contradicts the earlier {earlier}")));
        }
        census.goal.ply = earlier.ply.or(cells.goal_ply);
        census.goal.fingerprint = earlier.fingerprint.or(fingerprint);
        if fingerprint.is_some() {
            self.fingerprinted = self.fingerprinted.max((cells.goal_ply, cells.complete == Some(true), ply));
        }
        if !cells.notes.0.is_empty() {
            census.notes.entry(ply).or_default().join(&cells.notes);
        }
        let is_complete = cells.complete == Some(true) && subject.origin != Origin::Unknown;
        self.is_called_complete |= is_complete;
        match (is_complete, self.end, cells.max_ply) {
            (false, ..) => {}
            (true, Some(earlier), Some(end)) if earlier != end => {
                return Err(census.contradiction(&format!("max_ply is {end}, and was {earlier} on an earlier line")));
            }
            (true, earlier, end) => self.end = earlier.max(if has_max_ply { end } else { Some(ply) }),
        }
        Ok(())
    }

    fn add_summary(&mut self, line: &ReadLine, subject: Subject, rounded: &mut RoundedCells) -> Result<()> {
        let cells = &line.cells;
        let last_ply = cells.max_ply.ok_or_else(|| missing("max_ply"))?;
        // The first version wrote no partial summary.
        let has_ended = cells.complete.unwrap_or(subject.origin == Origin::Unknown);
        let census = Census {
            counts: cells.antipodes.iter().filter(|_| has_ended).map(|count| (last_ply, count.clone())).collect(),
            last_ply,
            stated_total: cells.reachable.clone(),
            has_ended,
            goal: GoalPly::default(),
            credit: credit(cells),
            notes: [(0, cells.notes.clone())].into_iter().filter(|(_, notes)| !notes.0.is_empty()).collect(),
            source: self.census.source.clone(),
            subject: subject.completed(),
        };
        self.census = if line.number == self.first_line { census } else { self.census.merged_with(&census)? };
        let (Some(text), Some(configs)) = (&cells.configs, &self.census.subject.configs) else { return Ok(()) };
        match self.census.subject.fit_of_configs(text) {
            Some(Fit::Wrong) => {
                return Err(self.census.contradiction(&format!("configs is {text}, but the board has {configs}")));
            }
            Some(Fit::Rounded) => rounded.add(line.number, text),
            None if configs.inexactness == Some(Inexact::Rounded) => rounded.add(line.number, text),
            _ => {}
        }
        Ok(())
    }
}
