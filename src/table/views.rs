//! One column of a table, as a grid of boards or as a sequence.

use std::collections::BTreeSet;
use std::str::FromStr;

use clap::ValueEnum;

use super::{Format, Number, Row, Status, Table};
use crate::error::{Error, Result};
use crate::puzzle::answer::{Length, Span};
use crate::puzzle::{Board, Kind, Rule, Swap};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shown {
    Length(Length),
    Configs,
}

impl FromStr for Shown {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        if text.trim().eq_ignore_ascii_case("configs") {
            return Ok(Self::Configs);
        }
        let length = Length::from_str(text.trim(), true);
        length.map(Self::Length).map_err(|_| Error::input("the columns are plies, w, b and configs"))
    }
}

/// A line of boards through the table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Along {
    Squares,
    Rows(usize),
    Cols(usize),
}

impl FromStr for Along {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let text = text.to_lowercase();
        let sides = text.split_once(['x', '×']).map(|(rows, cols)| (rows.trim(), cols.trim()));
        let along = match sides {
            Some(("n", "n")) => Some(Self::Squares),
            Some((rows, "n")) => rows.parse().ok().map(Self::Rows),
            Some(("n", cols)) => cols.parse().ok().map(Self::Cols),
            _ => None,
        };
        along.ok_or_else(|| Error::input("write nxn for square boards, 4xn for four rows, or nx4 for four columns"))
    }
}

impl Along {
    /// The index of `board` in the sequence, if it is on the line.
    fn index(self, board: Board) -> Option<usize> {
        match self {
            Self::Squares => (board.rows() == board.cols()).then_some(board.rows()),
            Self::Rows(rows) => (board.rows() == rows).then_some(board.cols()),
            Self::Cols(cols) => (board.cols() == cols).then_some(board.rows()),
        }
    }
}

/// An OEIS b-file.
pub(crate) struct Sequence {
    /// A line `n a(n)` for each term.
    pub(crate) text: String,
    /// Why it ends before the table's boards do.
    pub(crate) stop: Option<String>,
}

impl Table {
    pub(crate) fn under(&self, rule: Rule) -> impl Iterator<Item = &Row> + Clone {
        self.rows().filter(move |row| row.answer.rule() == rule && row.swap.plain_rooks().is_some())
    }

    /// The rules that have a row.
    pub(crate) fn rules(&self) -> Vec<Rule> {
        self.rows().map(|row| row.answer.rule()).collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// The numbers of rows and of columns that occur under `rule`, in order.
    pub(crate) fn sides(&self, rule: Rule) -> [Vec<usize>; 2] {
        [Board::rows, Board::cols].map(|side| {
            self.under(rule).map(|row| side(row.swap.board())).collect::<BTreeSet<_>>().into_iter().collect()
        })
    }

    /// A line for each number of rows. Cells that `published` has too are bold, where the format has bold.
    pub(crate) fn grid(&self, rule: Rule, columns: &[Shown], published: &Self, format: Format) -> String {
        let cell = |row: &Row| {
            let part = |column: &Shown| match column {
                Shown::Length(length) => {
                    length.of(row.answer).map(|span| Number::from(span).text(format)).unwrap_or_default()
                }
                Shown::Configs => row.swap.configurations().to_string(),
            };
            let text = columns.iter().map(part).map(|part| if part.is_empty() { "?".to_owned() } else { part });
            let mut parts: Vec<_> = text.collect();
            // `never` and `?` need saying only once.
            parts.dedup_by(|part, before| part == before && !part.contains(char::is_numeric));
            let text = parts.join("/");
            if published.get(row.swap).is_some_and(|theirs| theirs.answer == row.answer) {
                format.bold(text)
            } else {
                text
            }
        };
        let [rows, cols] = self.sides(rule);
        let corner = if format == Format::Csv { "rows" } else { "rows/cols" };
        let mut lines = vec![[corner.to_owned()].into_iter().chain(cols.iter().map(usize::to_string)).collect()];
        for rows in rows {
            let at =
                |&cols: &usize| Some(cell(self.get(Swap::new(Board::new(rows, cols).ok()?, Kind::Rook, rule).ok()?)?));
            lines.push(
                [rows.to_string()].into_iter().chain(cols.iter().map(at).map(Option::unwrap_or_default)).collect(),
            );
        }
        format.lay_out(&lines)
    }

    /// Starts at the first board on the line that is not impossible, and stops at the first term that is not exact.
    pub(crate) fn sequence(&self, rule: Rule, column: Shown, along: Along) -> Sequence {
        let span = |row: &Row| match column {
            Shown::Length(length) => length.of(row.answer),
            Shown::Configs => None,
        };
        let on_line = self.under(rule).filter_map(|row| Some((along.index(row.swap.board())?, row)));
        let mut sequence = Sequence { text: String::new(), stop: None };
        let mut next = None;
        for (n, row) in on_line.skip_while(|(_, row)| span(row) == Some(Span::Impossible)) {
            let term = match (next, span(row)) {
                (Some(next), _) if next != n => Err(format!("the table has no board for n = {next}")),
                (_, None) => Ok(row.swap.configurations().to_string()),
                (_, Some(span)) => span.value().map(|value| value.to_string()).ok_or_else(|| match row.status {
                    Status::Skipped | Status::Failed => format!("{} is {}", row.swap.board(), row.status),
                    _ => format!("the term for {} is {span}", row.swap.board()),
                }),
            };
            match term {
                Ok(term) => sequence.text += &format!("{n} {term}\n"),
                Err(reason) => return Sequence { stop: Some(reason), ..sequence },
            }
            next = Some(n + 1);
        }
        sequence
    }
}
