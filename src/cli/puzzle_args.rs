//! The flags that name a swap or a puzzle file.

use std::path::PathBuf;

use crate::error::{Error, Result};
use crate::notation::read_puzzle;
use crate::puzzle::{Army, Board, Kind, Puzzle, Rule, Swap};

/// What a swap has besides its board, its piece and its rule.
#[derive(clap::Args, Default)]
pub(super) struct ArmyArgs {
    /// The rows that each side fills [default: 1]
    #[arg(long, value_name = "K", value_parser = parse_home_rows, allow_negative_numbers = true)]
    home_rows: Option<usize>,

    /// No piece may ever attack the other colour, whatever a puzzle file says
    #[arg(long)]
    safe: bool,
}

fn parse_home_rows(text: &str) -> Result<usize, &'static str> {
    text.trim().parse().ok().filter(|&rows| rows > 0).ok_or("a side has at least one home row: write 1, 2, ...")
}

impl ArmyArgs {
    pub(super) fn army(&self, piece: Kind) -> Army {
        Army { piece, home_rows: self.home_rows.unwrap_or(1), safe: self.safe }
    }
}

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
    /// The puzzle in the file, or else the swap on `board`. `piece` is `None` where the flag was not given.
    pub(super) fn load(&self, board: Option<Board>, piece: Option<Kind>, army: &ArmyArgs) -> Result<Puzzle> {
        let puzzle = match (board, &self.puzzle) {
            (Some(board), None) => Swap::of(army.army(piece.unwrap_or(Kind::Rook)), board, Rule::Alternating)?.puzzle(),
            (None, Some(_)) if piece.is_some() || army.home_rows.is_some() => {
                let flag = if piece.is_some() { "--piece" } else { "--home-rows" };
                return Err(Error::input(format!("{flag} sets up a swap, and a puzzle file has its own pieces")));
            }
            (None, Some(path)) => read_puzzle(path)?,
            (Some(_), Some(_)) => return Err(Error::input("name a board or give --puzzle FILE, not both")),
            (None, None) => return Err(Error::input("name a board, such as 4x4, or give --puzzle FILE")),
        };
        let (rule, safe) = (if self.free { Rule::Free } else { puzzle.rule() }, army.safe || puzzle.is_safe());
        Ok(puzzle.with_rule(rule).with_safe(safe))
    }
}
