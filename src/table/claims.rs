//! The numbers that a file claims, and the knowledge that confirms or contradicts them.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use num_bigint::BigUint;

use super::{Census, Column, Count, Facts, Row, Subject};
use crate::error::{Error, Result};
use crate::puzzle::answer::{Answer, Bounds, Length};
use crate::puzzle::{Puzzle, Side};
use crate::search::Report;

/// Something that has one true value for each puzzle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Quantity {
    Configs,
    Length(Length),
    /// The fewest plies to the goal that has this fingerprint, or else to the puzzle's own.
    GoalPly(Option<u64>),
    Solutions,
    Reachable,
    MaxPly,
    Antipodes,
    /// The configurations first reached at this ply.
    CountAt(u32),
    /// Those reached up to it.
    TotalAt(u32),
}

/// By the name of its column.
impl fmt::Display for Quantity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Configs => Column::Configs.fmt(f),
            Self::Length(length) => length.fmt(f),
            Self::GoalPly(_) => Column::GoalPly.fmt(f),
            Self::Solutions => Column::Solutions.fmt(f),
            Self::Reachable | Self::TotalAt(_) => Column::Reachable.fmt(f),
            Self::MaxPly => Column::MaxPly.fmt(f),
            Self::Antipodes => Column::Antipodes.fmt(f),
            Self::CountAt(_) => Column::Count.fmt(f),
        }
    }
}

#[derive(Clone, Debug)]
pub(super) enum Value {
    Plies(Bounds),
    Count(Count),
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Plies(bounds) => bounds.fmt(f),
            Self::Count(count) => count.fmt(f),
        }
    }
}

/// One number of a file. A range claims only its bounds, and a rounded count only its digits.
#[derive(Clone, Debug)]
pub(crate) struct NumberClaim {
    pub(crate) quantity: Quantity,
    value: Value,
}

impl NumberClaim {
    pub(super) fn plies(quantity: Quantity, bounds: Bounds) -> Self {
        Self { quantity, value: Value::Plies(bounds) }
    }

    pub(super) fn count(quantity: Quantity, count: Count) -> Self {
        Self { quantity, value: Value::Count(count) }
    }

    pub(crate) fn follows_from(&self, known: &Knowledge) -> bool {
        match (&self.value, known.value(self.quantity)) {
            (Value::Plies(ours), Some(Value::Plies(theirs))) => ours.intersect(theirs) == Some(theirs),
            (Value::Count(ours), Some(Value::Count(theirs))) => theirs.exact().is_some() && ours.stems_from(&theirs),
            _ => false,
        }
    }

    /// As in `b is 33, but the published table has 31`, if `known`, which is called `name`, contradicts it.
    pub(crate) fn difference_from(&self, known: &Knowledge, name: &str) -> Option<String> {
        let Self { quantity, value } = self;
        let theirs = known.value(*quantity).filter(|theirs| match (value, theirs) {
            (Value::Plies(ours), Value::Plies(theirs)) => ours.intersect(*theirs).is_none(),
            (Value::Count(ours), Value::Count(theirs)) => ours.contradicts(theirs),
            _ => false,
        })?;
        let at = if let Quantity::CountAt(ply) = quantity { format!(" at ply {ply}") } else { String::new() };
        Some(format!("{quantity}{at} is {value}, but {name} has {theirs}"))
    }
}

/// What one row or one census of a file says.
pub(crate) struct Statement {
    pub(crate) subject: Subject,
    /// Of a row.
    pub(crate) line: Option<usize>,
    pub(crate) claims: Vec<NumberClaim>,
    /// What holds if they are all true.
    pub(crate) knowledge: Knowledge,
    /// The last ply of the census that its claims are about.
    pub(crate) census_depth: u32,
}

impl Statement {
    /// Takes a `goal_ply` whose goal has no fingerprint to be about this one.
    pub(crate) fn name_goal(&mut self, goal: u64) {
        let unnamed = self.claims.iter_mut().filter(|claim| claim.quantity == Quantity::GoalPly(None));
        unnamed.for_each(|claim| claim.quantity = Quantity::GoalPly(Some(goal)));
    }
}

/// What is said of one puzzle, without credit or notes.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Knowledge {
    pub(super) configs: Option<Count>,
    pub(super) row: Option<Arc<Row>>,
    pub(super) census: Option<Arc<Census>>,
    /// For the census of a puzzle file, which has no row: as in [`Quantity::GoalPly`].
    pub(super) goals: BTreeMap<Option<u64>, Bounds>,
}

impl Knowledge {
    pub(crate) fn of_row(row: &Row) -> Self {
        let bare = Row::of_facts(row.subject.clone(), row.facts.clone()).met_with(row.answer).with_first(row.first);
        Self { row: Some(Row { inexact: row.inexact.clone(), ..bare }.into()), ..Self::default() }
    }

    pub(crate) fn of_answer(subject: Subject, first: Side, answer: Answer) -> Self {
        Self::of_row(&Row::of_facts(subject, Facts::default()).met_with(answer).with_first(first))
    }

    pub(crate) fn of_configs(configs: BigUint) -> Self {
        Self { configs: Some(configs.into()), ..Self::default() }
    }

    /// What a search of `puzzle` has proved. `is_usual_goal` lets it answer a file that does not name its goal.
    pub(crate) fn of_report(subject: &Subject, puzzle: &Puzzle, report: &Report, is_usual_goal: bool) -> Self {
        let census = report.counts.as_ref().map(|counts| Census::new(subject.clone(), counts).into());
        if subject.as_swap().is_none() && subject.fingerprint != Some(puzzle.fingerprint()) {
            let goals = [Some(Census::goal_fingerprint(puzzle))].into_iter().chain(is_usual_goal.then_some(None));
            return Self {
                census,
                goals: goals.map(|goal| (goal, report.answer.plies())).collect(),
                ..Self::default()
            };
        }
        let row = Row::of_facts(Subject { configs: None, ..subject.clone() }, Facts::of_report(report));
        Self { census, ..Self::of_row(&row.met_with(report.answer).with_first(puzzle.first())) }
    }

    pub(crate) fn has_settled_row(&self) -> bool {
        self.row.as_ref().is_some_and(|row| row.answer.is_settled())
    }

    /// All that both say, or how they contradict each other.
    pub(crate) fn merged_with(&self, newer: &Self) -> Result<Self> {
        fn either<T>(
            old: &Option<Arc<T>>,
            new: &Option<Arc<T>>,
            merge: fn(&T, &T) -> Result<T>,
        ) -> Result<Option<Arc<T>>> {
            match (old, new) {
                (Some(old), Some(new)) => Ok(Some(merge(old, new)?.into())),
                _ => Ok(old.clone().or_else(|| new.clone())),
            }
        }
        let row = either(&self.row, &newer.row, |old, new| old.merged_with(new.clone()))?;
        let census = either(&self.census, &newer.census, Census::merged_with)?;
        census.iter().zip(&row).try_for_each(|(census, row)| census.check_against(row))?;
        let mut goals = self.goals.clone();
        for (&goal, &new) in &newer.goals {
            let old = goals.entry(goal).or_insert(new);
            let clash = || Error::Contradiction(format!("goal_ply {new} contradicts the earlier {old}"));
            *old = old.intersect(new).ok_or_else(clash)?;
        }
        Ok(Self { configs: self.configs.clone().or_else(|| newer.configs.clone()), row, census, goals })
    }

    fn value(&self, quantity: Quantity) -> Option<Value> {
        let (row, census) = (self.row.as_deref(), self.census.as_deref());
        let count = |of: fn(&Facts) -> Option<BigUint>| {
            let count = row.and_then(|row| of(&row.facts)).or_else(|| of(&census?.facts()));
            count.map(|count| Value::Count(count.into()))
        };
        match quantity {
            Quantity::Configs => self.configs.clone().map(Value::Count),
            Quantity::Length(length) => length.of(row?.shown()).map(Value::Plies),
            Quantity::GoalPly(goal) => {
                row.map(|row| row.answer.plies()).or_else(|| self.goals.get(&goal).copied()).map(Value::Plies)
            }
            Quantity::Solutions => count(|facts| facts.solutions.clone()),
            Quantity::Reachable => count(|facts| facts.reachable.clone()),
            Quantity::Antipodes => count(|facts| facts.antipodes.clone()),
            Quantity::MaxPly => {
                let stated = row.and_then(|row| row.facts.max_ply).map(Bounds::exactly);
                stated.or(census.map(Census::max_ply)).map(Value::Plies)
            }
            Quantity::CountAt(ply) if census?.max_ply().value().is_some_and(|last| ply > last) => {
                Some(Value::Count(BigUint::ZERO.into()))
            }
            Quantity::CountAt(ply) => census?.count_at(ply).cloned().map(Value::Count),
            Quantity::TotalAt(ply) => census?.total_up_to(ply).map(|total| Value::Count(total.into())),
        }
    }
}
