//! One placement: its images under the eight symmetries of a square board, and how people write it.

use std::fmt;
use std::str::FromStr;

use rookswap::{Board, Cell, Error, Kind, Piece, Position, Result, Side, Square};

use super::check_side;

/// A rook in every row and file. Placements sort by their row numbers, from file `a` on.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Placement {
    pub(super) row_in_file: Vec<usize>,
    /// The inverse of `row_in_file`, so that any image can be read without building it.
    pub(super) file_in_row: Vec<usize>,
}

impl Placement {
    /// `row_in_file` must be a permutation.
    pub(super) fn new(row_in_file: Vec<usize>) -> Self {
        let mut file_in_row = vec![0; row_in_file.len()];
        for (file, &row) in row_in_file.iter().enumerate() {
            file_in_row[row] = file;
        }
        Self { row_in_file, file_in_row }
    }

    pub(crate) fn side(&self) -> usize {
        self.row_in_file.len()
    }

    pub(super) fn rooks(&self) -> impl Iterator<Item = Square> {
        self.row_in_file.iter().enumerate().map(|(file, &row)| Square::new(row, file))
    }

    pub(super) fn has_rook(&self, row: usize, file: usize) -> bool {
        self.row_in_file.get(file) == Some(&row)
    }

    fn image_rows(&self, symmetry: SquareSymmetry) -> impl Iterator<Item = usize> {
        let side = self.side();
        let rows = if symmetry.transposes { &self.file_in_row } else { &self.row_in_file };
        (0..side).map(move |file| flip_if(symmetry.flips_rows, rows[flip_if(symmetry.flips_files, file, side)], side))
    }

    pub(super) fn image(&self, symmetry: SquareSymmetry) -> Self {
        Self::new(self.image_rows(symmetry).collect())
    }

    pub(super) fn has_lesser_image(&self, symmetry: SquareSymmetry) -> bool {
        self.image_rows(symmetry).lt(self.row_in_file.iter().copied())
    }

    pub(super) fn is_unchanged_by(&self, symmetry: SquareSymmetry) -> bool {
        self.image_rows(symmetry).eq(self.row_in_file.iter().copied())
    }

    /// The members of `group` that leave the placement unchanged, the identity first.
    pub(crate) fn symmetries(&self, group: SymmetryGroup) -> impl Iterator<Item = SquareSymmetry> {
        group.members().iter().copied().filter(|&symmetry| self.is_unchanged_by(symmetry))
    }

    pub(crate) fn class_size(&self, group: SymmetryGroup) -> usize {
        group.members().len() / self.symmetries(group).count()
    }

    /// The least member of the placement's class.
    pub(crate) fn canonical(&self, group: SymmetryGroup) -> Self {
        group.members().iter().map(|&symmetry| self.image(symmetry)).fold(self.clone(), Self::min)
    }

    pub(crate) fn diagram(&self) -> Position {
        let board = Board::new(self.side(), self.side()).expect("sides are checked where they enter");
        let rook = Cell::Piece(Piece::new(Side::White, Kind::Rook));
        Position::from_fn(board, |square| if self.has_rook(square.row(), square.col()) { rook } else { Cell::Empty })
    }
}

/// Each file's row number from 1, separated by spaces.
impl fmt::Display for Placement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (file, row) in self.row_in_file.iter().enumerate() {
            if file > 0 {
                f.write_str(" ")?;
            }
            fmt::Display::fmt(&(row + 1), f)?;
        }
        Ok(())
    }
}

/// An optional exchange of rows and files, followed by optional flips.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct SquareSymmetry {
    pub(crate) name: &'static str,
    pub(super) transposes: bool,
    pub(super) flips_files: bool,
    pub(super) flips_rows: bool,
}

impl SquareSymmetry {
    pub(super) const HALF_TURN: Self = Self::new("half turn", false, true, true);
    pub(super) const QUARTER_TURN: Self = Self::new("quarter turn anticlockwise", true, true, false);

    /// The first one, two and four are groups too.
    pub(super) const ALL: [Self; 8] = [
        Self::new("identity", false, false, false),
        Self::HALF_TURN,
        Self::QUARTER_TURN,
        Self::new("quarter turn clockwise", true, false, true),
        Self::new("reflection in the rising diagonal", true, false, false),
        Self::new("reflection in the falling diagonal", true, true, true),
        Self::new("left-right mirror", false, true, false),
        Self::new("top-bottom mirror", false, false, true),
    ];

    const fn new(name: &'static str, transposes: bool, flips_files: bool, flips_rows: bool) -> Self {
        Self { name, transposes, flips_files, flips_rows }
    }

    pub(super) fn apply(self, square: Square, side: usize) -> Square {
        let (row, file) = if self.transposes { (square.col(), square.row()) } else { (square.row(), square.col()) };
        Square::new(flip_if(self.flips_rows, row, side), flip_if(self.flips_files, file, side))
    }
}

fn flip_if(flips: bool, line: usize, side: usize) -> usize {
    if flips { side - 1 - line } else { line }
}

/// Which placements count as the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum SymmetryGroup {
    /// Every placement is a class of its own
    None,
    /// Rotations are the same
    Rotation,
    /// Rotations and reflections are the same
    Symmetry,
}

impl SymmetryGroup {
    /// The identity comes first.
    pub(super) fn members(self) -> &'static [SquareSymmetry] {
        match self {
            Self::None => &SquareSymmetry::ALL[..1],
            Self::Rotation => &SquareSymmetry::ALL[..4],
            Self::Symmetry => &SquareSymmetry::ALL,
        }
    }
}

/// Reads each file's row number (`2 4 1 3`, `[2, 4, 1, 3]`, `2413`), or the rooks' squares in any order.
impl FromStr for Placement {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let words = words(text);
        let side = words.len();
        check_side(side)?;
        let Some(first) = words.first() else {
            return Err(Error::input("the placement is empty: write each file's row number, such as 2 4 1 3"));
        };
        let rooks: Vec<Square> = if first.starts_with(char::is_alphabetic) {
            words.iter().map(|word| word.parse()).collect::<Result<_>>()?
        } else {
            words.iter().enumerate().map(|(file, word)| rook_in_file(file, word)).collect::<Result<_>>()?
        };
        check_peace(&rooks)?;
        let mut row_in_file = vec![0; side];
        for rook in rooks {
            if rook.row().max(rook.col()) >= side {
                return Err(Error::input(format!(
                    "the rook on {rook} is off the board: with one rook for each file, the board is {side}x{side}"
                )));
            }
            row_in_file[rook.col()] = rook.row();
        }
        Ok(Self::new(row_in_file))
    }
}

fn words(text: &str) -> Vec<&str> {
    let is_separator = |letter: char| letter.is_whitespace() || ",;[]()".contains(letter);
    let words: Vec<&str> = text.split(is_separator).filter(|word| !word.is_empty()).collect();
    match words[..] {
        [digits] if digits.len() <= 9 && digits.bytes().all(|byte| byte.is_ascii_digit()) => {
            (0..digits.len()).map(|at| &digits[at..=at]).collect()
        }
        _ => words,
    }
}

fn rook_in_file(file: usize, word: &str) -> Result<Square> {
    match word.parse::<u16>() {
        Ok(row @ 1..) => Ok(Square::new(usize::from(row) - 1, file)),
        _ => Err(Error::input(format!(
            "{word:?}, for file {}, is not a row number: rows run from 1 to the number of rooks",
            Square::new(0, file).file_name()
        ))),
    }
}

fn check_peace(rooks: &[Square]) -> Result<()> {
    for (at, one) in rooks.iter().enumerate() {
        for other in &rooks[at + 1..] {
            let line = match (one.row() == other.row(), one.col() == other.col()) {
                (false, false) => continue,
                (true, true) => return Err(Error::input(format!("two rooks stand on {one}"))),
                (true, false) => format!("row {}", one.row() + 1),
                (false, true) => format!("file {}", one.file_name()),
            };
            return Err(Error::input(format!("the rooks on {one} and {other} attack each other along {line}")));
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_is_the_same_placement() {
        for text in ["2 4 1 3", "2,4,1,3", " [2, 4, 1, 3]\r\n", "2413", "(2;4;1;3)", "a2 b4 c1 d3", "D3, C1, A2, B4"] {
            assert_eq!(text.parse::<Placement>().unwrap().to_string(), "2 4 1 3", "{text}");
        }
    }

    #[test]
    fn bad_placements_name_their_cause() {
        for (text, cause) in [
            ("2 4 2 3", "a2 and c2 attack each other along row 2"),
            ("a1 b2 b3", "b2 and b3 attack each other along file b"),
            ("a1 a1", "two rooks stand on a1"),
            ("1 2 4", "c4 is off the board"),
            ("a1 c2", "c2 is off the board"),
            ("0 1 2", "\"0\", for file a"),
            ("1 b2", "\"b2\", for file b"),
            ("a1 2", "not a square"),
            ("1 99999999999999999999", "not a row number"),
            (" , ", "empty"),
            (&"1 ".repeat(1001), "limit"),
        ] {
            let message = text.parse::<Placement>().unwrap_err().to_string();
            assert!(message.contains(cause), "{text}: {message}");
        }
    }
}
