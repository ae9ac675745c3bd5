//! A puzzle as bit masks: its squares without the holes, and every move that a piece could make on them.

use crate::puzzle::{Cell, Kind, Piece, Position, Puzzle, Side, Square};
use crate::ranking::subsets::{first, members, relative};
use crate::ranking::{Ranking, binomial};

/// A move between two squares, legal when `to` and `between` are empty. Its reverse is an edge too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Edge {
    pub(super) from: u64,
    pub(super) to: u64,
    pub(super) between: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Pieces {
    pub(super) white: u64,
    pub(super) black: u64,
}

#[derive(Clone)]
pub(super) struct Geometry {
    /// The board with its holes and no pieces.
    blank: Position,
    kind: Kind,
    /// The squares that are not holes. Masks number only these.
    open: Vec<Square>,
    pub(super) squares: usize,
    pub(super) pieces: usize,
    pub(super) white: usize,
    /// How many squares there are up to the end of each row.
    pub(super) row_ends: Vec<usize>,
    pub(super) edges: Vec<Edge>,
    pub(super) start: Pieces,
    pub(super) goal: Pieces,
    /// For each byte of a mask, its image in the left-right mirror.
    mirror: Vec<[u64; 256]>,
}

impl Geometry {
    /// The one kind of piece in a puzzle that is small enough to be ranked, and has no labels.
    pub(super) fn kind(puzzle: &Puzzle) -> Option<Kind> {
        let kind = puzzle.start().pieces().next()?.1.kind;
        let is_alike = puzzle.start().pieces().all(|(_, piece)| piece == Piece::new(piece.side, kind));
        (puzzle.board().area() <= Ranking::MAX_SQUARES && is_alike).then_some(kind)
    }

    pub(super) fn new(puzzle: &Puzzle) -> Option<Self> {
        let (kind, board) = (Self::kind(puzzle)?, puzzle.board());
        let is_open = |square: &Square| puzzle.start()[*square] != Cell::Hole;
        let open = board.squares().filter(is_open).fold(0, |mask, square| mask | 1 << board.index(square));
        let bit = |square: Square| relative(1 << board.index(square), open);
        let pieces = |position: &Position| {
            let of = |side| position.pieces().filter(|(_, piece)| piece.side == side).map(|(at, _)| bit(at)).sum();
            Pieces { white: of(Side::White), black: of(Side::Black) }
        };

        let mut edges = Vec::new();
        for from in board.squares().filter(is_open) {
            for &step in kind.steps() {
                let ray = std::iter::successors(board.step(from, step), |&at| board.step(at, step));
                let mut between = 0;
                for to in ray.take_while(is_open).take(if kind.slides() { usize::MAX } else { 1 }) {
                    edges.push(Edge { from: bit(from), to: bit(to), between });
                    between |= bit(to);
                }
            }
        }

        let image = |square: Square| bit(Square::new(square.row(), board.cols() - 1 - square.col()));
        let images: Vec<u64> = board.squares().filter(is_open).map(image).collect();
        let byte_images = |images: &[u64]| {
            std::array::from_fn(|byte| members(byte as u64).filter_map(|square| images.get(square)).sum())
        };
        let start = pieces(puzzle.start());
        Some(Self {
            blank: puzzle.start().without_pieces(),
            kind,
            open: board.squares().filter(is_open).collect(),
            squares: images.len(),
            pieces: (start.white | start.black).count_ones() as usize,
            white: start.white.count_ones() as usize,
            row_ends: (1..=board.rows())
                .map(|rows| (open & first(rows * board.cols())).count_ones() as usize)
                .collect(),
            edges,
            start,
            goal: pieces(puzzle.goal().named()),
            mirror: images.chunks(8).map(byte_images).collect(),
        })
    }

    /// The square of a mask's lowest bit.
    pub(super) fn square(&self, bit: u64) -> Square {
        self.open[bit.trailing_zeros() as usize]
    }

    pub(super) fn position(&self, Pieces { white, black }: Pieces) -> Position {
        let mut position = self.blank.clone();
        for (side, mask) in [(Side::White, white), (Side::Black, black)] {
            members(mask).for_each(|square| position[self.open[square]] = Cell::Piece(Piece::new(side, self.kind)));
        }
        position
    }

    pub(super) fn mirror_image(&self, Pieces { white, black }: Pieces) -> Pieces {
        Pieces { white: self.mirrored(white), black: self.mirrored(black) }
    }

    pub(super) fn colourings(&self) -> u64 {
        binomial(self.pieces, self.white)
    }

    /// Has a meaning only where the holes are symmetric.
    pub(super) fn mirrored(&self, mask: u64) -> u64 {
        self.mirror.iter().zip(mask.to_le_bytes()).fold(0, |image, (table, byte)| image | table[usize::from(byte)])
    }

    /// Has a meaning only where the holes are symmetric.
    pub(super) fn half_turned(&self, mask: u64) -> u64 {
        mask.reverse_bits() >> (64 - self.squares)
    }

    /// Bit `i` says that pieces `i` and `i + 1` stand on different rows. That is all that a colouring's mirror
    /// image depends on.
    pub(super) fn row_breaks(&self, occupied: u64) -> u64 {
        let ends = self.row_ends.iter().fold(0u64, |ends, &end| ends | 1 << (occupied & first(end)).count_ones());
        ends >> 1 & first(self.pieces - 1)
    }
}

/// The number of the piece on `square`, or of one that would arrive there.
pub(super) fn place(square: u64, occupied: u64) -> usize {
    (occupied & (square - 1)).count_ones() as usize
}
