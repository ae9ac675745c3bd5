//! The table of a *part*: some classes, alone on the board and under the free rule.

use rustc_hash::FxHashMap;

use crate::search::bound::move_gen::PieceList;

/// A position of a part.
pub(crate) type PatternPieces = PieceList<2>;

/// The positions that a part can pass on a line of at most `reach` moves of its own, and some more.
#[derive(Default)]
pub(crate) struct PatternDb {
    /// The part's slots in the whole puzzle.
    pub(crate) slots: Vec<usize>,
    /// `None` until there is a table.
    pub(crate) reach: Option<u32>,
    /// No such line has fewer moves left.
    pub(crate) moves_left: FxHashMap<PatternPieces, u16>,
}

impl PatternDb {
    /// More than any line has, for a position outside the pattern database.
    const OUTSIDE: u32 = 1 << 16;

    #[inline]
    pub(super) fn moves_left(&self, squares: &[u8]) -> u32 {
        let piece_list = PieceList::new(self.slots.iter().map(|&slot| squares[slot]));
        self.moves_left.get(&piece_list).map_or(Self::OUTSIDE, |&moves| moves.into())
    }
}
