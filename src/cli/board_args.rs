//! The ways to name a set of boards.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use super::range::parse_range;
use crate::batch::Shard;
use crate::error::{Error, Result};
use crate::puzzle::{Board, Puzzle, Rule};
use crate::table;

#[derive(clap::Args)]
pub(super) struct BoardArgs {
    /// Boards, as ROWSxCOLS
    #[arg(value_name = "BOARD")]
    boards: Vec<Board>,

    /// With --cols, every board with these numbers of rows, such as 3-8
    #[arg(long, value_name = "A-B", value_parser = parse_range)]
    rows: Option<RangeInclusive<usize>>,

    /// With --rows, every board with these numbers of columns, such as 2-5
    #[arg(long, value_name = "A-B", value_parser = parse_range)]
    cols: Option<RangeInclusive<usize>>,

    /// The 24 boards of the published table
    #[arg(long)]
    published: bool,

    /// Take only the I-th of N parts of about equal cost, counting from 0
    #[arg(long, value_name = "I/N")]
    pub(super) shard: Option<Shard>,
}

impl BoardArgs {
    pub(super) fn is_empty(&self) -> bool {
        self.boards.is_empty() && self.rows.is_none() && self.cols.is_none() && !self.published
    }

    /// The rook swap on each board named, once, by rows and then columns.
    pub(super) fn puzzles(&self, free: bool) -> Result<Vec<Puzzle>> {
        if self.is_empty() {
            return Err(Error::input("name some boards: 4x4, or --rows 3-8 --cols 2-5, or --published"));
        }
        let mut boards: BTreeSet<Board> = self.boards.iter().copied().collect();
        if self.published {
            boards.extend(table::published().rows().map(|row| row.swap.board()));
        }
        match (&self.rows, &self.cols) {
            (Some(rows), Some(cols)) => {
                Board::new(*rows.end(), *cols.end())?.check_swap()?;
                let grid = rows.clone().flat_map(|rows| cols.clone().map(move |cols| Board::new(rows, cols)));
                boards.extend(grid.collect::<Result<Vec<_>>>()?);
            }
            (Some(_), None) => return Err(Error::input("--rows needs --cols as well, such as --cols 2-5")),
            (None, Some(_)) => return Err(Error::input("--cols needs --rows as well, such as --rows 3-8")),
            (None, None) => {}
        }
        let rule = if free { Rule::Free } else { Rule::Alternating };
        boards.into_iter().map(|board| Puzzle::rook_swap(board, rule)).collect()
    }
}
