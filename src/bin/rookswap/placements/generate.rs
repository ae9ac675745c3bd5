//! Building placements in order. Those with a symmetry are built directly, not sifted from all n! placements.

use std::ops::{ControlFlow, Range};

use num_bigint::BigUint;
use rookswap::Square;

use super::quadrant::Quadrant;
use super::{Placement, Property, SquareSymmetry, burnside};

/// Marks a row or file that has no rook yet.
const FREE: usize = usize::MAX;

/// The placements of one side that have some of the properties that can be built in.
#[derive(Clone, Copy)]
pub(super) struct Family {
    side: usize,
    /// The rotations, apart from the identity, that leave every member unchanged.
    turns: &'static [SquareSymmetry],
    sequestered: bool,
}

impl Family {
    pub(super) const BUILT_IN: [Property; 3] = [Property::Pinwheel, Property::HalfTurn, Property::Sequestered];

    /// The placements with all those of `properties` that are built in.
    pub(super) fn new(side: usize, properties: &[Property]) -> Self {
        let turns = match (properties.contains(&Property::Pinwheel), properties.contains(&Property::HalfTurn)) {
            (true, _) => &SquareSymmetry::ALL[1..4],
            (false, true) => &SquareSymmetry::ALL[1..2],
            (false, false) => &[],
        };
        Self { side, turns, sequestered: properties.contains(&Property::Sequestered) }
    }

    /// Only for refusing hopeless work, and never reported as a result.
    pub(super) fn size(self) -> BigUint {
        match (self.turns.len(), self.sequestered) {
            (0, false) => burnside::factorial(self.side),
            (1, false) => burnside::half_turn(self.side),
            (_, false) => burnside::quarter_turn(self.side),
            (0, true) if self.side.is_multiple_of(2) => burnside::factorial(self.side / 2).pow(2),
            (1, true) if self.side.is_multiple_of(2) => burnside::factorial(self.side / 2),
            (_, true) => BigUint::ZERO,
        }
    }

    /// Visits in ascending order the members whose first rook stands in one of `first_rows`.
    pub(super) fn visit<B>(
        self,
        first_rows: Range<usize>,
        visit: &mut impl FnMut(&Placement) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        // An empty family can have a vast tree of dead ends. Any other has none, since what is left after each step is
        // a smaller board of the same kind.
        if self.size() == BigUint::ZERO {
            return ControlFlow::Continue(());
        }
        let mut partial = Placement { row_in_file: vec![FREE; self.side], file_in_row: vec![FREE; self.side] };
        self.extend(&mut partial, 0, first_rows, visit)
    }

    /// Tries each of `rows` in `file`, which is the first free one.
    fn extend<B>(
        self,
        partial: &mut Placement,
        file: usize,
        rows: Range<usize>,
        visit: &mut impl FnMut(&Placement) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        for row in rows {
            if partial.file_in_row[row] != FREE {
                continue;
            }
            let rook = Square::new(row, file);
            let images = self.turns.iter().map(|turn| turn.apply(rook, self.side)).filter(|&image| image != rook);
            let orbit = std::iter::once(rook).chain(images);
            let placed = orbit.clone().take_while(|&square| self.try_place(partial, square)).count();
            if placed == orbit.clone().count() {
                match (file + 1..self.side).find(|&next| partial.row_in_file[next] == FREE) {
                    Some(next) => self.extend(partial, next, 0..self.side, visit)?,
                    None => visit(partial)?,
                }
            }
            for square in orbit.take(placed) {
                partial.row_in_file[square.col()] = FREE;
                partial.file_in_row[square.row()] = FREE;
            }
        }
        ControlFlow::Continue(())
    }

    fn try_place(self, partial: &mut Placement, square: Square) -> bool {
        let fits = partial.row_in_file[square.col()] == FREE
            && partial.file_in_row[square.row()] == FREE
            && (!self.sequestered || Quadrant::of(square, self.side).is_some_and(Quadrant::is_home));
        if fits {
            partial.row_in_file[square.col()] = square.row();
            partial.file_in_row[square.row()] = square.col();
        }
        fits
    }
}
