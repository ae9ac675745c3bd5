//! A die that tips from square to square: a breadth-first search over squares and orientations.

mod orientation;
mod search;
#[cfg(test)]
mod tests;

use rookswap::{Board, Cell, Error, Position, Result, Square};

pub(crate) use orientation::{Die, Faces, Hand, Orientation, Roll};
pub(crate) use search::{Reason, RollCounts, Route};

pub(crate) struct Ground(Position);

impl Ground {
    pub(crate) fn new(board: Board) -> Self {
        Self(Position::empty(board))
    }

    /// Cuts the holes that `list` names, such as `b2, d4-e6`: squares, and rectangles by two opposite corners.
    pub(crate) fn cut_holes(&mut self, list: &str) -> Result<()> {
        for word in list.split(|letter: char| letter.is_whitespace() || ",;".contains(letter)) {
            if word.is_empty() {
                continue;
            }
            let malformed = |_| Error::input(format!("{word:?} is not a hole: write b2, or d4-e6 for a rectangle"));
            let (one, other) = word.split_once(['-', '–', ':']).unwrap_or((word, word));
            let (one, other): (Square, Square) = (one.parse().map_err(malformed)?, other.parse().map_err(malformed)?);
            self.check_on_board("hole", one)?;
            self.check_on_board("hole", other)?;
            for row in one.row().min(other.row())..=one.row().max(other.row()) {
                for col in one.col().min(other.col())..=one.col().max(other.col()) {
                    self.0[Square::new(row, col)] = Cell::Hole;
                }
            }
        }
        Ok(())
    }

    pub(crate) fn board(&self) -> Board {
        self.0.board()
    }

    pub(crate) fn is_hole(&self, square: Square) -> bool {
        self.0[square] == Cell::Hole
    }

    /// Where a roll leads, unless that is off the board or a hole.
    fn after(&self, square: Square, roll: Roll) -> Option<Square> {
        self.board().step(square, roll.step()).filter(|&next| !self.is_hole(next))
    }

    /// Refuses a square that the die cannot stand on. `role` is `start` or `goal`.
    fn check_standing(&self, role: &str, square: Square) -> Result<()> {
        self.check_on_board(role, square)?;
        if self.is_hole(square) {
            return Err(Error::input(format!("the {role} {square} is a hole")));
        }
        Ok(())
    }

    fn check_on_board(&self, role: &str, square: Square) -> Result<()> {
        let board = self.board();
        if !board.contains(square) {
            let last = board.square(board.area() - 1);
            return Err(Error::input(format!("the {role} {square} is off the {board} board, which ends at {last}")));
        }
        Ok(())
    }
}
