//! The table of a *part*: some troops, alone on the board and under the free rule.

use rustc_hash::FxHashMap;

use crate::solvers::bound::arena::Spots;

/// A position of a part.
pub(crate) type PartSpots = Spots<2>;

/// The positions that a part can pass on a line of at most `reach` moves of its own, and some more.
#[derive(Default)]
pub(crate) struct Corridor {
    /// The part's slots in the whole puzzle.
    pub(crate) slots: Vec<usize>,
    /// `None` until there is a table.
    pub(crate) reach: Option<u32>,
    /// No such line has fewer moves left.
    pub(crate) moves_left: FxHashMap<PartSpots, u16>,
}

impl Corridor {
    /// More than any line has, for a position outside the corridor.
    const OUTSIDE: u32 = 1 << 16;

    #[inline]
    pub(super) fn moves_left(&self, squares: &[u8]) -> u32 {
        let spots = Spots::new(self.slots.iter().map(|&slot| squares[slot]));
        self.moves_left.get(&spots).map_or(Self::OUTSIDE, |&moves| moves.into())
    }
}
