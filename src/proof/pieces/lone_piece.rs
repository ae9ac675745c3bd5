//! What one piece can do alone on a swap's board.

use std::collections::VecDeque;

use crate::puzzle::answer::Length;
use crate::puzzle::{Board, Cell, Piece, Position, Puzzle, Rule, Side, Square, Swap};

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
