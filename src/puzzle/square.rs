//! Squares and moves, with their names.

use std::fmt;
use std::str::FromStr;

use crate::error::{Error, Result};

/// A square, counted from `a1` at the bottom left. Squares sort in index order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Square {
    row: u16,
    col: u16,
}

impl Square {
    /// Both count from 0 at the bottom left.
    ///
    /// # Panics
    /// If either is past 65,535.
    pub fn new(row: usize, col: usize) -> Self {
        assert!(row.max(col) <= usize::from(u16::MAX));
        Self { row: row as u16, col: col as u16 }
    }

    /// The row, from 0 at the bottom.
    pub fn row(self) -> usize {
        self.row.into()
    }

    /// The column, from 0 at the left.
    pub fn col(self) -> usize {
        self.col.into()
    }

    /// The column's letters: `a` to `z`, then `aa`.
    pub fn file_name(self) -> String {
        let mut letters = Vec::new();
        let mut number = self.col() + 1;
        while number > 0 {
            letters.push(char::from(b'a' + ((number - 1) % 26) as u8));
            number = (number - 1) / 26;
        }
        letters.iter().rev().collect()
    }
}

impl FromStr for Square {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let text = text.trim();
        let (letters, digits) = text.split_at(text.bytes().take_while(u8::is_ascii_alphabetic).count());
        let file = letters.bytes().try_fold(0u16, |number, letter| {
            number.checked_mul(26)?.checked_add(u16::from(letter.to_ascii_lowercase() - b'a') + 1)
        });
        let row = digits.parse::<u16>().ok().filter(|_| !digits.starts_with('+'));
        match (row, file) {
            (Some(row @ 1..), Some(file @ 1..)) => Ok(Self { row: row - 1, col: file - 1 }),
            _ => Err(Error::input(format!("{text:?} is not a square: write a column and a row, such as a1"))),
        }
    }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.file_name(), self.row() + 1)
    }
}

/// One ply, written `a1-a3`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Move {
    /// Where the piece stands before.
    pub from: Square,
    /// Where it stands after.
    pub to: Square,
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-{}", self.from, self.to)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_round_trip_and_aa_follows_z() {
        assert_eq!(Square::new(0, 25).to_string(), "z1");
        assert_eq!(Square::new(9, 26).to_string(), "aa10");
        for col in 0..1000 {
            let square = Square::new(col % 77, col);
            assert_eq!(square.to_string().to_uppercase().parse::<Square>().unwrap(), square);
        }
    }

    #[test]
    fn bad_names_are_refused() {
        for text in ["", "a", "1", "a0", "a+1", "1a", "é1", "zzzzzz1", "a99999"] {
            assert!(text.parse::<Square>().is_err(), "{text}");
        }
    }
}
