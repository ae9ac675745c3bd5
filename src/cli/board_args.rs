//! The ways to name a set of swaps.

use std::ops::RangeInclusive;

use super::puzzle_args::VariantArgs;
use super::range::parse_range;
use crate::error::{Error, Result};
use crate::puzzle::{Board, Kind, Puzzle, Rule, Swap};
use crate::search::Task;
use crate::sweep::{BoardSet, Shard};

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

    /// rook, knight, bishop, queen or king; a list such as knight,king; or all [default: rook]
    #[arg(long, value_name = "PIECES", value_delimiter = ',', value_parser = parse_pieces)]
    piece: Vec<&'static [Kind]>,

    #[command(flatten)]
    pub(super) variant: VariantArgs,

    /// Take only the I-th of N parts of about equal cost, counting from 0
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
}

pub(super) fn parse_pieces(text: &str) -> Result<&'static [Kind]> {
    if text.trim().eq_ignore_ascii_case("all") {
        return Ok(&Kind::ALL);
    }
    let kind: Kind = text.parse().map_err(|error| Error::input(format!("{error}, or all")))?;
    Ok(std::slice::from_ref(&(&Kind::ALL)[kind as usize]))
}

impl BoardArgs {
    pub(super) fn is_empty(&self) -> bool {
        self.boards.is_empty() && self.rows.is_none() && self.cols.is_none() && !self.published
    }

    pub(super) fn pieces(&self) -> Vec<Kind> {
        self.piece.concat()
    }

    pub(super) fn puzzles(&self, free: bool) -> Result<Vec<Puzzle>> {
        if self.is_empty() {
            return Err(Error::input("name some boards: 4x4, or --rows 3-8 --cols 2-5, or --published"));
        }
        let ranges = match (self.rows.clone(), self.cols.clone()) {
            (Some(_), None) => return Err(Error::input("--rows needs --cols as well, such as --cols 2-5")),
            (None, Some(_)) => return Err(Error::input("--cols needs --rows as well, such as --rows 3-8")),
            (rows, cols) => rows.zip(cols),
        };
        let pieces = if self.piece.is_empty() { vec![Kind::Rook] } else { self.pieces() };
        let variants: Vec<_> = pieces.into_iter().map(|piece| self.variant.variant(piece)).collect();
        let boards = BoardSet { named: &self.boards, ranges, published: self.published };
        let swaps = boards.swaps(&variants, if free { Rule::Free } else { Rule::Alternating })?;
        Ok(swaps.into_iter().map(Swap::puzzle).collect())
    }

    /// This run's part of the puzzles, each of which has these `tasks`.
    pub(super) fn share<'a>(&self, puzzles: Vec<Puzzle>, tasks: impl Fn(&Puzzle) -> Vec<Task<'a>>) -> Vec<Puzzle> {
        match self.shard {
            Some(shard) => shard.take(puzzles, tasks),
            None => puzzles,
        }
    }
}
