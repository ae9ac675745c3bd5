//! One swap's row, and what two rows about one swap say together.

use super::codec::Status;
use super::column::Cells;
use super::facts::{Facts, InexactFacts};
use super::notes::Notes;
use super::rounding::log10;
use super::schema::{self, ExtraColumns, Schema};
use crate::error::{Error, Result};
use crate::puzzle::Swap;
use crate::puzzle::answer::{Answer, Bounds, Length};
use crate::search::Method;

/// What is proved about one swap, and what proved it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Row {
    pub(crate) swap: Swap,
    pub(crate) answer: Answer,
    pub(crate) status: Status,
    /// `None` if the source does not say, or if no one method proved all of `answer`.
    pub(crate) method: Option<Method>,
    pub(crate) seconds: Option<f64>,
    pub(crate) threads: Option<usize>,
    pub(crate) version: Option<String>,
    pub(crate) facts: Facts,
    pub(super) inexact: InexactFacts,
    pub(super) notes: Notes,
}

/// With its newline.
pub(crate) fn csv_header(with: ExtraColumns) -> String {
    schema::header(&Schema::SwapTable.columns(with))
}

impl Row {
    pub(crate) fn new(swap: Swap, answer: Answer, method: Method, seconds: f64, threads: usize) -> Self {
        let unanswered = Self::unanswered(swap, Status::of(answer), method);
        Self { answer, seconds: Some(seconds), threads: Some(threads), ..unanswered }
    }

    /// A swap that was skipped, or whose search failed.
    pub(crate) fn unanswered(swap: Swap, status: Status, method: Method) -> Self {
        let version = Some(env!("CARGO_PKG_VERSION").to_owned());
        Self { status, method: Some(method), version, ..Self::of_facts(swap, Facts::default()) }
    }

    /// Merging it adds the facts, and changes nothing else.
    pub(crate) fn of_facts(swap: Swap, facts: Facts) -> Self {
        Self {
            swap,
            answer: Answer::unknown(swap.rule()),
            status: Status::Skipped,
            method: None,
            seconds: None,
            threads: None,
            version: None,
            facts,
            inexact: InexactFacts::default(),
            notes: Notes::default(),
        }
    }

    pub(crate) fn with_facts(self, facts: Facts) -> Self {
        Self { facts, ..self }
    }

    /// Adds lengths that no method is credited with.
    pub(crate) fn met_with(self, answer: Answer) -> Self {
        Self { answer, status: Status::of(answer), ..self }
    }

    /// With its newline, and without the columns that the user added.
    pub(crate) fn csv_line(&self, with: ExtraColumns) -> String {
        schema::line(&Schema::SwapTable.columns(with), &self.cells())
    }

    pub(super) fn cells(&self) -> Cells {
        let configs = self.swap.configurations();
        let is_known = self.answer != Answer::unknown(self.swap.rule());
        let [w, b, plies] = Length::ALL.map(|length| length.of(self.answer).filter(|_| is_known));
        let cells = self.facts.fill(Cells {
            configs: Some(configs.to_string()),
            log10_configs: Some(log10(&configs)),
            w,
            b,
            plies,
            w_min: w.and_then(Bounds::min),
            w_max: w.and_then(Bounds::max),
            b_min: b.and_then(Bounds::min),
            b_max: b.and_then(Bounds::max),
            plies_min: plies.and_then(Bounds::min),
            plies_max: plies.and_then(Bounds::max),
            status: Some(self.status),
            method: self.method,
            seconds: self.seconds,
            threads: self.threads,
            version: self.version.clone(),
            notes: self.notes.clone(),
            ..Cells::naming(self.swap.board(), self.swap.rule(), Some(self.swap.variant()))
        });
        self.inexact.fill(cells).vouched_for()
    }

    /// Fails if its facts are at odds with each other or with its answer.
    pub(super) fn checked(mut self) -> Result<Self> {
        let outcome = self.facts.check(self.swap, self.answer).and_then(|()| self.inexact.settle(&self.facts));
        outcome.map_err(|cause| self.contradiction(&cause))?;
        Ok(self)
    }

    pub(super) fn contradiction(&self, cause: &str) -> Error {
        Error::Contradiction(format!("{}: {cause}", self.swap))
    }

    /// What both rows prove together, credited to no method that did not prove it.
    pub(crate) fn merged_with(&self, newer: Self) -> Result<Self> {
        let Some(answer) = self.answer.intersect(newer.answer) else {
            return Err(
                self.contradiction(&format!("\"{}\" contradicts the earlier \"{}\"", newer.answer, self.answer))
            );
        };
        let facts = self.facts.merged_with(&newer.facts).map_err(|cause| self.contradiction(&cause))?;
        let (inexact, mut notes) = (self.inexact.or(&newer.inexact), self.notes.clone());
        notes.join(&newer.notes);
        let seconds_of_both = self.seconds.into_iter().chain(newer.seconds).reduce(|a, b| a + b);
        let source = match (self.answer == answer, newer.answer == answer) {
            (true, false) => self.clone(),
            (false, true) => newer,
            (true, true) => match (self.method, newer.method) {
                (Some(a), Some(b)) if a != b && ![a, b].contains(&Method::Both) && answer.is_settled() => {
                    Self { method: Some(Method::Both), seconds: seconds_of_both, ..newer }
                }
                (_, None) if newer.facts != Facts::default() => self.clone(),
                _ if self.standing() > newer.standing() => self.clone(),
                _ => newer,
            },
            (false, false) => {
                let method = newer.method.filter(|&method| self.method == Some(method) && method != Method::Both);
                Self { answer, status: Status::of(answer), method, seconds: seconds_of_both, ..newer }
            }
        };
        Self { facts, inexact, notes, ..source }.checked()
    }

    /// Orders rows that prove the same by how much they say about it.
    fn standing(&self) -> impl Ord {
        let was_searched = !matches!(self.status, Status::Skipped | Status::Failed);
        (was_searched, was_searched && self.method == Some(Method::Both), self.method.is_some())
    }
}
