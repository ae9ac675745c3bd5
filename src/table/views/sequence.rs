//! OEIS b-files.

use std::fmt;
use std::str::FromStr;

use super::{Measure, Slice, SliceCell};
use crate::error::{Error, Result};
use crate::puzzle::Board;
use crate::table::{Census, Format, Number, Schema, Status};

/// What the terms of a b-file run along. It parses from `nxn`, `4xn`, `nx4`, `antidiagonals` and `plies`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Along {
    /// The square boards.
    Squares,
    /// The boards with this many rows.
    Rows(usize),
    /// The boards with this many columns.
    Cols(usize),
    /// All boards, by antidiagonals.
    Antidiagonals,
    /// Those of one census.
    Plies,
}

impl FromStr for Along {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let text = text.trim().to_lowercase();
        let along = match text.split_once(['x', '×']).map(|(rows, cols)| (rows.trim(), cols.trim())) {
            Some(("n", "n")) => Some(Self::Squares),
            Some((rows, "n")) => rows.parse().ok().map(Self::Rows),
            Some(("n", cols)) => cols.parse().ok().map(Self::Cols),
            None if text == "antidiagonals" => Some(Self::Antidiagonals),
            None if text == "plies" => Some(Self::Plies),
            _ => None,
        };
        let help = "write nxn for square boards, 4xn for four rows, nx4 for four columns, antidiagonals or plies";
        along.ok_or_else(|| Error::input(help))
    }
}

impl fmt::Display for Along {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Squares => f.write_str("nxn"),
            Self::Rows(rows) => write!(f, "{rows}xn"),
            Self::Cols(cols) => write!(f, "nx{cols}"),
            Self::Antidiagonals => f.write_str("antidiagonals"),
            Self::Plies => f.write_str("plies"),
        }
    }
}

#[derive(Default)]
pub(crate) struct Sequence {
    /// A line `n a(n)` for each term.
    pub(crate) text: String,
    /// Why it ends before the data does.
    pub(crate) stop: Option<String>,
}

impl Sequence {
    /// Ends at the first term that gives a reason instead.
    fn of(terms: impl Iterator<Item = (usize, Result<String, String>)>) -> Self {
        let mut sequence = Self::default();
        for (n, term) in terms {
            match term {
                Ok(term) => sequence.text += &format!("{n} {term}\n"),
                Err(reason) => return Self { stop: Some(reason), ..sequence },
            }
        }
        sequence
    }
}

impl Slice<'_> {
    /// Stops at the first term that is not exact. Without `never`, a line of boards starts after the impossible ones.
    pub(crate) fn sequence(&self, measure: &Measure, along: Along, never: Option<i64>) -> Result<Sequence> {
        let is_integer = |text: &str| text.strip_prefix('-').unwrap_or(text).bytes().all(|byte| byte.is_ascii_digit());
        for (board, spot) in &self.spots {
            if let Number::Real(_, text) = spot.number(measure)
                && !is_integer(&text)
            {
                let cell = format!("{} is {text} for {board}", measure.name());
                return Err(Error::input(format!("{cell}, and a b-file takes exact integers only")));
            }
        }
        let term = |board: Board, spot: &SliceCell| match (spot.number(measure), spot.row.map(|row| row.status)) {
            (number @ (Number::Whole(_) | Number::Real(..)), _) => Ok(number.text(Format::Csv)),
            (Number::Never, _) => {
                never.map(|never| never.to_string()).ok_or(format!("the term for {board} is impossible"))
            }
            (_, Some(status @ (Status::Skipped | Status::Failed))) => Err(format!("{board} is {status}")),
            (Number::AtLeast(min), _) => Err(format!("the term for {board} is at least {min}")),
            (Number::Between(min, max), _) => Err(format!("the term for {board} is {min} to {max}")),
            (Number::Unknown, _) => Err(format!("the term for {board} is not known")),
        };
        if along == Along::Antidiagonals {
            let [rows, cols] = self.sides().map(|sides| sides[0]);
            let sides = (0..).flat_map(|sum| (0..=sum).map(move |down| (rows + down, cols + sum - down)));
            let terms = sides.take(self.spots.len()).map(|(rows, cols)| {
                let found = Board::new(rows, cols).ok().and_then(|board| self.spots.get_key_value(&board));
                found
                    .ok_or(format!("the table has no board {rows}x{cols}"))
                    .and_then(|(&board, spot)| term(board, spot))
            });
            return Ok(Sequence::of((1..).zip(terms)));
        }
        let index = |board: Board| match along {
            Along::Squares if board.rows() == board.cols() => Some(board.rows()),
            Along::Rows(rows) if board.rows() == rows => Some(board.cols()),
            Along::Cols(cols) if board.cols() == cols => Some(board.rows()),
            _ => None,
        };
        let on_line = self.spots.iter().filter_map(|(&board, spot)| Some((index(board)?, board, spot)));
        let mut next = None;
        let terms = on_line.skip_while(|(.., spot)| never.is_none() && spot.number(measure) == Number::Never);
        Ok(Sequence::of(terms.map(|(n, board, spot)| match next.replace(n + 1) {
            Some(expected) if expected != n => (n, Err(format!("the table has no board for n = {expected}"))),
            _ => (n, term(board, spot)),
        })))
    }
}

impl Census {
    /// Its counts, from ply 0.
    pub(crate) fn sequence(&self) -> Sequence {
        let sequence = Sequence::of(self.exact_counts().map(|count| Ok(count.to_string())).enumerate());
        let terms = self.exact_counts().count();
        let stop = match self.points().last() {
            Some((last, _)) if last as usize >= terms => {
                Some(format!("the count at ply {terms} is missing or not exact"))
            }
            _ => self.is_partial(Schema::ByPly).then(|| "the census is partial".to_owned()),
        };
        Sequence { stop, ..sequence }
    }
}
