//! A line as somebody wrote it down: read, but not yet judged.

use crate::puzzle::{Cell, Kind, Side, Square};

/// A move, in the writer's own coordinates. From-to notation gives all of the origin; SAN any part of it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct WrittenMove {
    pub(super) text: String,
    pub(super) kind: Option<Kind>,
    pub(super) from_col: Option<usize>,
    pub(super) from_row: Option<usize>,
    pub(super) to: Square,
}

/// What a diagram shows on one square.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Mark {
    Exactly(Cell),
    AnyPieceOf(Side),
}

impl Mark {
    pub(super) fn fits(self, cell: Cell) -> bool {
        match self {
            Self::Exactly(drawn) => drawn == cell,
            Self::AnyPieceOf(side) => cell.piece().is_some_and(|piece| piece.side == side),
        }
    }
}

/// A diagram of the puzzle's board, in square order.
pub(super) type Sketch = Vec<Mark>;

/// What a text says of one ply.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum WrittenPly {
    Move(WrittenMove),
    /// Two squares by number, from 1 in reading order.
    Numbered {
        from: usize,
        to: usize,
        counts_holes: bool,
    },
    Diagram(Sketch),
}

#[derive(Clone, Debug)]
pub(super) struct Step {
    pub(super) ply: WrittenPly,
    /// Another line may begin here: after a blank row or the number 1, or with a diagram of the start.
    pub(super) after_break: bool,
}

#[derive(Debug, Default)]
pub(crate) struct Transcript {
    pub(super) steps: Vec<Step>,
    /// What was passed over, where the writer may not expect that.
    pub(super) notes: Vec<String>,
    /// A less likely way to read the same text, which is taken if it gets further.
    pub(super) alternative: Option<Box<Transcript>>,
}
