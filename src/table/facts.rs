//! What is known of a puzzle beside its shortest lengths.

use std::fmt::Display;

use num_bigint::BigUint;

use super::{Cells, Column, Count, ExtraColumns, Subject};
use crate::puzzle::answer::{Answer, Bounds, Length};
use crate::search::{Counts, Report};

/// Each is exact, or `None`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Facts {
    pub(crate) reachable: Option<BigUint>,
    pub(crate) max_ply: Option<u32>,
    /// The configurations first reached at `max_ply`.
    pub(crate) antipodes: Option<BigUint>,
    /// The shortest lines. 0 if the goal is unreachable.
    pub(crate) solutions: Option<BigUint>,
}

impl Facts {
    /// A partial census gives none.
    pub(crate) fn of_census(counts: &Counts) -> Self {
        let Some(&last) = counts.by_ply.last().filter(|_| counts.complete) else { return Self::default() };
        Self {
            reachable: Some(counts.by_ply.iter().copied().sum()),
            max_ply: Some(counts.by_ply.len() as u32 - 1),
            antipodes: Some(last.into()),
            solutions: None,
        }
    }

    pub(crate) fn of_report(report: &Report) -> Self {
        let has_no_line = report.request.count && report.bounds() == Bounds::Impossible;
        let solutions = report.line_count().cloned().or(has_no_line.then_some(BigUint::ZERO));
        Self { solutions, ..report.counts.as_ref().map(Self::of_census).unwrap_or_default() }
    }

    pub(super) fn of_cells(cells: &Cells) -> Self {
        let exact = |count: &Option<Count>| count.as_ref()?.exact().cloned();
        Self {
            reachable: exact(&cells.reachable),
            max_ply: cells.max_ply,
            antipodes: exact(&cells.antipodes),
            solutions: exact(&cells.solutions),
        }
    }

    pub(super) fn fill(&self, cells: Cells) -> Cells {
        Cells {
            reachable: self.reachable.clone().map(Count::from),
            max_ply: self.max_ply,
            antipodes: self.antipodes.clone().map(Count::from),
            solutions: self.solutions.clone().map(Count::from),
            solutions_check: self.solutions.as_ref().map(Count::remainder),
            ..cells
        }
    }

    /// Those that a census gives.
    pub(super) fn census(&self) -> impl Eq {
        (&self.reachable, self.max_ply, &self.antipodes)
    }

    pub(crate) fn has_census(&self) -> bool {
        self.reachable.is_some() && self.max_ply.is_some() && self.antipodes.is_some()
    }

    /// The columns that it has something to write in.
    pub(super) fn columns(&self) -> ExtraColumns {
        let census = self.reachable.is_some() || self.max_ply.is_some() || self.antipodes.is_some();
        ExtraColumns { census, solutions: self.solutions.is_some(), ..ExtraColumns::default() }
    }

    /// All that either knows, or how they differ.
    pub(super) fn merged_with(&self, newer: &Self) -> Result<Self, String> {
        Ok(Self {
            reachable: agreed(Column::Reachable, &self.reachable, &newer.reachable)?,
            max_ply: agreed(Column::MaxPly, &self.max_ply, &newer.max_ply)?,
            antipodes: agreed(Column::Antipodes, &self.antipodes, &newer.antipodes)?,
            solutions: agreed(Column::Solutions, &self.solutions, &newer.solutions)?,
        })
    }

    /// Says why these cannot be the facts of a puzzle with this answer.
    pub(super) fn check(&self, subject: &Subject, answer: Answer) -> Result<(), String> {
        match (&self.solutions, answer.plies()) {
            (Some(count), Bounds::Impossible) if *count != BigUint::ZERO => {
                return Err(format!("solutions is {count}, but the goal is unreachable"));
            }
            (Some(count), plies) if *count == BigUint::ZERO && plies.max().is_some() => {
                return Err(format!("solutions is 0, but plies is {plies}"));
            }
            _ => {}
        }
        if !self.columns().census {
            return Ok(());
        }
        // The goal is reached where a line is known, and each ply on the way reaches something.
        let reached = Length::ALL.into_iter().filter_map(|length| {
            let bounds = length.of(answer).filter(|bounds| bounds.max().is_some())?;
            Some((bounds.min()?, length, bounds))
        });
        let farthest = reached.max_by_key(|&(min, ..)| min);
        if let Some((max_ply, (min, length, bounds))) = self.max_ply.zip(farthest)
            && max_ply < min
        {
            return Err(format!("max_ply is {max_ply}, but {length} is {bounds}"));
        }
        let antipodes = self.antipodes.clone().unwrap_or(1_u32.into());
        if antipodes == BigUint::ZERO {
            return Err("antipodes is 0, but the last ply reaches something".to_owned());
        }
        let least = antipodes + self.max_ply.or(farthest.map(|(min, ..)| min)).unwrap_or(0);
        let configs = subject.configurations().and_then(|configs| configs.exact().cloned());
        let configs_below = |count: &BigUint| configs.as_ref().filter(|&configs| configs < count);
        match &self.reachable {
            Some(reachable) if let Some(configs) = configs_below(reachable) => {
                Err(format!("reachable is {reachable}, but configs is {configs}"))
            }
            Some(reachable) if *reachable < least => {
                Err(format!("reachable is {reachable}, but the plies and the antipodes take at least {least}"))
            }
            Some(reachable) if self.max_ply == Some(0) && *reachable != 1_u32.into() => {
                Err(format!("reachable is {reachable}, but max_ply is 0"))
            }
            None if let Some(configs) = configs_below(&least) => {
                Err(format!("max_ply and antipodes take at least {least}, but configs is {configs}"))
            }
            _ => Ok(()),
        }
    }
}

fn agreed<T: Clone + Eq + Display>(column: Column, old: &Option<T>, new: &Option<T>) -> Result<Option<T>, String> {
    match (old, new) {
        (Some(old), Some(new)) if old != new => Err(format!("{column} {new} contradicts the earlier {old}")),
        _ => Ok(old.clone().or_else(|| new.clone())),
    }
}

const COUNTS: [Column; 3] = [Column::Reachable, Column::Antipodes, Column::Solutions];

/// The facts that a file has only rounded or cut short. They stay in the file until the exact ones come.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct InexactFacts {
    /// Of [`COUNTS`].
    counts: [Option<Count>; 3],
    /// That of the true `solutions`.
    solutions_check: Option<u32>,
}

impl InexactFacts {
    pub(super) fn of_cells(cells: &Cells) -> Self {
        let counts = [&cells.reachable, &cells.antipodes, &cells.solutions];
        let counts = counts.map(|count| count.clone().filter(|count| count.inexactness.is_some()));
        Self { solutions_check: counts[2].as_ref().and(cells.solutions_check), counts }
    }

    pub(super) fn fill(&self, cells: Cells) -> Cells {
        let [reachable, antipodes, solutions] = self.counts.clone();
        Cells {
            reachable: cells.reachable.or(reachable),
            antipodes: cells.antipodes.or(antipodes),
            solutions: cells.solutions.or(solutions),
            solutions_check: cells.solutions_check.or(self.solutions_check),
            ..cells
        }
    }

    pub(super) fn or(&self, other: &Self) -> Self {
        let counts = std::array::from_fn(|at| self.counts[at].clone().or_else(|| other.counts[at].clone()));
        Self { counts, solutions_check: self.solutions_check.or(other.solutions_check) }
    }

    /// Drops those that are known exactly, or says which of them is not what was left of the exact one.
    pub(super) fn settle(&mut self, facts: &Facts) -> Result<(), String> {
        let exact = [&facts.reachable, &facts.antipodes, &facts.solutions];
        for ((column, count), exact) in COUNTS.into_iter().zip(&mut self.counts).zip(exact) {
            let Some(exact) = exact.clone().map(Count::from) else { continue };
            if let Some(count) = count.take().filter(|count| count.contradicts(&exact)) {
                return Err(format!("{column} {exact} contradicts {count}"));
            }
        }
        let Some(exact) = &facts.solutions else { return Ok(()) };
        match self.solutions_check.take().filter(|&check| check != Count::remainder(exact)) {
            Some(check) => Err(format!("solutions {exact} does not fit the solutions_check {check}")),
            None => Ok(()),
        }
    }
}
