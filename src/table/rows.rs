//! A table of swaps and puzzles: its rows, and what two rows about one of them say together.

use std::collections::BTreeMap;
use std::path::Path;

use super::count::log10;
use super::{
    CellReader, Cells, Column, Credit, Entry, ExtraColumns, Extras, Facts, Format, Identity, InexactFacts, Notes,
    Schema, Sheet, Status, Stored, Subject, schema,
};
use crate::error::{Error, Result};
use crate::puzzle::answer::{Answer, Bounds, Length};
use crate::puzzle::{Rule, Side};
use crate::search::Method;
use crate::system::control::VERSION;

/// What is proved about one swap or puzzle, and what proved it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Row {
    pub(crate) subject: Subject,
    /// Who moves first. A file shows it only by whether `w` is odd, so it is white until `answer` tells.
    pub(crate) first: Side,
    pub(crate) answer: Answer,
    pub(crate) status: Status,
    /// `None` if the source does not say, or if no one method proved all of `answer`.
    pub(crate) method: Option<Method>,
    pub(crate) seconds: Option<f64>,
    pub(crate) threads: Option<usize>,
    pub(crate) version: Option<String>,
    pub(crate) facts: Facts,
    pub(crate) census_credit: Credit,
    pub(crate) solutions_credit: Credit,
    pub(super) inexact: InexactFacts,
    pub(super) notes: Notes,
}

/// With its newline.
pub(crate) fn csv_header(with: ExtraColumns) -> String {
    schema::header(&Schema::Table.columns(with))
}

impl Row {
    pub(crate) fn new(
        subject: impl Into<Subject>,
        answer: Answer,
        method: Method,
        seconds: f64,
        threads: usize,
    ) -> Self {
        let unanswered = Self::unanswered(subject, Status::of(answer), method);
        Self { answer, seconds: Some(seconds), threads: Some(threads), ..unanswered }
    }

    /// One that was skipped, or whose search failed.
    pub(crate) fn unanswered(subject: impl Into<Subject>, status: Status, method: Method) -> Self {
        let version = Some(VERSION.to_owned());
        Self { status, method: Some(method), version, ..Self::of_facts(subject, Facts::default()) }
    }

    /// Merging it adds the facts, and changes nothing else.
    pub(crate) fn of_facts(subject: impl Into<Subject>, facts: Facts) -> Self {
        let subject = subject.into();
        Self {
            answer: Answer::unknown(subject.rule),
            subject,
            first: Side::White,
            status: Status::Skipped,
            method: None,
            seconds: None,
            threads: None,
            version: None,
            facts,
            census_credit: Credit::default(),
            solutions_credit: Credit::default(),
            inexact: InexactFacts::default(),
            notes: Notes::default(),
        }
    }

    pub(crate) fn with_facts(self, facts: Facts) -> Self {
        Self { facts, ..self }
    }

    pub(crate) fn with_first(self, first: Side) -> Self {
        Self { first: if self.tells_first() { first } else { Side::White }, ..self }
    }

    fn tells_first(&self) -> bool {
        let rule = self.subject.rule;
        rule == Rule::Alternating && self.answer != Answer::unknown(rule) && self.answer.plies() != Bounds::Impossible
    }

    /// With `w` and `b` as its columns have them.
    pub(crate) fn shown(&self) -> Answer {
        self.answer.for_first(self.first)
    }

    /// Adds lengths that no method is credited with.
    pub(crate) fn met_with(self, answer: Answer) -> Self {
        Self { answer, status: Status::of(answer), ..self }
    }

    /// With its newline, and without the columns that the user added.
    pub(crate) fn csv_line(&self, with: ExtraColumns) -> String {
        schema::line(&Schema::Table.columns(with), &self.cells())
    }

    pub(super) fn cells(&self) -> Cells {
        let configs = self.subject.configurations();
        let is_known = self.answer != Answer::unknown(self.subject.rule);
        let [w, b, plies] = Length::ALL.map(|length| length.of(self.shown()).filter(|_| is_known));
        let cells = self.facts.fill(Cells {
            configs: configs.as_ref().map(ToString::to_string),
            log10_configs: configs.map(|configs| log10(&configs.value)),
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
            census_method: self.census_credit.method,
            census_seconds: self.census_credit.seconds,
            solutions_method: self.solutions_credit.method,
            solutions_seconds: self.solutions_credit.seconds,
            notes: self.notes.clone(),
            ..self.subject.cells()
        });
        self.inexact.fill(cells).vouched_for()
    }

    /// Fails if its facts are at odds with each other or with its answer.
    pub(super) fn checked(mut self) -> Result<Self> {
        let outcome = self.facts.check(&self.subject, self.shown()).and_then(|()| self.inexact.settle(&self.facts));
        outcome.map_err(|cause| self.contradiction(&cause))?;
        Ok(self)
    }

    pub(super) fn contradiction(&self, cause: &str) -> Error {
        Error::Contradiction(format!("{}: {cause}", self.subject))
    }

    /// What both rows prove together, credited to no method that did not prove it.
    pub(crate) fn merged_with(&self, newer: Self) -> Result<Self> {
        let first = if self.tells_first() { self.first } else { newer.first };
        let Some(answer) = self.answer.intersect(newer.answer).filter(|_| first == newer.first || !newer.tells_first())
        else {
            return Err(self.contradiction(&format!(
                "\"{}\" contradicts the earlier \"{}\"",
                newer.shown(),
                self.shown()
            )));
        };
        let subject = self.subject.merged_with(&newer.subject)?;
        let facts = self.facts.merged_with(&newer.facts).map_err(|cause| self.contradiction(&cause))?;
        let (inexact, mut notes) = (self.inexact.or(&newer.inexact), self.notes.clone());
        notes.join(&newer.notes);
        let has_census = |row: &Self| row.facts.census() == facts.census();
        let census_credit =
            Credit::merged((&self.census_credit, has_census(self)), (&newer.census_credit, has_census(&newer)));
        let has_count = |row: &Self| row.facts.solutions == facts.solutions;
        let solutions_credit =
            Credit::merged((&self.solutions_credit, has_count(self)), (&newer.solutions_credit, has_count(&newer)));
        let seconds_of_both = self.seconds.into_iter().chain(newer.seconds).reduce(|a, b| a + b);
        let source = match (self.answer == answer, newer.answer == answer) {
            (true, false) => self.clone(),
            (false, true) => newer,
            (true, true) => match (self.method, newer.method) {
                (a, b) if Method::are_two_solvers(a, b) && answer.is_settled() => {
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
        Self { subject, facts, census_credit, solutions_credit, inexact, notes, ..source }.with_first(first).checked()
    }

    /// Orders rows that prove the same by how much they say about it.
    fn standing(&self) -> impl Ord {
        let was_searched = !matches!(self.status, Status::Skipped | Status::Failed);
        (was_searched, was_searched && self.method == Some(Method::Both), self.method.is_some())
    }
}

/// At most one row for each subject.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct RowTable {
    pub(super) rows: BTreeMap<Identity, Row>,
    pub(super) with: ExtraColumns,
    pub(crate) extras: Extras,
}

impl RowTable {
    pub(crate) fn read(path: &Path) -> Result<Self> {
        Self::from_sheet(&Sheet::read(path)?)
    }

    /// `name` is the file's, for messages. A table that contradicts itself is an `Error::Contradiction`.
    pub(crate) fn parse(text: &str, name: &str) -> Result<Self> {
        Self::from_sheet(&Sheet::parse(text, name)?)
    }

    pub(super) fn from_sheet(sheet: &Sheet) -> Result<Self> {
        let (mut table, mut merged) = (Self::default(), Ok(()));
        // A malformed line is named before any contradiction.
        let CellReader { columns, extras, .. } = Entry::read_all(sheet, |entry| {
            if merged.is_ok() {
                merged =
                    entry.to_row().and_then(|row| table.merge_row(row)).map_err(|error| sheet.at(entry.line, error));
            }
        })?;
        merged.map(|()| Self { with: ExtraColumns::among(&columns), extras, ..table })
    }

    pub(crate) fn get(&self, subject: &Subject) -> Option<&Row> {
        self.rows.get(&subject.owned_key())
    }

    /// The swaps in their order, and then the puzzles by name.
    pub(crate) fn rows(&self) -> impl ExactSizeIterator<Item = &Row> + Clone {
        self.rows.values()
    }

    /// Gives it the columns of these facts, even while they are empty.
    pub(crate) fn require(&mut self, with: ExtraColumns) {
        self.with = self.with.or(with);
    }

    /// Adds what `row` proves. After an `Error::Contradiction` the table is as it was.
    pub(crate) fn merge_row(&mut self, row: Row) -> Result<()> {
        let merged = match self.get(&row.subject) {
            Some(older) => older.merged_with(row)?,
            None => row.checked()?,
        };
        self.extras.add_columns(merged.notes.0.keys());
        self.require(merged.facts.columns());
        self.rows.insert(merged.subject.owned_key(), merged);
        Ok(())
    }
}

impl Stored for RowTable {
    fn like(&self, sheet: Option<&Sheet>) -> Result<Self> {
        sheet.map_or_else(|| Ok(Self::default()), Self::from_sheet)
    }

    fn absorb(&mut self, other: &Self) -> Vec<Error> {
        self.extras.join(&other.extras);
        self.require(other.with);
        other.rows().filter_map(|row| self.merge_row(row.clone()).err()).collect()
    }

    fn len(&self) -> usize {
        self.rows.len()
    }

    fn extras(&mut self) -> &mut Extras {
        &mut self.extras
    }

    fn columns(&self) -> Vec<Column> {
        Schema::Table.columns(self.with)
    }

    fn csv(&self) -> Result<Vec<u8>> {
        let lines: Vec<_> = self.rows().map(Row::cells).collect();
        Ok(self.extras.csv(&Schema::Table.columns_for(self.with, &lines, Format::Csv), &lines))
    }
}

/// The published table, for comparison and for naming its boards. No solver may call this.
pub(crate) fn published() -> RowTable {
    RowTable::parse(include_str!("../../data/published.csv"), "the published table").expect("a test reads it")
}
