//! The assignment bound and the deadlock bound, each worked out afresh for every position.

use pathfinding::prelude::{Matrix, kuhn_munkres, kuhn_munkres_min};

use super::lone_piece::LonePieceGraph;
use crate::puzzle::{Cell, Position, Puzzle, Rule, Side, Square};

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
                0
            } else {
                kuhn_munkres_min(&Matrix::from_fn(pieces.len(), targets.len(), distance)).0 as u32
            }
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
    pub(super) fn by_deadlocks(&self, position: &Position) -> u32 {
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
