//! The four quadrants of a board. On an odd side, the middle row and file belong to none.

use rookswap::Square;

use super::{Placement, SquareSymmetry};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Quadrant {
    TopLeft,
    TopRight,
    BottomLeft,
    BottomRight,
}

impl Quadrant {
    pub(super) const ALL: [Self; 4] = [Self::TopLeft, Self::TopRight, Self::BottomLeft, Self::BottomRight];

    pub(super) fn of(square: Square, side: usize) -> Option<Self> {
        let is_high = |line: usize| (2 * line + 1 != side).then_some(2 * line >= side);
        Some(match (is_high(square.row())?, is_high(square.col())?) {
            (true, false) => Self::TopLeft,
            (true, true) => Self::TopRight,
            (false, false) => Self::BottomLeft,
            (false, true) => Self::BottomRight,
        })
    }

    /// Whether this is one of the two that hold a sequestered placement.
    pub(super) fn is_home(self) -> bool {
        matches!(self, Self::TopLeft | Self::BottomRight)
    }

    /// The quadrant's rooks by file, counted from its own bottom left square.
    pub(super) fn rooks(self, placement: &Placement) -> impl Iterator<Item = Square> {
        let side = placement.side();
        let shift = side.div_ceil(2);
        placement
            .rooks()
            .filter(move |&rook| Self::of(rook, side) == Some(self))
            .map(move |rook| Square::new(rook.row() % shift, rook.col() % shift))
    }

    /// Equal for two quadrants exactly when a rotation or reflection turns one into the other.
    pub(super) fn shape(self, placement: &Placement) -> Vec<Square> {
        let image = |symmetry: SquareSymmetry| {
            let mut rooks: Vec<_> =
                self.rooks(placement).map(|rook| symmetry.apply(rook, placement.side() / 2)).collect();
            rooks.sort_unstable();
            rooks
        };
        SquareSymmetry::ALL.into_iter().map(image).min().unwrap_or_default()
    }
}
