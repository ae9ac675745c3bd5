//! One placement and its images.

use std::fmt;

use rookswap::{Board, Cell, Kind, Piece, Position, Side, Square};

use super::symmetry::flip_if;
use super::{SquareSymmetry, SymmetryGroup};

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
