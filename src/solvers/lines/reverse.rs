//! Each search's levels, with the moves that lead back through them.
//!
//! Every piece moves alike forwards and backwards. The `safe` rule needs no test here: no level holds a position
//! that breaks it.

use rustc_hash::FxHashSet;

use super::walk::Levels;
use crate::error::Result;
use crate::puzzle::{Board, Cell, Move, Position, Puzzle, Rule, Side};
use crate::solvers::{bfs, hashed};

/// The squares of white and of black.
type Masks = (u64, u64);

pub(super) enum Source {
    BitArrays(Box<bfs::Layers>),
    /// For each ply, the positions on shortest lines.
    Sets(Vec<FxHashSet<Masks>>),
}

/// The levels of a puzzle with one kind of piece and at most 64 squares.
pub(super) struct OneKind {
    source: Source,
    board: Board,
    rule: Rule,
    goal: Masks,
    /// For each square, the squares that a piece passes in each direction.
    rays: Vec<Vec<Vec<usize>>>,
}

impl OneKind {
    pub(super) fn new(puzzle: &Puzzle, source: Source) -> Self {
        let board = puzzle.board();
        let kind = puzzle.start().pieces().next().map(|(_, piece)| piece.kind);
        let reach = if kind.is_some_and(|kind| kind.slides()) { board.area() } else { 1 };
        let ray = |from, step| -> Vec<usize> {
            let squares = std::iter::successors(board.step(from, step), |&at| board.step(at, step));
            squares.take(reach).take_while(|&at| puzzle.start()[at] != Cell::Hole).map(|at| board.index(at)).collect()
        };
        let steps = kind.map_or(&[][..], |kind| kind.steps());
        let rays = board.squares().map(|from| steps.iter().map(|&step| ray(from, step)).collect()).collect();
        let mask = |side| {
            let own = puzzle.goal().named().pieces().filter(|(_, piece)| piece.side == side);
            own.map(|(square, _)| 1u64 << board.index(square)).sum()
        };
        Self { source, board, rule: puzzle.rule(), goal: (mask(Side::White), mask(Side::Black)), rays }
    }

    fn contains(&self, ply: u32, masks: Masks) -> Result<bool> {
        match &self.source {
            Source::BitArrays(layers) => layers.contains(ply, masks.0, masks.1),
            Source::Sets(sets) => Ok(sets[ply as usize].contains(&masks)),
        }
    }
}

impl Levels for OneKind {
    type State = Masks;

    fn plies(&self) -> u32 {
        match &self.source {
            Source::BitArrays(layers) => layers.plies(),
            Source::Sets(sets) => sets.len() as u32 - 1,
        }
    }

    fn goals(&self) -> Vec<Masks> {
        vec![self.goal]
    }

    fn bytes(&self) -> u64 {
        match &self.source {
            Source::BitArrays(layers) => layers.bytes(),
            // A table has a control byte for each slot, and fills 7 slots in 8.
            Source::Sets(sets) => {
                sets.iter().map(|set| (set.capacity() * (size_of::<Masks>() + 1) * 8 / 7) as u64).sum()
            }
        }
    }

    fn state_heap_bytes(&self) -> usize {
        0
    }

    fn steps_back(&self, ply: u32, &(white, black): &Masks) -> Result<Vec<(Move, Masks)>> {
        let mut steps = Vec::new();
        for &side in self.rule.movers(ply - 1) {
            let mut own = if side == Side::White { white } else { black };
            while own != 0 {
                let to = own.trailing_zeros() as usize;
                own &= own - 1;
                let is_empty = |from: &&usize| (white | black) >> **from & 1 == 0;
                for &from in self.rays[to].iter().flat_map(|ray| ray.iter().take_while(is_empty)) {
                    let change = 1 << from | 1 << to;
                    let before = if side == Side::White { (white ^ change, black) } else { (white, black ^ change) };
                    if self.contains(ply - 1, before)? {
                        steps.push((Move { from: self.board.square(from), to: self.board.square(to) }, before));
                    }
                }
            }
        }
        Ok(steps)
    }
}

/// The levels of any puzzle that the hash-set search takes.
pub(super) struct AnyKinds {
    pub(super) puzzle: Puzzle,
    pub(super) layers: hashed::Layers,
}

impl Levels for AnyKinds {
    type State = Position;

    fn plies(&self) -> u32 {
        self.layers.plies()
    }

    fn goals(&self) -> Vec<Position> {
        vec![self.puzzle.goal().named().clone()]
    }

    fn bytes(&self) -> u64 {
        self.layers.bytes()
    }

    fn state_heap_bytes(&self) -> usize {
        self.puzzle.board().area() * size_of::<Cell>()
    }

    fn steps_back(&self, ply: u32, position: &Position) -> Result<Vec<(Move, Position)>> {
        let undone = self.puzzle.moves(position, ply - 1).into_iter();
        let steps = undone.map(|back| (Move { from: back.to, to: back.from }, position.after(back)));
        Ok(steps.filter(|(_, before)| self.layers.contains(ply - 1, before)).collect())
    }
}
