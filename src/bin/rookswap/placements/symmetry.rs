//! The eight symmetries of a square board.

use rookswap::Square;

/// An optional exchange of rows and files, followed by optional flips.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct SquareSymmetry {
    pub(crate) name: &'static str,
    pub(super) transposes: bool,
    pub(super) flips_files: bool,
    pub(super) flips_rows: bool,
}

impl SquareSymmetry {
    pub(super) const IDENTITY: Self = Self::new("identity", false, false, false);
    pub(super) const HALF_TURN: Self = Self::new("half turn", false, true, true);
    pub(super) const QUARTER_TURN: Self = Self::new("quarter turn anticlockwise", true, true, false);
    pub(super) const DIAGONAL: Self = Self::new("reflection in the rising diagonal", true, false, false);

    /// The first one, two and four are groups too.
    pub(super) const ALL: [Self; 8] = [
        Self::IDENTITY,
        Self::HALF_TURN,
        Self::QUARTER_TURN,
        Self::new("quarter turn clockwise", true, false, true),
        Self::DIAGONAL,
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

pub(super) fn flip_if(flips: bool, line: usize, side: usize) -> usize {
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
