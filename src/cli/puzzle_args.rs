//! `BOARD | --puzzle FILE`, with `--free`.

use std::path::PathBuf;

use crate::error::{Error, Result};
use crate::notation::read_puzzle;
use crate::puzzle::{Board, Puzzle, Rule};

#[derive(clap::Args)]
pub(super) struct PuzzleArgs {
    /// A puzzle file, instead of BOARD
    #[arg(long, value_name = "FILE")]
    pub(super) puzzle: Option<PathBuf>,

    /// Let either side move at any ply, whatever a puzzle file says
    #[arg(long)]
    pub(super) free: bool,
}

impl PuzzleArgs {
    /// The puzzle in the file, or else the rook swap on `board`.
    pub(super) fn load(&self, board: Option<Board>) -> Result<Puzzle> {
        let puzzle = match (board, &self.puzzle) {
            (Some(board), None) => Puzzle::rook_swap(board, Rule::Alternating)?,
            (None, Some(path)) => read_puzzle(path)?,
            (Some(_), Some(_)) => return Err(Error::input("name a board or give --puzzle FILE, not both")),
            (None, None) => return Err(Error::input("name a board, such as 4x4, or give --puzzle FILE")),
        };
        Ok(if self.free { puzzle.with_rule(Rule::Free) } else { puzzle })
    }
}
