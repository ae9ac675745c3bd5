//! The assignment bound and the deadlock bound, each worked out afresh for every position.

use std::collections::VecDeque;

use pathfinding::prelude::{Matrix, kuhn_munkres, kuhn_munkres_min};

use super::regions::lone_rays;
use crate::puzzle::{Cell, Piece, Position, Puzzle, Rule, Side, Square};

/// More moves than any assignment within reach has.
const OUT_OF_REACH: i32 = 1 << 20;

pub(super) struct PieceBounds<'a> {
    puzzle: &'a Puzzle,
    sorts: Vec<Sort>,
}

/// Pieces that are equal.
struct Sort {
    piece: Piece,
    /// For each of them an end: a square that the goal names for them, or else any open one. It has the fewest moves to
    /// there from each square.
    ends: Vec<Vec<i32>>,
    /// For each square, the squares passed or entered on each way to a target in one move. Empty if the goal leaves one
    /// of them open.
    direct_paths: Vec<Vec<Vec<Square>>>,
}

/// A piece that is on none of its targets, with each move that would take it to one that its like does not hold.
struct UnplacedPiece {
    at: Square,
    /// The target, and the squares of the pieces in the way.
    direct_moves: Vec<(Square, Vec<Square>)>,
}

impl Sort {
    fn new(puzzle: &Puzzle, piece: Piece) -> Self {
        let (board, goal) = (puzzle.board(), puzzle.goal());
        let rays: Vec<Vec<Vec<Square>>> =
            board.squares().map(|from| lone_rays(puzzle, piece, from).map(Vec::from_iter).collect()).collect();
        let empty = board.squares().filter(|&at| puzzle.start()[at] == Cell::Empty).count();
        let mut sources = vec![Vec::new(); board.area()];
        for (from, rays) in rays.iter().enumerate() {
            // A move needs an empty square for each leap.
            rays.iter().flat_map(|ray| ray.iter().take(empty)).for_each(|&to| sources[board.index(to)].push(from));
        }
        let distances_to = |ends: &[Square]| {
            let mut distances = vec![OUT_OF_REACH; board.area()];
            let mut queue: VecDeque<_> = ends.iter().map(|&end| (board.index(end), 0)).collect();
            while let Some((at, moves)) = queue.pop_front() {
                if distances[at] == OUT_OF_REACH {
                    distances[at] = moves;
                    queue.extend(sources[at].iter().map(|&from| (from, moves + 1)));
                }
            }
            distances
        };
        let (targets, count) = (squares(goal.named(), piece), squares(puzzle.start(), piece).len());
        let mut ends: Vec<_> = targets.iter().map(|&target| distances_to(&[target])).collect();
        ends.resize(count, distances_to(&board.squares().filter(|&at| goal.wants(at).is_none()).collect::<Vec<_>>()));
        let to_targets = |ray: &Vec<Square>| -> Vec<_> {
            (0..ray.len()).filter(|&last| targets.contains(&ray[last])).map(|last| ray[..=last].to_vec()).collect()
        };
        let named = rays.iter().filter(|_| targets.len() == count);
        Self { piece, ends, direct_paths: named.map(|rays| rays.iter().flat_map(to_targets).collect()).collect() }
    }
}

impl<'a> PieceBounds<'a> {
    pub(super) fn new(puzzle: &'a Puzzle) -> Self {
        Self { puzzle, sorts: puzzle.start().sorts().into_iter().map(|piece| Sort::new(puzzle, piece)).collect() }
    }

    /// The plies still to come after `ply`, if nothing is in a piece's way. `None` if even so they cannot all get there.
    pub(super) fn by_assignment(&self, position: &Position, ply: u32) -> Option<u32> {
        let (board, mut moves, pieces) = (position.board(), [0; 2], position.pieces().collect::<Vec<_>>());
        for Sort { piece, ends, .. } in &self.sorts {
            let own = || pieces.iter().filter(|it| it.1 == *piece).map(|it| board.index(it.0));
            let cost = match &ends[..] {
                [end] => own().map(|at| end[at]).sum(),
                _ => {
                    let own: Vec<_> = own().collect();
                    kuhn_munkres_min(&Matrix::from_fn(own.len(), ends.len(), |(piece, end)| ends[end][own[piece]])).0
                }
            };
            moves[piece.side as usize] += (cost < OUT_OF_REACH).then_some(cost as u32)?;
        }
        let next = Side::to_play_after(ply);
        Some(match (self.puzzle.rule(), moves[next as usize], moves[next.other() as usize]) {
            (Rule::Free, first, second) => first + second,
            (Rule::Alternating, first, second) => (2 * first).saturating_sub(1).max(2 * second),
        })
    }

    /// The better of the two bounds, or at least one that exceeds `enough`.
    pub(super) fn plies_left(&self, position: &Position, ply: u32, enough: u32) -> Option<u32> {
        let by_assignment = self.by_assignment(position, ply)?;
        Some(if by_assignment > enough { by_assignment } else { by_assignment.max(self.by_deadlocks(position)) })
    }

    /// Two moves for each piece that is on no target, less one for each that can make do with one.
    fn by_deadlocks(&self, position: &Position) -> u32 {
        let goal = self.puzzle.goal().named();
        let mut pieces = Vec::new();
        for (at, piece) in position.pieces().filter(|&(at, _)| position[at] != goal[at]) {
            let sort = self.sorts.iter().find(|sort| sort.piece == piece);
            let Some(paths) = sort.and_then(|sort| sort.direct_paths.get(position.board().index(at))) else { continue };
            let direct_move = |path: &Vec<Square>| {
                let to = path.last().copied().filter(|&to| position[to] != goal[to])?;
                Some((to, path.iter().copied().filter(|&on| position[on] != Cell::Empty).collect()))
            };
            pieces.push(UnplacedPiece { at, direct_moves: paths.iter().filter_map(direct_move).collect() });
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

fn squares(position: &Position, piece: Piece) -> Vec<Square> {
    position.pieces().filter(|it| it.1 == piece).map(|(at, _)| at).collect()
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
