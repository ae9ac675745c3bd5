//! Boards, pieces, positions, moves and rules. No I/O and no search.

pub(crate) mod answer;
mod board;
mod piece;
mod position;
mod rule;
mod square;

pub use board::Board;
pub use piece::Side;
pub(crate) use piece::{Kind, Piece};
pub(crate) use position::{Cell, Position};
pub use rule::Rule;
pub(crate) use square::{Move, Square};

use crate::error::Result;

/// A start, a goal, and the rules that lead from one to the other.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Puzzle {
    pub(crate) start: Position,
    /// Has the same board, holes and pieces as `start`.
    pub(crate) goal: Position,
    pub(crate) rule: Rule,
    /// No position may have a piece that attacks the other colour.
    pub(crate) safe: bool,
}

impl Puzzle {
    /// The rook swap: white rooks fill the bottom row, black ones the top row, and they must change places.
    ///
    /// # Errors
    /// If the board has one row only, or a side longer than 64.
    pub fn rook_swap(board: Board, rule: Rule) -> Result<Self> {
        board.check_rook_swap()?;
        let mut start = Position::empty(board);
        for col in 0..board.cols() {
            for (row, side) in [(0, Side::White), (board.rows() - 1, Side::Black)] {
                start[Square::new(row, col)] = Cell::Piece(Piece { side, kind: Kind::Rook });
            }
        }
        Ok(Self { goal: start.colours_exchanged(), start, rule, safe: false })
    }

    /// The board that the puzzle is played on.
    pub fn board(&self) -> Board {
        self.start.board()
    }

    /// Who may move when.
    pub fn rule(&self) -> Rule {
        self.rule
    }

    /// The board and the rule, as in `4x6 alternating`.
    pub(crate) fn title(&self) -> String {
        format!("{} {}", self.board(), self.rule)
    }

    pub(crate) fn is_rook_swap(&self) -> bool {
        Self::rook_swap(self.board(), self.rule).is_ok_and(|swap| swap == *self)
    }

    /// The legal moves after `plies` plies, by origin square. This is the rule book: plain, and slow.
    pub(crate) fn moves(&self, position: &Position, plies: u32) -> Vec<Move> {
        position
            .pieces()
            .filter(|(_, piece)| self.rule.movers(plies).contains(&piece.side))
            .flat_map(|(from, _)| position.targets(from).map(move |to| Move { from, to }))
            .filter(|step| position[step.to] == Cell::Empty)
            .filter(|&step| !self.safe || position.after(step).attack().is_none())
            .collect()
    }
}
