//! Where a line must end.

use std::fmt;

use super::{Cell, Piece, Position, Square};

/// A position, in which some squares may be left *open*: any piece, or none, may stand there.
/// Displays as a diagram, with `?` for those.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Goal {
    /// Empty on the open squares.
    named: Position,
    /// Sorted.
    open: Vec<Square>,
}

/// Why a goal does not belong to a start.
pub(crate) struct Mismatch {
    /// The square at fault, if there is one.
    pub(crate) square: Option<Square>,
    pub(crate) cause: String,
}

impl From<Position> for Goal {
    fn from(named: Position) -> Self {
        Self { named, open: Vec::new() }
    }
}

impl Goal {
    /// What `position` has on the open squares is ignored, but a hole stays a hole.
    pub(crate) fn with_open(mut position: Position, open: impl IntoIterator<Item = Square>) -> Self {
        let mut open: Vec<Square> = open.into_iter().filter(|&square| position[square] != Cell::Hole).collect();
        open.sort_unstable();
        open.iter().for_each(|&square| position[square] = Cell::Empty);
        Self { named: position, open }
    }

    /// The one position that meets it, unless it has open squares.
    pub(crate) fn position(&self) -> Option<&Position> {
        self.open.is_empty().then_some(&self.named)
    }

    /// The pieces and holes that it names, with the open squares empty.
    pub(crate) fn named(&self) -> &Position {
        &self.named
    }

    /// What must stand on a square. `None` if it is open.
    pub(crate) fn wants(&self, square: Square) -> Option<Cell> {
        self.open.binary_search(&square).is_err().then(|| self.named[square])
    }

    pub(crate) fn is_met_by(&self, position: &Position) -> bool {
        let fits = |square| self.wants(square).is_none_or(|cell| cell == position[square]);
        self.position().map_or_else(|| position.board().squares().all(fits), |goal| goal == position)
    }

    /// The goal upside down, with the colours exchanged.
    pub(super) fn for_the_other_side(&self) -> Self {
        let board = self.named.board();
        Self::with_open(self.named.colours_exchanged().flipped(), self.open.iter().map(|&at| board.flipped(at)))
    }

    /// Why no arrangement of the start's pieces on its board meets this goal.
    pub(crate) fn mismatch(&self, start: &Position) -> Option<Mismatch> {
        let (board, named) = (start.board(), &self.named);
        if named.board() != board {
            let cause = format!("the goal is {}, and the start is {board}", named.board());
            return Some(Mismatch { square: None, cause });
        }
        if let Some(square) = start.other_hole(named) {
            let cause = format!("the goal has other holes than the start: they differ on {square}");
            return Some(Mismatch { square: Some(square), cause });
        }
        let (before, after) = (start.sorted_pieces(), named.sorted_pieces());
        let mut unnamed = before.iter();
        let fits = after.iter().all(|piece| unnamed.any(|other| other == piece))
            && before.len() - after.len() <= self.open.len();
        let [before, after] = [before, after].map(|pieces| pieces.into_iter().map(Piece::letter).collect::<String>());
        let cause = format!("the goal has other pieces than the start: {after:?} against {before:?}");
        (!fits).then_some(Mismatch { square: None, cause })
    }
}

impl fmt::Display for Goal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.named.board().diagram(|square| self.wants(square).map_or('?', Cell::letter)))
    }
}
