//! A puzzle as the search sees it: classes of like pieces, positions as lists of squares, and their moves.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use crate::puzzle::{Board, Cell, Move, MoveGraph, Piece, Position, Puzzle, Rays, Rule, Side, Square};

/// A square is a byte.
pub(super) const MAX_SQUARES: usize = 256;
/// In a [`Mailbox`], on a square with no piece.
pub(super) const VACANT: u8 = u8::MAX;
pub(super) const MAX_PIECES: usize = VACANT as usize;

/// For each square, the slot of the piece on it.
pub(super) type Mailbox = [u8; MAX_SQUARES];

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
    /// By class: its moves, and those taken back.
    pub(super) rays: Vec<Rays>,
    pub(super) rays_back: Vec<Rays>,
    /// No position has more moves.
    pub(super) most_moves: usize,
    /// Spares a division for each move.
    squares: Vec<Square>,
}

impl MoveGen {
    pub(super) fn new(puzzle: &Puzzle) -> Self {
        Self::on(Arc::clone(puzzle.graph()), piece_classes(puzzle), puzzle.rule(), puzzle.is_safe())
    }

    pub(super) fn on(graph: Arc<MoveGraph>, classes: Vec<PieceClass>, rule: Rule, safe: bool) -> Self {
        let board = graph.blank.board();
        let [rays, rays_back]: [Vec<_>; 2] = [MoveGraph::rays, MoveGraph::rays_back]
            .map(|rays| classes.iter().map(|class| rays(&graph, class.piece).clone()).collect());
        let most_moves =
            classes.iter().zip(&rays).map(|(it, rays)| it.start.len() * rays.most_moves(MAX_SQUARES)).sum();
        let (mut runs, mut slots) = (Vec::new(), Vec::new());
        for (class, PieceClass { piece, start, .. }) in classes.iter().enumerate() {
            runs.push(slots.len()..slots.len() + start.len());
            slots.extend(start.iter().map(|_| Slot { class, side: piece.side }));
        }
        Self {
            board,
            rule,
            safe,
            classes,
            runs,
            slots,
            graph,
            rays,
            rays_back,
            most_moves,
            squares: board.squares().collect(),
        }
    }

    #[inline]
    pub(super) fn square(&self, index: u8) -> Square {
        self.squares[usize::from(index)]
    }

    /// No move has more leaps.
    pub(super) fn empty_squares(&self) -> usize {
        self.graph.squares().count() - self.slots.len()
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
        let mut mailbox = [VACANT; MAX_SQUARES];
        (0..self.slots.len()).for_each(|slot| mailbox[usize::from(squares[slot])] = slot as u8);
        mailbox
    }

    /// Visits each square that these rays take a piece to, `safe` aside. One with several routes comes as often.
    #[inline]
    pub(super) fn reach(rays: &Rays, from: u8, mailbox: &Mailbox, mut visit: impl FnMut(u8)) {
        rays.reach(
            from.into(),
            |at| mailbox[at % MAX_SQUARES] == VACANT,
            |to, is_open| {
                if is_open {
                    visit(to as u8);
                }
            },
        );
    }

    /// Whether the position keeps the `safe` rule.
    pub(super) fn allows(&self, squares: &[u8], mailbox: &Mailbox) -> bool {
        let attacks = |(slot, &from): (&Slot, &u8)| {
            let (is_enemy, mut attacks) = (|at: usize| self.slots[usize::from(mailbox[at])].side != slot.side, false);
            self.rays[slot.class].reach(
                from.into(),
                |at| mailbox[at] == VACANT,
                |at, is_open| attacks |= !is_open && is_enemy(at),
            );
            attacks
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

    /// Each position that follows `pieces`, after `ply` plies.
    pub(super) fn successors<const N: usize>(
        &self,
        pieces: &PieceList<N>,
        ply: u32,
        mut visit: impl FnMut(PieceList<N>),
    ) {
        let (mailbox, movers) = (self.mailbox(pieces.squares()), self.rule.movers(ply));
        for slot in (0..self.slots.len()).filter(|&slot| movers.contains(&self.slots[slot].side)) {
            Self::reach(&self.rays[self.slots[slot].class], pieces.squares()[slot], &mailbox, |to| {
                let child = self.after(*pieces, slot, to);
                if !self.safe || self.allows(child.squares(), &self.mailbox(child.squares())) {
                    visit(child);
                }
            });
        }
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
            Self::reach(&self.rays_back[self.slots[slot].class], at, &mailbox, |from| {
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

/// Pieces that are equal and stand in one *region*: the squares that the moves of their kind connect.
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
