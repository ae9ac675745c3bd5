//! A puzzle as the search sees it: positions as lists of squares, and their moves.

use std::ops::Range;
use std::sync::Arc;

use super::terrain::Troop;
use crate::puzzle::{Board, Cell, Kind, Move, MoveGraph, Position, Puzzle, Rule, Side, Square};

/// A square is a byte.
pub(super) const MAX_SQUARES: usize = 256;
/// Where a step off the board, or into a hole, ends.
pub(super) const EDGE: usize = MAX_SQUARES;
/// In a [`Mailbox`], on a square with no piece.
pub(super) const VACANT: u8 = u8::MAX;
pub(super) const MAX_PIECES: usize = VACANT as usize;

/// For each square, the slot of the piece on it. `EDGE` is never vacant.
pub(super) type Mailbox = [u8; EDGE + 1];

/// The square of each piece, in up to `8 * N` *slots* of a byte. Each troop has a run of slots, and keeps it sorted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Spots<const N: usize>([u64; N]);

impl<const N: usize> Spots<N> {
    pub(super) fn new(squares: impl IntoIterator<Item = u8>) -> Self {
        let mut spots = Self([0; N]);
        spots.squares_mut().iter_mut().zip(squares).for_each(|(slot, square)| *slot = square);
        spots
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
    pub(super) troop: usize,
    pub(super) side: Side,
    pub(super) kind: Kind,
}

/// A puzzle of at most `MAX_SQUARES` and `MAX_PIECES`, in which white moves first.
#[derive(Clone)]
pub(super) struct Arena {
    pub(super) board: Board,
    pub(super) rule: Rule,
    pub(super) safe: bool,
    pub(super) troops: Vec<Troop>,
    /// The slots of each troop.
    pub(super) runs: Vec<Range<usize>>,
    pub(super) slots: Vec<Slot>,
    pub(super) graph: Arc<MoveGraph>,
    /// The graph's steps by kind, square and direction, in a shape that needs no bounds checks.
    steps: Vec<[[u16; 8]; MAX_SQUARES]>,
    /// Spares a division for each move.
    squares: Vec<Square>,
}

impl Arena {
    pub(super) fn new(puzzle: &Puzzle, troops: Vec<Troop>) -> Self {
        Self::on(Arc::clone(puzzle.graph()), troops, puzzle.rule(), puzzle.is_safe())
    }

    pub(super) fn on(graph: Arc<MoveGraph>, troops: Vec<Troop>, rule: Rule, safe: bool) -> Self {
        let board = graph.blank.board();
        let mut steps = vec![[[EDGE as u16; 8]; MAX_SQUARES]; Kind::ALL.len()];
        for ((kind, moves), from) in graph.kinds().flat_map(|kind| (0..board.area()).map(move |from| (kind, from))) {
            for direction in 0..moves.directions() {
                steps[kind as usize][from][direction] = moves.step(from, direction).unwrap_or(EDGE) as u16;
            }
        }
        let (mut runs, mut slots) = (Vec::new(), Vec::new());
        for (troop, Troop { piece, start, .. }) in troops.iter().enumerate() {
            runs.push(slots.len()..slots.len() + start.len());
            slots.extend(start.iter().map(|_| Slot { troop, side: piece.side, kind: piece.kind }));
        }
        Self { board, rule, safe, troops, runs, slots, graph, steps, squares: board.squares().collect() }
    }

    #[inline]
    pub(super) fn square(&self, index: u8) -> Square {
        self.squares[usize::from(index)]
    }

    pub(super) fn start<const N: usize>(&self) -> Spots<N> {
        Spots::new(self.troops.iter().flat_map(|troop| &troop.start).map(|&at| self.board.index(at) as u8))
    }

    pub(super) fn is_goal<const N: usize>(&self, spots: &Spots<N>) -> bool {
        self.troops.iter().zip(&self.runs).all(|(troop, run)| {
            let mut named = 0;
            let all_fit = spots.squares()[run.clone()].iter().map(|&at| self.square(at)).all(|at| {
                let is_named = troop.targets.contains(&at);
                named += usize::from(is_named);
                is_named || troop.open.contains(&at)
            });
            all_fit && named == troop.targets.len()
        })
    }

    pub(super) fn position<const N: usize>(&self, spots: &Spots<N>) -> Position {
        let mut position = self.graph.blank.clone();
        for (slot, &at) in self.slots.iter().zip(spots.squares()) {
            position[self.square(at)] = Cell::Piece(self.troops[slot.troop].piece);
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
    pub(super) fn after<const N: usize>(&self, mut spots: Spots<N>, slot: usize, to: u8) -> Spots<N> {
        let run = &self.runs[self.slots[slot].troop];
        let (squares, mut slot) = (spots.squares_mut(), slot);
        while slot > run.start && squares[slot - 1] > to {
            squares[slot] = squares[slot - 1];
            slot -= 1;
        }
        while slot + 1 < run.end && squares[slot + 1] < to {
            squares[slot] = squares[slot + 1];
            slot += 1;
        }
        squares[slot] = to;
        spots
    }

    /// Each move that may have been played as ply number `ply`, counted from 1, with the position before it.
    /// That position may break `safe`.
    pub(super) fn steps_back<const N: usize>(&self, spots: &Spots<N>, ply: u32, mut visit: impl FnMut(Move, Spots<N>)) {
        let (mailbox, movers) = (self.mailbox(spots.squares()), self.rule.movers(ply - 1));
        for slot in (0..self.slots.len()).filter(|&slot| movers.contains(&self.slots[slot].side)) {
            let at = spots.squares()[slot];
            let to = self.square(at);
            self.reach(slot, at, &mailbox, |from| {
                visit(Move { from: self.square(from), to }, self.after(*spots, slot, from));
            });
        }
    }

    /// The line to `spots` at ply `plies`, through the first positions that `is_reached` at each earlier ply.
    pub(super) fn trace<const N: usize>(
        &self,
        mut spots: Spots<N>,
        plies: u32,
        is_reached: impl Fn(u32, &Spots<N>) -> bool,
    ) -> Vec<Move> {
        let mut line = Vec::new();
        for ply in (1..=plies).rev() {
            let mut first = None;
            self.steps_back(&spots, ply, |step, before| {
                first = first.or_else(|| is_reached(ply - 1, &before).then_some((step, before)));
            });
            let (step, before) = first.expect("a search keeps the position that it came from");
            line.push(step);
            spots = before;
        }
        line.reverse();
        line
    }
}
