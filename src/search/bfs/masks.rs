//! A puzzle as bit masks: its squares without the holes, and every move that a piece could make on them.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

pub(super) use crate::puzzle::Symmetry;
use crate::puzzle::{Cell, Kind, Piece, Position, Puzzle, Side, Square};
use crate::ranking::subsets::{first, members};
use crate::ranking::{Ranking, binomial};

/// A move between two squares, legal when `to` and `between` are empty. Its reverse is an edge too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Edge {
    pub(super) from: u64,
    pub(super) to: u64,
    pub(super) between: u64,
}

impl Edge {
    fn within(&self, squares: u64) -> Self {
        Self { from: self.from & squares, to: self.to & squares, between: self.between & squares }
    }

    /// Whether it can have led to `occupied`.
    #[inline]
    pub(super) fn leads_to(&self, occupied: u64) -> bool {
        occupied & (self.to | self.from | self.between) == self.to
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Bitboards {
    pub(super) white: u64,
    pub(super) black: u64,
}

impl Bitboards {
    pub(super) fn of(self, side: Side) -> u64 {
        if side == Side::White { self.white } else { self.black }
    }

    /// With `side` on the first squares, and the other side on the second.
    pub(super) fn with(side: Side, own: u64, other: u64) -> Self {
        if side == Side::White { Self { white: own, black: other } } else { Self { white: other, black: own } }
    }
}

/// The order in which masks number the open squares. What a checkpoint holds depends on it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Numbering {
    /// As a [`Ranking`] does.
    ByRows,
    /// Region by region, and from the middle to the edges. A set's last squares then say most about how soon it is
    /// reached, and about which of its images is the least.
    Outwards,
}

/// Sends each bit of a mask elsewhere, a byte at a time.
#[derive(Clone)]
pub(super) struct Renumbering(Vec<[u64; 256]>);

impl Renumbering {
    pub(super) fn new(images: &[u64]) -> Self {
        let table =
            |images: &[u64]| std::array::from_fn(|byte| members(byte as u64).filter_map(|bit| images.get(bit)).sum());
        Self(images.chunks(8).map(table).collect())
    }

    #[inline]
    pub(super) fn of(&self, mask: u64) -> u64 {
        self.0.iter().zip(mask.to_le_bytes()).fold(0, |image, (table, byte)| image | table[usize::from(byte)])
    }
}

#[derive(Clone)]
pub(super) struct MaskGraph {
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
    /// The sets of squares that no move leaves, such as a bishop's two shades.
    pub(super) regions: Vec<u64>,
    /// The squares of one shade, if every move changes the shade.
    pub(super) dark: u64,
    pub(super) start: Bitboards,
    pub(super) goal: Bitboards,
    symmetries: [Renumbering; 4],
}

impl MaskGraph {
    /// The one kind of piece in a puzzle that is small enough to be ranked, and has no labels.
    pub(super) fn kind(puzzle: &Puzzle) -> Option<Kind> {
        let kind = puzzle.start().pieces().next()?.1.kind;
        let is_alike = puzzle.start().pieces().all(|(_, piece)| piece == Piece::new(piece.side, kind));
        (puzzle.board().area() <= Ranking::MAX_SQUARES && is_alike).then_some(kind)
    }

    /// Whether the mirror takes every level to itself.
    pub(super) fn is_symmetric(puzzle: &Puzzle) -> bool {
        *puzzle.start() == puzzle.start().mirrored()
            && puzzle.board().cols() > 1
            && puzzle.graph().has_symmetry(Symmetry::Mirror)
    }

    pub(super) fn new(puzzle: &Puzzle, order: Numbering) -> Option<Self> {
        let (kind, board, graph) = (Self::kind(puzzle)?, puzzle.board(), puzzle.graph());
        let (last_row, last_col) = (board.rows() - 1, board.cols() - 1);
        let (moves, mut squares) = (graph.of(kind), graph.squares().collect::<Vec<_>>());
        squares.sort_by_key(|&square| moves.component(square));
        let are_connected = |a: &Square, b: &Square| moves.component(*a) == moves.component(*b);
        let mut regions: Vec<_> = squares.chunk_by(are_connected).map(<[_]>::to_vec).collect();
        // Where every move changes the shade, squares of one shade keep the two parities of a set apart.
        let shade = |square: &Square| moves.changes_shade() && (square.row() + square.col()) % 2 == 1;
        let outwards = |square: &Square| {
            let (row, col) = (square.row(), square.col());
            (shade(square), row.abs_diff(last_row - row), row, col.abs_diff(last_col - col), col)
        };
        regions.iter_mut().for_each(|region| region.sort_by_key(outwards));
        let mut open = regions.concat();
        if order == Numbering::ByRows {
            open.sort_by_key(|&square| board.index(square));
        }
        let bit = |square: Square| open.iter().position(|&other| other == square).map_or(0, |index| 1u64 << index);
        let pieces = |position: &Position| {
            let of = |side| position.pieces().filter(|(_, piece)| piece.side == side).map(|(at, _)| bit(at)).sum();
            Bitboards { white: of(Side::White), black: of(Side::Black) }
        };
        let mut edges = Vec::new();
        for (&from, ray) in open.iter().flat_map(|from| moves.rays(*from).map(move |ray| (from, ray))) {
            let mut between = 0;
            for to in ray {
                edges.push(Edge { from: bit(from), to: bit(to), between });
                between |= bit(to);
            }
        }
        let symmetries = Symmetry::ALL.map(|symmetry| {
            Renumbering::new(&open.iter().map(|&square| bit(symmetry.image(board, square))).collect::<Vec<_>>())
        });
        let start = pieces(puzzle.start());
        Some(Self {
            kind,
            squares: open.len(),
            pieces: (start.white | start.black).count_ones() as usize,
            white: start.white.count_ones() as usize,
            row_ends: (0..=last_row).map(|row| open.iter().filter(|square| square.row() <= row).count()).collect(),
            edges,
            dark: open.iter().filter(|square| shade(square)).copied().map(bit).sum(),
            regions: regions.iter().map(|region| region.iter().copied().map(bit).sum()).collect(),
            start,
            goal: pieces(puzzle.goal().named()),
            symmetries,
            blank: graph.blank.clone(),
            open,
        })
    }

    /// The square of a mask's lowest bit.
    pub(super) fn square(&self, bit: u64) -> Square {
        self.open[bit.trailing_zeros() as usize]
    }

    pub(super) fn position(&self, Bitboards { white, black }: Bitboards) -> Position {
        let mut position = self.blank.clone();
        for (side, mask) in [(Side::White, white), (Side::Black, black)] {
            members(mask).for_each(|square| position[self.open[square]] = Cell::Piece(Piece::new(side, self.kind)));
        }
        position
    }

    /// How many pieces a side has.
    pub(super) fn count(&self, side: Side) -> usize {
        self.start.of(side).count_ones() as usize
    }

    /// Has a meaning only where the holes have that symmetry.
    #[inline]
    pub(super) fn image(&self, symmetry: Symmetry, mask: u64) -> u64 {
        self.symmetries[symmetry as usize].of(mask)
    }

    pub(super) fn mirror_image(&self, Bitboards { white, black }: Bitboards) -> Bitboards {
        Bitboards { white: self.image(Symmetry::Mirror, white), black: self.image(Symmetry::Mirror, black) }
    }

    /// Whether two sets have as many squares as each other in every region.
    pub(super) fn are_spread_alike(&self, a: u64, b: u64) -> bool {
        self.regions.iter().all(|region| (a & region).count_ones() == (b & region).count_ones())
    }

    /// Splits each edge into its parts on the first `low_squares` and on the others, the high squares. Gives each set
    /// of low parts with the high parts that have just that set.
    pub(super) fn edge_groups(&self, low_squares: usize) -> BTreeMap<Vec<Edge>, Vec<Edge>> {
        let (low, mut by_high) = (first(low_squares), BTreeMap::<Edge, Vec<Edge>>::new());
        for edge in &self.edges {
            by_high.entry(edge.within(!low)).or_default().push(edge.within(low));
        }
        let mut groups: BTreeMap<Vec<Edge>, Vec<Edge>> = BTreeMap::new();
        for (high_part, low_parts) in by_high {
            groups.entry(low_parts).or_default().push(high_part);
        }
        groups
    }

    /// How many pairs of sets the low parts of [`Self::edge_groups`] join, with these numbers of low pieces.
    pub(super) fn low_pairs(&self, low_squares: usize, counts: RangeInclusive<usize>) -> u64 {
        let pairs = |edge: &Edge| -> u64 {
            let others = low_squares - (edge.to | edge.from | edge.between).count_ones() as usize;
            let counts = counts.clone().filter_map(|count| count.checked_sub(usize::from(edge.to != 0)));
            counts.map(|count| binomial(others, count)).sum()
        };
        self.edge_groups(low_squares).keys().flatten().map(pairs).sum()
    }

    /// The mean number of moves of so many pieces, over all their sets of squares.
    pub(super) fn mean_moves(&self, pieces: usize) -> f64 {
        let playable = |edge: &Edge| binomial(self.squares - 2 - edge.between.count_ones() as usize, pieces - 1) as f64;
        self.edges.iter().map(playable).sum::<f64>() / binomial(self.squares, pieces) as f64
    }

    /// To masks that are numbered by rows.
    pub(super) fn by_rows(&self) -> Renumbering {
        let index = |&square: &Square| self.blank.board().index(square);
        let bit = |square: &Square| 1 << self.open.iter().filter(|other| index(other) < index(square)).count();
        Renumbering::new(&self.open.iter().map(bit).collect::<Vec<_>>())
    }
}
