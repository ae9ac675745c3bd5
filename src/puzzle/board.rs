//! The size of a board.

use std::fmt;
use std::str::FromStr;

use super::Square;
use crate::error::{Error, Result};

/// The size of a board, written `ROWSxCOLS`. Boards sort by rows, then columns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Board {
    rows: usize,
    cols: usize,
}

impl Board {
    /// The most rows, and the most columns.
    pub const MAX_SIDE: usize = 1000;
    pub(crate) const MAX_SWAP_SIDE: usize = 64;

    /// A board of `rows` rows and `cols` columns.
    ///
    /// # Errors
    /// If a side is 0 or longer than 1000.
    pub fn new(rows: usize, cols: usize) -> Result<Self> {
        if rows == 0 || cols == 0 {
            return Err(Error::input(format!("board {rows}x{cols} has no squares: rows and columns start at 1")));
        }
        if rows.max(cols) > Self::MAX_SIDE {
            return Err(Self::too_large(format_args!("{rows}x{cols}")));
        }
        Ok(Self { rows, cols })
    }

    /// The number of rows.
    pub fn rows(self) -> usize {
        self.rows
    }

    /// The number of columns.
    pub fn cols(self) -> usize {
        self.cols
    }

    /// The number of squares.
    pub fn area(self) -> usize {
        self.rows * self.cols
    }

    /// Every square in index order: a1, b1, ..., a2, ...
    pub fn squares(self) -> impl Iterator<Item = Square> {
        (0..self.area()).map(move |index| self.square(index))
    }

    /// The square with this place in [`squares`](Self::squares).
    pub fn square(self, index: usize) -> Square {
        Square::new(index / self.cols, index % self.cols)
    }

    /// A square's place in [`squares`](Self::squares).
    pub fn index(self, square: Square) -> usize {
        debug_assert!(self.contains(square));
        square.row() * self.cols + square.col()
    }

    /// Whether the square is on it.
    pub fn contains(self, square: Square) -> bool {
        square.row() < self.rows && square.col() < self.cols
    }

    /// The square `up` rows and `right` columns away, if it is on the board.
    pub fn step(self, from: Square, (up, right): (isize, isize)) -> Option<Square> {
        let (row, col) = (from.row().checked_add_signed(up)?, from.col().checked_add_signed(right)?);
        (row < self.rows && col < self.cols).then(|| Square::new(row, col))
    }

    /// The square of the same column, as far from the top as this one is from the bottom.
    pub(crate) fn flipped(self, square: Square) -> Square {
        Square::new(self.rows - 1 - square.row(), square.col())
    }

    /// One letter for each square, top row first.
    pub fn diagram(self, letter: impl Fn(Square) -> char) -> String {
        let row = |row| (0..self.cols).map(|col| letter(Square::new(row, col))).collect();
        (0..self.rows).rev().map(row).collect::<Vec<String>>().join("\n")
    }

    /// Refuses boards on which no swap can be set up.
    pub(crate) fn check_swap(self) -> Result<()> {
        if self.rows < 2 {
            return Err(Error::input(format!("board {self} has one row, and each side needs a home row of its own")));
        }
        if self.rows.max(self.cols) > Self::MAX_SWAP_SIDE {
            return Err(Self::too_large(self));
        }
        Ok(())
    }

    fn too_large(name: impl fmt::Display) -> Error {
        Error::input(format!(
            "board {name} is too large: a side is at most {} for a swap, and {} for a die",
            Self::MAX_SWAP_SIDE,
            Self::MAX_SIDE
        ))
    }
}

impl FromStr for Board {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let text = text.trim();
        let malformed = || Error::input(format!("{text:?} is not a board: write ROWSxCOLS, such as 3x7"));
        let side = |digits: &str| {
            let digits = digits.trim();
            if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
                return Err(malformed());
            }
            digits.parse().map_err(|_| Self::too_large(text))
        };
        let (rows, cols) = text.split_once(['x', 'X', '×']).ok_or_else(malformed)?;
        Self::new(side(rows)?, side(cols)?)
    }
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{}x{}", self.rows, self.cols))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_is_the_same_board() {
        for text in ["3x7", "3X7", "3 x 7", "3×7", " 03x7 "] {
            assert_eq!(text.parse::<Board>().unwrap(), Board::new(3, 7).unwrap());
        }
    }

    #[test]
    fn bad_boards_name_their_cause() {
        for (text, cause) in [
            ("0x4", "no squares"),
            ("4x", "ROWSxCOLS"),
            ("-3x4", "ROWSxCOLS"),
            ("3x4x5", "ROWSxCOLS"),
            ("1000000x1000000", "too large"),
            ("99999999999999999999999x2", "too large"),
        ] {
            assert!(text.parse::<Board>().unwrap_err().to_string().contains(cause), "{text}");
        }
    }
}
