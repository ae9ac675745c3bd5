//! One board's row, and what two rows about one board say together.

use std::collections::BTreeMap;
use std::fmt;

use clap::ValueEnum;

use crate::error::{Error, Result};
use crate::puzzle::answer::{Answer, Span};
use crate::puzzle::{Board, Rule};
pub(crate) use crate::solvers::Method;

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub(crate) enum Status {
    Exact,
    Unreachable,
    Bounded,
    Skipped,
    Failed,
}

impl Status {
    pub(super) fn of(answer: Answer) -> Self {
        match answer.plies() {
            Span::Impossible => Self::Unreachable,
            _ if answer.is_settled() => Self::Exact,
            _ => Self::Bounded,
        }
    }
}

fn write_name(value: &impl ValueEnum, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    f.pad(value.to_possible_value().ok_or(fmt::Error)?.get_name())
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_name(self, f)
    }
}

/// What is proved about one board under one rule, and what proved it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Row {
    pub(crate) board: Board,
    pub(crate) answer: Answer,
    pub(crate) status: Status,
    /// `None` if the source does not say, or if no one method proved all of `answer`.
    pub(crate) method: Option<Method>,
    pub(crate) seconds: Option<f64>,
    pub(crate) threads: Option<usize>,
    pub(crate) version: Option<String>,
    /// The filled cells of columns that the user added, by column name.
    pub(super) own_cells: BTreeMap<String, String>,
}

impl Row {
    pub(crate) fn new(board: Board, answer: Answer, method: Method, seconds: f64, threads: usize) -> Self {
        Self {
            answer,
            seconds: Some(seconds),
            threads: Some(threads),
            ..Self::unanswered(board, answer.rule(), Status::of(answer), method)
        }
    }

    /// A board that was skipped, or whose search failed.
    pub(crate) fn unanswered(board: Board, rule: Rule, status: Status, method: Method) -> Self {
        Self {
            board,
            answer: Answer::unknown(rule),
            status,
            method: Some(method),
            seconds: None,
            threads: None,
            version: Some(env!("CARGO_PKG_VERSION").to_owned()),
            own_cells: BTreeMap::new(),
        }
    }

    pub(super) fn key(&self) -> (Board, Rule) {
        (self.board, self.answer.rule())
    }

    /// What both rows prove together, credited to no method that did not prove it.
    pub(super) fn merged_with(&self, newer: Self) -> Result<Self> {
        let Some(answer) = self.answer.intersect(newer.answer) else {
            return Err(Error::Contradiction(format!(
                "{} {}: \"{}\" contradicts the earlier \"{}\"",
                self.board,
                self.answer.rule(),
                newer.answer,
                self.answer
            )));
        };
        let own_cells = join_own_cells(&self.own_cells, &newer.own_cells);
        let seconds_of_both = self.seconds.into_iter().chain(newer.seconds).reduce(|a, b| a + b);
        let source = match (self.answer == answer, newer.answer == answer) {
            (true, false) => self.clone(),
            (false, true) => newer,
            (true, true) => match (self.method, newer.method) {
                (Some(Method::Bfs), Some(Method::Bound)) | (Some(Method::Bound), Some(Method::Bfs))
                    if answer.is_settled() =>
                {
                    Self { method: Some(Method::Both), seconds: seconds_of_both, ..newer }
                }
                _ if self.standing() > newer.standing() => self.clone(),
                _ => newer,
            },
            (false, false) => {
                let method = newer.method.filter(|&method| self.method == Some(method) && method != Method::Both);
                Self { answer, status: Status::of(answer), method, seconds: seconds_of_both, ..newer }
            }
        };
        Ok(Self { own_cells, ..source })
    }

    /// Orders rows that prove the same by how much they say about it.
    fn standing(&self) -> impl Ord {
        let was_searched = !matches!(self.status, Status::Skipped | Status::Failed);
        (was_searched, was_searched && self.method == Some(Method::Both), self.method.is_some())
    }
}

/// Where two notes on one board differ, both are kept.
fn join_own_cells(older: &BTreeMap<String, String>, newer: &BTreeMap<String, String>) -> BTreeMap<String, String> {
    let holds = |whole: &str, part: &str| format!("; {whole}; ").contains(&format!("; {part}; "));
    let mut joined = older.clone();
    for (column, text) in newer {
        let cell = joined.entry(column.clone()).or_insert_with(|| text.clone());
        if holds(text, cell) {
            cell.clone_from(text);
        } else if !holds(cell, text) {
            *cell = format!("{cell}; {text}");
        }
    }
    joined
}
