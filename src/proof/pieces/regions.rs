//! The sets of squares that a piece never leaves, their two shades, and what those say of a puzzle.

use std::collections::BTreeMap;

use crate::puzzle::answer::Length;
use crate::puzzle::{Cell, Kind, Piece, Puzzle, Rule, Side, Square};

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
        (least..least + 4).filter(|&plies| length.admits(plies) && is_possible(plies)).collect()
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
