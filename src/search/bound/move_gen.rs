//! A puzzle as the search sees it: classes of like pieces, positions as lists of squares, and their moves.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use crate::puzzle::{Board, Cell, Kind, Move, MoveGraph, Piece, Position, Puzzle, Rule, Side, Square};

/// A square is a byte.
pub(super) const MAX_SQUARES: usize = 256;
/// Where a step off the board, or into a hole, ends.
pub(super) const EDGE: usize = MAX_SQUARES;
/// In a [`Mailbox`], on a square with no piece.
pub(super) const VACANT: u8 = u8::MAX;
pub(super) const MAX_PIECES: usize = VACANT as usize;

/// For each square, the slot of the piece on it. `EDGE` is never vacant.
pub(super) type Mailbox = [u8; EDGE + 1];

/// The square of each piece, in up to `8 * N` *slots* of a byte. Each class has a run of slots, and keeps it sorted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct PieceList<const N: usize>([u64; N]);

impl<const N: usize> PieceList<N> {
    pub(super) fn new(squares: impl IntoIterator<Item = u8>) -> Self {
        let mut pieces = Self([0; N]);
        pieces.squares_mut().iter_mut().zip(squares).for_each(|(slot, square)| *slot = square);
        pieces
    }

    pub(super) fn squares(&self) -> &[u8] {
        bytemuck::cast_slice(&self.0)
    }

    pub(super) fn squares_mut(&mut self) -> &mut [u8] {
        bytemuck::cast_slice_mut(&mut self.0)
    }
}

/// What the search needs to know of the piece in a slot.
#[derive(Clone, Copy)]
pub(super) struct Slot {
    pub(super) class: usize,
    pub(super) side: Side,
    pub(super) kind: Kind,
}

/// A puzzle of at most `MAX_SQUARES` and `MAX_PIECES`, in which white moves first.
#[derive(Clone)]
pub(super) struct MoveGen {
    pub(super) board: Board,
    pub(super) rule: Rule,
    pub(super) safe: bool,
    pub(super) classes: Vec<PieceClass>,
    /// The slots of each class.
    pub(super) runs: Vec<Range<usize>>,
    pub(super) slots: Vec<Slot>,
    pub(super) graph: Arc<MoveGraph>,
    /// The graph's steps by kind, square and direction, in a shape that needs no bounds checks.
    steps: Vec<[[u16; 8]; MAX_SQUARES]>,
    /// Spares a division for each move.
    squares: Vec<Square>,
}

impl MoveGen {
    pub(super) fn new(puzzle: &Puzzle) -> Self {
        Self::on(Arc::clone(puzzle.graph()), piece_classes(puzzle), puzzle.rule(), puzzle.is_safe())
    }

    pub(super) fn on(graph: Arc<MoveGraph>, classes: Vec<PieceClass>, rule: Rule, safe: bool) -> Self {
        let board = graph.blank.board();
        let mut steps = vec![[[EDGE as u16; 8]; MAX_SQUARES]; Kind::ALL.len()];
        for (kind, moves) in graph.kinds() {
            for (from, steps) in steps[kind as usize][..board.area()].iter_mut().enumerate() {
                for (direction, step) in steps[..moves.directions()].iter_mut().enumerate() {
                    *step = moves.step(from, direction).unwrap_or(EDGE) as u16;
                }
            }
        }
        let (mut runs, mut slots) = (Vec::new(), Vec::new());
        for (class, PieceClass { piece, start, .. }) in classes.iter().enumerate() {
            runs.push(slots.len()..slots.len() + start.len());
            slots.extend(start.iter().map(|_| Slot { class, side: piece.side, kind: piece.kind }));
        }
        Self { board, rule, safe, classes, runs, slots, graph, steps, squares: board.squares().collect() }
    }

    #[inline]
    pub(super) fn square(&self, index: u8) -> Square {
        self.squares[usize::from(index)]
    }

    pub(super) fn start<const N: usize>(&self) -> PieceList<N> {
        PieceList::new(self.classes.iter().flat_map(|class| &class.start).map(|&at| self.board.index(at) as u8))
    }

    pub(super) fn is_goal<const N: usize>(&self, pieces: &PieceList<N>) -> bool {
        self.classes.iter().zip(&self.runs).all(|(class, run)| {
            let mut named = 0;
            let all_fit = pieces.squares()[run.clone()].iter().map(|&at| self.square(at)).all(|at| {
                let is_named = class.targets.contains(&at);
                named += usize::from(is_named);
                is_named || class.open.contains(&at)
            });
            all_fit && named == class.targets.len()
        })
    }

    pub(super) fn position<const N: usize>(&self, pieces: &PieceList<N>) -> Position {
        let mut position = self.graph.blank.clone();
        for (slot, &at) in self.slots.iter().zip(pieces.squares()) {
            position[self.square(at)] = Cell::Piece(self.classes[slot.class].piece);
        }
        position
    }

    pub(super) fn mailbox(&self, squares: &[u8]) -> Mailbox {
        let mut mailbox = [VACANT; EDGE + 1];
        mailbox[EDGE] = 0;
        (0..self.slots.len()).for_each(|slot| mailbox[usize::from(squares[slot])] = slot as u8);
        mailbox
    }

    /// No position has more moves.
    pub(super) fn most_moves(&self) -> usize {
        let lines = 2 * (self.board.rows() + self.board.cols());
        self.slots.iter().map(|slot| if slot.kind.slides() { lines } else { slot.kind.steps().len() }).sum()
    }

    /// The squares that a piece passes in one direction, on an empty board.
    pub(super) fn ray(&self, kind: Kind, from: u8, direction: usize) -> impl Iterator<Item = u8> {
        let step = move |at: u8| u8::try_from(self.steps[kind as usize][usize::from(at)][direction]).ok();
        std::iter::successors(step(from), move |&at| step(at).filter(|_| kind.slides()))
    }

    /// Visits each square that the piece in a slot can move to, `safe` aside.
    #[inline]
    pub(super) fn reach(&self, slot: usize, from: u8, mailbox: &Mailbox, mut visit: impl FnMut(u8)) {
        let kind = self.slots[slot].kind;
        let steps = &self.steps[kind as usize];
        for (direction, &first) in steps[usize::from(from)][..kind.steps().len()].iter().enumerate() {
            let mut to = usize::from(first);
            while mailbox[to] == VACANT {
                visit(to as u8);
                to = if kind.slides() { steps[to][direction].into() } else { EDGE };
            }
        }
    }

    /// Whether the position keeps the `safe` rule.
    pub(super) fn allows(&self, squares: &[u8], mailbox: &Mailbox) -> bool {
        let attacks = |(slot, &from): (&Slot, &u8)| {
            (0..slot.kind.steps().len()).any(|direction| {
                let met =
                    self.ray(slot.kind, from, direction).map(|at| mailbox[usize::from(at)]).find(|&met| met != VACANT);
                met.is_some_and(|met| self.slots[usize::from(met)].side != slot.side)
            })
        };
        !self.safe || !self.slots.iter().zip(squares).any(attacks)
    }

    #[inline]
    pub(super) fn after<const N: usize>(&self, mut pieces: PieceList<N>, slot: usize, to: u8) -> PieceList<N> {
        let run = &self.runs[self.slots[slot].class];
        let (squares, mut slot) = (pieces.squares_mut(), slot);
        while slot > run.start && squares[slot - 1] > to {
            squares[slot] = squares[slot - 1];
            slot -= 1;
        }
        while slot + 1 < run.end && squares[slot + 1] < to {
            squares[slot] = squares[slot + 1];
            slot += 1;
        }
        squares[slot] = to;
        pieces
    }

    /// Each move that may have been played as ply number `ply`, counted from 1, with the position before it.
    /// That position may break `safe`.
    pub(super) fn steps_back<const N: usize>(
        &self,
        pieces: &PieceList<N>,
        ply: u32,
        mut visit: impl FnMut(Move, PieceList<N>),
    ) {
        let (mailbox, movers) = (self.mailbox(pieces.squares()), self.rule.movers(ply - 1));
        for slot in (0..self.slots.len()).filter(|&slot| movers.contains(&self.slots[slot].side)) {
            let at = pieces.squares()[slot];
            let to = self.square(at);
            self.reach(slot, at, &mailbox, |from| {
                visit(Move { from: self.square(from), to }, self.after(*pieces, slot, from));
            });
        }
    }

    /// The line to `pieces` at ply `plies`, through the first positions that `is_reached` at each earlier ply.
    pub(super) fn trace<const N: usize>(
        &self,
        mut pieces: PieceList<N>,
        plies: u32,
        is_reached: impl Fn(u32, &PieceList<N>) -> bool,
    ) -> Vec<Move> {
        let mut line = Vec::new();
        for ply in (1..=plies).rev() {
            let mut first = None;
            self.steps_back(&pieces, ply, |step, before| {
                first = first.or_else(|| is_reached(ply - 1, &before).then_some((step, before)));
            });
            let (step, before) = first.expect("a search keeps the position that it came from");
            line.push(step);
            pieces = before;
        }
        line.reverse();
        line
    }
}

/// Pieces that are equal and stand in one *region*: the squares that their kind can travel between.
/// Any of them may end on any of the class's targets.
#[derive(Clone, Debug)]
pub(super) struct PieceClass {
    pub(super) piece: Piece,
    /// Tells the regions of one kind apart.
    pub(super) region: usize,
    pub(super) start: Vec<Square>,
    /// The squares that the goal names for it. With open squares there may be fewer than it has pieces.
    pub(super) targets: Vec<Square>,
    /// The open squares of its region.
    pub(super) open: Vec<Square>,
    /// The number of its moves in any line, modulo 2, where the region has two shades and each move changes shade.
    pub(super) parity: Option<u32>,
}

/// The classes of a puzzle, white's first. Targets in a region that lacks their piece make a class with no pieces.
pub(super) fn piece_classes(puzzle: &Puzzle) -> Vec<PieceClass> {
    let (graph, goal, mut classes) = (puzzle.graph(), puzzle.goal(), BTreeMap::new());
    for (position, is_goal) in [(puzzle.start(), false), (goal.named(), true)] {
        for (square, piece) in position.pieces() {
            let moves = graph.of(piece.kind);
            let region = moves.component(square);
            let class = classes.entry((piece, region)).or_insert_with(|| {
                let is_open = |&at: &Square| goal.wants(at).is_none() && moves.component(at) == region;
                let open = graph.squares().filter(is_open).collect();
                PieceClass { piece, region, start: Vec::new(), targets: Vec::new(), open, parity: Some(0) }
            });
            if is_goal { &mut class.targets } else { &mut class.start }.push(square);
            class.parity = class.parity.zip(moves.colour(square)).map(|(parity, colour)| parity ^ colour);
        }
    }
    let settled = |class: PieceClass| PieceClass {
        parity: class.parity.filter(|_| class.start.len() == class.targets.len()),
        ..class
    };
    classes.into_values().map(settled).collect()
}
