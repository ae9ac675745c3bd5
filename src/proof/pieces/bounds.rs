//! The assignment bound and the deadlock bound, each worked out afresh for every position.

use std::collections::VecDeque;

use pathfinding::prelude::{Matrix, kuhn_munkres, kuhn_munkres_min};

use crate::puzzle::answer::Length;
use crate::puzzle::{Board, Cell, Piece, Position, Puzzle, Rule, Side, Square, Swap};

/// More moves than any assignment within reach has.
const OUT_OF_REACH: i32 = 1 << 20;

pub(super) struct PieceBounds<'a> {
    graph: &'a LonePieceGraph,
    puzzle: &'a Puzzle,
    /// For each side, each of its targets with the distances from it.
    targets: [Vec<(Square, Vec<Option<u32>>)>; 2],
}

/// A piece that is on no target of its side, with each move that would take it to one that its side does not hold.
struct UnplacedPiece {
    at: Square,
    /// The target, and the squares of the pieces in the way.
    direct_moves: Vec<(Square, Vec<Square>)>,
}

impl<'a> PieceBounds<'a> {
    pub(super) fn new(graph: &'a LonePieceGraph, puzzle: &'a Puzzle) -> Self {
        let targets =
            |side| squares(puzzle.goal().named(), side).into_iter().map(|at| (at, graph.distances(at))).collect();
        Self { graph, puzzle, targets: [Side::White, Side::Black].map(targets) }
    }

    /// The plies still to come after `ply`, if each piece travels as if alone.
    pub(super) fn by_assignment(&self, position: &Position, ply: u32) -> u32 {
        let moves = |side: Side| {
            let (pieces, targets) = (squares(position, side), &self.targets[side as usize]);
            let distance = |(piece, target): (usize, usize)| {
                targets[target].1[self.graph.board.index(pieces[piece])].map_or(OUT_OF_REACH, |moves| moves as i32)
            };
            if pieces.is_empty() {
                return 0;
            }
            kuhn_munkres_min(&Matrix::from_fn(pieces.len(), targets.len(), distance)).0 as u32
        };
        let next = Side::to_play_after(ply);
        match (self.puzzle.rule(), moves(next), moves(next.other())) {
            (Rule::Free, first, second) => first + second,
            (Rule::Alternating, first, second) => (2 * first).saturating_sub(1).max(2 * second),
        }
    }

    /// The better of the two bounds, or at least one that exceeds `enough`.
    pub(super) fn plies_left(&self, position: &Position, ply: u32, enough: u32) -> u32 {
        let by_assignment = self.by_assignment(position, ply);
        if by_assignment > enough { by_assignment } else { by_assignment.max(self.by_deadlocks(position)) }
    }

    /// Two moves for each piece that is on no target, less one for each that can make do with one.
    fn by_deadlocks(&self, position: &Position) -> u32 {
        let goal = self.puzzle.goal().named();
        let mut pieces = Vec::new();
        for (at, piece) in position.pieces().filter(|&(at, _)| position[at] != goal[at]) {
            let is_wanted = |&&to: &&Square| goal[to] == Cell::Piece(piece) && position[to] != goal[to];
            let in_the_way = |to| path(at, to, piece.kind.slides()).filter(|&on| position[on] != Cell::Empty).collect();
            let direct_moves =
                self.graph.moves[self.graph.board.index(at)].iter().filter(is_wanted).map(|&to| (to, in_the_way(to)));
            pieces.push(UnplacedPiece { at, direct_moves: direct_moves.collect() });
        }
        let unplaced = pieces.len();
        pieces.retain(|piece| !piece.direct_moves.is_empty());
        if pieces.is_empty() {
            return 2 * unplaced as u32;
        }

        // A matching may give each deadlock one of its pieces at no loss, and the rest then go to targets.
        let deadlocks = disjoint_deadlocks(&pieces);
        let targets: Vec<Square> = goal.pieces().map(|(at, _)| at).filter(|&at| position[at] != goal[at]).collect();
        let matches = |(piece, column): (usize, usize)| {
            let UnplacedPiece { at, direct_moves } = &pieces[piece];
            i32::from(match targets.get(column) {
                Some(target) => direct_moves.iter().any(|(to, _)| to == target),
                None => deadlocks[column - targets.len()].contains(at),
            })
        };
        let matched = kuhn_munkres(&Matrix::from_fn(pieces.len(), targets.len() + deadlocks.len(), matches)).0;
        (2 * unplaced + deadlocks.len()) as u32 - matched as u32
    }
}

fn squares(position: &Position, side: Side) -> Vec<Square> {
    position.pieces().filter(|(_, piece)| piece.side == side).map(|(at, _)| at).collect()
}

/// The squares that a move passes or ends on.
fn path(from: Square, to: Square, slides: bool) -> impl Iterator<Item = Square> {
    let steps = from.row().abs_diff(to.row()).max(from.col().abs_diff(to.col()));
    let between = move |from: usize, to: usize, step: usize| (from * (steps - step) + to * step) / steps;
    (if slides { 1 } else { steps }..=steps)
        .map(move |step| Square::new(between(from.row(), to.row(), step), between(from.col(), to.col(), step)))
}

/// Sets of pieces in which every direct move is barred by a piece of the set. None holds a smaller one.
fn disjoint_deadlocks(pieces: &[UnplacedPiece]) -> Vec<Vec<Square>> {
    let largest_within = |mut set: Vec<Square>| loop {
        let is_barred = |(_, in_the_way): &(Square, Vec<Square>)| in_the_way.iter().any(|on| set.contains(on));
        let stuck = pieces.iter().filter(|piece| set.contains(&piece.at) && piece.direct_moves.iter().all(is_barred));
        let stuck: Vec<Square> = stuck.map(|piece| piece.at).collect();
        if stuck == set {
            return set;
        }
        set = stuck;
    };
    let without =
        |set: &[Square], gone: &[Square]| largest_within(set.iter().copied().filter(|at| !gone.contains(at)).collect());
    let (mut deadlocks, mut rest) = (Vec::new(), largest_within(pieces.iter().map(|piece| piece.at).collect()));
    while !rest.is_empty() {
        let shrunk =
            |set: Vec<Square>, &at: &Square| Some(without(&set, &[at])).filter(|less| !less.is_empty()).unwrap_or(set);
        let deadlock = rest.iter().fold(rest.clone(), shrunk);
        rest = without(&rest, &deadlock);
        deadlocks.push(deadlock);
    }
    deadlocks
}

/// What one piece can do alone on a swap's board.
pub(super) struct LonePieceGraph {
    pub(super) board: Board,
    /// For each square, those that are one move away.
    pub(super) moves: Vec<Vec<Square>>,
    /// For each square, the first square from which it can be reached, and the moves that this takes.
    origins: Vec<(Square, u32)>,
}

impl LonePieceGraph {
    pub(super) fn new(swap: Swap) -> Self {
        let (board, mut position) = (swap.board(), Position::empty(swap.board()));
        let moves_from = |from| {
            position[from] = Cell::Piece(Piece::new(Side::White, swap.piece()));
            let targets = position.targets(from).collect();
            position[from] = Cell::Empty;
            targets
        };
        let mut graph = Self { board, moves: board.squares().map(moves_from).collect(), origins: Vec::new() };
        let mut origins = vec![None; board.area()];
        for first in board.squares() {
            if origins[board.index(first)].is_none() {
                for (origin, distance) in origins.iter_mut().zip(graph.distances(first)) {
                    *origin = origin.or(distance.map(|moves| (first, moves)));
                }
            }
        }
        graph.origins = origins.into_iter().flatten().collect();
        graph
    }

    /// The fewest moves between `from` and each square.
    pub(super) fn distances(&self, from: Square) -> Vec<Option<u32>> {
        let (mut distances, mut queue) = (vec![None; self.board.area()], VecDeque::from([(from, 0)]));
        distances[self.board.index(from)] = Some(0);
        while let Some((at, moves)) = queue.pop_front() {
            for &to in &self.moves[self.board.index(at)] {
                distances[self.board.index(to)].get_or_insert_with(|| {
                    queue.push_back((to, moves + 1));
                    moves + 1
                });
            }
        }
        distances
    }

    /// Names the set of squares that can be reached from this one.
    pub(super) fn origin(&self, square: Square) -> Square {
        self.origins[self.board.index(square)].0
    }

    /// Whether each side starts with as many pieces in each such set as the goal has there.
    pub(super) fn can_assign(&self, puzzle: &Puzzle) -> bool {
        let census = |position: &Position| {
            let mut pieces: Vec<_> = position.pieces().map(|(at, piece)| (piece.side, self.origin(at))).collect();
            pieces.sort_unstable();
            pieces
        };
        census(puzzle.start()) == census(puzzle.goal().named())
    }

    /// The numbers of plies from `least` on that a line of this length can have, as far as parity tells, below
    /// `least + 4`. From there on they repeat.
    pub(super) fn possible_plies(&self, puzzle: &Puzzle, length: Length, least: u32) -> Vec<u32> {
        let shade = |at: Square| self.origins[self.board.index(at)].1 % 2;
        let changes_shade =
            |from: Square| self.moves[self.board.index(from)].iter().all(|&to| shade(to) != shade(from));
        let has_parity = self.board.squares().all(changes_shade);
        let [white, black] = [Side::White, Side::Black].map(|side| {
            let own =
                puzzle.start().pieces().chain(puzzle.goal().named().pieces()).filter(|(_, piece)| piece.side == side);
            own.map(|(at, _)| shade(at)).sum::<u32>()
        });
        let fits = |plies: u32| match puzzle.rule() {
            Rule::Alternating => (plies.div_ceil(2) + white).is_multiple_of(2) && (plies / 2 + black).is_multiple_of(2),
            Rule::Free => (plies + white + black).is_multiple_of(2),
        };
        (least..least + 4).filter(|&plies| length.admits(plies) && (!has_parity || fits(plies))).collect()
    }
}
