//! What stands where, on a board of any size.

use std::fmt;
use std::ops::{Index, IndexMut};

use super::{Board, Move, Piece, Side, Square};

/// What a square holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Cell {
    /// Nothing.
    Empty,
    /// No piece may enter or cross it.
    Hole,
    /// This piece.
    Piece(Piece),
}

impl Cell {
    pub(crate) fn letter(self) -> char {
        match self {
            Self::Empty => '.',
            Self::Hole => '#',
            Self::Piece(piece) => piece.letter(),
        }
    }

    pub(crate) fn from_letter(letter: char) -> Option<Self> {
        match letter {
            '.' => Some(Self::Empty),
            '#' => Some(Self::Hole),
            _ => Piece::from_letter(letter).map(Self::Piece),
        }
    }

    pub(crate) fn piece(self) -> Option<Piece> {
        match self {
            Self::Piece(piece) => Some(piece),
            Self::Empty | Self::Hole => None,
        }
    }
}

/// The contents of every square. It displays as a diagram, top row first, and panics on a square off its board.
///
/// ```
/// use rookswap::{Cell, Kind, Piece, Position, Puzzle, Rule, Search, Side};
///
/// let mut start = Position::empty("3x3".parse()?);
/// let mut goal = start.clone();
/// start["a1".parse()?] = Cell::Piece(Piece::new(Side::White, Kind::Knight));
/// goal["c3".parse()?] = start["a1".parse()?];
///
/// let puzzle = Puzzle::from_positions(start, goal)?.with_rule(Rule::Free);
/// assert_eq!(puzzle.moves(puzzle.start(), 0).len(), 2);
/// let line = Search::new().line(&puzzle)?.unwrap();
/// let end = line.iter().fold(puzzle.start().clone(), |position, &step| position.after(step));
/// assert!(line.len() == 4 && puzzle.is_solved_by(&end));
/// # Ok::<(), rookswap::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position {
    board: Board,
    cells: Vec<Cell>,
}

impl Position {
    /// With nothing on it.
    pub fn empty(board: Board) -> Self {
        Self::from_fn(board, |_| Cell::Empty)
    }

    /// With what `cell` gives for each square.
    pub fn from_fn(board: Board, cell: impl FnMut(Square) -> Cell) -> Self {
        Self { board, cells: board.squares().map(cell).collect() }
    }

    /// Its board.
    pub fn board(&self) -> Board {
        self.board
    }

    /// The pieces, in square order.
    pub fn pieces(&self) -> impl Iterator<Item = (Square, Piece)> {
        self.board.squares().filter_map(|square| Some((square, self[square].piece()?)))
    }

    /// The board and its holes.
    pub(crate) fn without_pieces(&self) -> Self {
        Self::from_fn(self.board, |at| if self[at] == Cell::Hole { Cell::Hole } else { Cell::Empty })
    }

    pub(crate) fn sorted_pieces(&self) -> Vec<Piece> {
        let mut pieces: Vec<Piece> = self.pieces().map(|(_, piece)| piece).collect();
        pieces.sort_unstable();
        pieces
    }

    /// Each piece once, in their order.
    pub(crate) fn sorts(&self) -> Vec<Piece> {
        let mut sorts = self.sorted_pieces();
        sorts.dedup();
        sorts
    }

    /// A square that is a hole in only one of two positions of the same board.
    pub(crate) fn other_hole(&self, other: &Self) -> Option<Square> {
        self.board.squares().find(|&at| (self[at] == Cell::Hole) != (other[at] == Cell::Hole))
    }

    /// The position after a move, which is not judged.
    pub fn after(&self, step: Move) -> Self {
        let mut next = self.clone();
        next.cells.swap(self.board.index(step.from), self.board.index(step.to));
        next
    }

    pub(crate) fn colours_exchanged(&self) -> Self {
        Self::from_fn(self.board, |square| match self[square] {
            Cell::Piece(piece) => Cell::Piece(piece.opposite()),
            other => other,
        })
    }

    /// The image in the left-right mirror.
    pub(crate) fn mirrored(&self) -> Self {
        Self::from_fn(self.board, |square| self[Square::new(square.row(), self.board.cols() - 1 - square.col())])
    }

    /// The position upside down.
    pub(crate) fn flipped(&self) -> Self {
        Self::from_fn(self.board, |square| self[self.board.flipped(square)])
    }

    pub(crate) fn rotated_180(&self) -> Self {
        Self { board: self.board, cells: self.cells.iter().rev().copied().collect() }
    }
}

/// A configuration of a list. [`Search::list_to`](crate::Search::list_to) has an example.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ListedPosition {
    /// `None` if it is never reached.
    pub ply: Option<u32>,
    /// `None` under the free rule.
    pub to_play: Option<Side>,
    /// What stands where.
    pub position: Position,
}

impl Index<Square> for Position {
    type Output = Cell;

    fn index(&self, square: Square) -> &Cell {
        &self.cells[self.board.index(square)]
    }
}

impl IndexMut<Square> for Position {
    fn index_mut(&mut self, square: Square) -> &mut Cell {
        &mut self.cells[self.board.index(square)]
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.board.diagram(|square| self[square].letter()))
    }
}
