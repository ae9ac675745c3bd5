//! A puzzle as bit masks: its squares without the holes, and every move that a piece could make on them.

use std::ops::BitOr;

use crate::error::{Error, Result};
pub(super) use crate::puzzle::Symmetry;
use crate::puzzle::{Cell, Piece, Position, Puzzle, Side, Square};
use crate::ranking::subsets::members;
use crate::ranking::{Ranking, multisets};

/// Of the number that tells a side's sorts apart. Seventeen different pieces have too many configurations anyway.
const SORT_BITS: usize = 4;
/// The symbol of an empty square. A piece's is one more than the number of its sort.
pub(super) const EMPTY: u8 = 0;

/// A move between two squares, legal when `to` and `between` are empty, and `hurdles` are not.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Edge {
    pub(super) from: u64,
    pub(super) to: u64,
    pub(super) between: u64,
    pub(super) hurdles: u64,
}

impl Edge {
    pub(super) fn map(self, image: impl Fn(u64) -> u64) -> Self {
        let [from, to, between, hurdles] = [self.from, self.to, self.between, self.hurdles].map(image);
        Self { from, to, between, hurdles }
    }

    pub(super) fn within(self, squares: u64) -> Self {
        self.map(|mask| mask & squares)
    }

    /// The move taken back.
    pub(super) fn reversed(self) -> Self {
        Self { from: self.to, to: self.from, ..self }
    }

    pub(super) fn ends(self) -> u64 {
        self.from | self.to
    }

    /// Whether it can have led to `occupied`.
    #[inline]
    pub(super) fn leads_to(&self, occupied: u64) -> bool {
        occupied & (self.to | self.from | self.between | self.hurdles) == self.to | self.hurdles
    }
}

/// Where the pieces stand.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Bitboards {
    pub(super) white: u64,
    pub(super) black: u64,
    /// The binary digits of each piece's sort among those of its side.
    pub(super) sorts: [u64; SORT_BITS],
}

impl Bitboards {
    pub(super) fn of(self, side: Side) -> u64 {
        if side == Side::White { self.white } else { self.black }
    }

    pub(super) fn occupied(self) -> u64 {
        self.white | self.black
    }

    /// With the first sort of `side` on the first squares, and that of the other side on the second.
    pub(super) fn with(side: Side, own: u64, other: u64) -> Self {
        let (white, black) = if side == Side::White { (own, other) } else { (other, own) };
        Self { white, black, sorts: [0; SORT_BITS] }
    }

    pub(super) fn map(self, image: impl Fn(u64) -> u64) -> Self {
        Self { white: image(self.white), black: image(self.black), sorts: self.sorts.map(image) }
    }
}

impl BitOr for Bitboards {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        let sorts = std::array::from_fn(|digit| self.sorts[digit] | other.sorts[digit]);
        Self { white: self.white | other.white, black: self.black | other.black, sorts }
    }
}

/// The order in which masks number the open squares. What a checkpoint holds depends on it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Numbering {
    /// As a [`Ranking`] does.
    ByRows,
    /// Component by component, and from the middle to the edges. A set's last squares then say most about how soon it
    /// is reached, and about which of its images is the least.
    Outwards,
}

/// Sends each bit of a mask elsewhere, a byte at a time.
#[derive(Clone)]
pub(super) struct Renumbering(Vec<[u64; 256]>);

impl Renumbering {
    pub(super) fn new(images: &[u64]) -> Self {
        let table = |images: &[u64]| {
            let mut table = [0; 256];
            for byte in 1..256usize {
                table[byte] = table[byte & (byte - 1)] | images.get(byte.trailing_zeros() as usize).unwrap_or(&0);
            }
            table
        };
        Self(images.chunks(8).map(table).collect())
    }

    #[inline]
    pub(super) fn of(&self, mask: u64) -> u64 {
        self.0.iter().zip(mask.to_le_bytes()).fold(0, |image, (table, byte)| image | table[usize::from(byte)])
    }
}

/// Pieces that cannot be told apart.
#[derive(Clone)]
pub(super) struct Sort {
    pub(super) piece: Piece,
    pub(super) symbol: u8,
    pub(super) count: usize,
    pub(super) edges: Vec<Edge>,
}

#[derive(Clone)]
pub(super) struct MaskGraph {
    /// The board with its holes and no pieces.
    blank: Position,
    /// The squares that are not holes. Masks number only these.
    pub(super) open: Vec<Square>,
    pub(super) squares: usize,
    pub(super) pieces: usize,
    /// White's first. There is at least one.
    pub(super) sorts: Vec<Sort>,
    white_sorts: u8,
    /// The sets of squares that no move of the first sort leaves, such as a bishop's two shades.
    pub(super) components: Vec<u64>,
    /// The squares of one shade, if every such move changes the shade.
    pub(super) dark: u64,
    pub(super) start: Bitboards,
    pub(super) goal: Bitboards,
    /// The squares whose contents the goal names.
    pub(super) named: u64,
    symmetries: [Renumbering; 4],
    /// Whether the edges take moves back.
    is_reversed: bool,
}

impl MaskGraph {
    pub(super) fn new(puzzle: &Puzzle, order: Numbering) -> Result<Self> {
        let (board, graph, pieces) = (puzzle.board(), puzzle.graph(), puzzle.start().sorted_pieces());
        let (alike, mut squares): (Vec<_>, Vec<_>) = (pieces.chunk_by(Piece::eq).collect(), graph.squares().collect());
        let white_sorts = alike.partition_point(|alike| alike[0].side == Side::White);
        let lacks = |what: String| Err(Error::Unsupported(format!("has {what}")));
        if squares.len() > Ranking::MAX_SQUARES {
            let holes = if squares.len() < board.area() { " that are no holes" } else { "" };
            return lacks(format!("{} squares{holes}, and the bit-array search takes at most 64", squares.len()));
        } else if pieces.is_empty() {
            return lacks("no piece for the bit-array search to move".to_owned());
        } else if white_sorts.max(alike.len() - white_sorts) > 1 << SORT_BITS {
            return lacks("more configurations than the bit-array search can address".to_owned());
        }
        let (last_row, last_col, moves) = (board.rows() - 1, board.cols() - 1, graph.of(pieces[0].kind));
        squares.sort_by_key(|&square| moves.component(square));
        let are_connected = |a: &Square, b: &Square| moves.component(*a) == moves.component(*b);
        let mut components: Vec<_> = squares.chunk_by(are_connected).map(<[_]>::to_vec).collect();
        // Where every move changes the shade, squares of one shade keep the two parities of a set apart.
        let shade = |square: &Square| moves.changes_shade() && (square.row() + square.col()) % 2 == 1;
        let outwards = |square: &Square| {
            let (row, col) = (square.row(), square.col());
            (shade(square), row.abs_diff(last_row - row), row, col.abs_diff(last_col - col), col)
        };
        components.iter_mut().for_each(|component| component.sort_by_key(outwards));
        let mut open = components.concat();
        if order == Numbering::ByRows {
            open.sort_unstable();
        }
        let mut bits = vec![0; board.area()];
        open.iter().enumerate().for_each(|(number, &square)| bits[board.index(square)] = 1u64 << number);
        let bit = |square: &Square| bits[board.index(*square)];
        let mask = |squares: &[Square]| squares.iter().fold(0, |mask, square| mask | bit(square));
        let sort = |(alike, symbol): (&[Piece], u8)| {
            let edges = graph.routes(alike[0]).into_iter().map(|route| Edge {
                from: bit(&route.step.from),
                to: bit(&route.step.to),
                between: mask(&route.empty),
                hurdles: mask(&route.occupied),
            });
            Sort { piece: alike[0], symbol, count: alike.len(), edges: edges.collect() }
        };
        let mut masks = Self {
            squares: open.len(),
            pieces: pieces.len(),
            sorts: alike.into_iter().zip(1..).map(sort).collect(),
            white_sorts: white_sorts as u8,
            dark: open.iter().filter(|square| shade(square)).map(bit).sum(),
            components: components.iter().map(|component| mask(component)).collect(),
            start: Bitboards::default(),
            goal: Bitboards::default(),
            named: open.iter().filter(|&&square| puzzle.goal().wants(square).is_some()).map(bit).sum(),
            symmetries: Symmetry::ALL.map(|symmetry| {
                Renumbering::new(&open.iter().map(|&square| bit(&symmetry.image(board, square))).collect::<Vec<_>>())
            }),
            blank: graph.blank.clone(),
            open,
            is_reversed: false,
        };
        [masks.start, masks.goal] = [puzzle.start(), puzzle.goal().named()].map(|position| masks.bitboards(position));
        Ok(masks)
    }

    pub(super) fn reversed(mut self) -> Self {
        self.sorts.iter_mut().flat_map(|sort| &mut sort.edges).for_each(|edge| *edge = edge.reversed());
        Self { is_reversed: true, ..self }
    }

    /// Pieces attack forwards, whichever way the search goes.
    pub(super) fn attacks(&self, sort: &Sort) -> Vec<Edge> {
        sort.edges.iter().map(|&edge| if self.is_reversed { edge.reversed() } else { edge }).collect()
    }

    fn bitboards(&self, position: &Position) -> Bitboards {
        let sort = |square: &Square| self.sorts.iter().find(|sort| Some(sort.piece) == position[*square].piece());
        self.placed(self.open.iter().map(|square| sort(square).map_or(EMPTY, |sort| sort.symbol)).enumerate())
    }

    /// With these symbols on these squares.
    pub(super) fn placed(&self, symbols: impl Iterator<Item = (usize, u8)>) -> Bitboards {
        let placed = symbols.filter(|&(_, symbol)| symbol != EMPTY).map(|(square, symbol)| {
            let (side, first) =
                if symbol > self.white_sorts { (Side::Black, self.white_sorts) } else { (Side::White, 0) };
            let sorts = std::array::from_fn(|digit| u64::from((symbol - first - 1) >> digit & 1) << square);
            Bitboards { sorts, ..Bitboards::with(side, 1 << square, 0) }
        });
        placed.fold(Bitboards::default(), BitOr::bitor)
    }

    pub(super) fn symbol(&self, pieces: &Bitboards, square: usize) -> u8 {
        let has = |mask: u64| (mask >> square & 1) as u8;
        let sort = pieces.sorts.iter().rev().fold(0, |sort, &digit| 2 * sort + has(digit));
        has(pieces.occupied()) + has(pieces.black) * self.white_sorts + sort
    }

    /// How many there are of each symbol.
    pub(super) fn symbol_counts(&self) -> Vec<u8> {
        [self.squares - self.pieces]
            .into_iter()
            .chain(self.sorts.iter().map(|sort| sort.count))
            .map(|n| n as u8)
            .collect()
    }

    /// A position's place among those in which each side has the same squares, if those are numbered by rows.
    pub(super) fn order(&self, pieces: &Bitboards) -> u64 {
        if pieces.sorts == [0; SORT_BITS] {
            return 0;
        }
        let squares = members(pieces.white).chain(members(pieces.black));
        multisets::rank(&squares.map(|square| self.symbol(pieces, square)).collect::<Vec<_>>())
    }

    pub(super) fn meets_goal(&self, pieces: Bitboards) -> bool {
        pieces.map(|mask| mask & self.named) == self.goal
    }

    /// The goal and the squares that it names, and for a search that is `folded` their mirror images too.
    pub(super) fn goals(&self, folded: bool) -> impl Iterator<Item = (Bitboards, u64)> {
        let image = (self.mirror_image(self.goal), self.image(Symmetry::Mirror, self.named));
        [(self.goal, self.named)].into_iter().chain(folded.then_some(image))
    }

    /// The square of a mask's lowest bit.
    pub(super) fn square(&self, bit: u64) -> Square {
        self.open[bit.trailing_zeros() as usize]
    }

    pub(super) fn position(&self, pieces: Bitboards) -> Position {
        let mut position = self.blank.clone();
        for square in members(pieces.occupied()) {
            position[self.open[square]] = Cell::Piece(self.sorts[usize::from(self.symbol(&pieces, square)) - 1].piece);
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

    pub(super) fn mirror_image(&self, pieces: Bitboards) -> Bitboards {
        pieces.map(|mask| if mask == 0 { 0 } else { self.image(Symmetry::Mirror, mask) })
    }

    /// The edges of a sort that do not need more empty squares than there are.
    pub(super) fn playable<'a>(&self, sort: &'a Sort) -> impl Iterator<Item = Edge> + use<'a> {
        let empties = (self.squares - self.pieces) as u32;
        sort.edges.iter().copied().filter(move |edge| edge.between.count_ones() < empties)
    }

    /// The share of all positions in which these squares are empty.
    pub(super) fn share_empty(&self, squares: u64) -> f64 {
        let share = |taken| (self.squares - self.pieces).saturating_sub(taken) as f64 / (self.squares - taken) as f64;
        (0..squares.count_ones() as usize).map(share).product()
    }

    /// The share in which a sort can play an edge, hurdles aside.
    pub(super) fn share_playing(&self, sort: &Sort, edge: Edge) -> f64 {
        let empty = edge.to | edge.between;
        self.share_empty(empty) * sort.count as f64 / (self.squares as u32 - empty.count_ones()) as f64
    }

    /// To masks that are numbered by rows.
    pub(super) fn by_rows(&self) -> Renumbering {
        let bit = |square: &Square| 1 << self.open.iter().filter(|other| *other < square).count();
        Renumbering::new(&self.open.iter().map(bit).collect::<Vec<_>>())
    }
}
