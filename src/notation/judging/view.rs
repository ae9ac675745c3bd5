//! The board as the writer of a line sees it.

use crate::notation::naming::Naming;
use crate::notation::transcript::{Mark, Sketch, WrittenPly};
use crate::puzzle::{Board, Move, Position, Square};

#[derive(Clone, Copy)]
pub(super) struct View {
    pub(super) board: Board,
    pub(super) naming: Naming,
    pub(super) diagrams_upside_down: bool,
}

impl View {
    /// What the writer calls a square of the board.
    pub(super) fn name(self, square: Square) -> Square {
        self.naming.name(self.board, square)
    }

    pub(super) fn name_move(self, step: Move) -> Move {
        Move { from: self.name(step.from), to: self.name(step.to) }
    }

    /// The square that the writer means.
    pub(super) fn square(self, name: Square) -> Option<Square> {
        self.naming.square(self.board, name)
    }

    pub(super) fn mark(self, sketch: &Sketch, square: Square) -> Mark {
        sketch[self.board.index(if self.diagrams_upside_down { self.board.flipped(square) } else { square })]
    }

    /// Whether the ply is written as a diagram of this position.
    pub(super) fn shows(self, ply: &WrittenPly, position: &Position) -> bool {
        let WrittenPly::Diagram(sketch) = ply else { return false };
        self.board.squares().all(|square| self.mark(sketch, square).fits(position[square]))
    }
}
