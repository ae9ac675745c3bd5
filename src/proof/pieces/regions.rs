//! The sets of squares that a piece never leaves, their two shades, and what those say of a puzzle.

use std::collections::{BTreeMap, BTreeSet};

use pathfinding::prelude::bfs_reach;

use crate::puzzle::answer::Length;
use crate::puzzle::{Cell, Kind, Piece, Position, Puzzle, Rule, Side, Square};

/// By the rule book, where a piece can go if none is in its way, and there is one wherever it would hop.
pub(super) fn lone_rays(
    puzzle: &Puzzle,
    piece: Piece,
    from: Square,
) -> impl Iterator<Item = impl Iterator<Item = Square>> {
    let is_open = |at: &Square| puzzle.start()[*at] != Cell::Hole;
    let rays = puzzle.topology().rays(puzzle.board(), piece, from);
    rays.filter(move |(hurdle, _)| is_open(&from) && hurdle.iter().all(is_open)).map(move |it| it.1.take_while(is_open))
}

pub(super) struct Regions<'a> {
    puzzle: &'a Puzzle,
    /// For each kind and square, the first square of its region, and its shade if every move there changes that.
    places: BTreeMap<Kind, Vec<(Square, Option<u32>)>>,
}

impl<'a> Regions<'a> {
    pub(super) fn new(puzzle: &'a Puzzle) -> Self {
        let mut places = BTreeMap::new();
        for piece in puzzle.start().sorts() {
            places.entry(piece.kind).or_insert_with(|| places_of(puzzle, piece));
        }
        Self { puzzle, places }
    }

    fn place(&self, piece: Piece, square: Square) -> (Square, Option<u32>) {
        self.places[&piece.kind][self.puzzle.board().index(square)]
    }

    /// Names the region of a piece on this square.
    pub(super) fn origin(&self, piece: Piece, square: Square) -> Square {
        self.place(piece, square).0
    }

    /// Whether each region has the pieces that the goal names there, and open squares for each sort of the others.
    pub(super) fn can_assign(&self) -> bool {
        let (goal, mut spare) = (self.puzzle.goal(), BTreeMap::<_, isize>::new());
        for (position, change) in [(self.puzzle.start(), 1), (goal.named(), -1)] {
            position
                .pieces()
                .for_each(|(at, piece)| *spare.entry((piece, self.origin(piece, at))).or_default() += change);
        }
        spare.into_iter().filter(|&(_, spare)| spare != 0).all(|((piece, origin), spare)| {
            let is_open = |&at: &Square| goal.wants(at).is_none() && self.origin(piece, at) == origin;
            (0..=self.puzzle.board().squares().filter(is_open).count() as isize).contains(&spare)
        })
    }

    /// The numbers of plies from `least` on that a line of this length can have, as far as parity tells, below
    /// `least + 4`. From there on they repeat.
    pub(super) fn possible_plies(&self, length: Length, least: u32) -> Vec<u32> {
        let [white, black] = [Side::White, Side::Black].map(|side| {
            let [before, after] = [self.puzzle.start(), self.puzzle.goal().named()]
                .map(|position| position.pieces().filter(|(_, piece)| piece.side == side).collect::<Vec<_>>());
            let shades = before.iter().chain(&after).map(|&(at, piece)| self.place(piece, at).1);
            shades.sum::<Option<u32>>().filter(|_| before.len() == after.len())
        });
        let fits = |moves: u32, shades: Option<u32>| shades.is_none_or(|shades| (moves + shades).is_multiple_of(2));
        let is_possible = |plies: u32| match self.puzzle.rule() {
            Rule::Alternating => fits(plies.div_ceil(2), white) && fits(plies / 2, black),
            Rule::Free => fits(plies, white.zip(black).map(|(white, black)| white + black)),
        };
        let permuted = permutation_parities(self.puzzle);
        let is_permuted = |plies: u32| permuted.iter().flatten().all(|&count| count % 2 == plies as usize % 2);
        (least..least + 4).filter(|&plies| length.admits(plies) && is_possible(plies) && is_permuted(plies)).collect()
    }
}

/// The moves of both colours join their squares, whichever way they go.
fn places_of(puzzle: &Puzzle, piece: Piece) -> Vec<(Square, Option<u32>)> {
    let board = puzzle.board();
    let mut neighbours = vec![Vec::new(); board.area()];
    for (piece, from) in board.squares().flat_map(|from| [(piece, from), (piece.opposite(), from)]) {
        // Longer moves join nothing new, and if there is one of two leaps, no shades alternate.
        for to in lone_rays(puzzle, piece, from).flat_map(|ray| ray.take(2)) {
            neighbours[board.index(from)].push(board.index(to));
            neighbours[board.index(to)].push(board.index(from));
        }
    }
    let (mut shades, mut places) = (vec![None; board.area()], vec![(board.square(0), None); board.area()]);
    for first in 0..board.area() {
        let (mut region, mut waiting) = (Vec::new(), vec![(first, 0)]);
        while let Some((at, shade)) = waiting.pop() {
            if shades[at].is_none() {
                shades[at] = Some(shade);
                region.push(at);
                waiting.extend(neighbours[at].iter().map(|&to| (to, 1 - shade)));
            }
        }
        let alternates = region.iter().all(|&at| neighbours[at].iter().all(|&to| shades[to] != shades[at]));
        region.into_iter().for_each(|at| places[at] = (board.square(first), shades[at].filter(|_| alternates)));
    }
    places
}

/// Two numbers that are even if a line's length is, where one square is empty and no two pieces are alike: the
/// inversions between start and goal, and the empty square's way between them, if that can return only in an even number.
fn permutation_parities(puzzle: &Puzzle) -> Option<[usize; 2]> {
    let (start, goal) = (puzzle.start(), puzzle.goal().position()?);
    let squares: Vec<_> = puzzle.board().squares().filter(|&at| start[at] != Cell::Hole).collect();
    let sorts = Some(start.sorts()).filter(|sorts| sorts.len() + 1 == squares.len())?;
    let inversions = |position: &Position| -> usize {
        (0..squares.len())
            .map(|at| squares[..at].iter().filter(|&&it| position[it] > position[squares[at]]).count())
            .sum()
    };
    let mut steps = BTreeSet::new();
    for (&piece, &from) in sorts.iter().flat_map(|piece| squares.iter().map(move |from| (piece, from))) {
        steps
            .extend(lone_rays(puzzle, piece, from).flat_map(|ray| ray.take(1)).flat_map(|to| [(from, to), (to, from)]));
    }
    let empty = |position: &Position| squares.iter().copied().find(|&at| position[at] == Cell::Empty);
    let onwards = |&(at, moves): &(Square, usize)| {
        let steps = steps.range((at, Square::new(0, 0))..).take_while(move |step| step.0 == at);
        steps.map(move |step| (step.1, 1 - moves))
    };
    let (reached, last): (BTreeSet<_>, _) = (bfs_reach((empty(start)?, 0), onwards).collect(), empty(goal)?);
    let [is_even, is_odd] = [0, 1].map(|moves| reached.contains(&(last, moves)));
    (is_even != is_odd).then(|| [inversions(start) + inversions(goal), is_odd.into()])
}
