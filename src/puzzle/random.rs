//! Small random puzzles, for property tests.

use fastrand::Rng;

use crate::puzzle::{Board, Cell, Kind, Piece, Position, Puzzle, Rule, Side, Square};

/// Keeps a search by the rule book to some milliseconds.
const MAX_POSITIONS: f64 = 20_000.0;

/// A small puzzle with any of: holes, unequal or empty sides, either rule, `safe`, a side with no move, a symmetric
/// start, and a goal that is the start, an image of it, a position met in play, or any position at all.
pub(crate) fn random_puzzle(rng: &mut Rng, one_kind: bool) -> Puzzle {
    loop {
        let start = random_start(rng, one_kind);
        let safe = rng.u8(..4) == 0;
        if positions(&start) > MAX_POSITIONS || safe && start.attack().is_some() {
            continue;
        }
        let rule = if rng.bool() { Rule::Alternating } else { Rule::Free };
        let towards = |goal| Puzzle::new(start.clone(), goal).unwrap().with_rule(rule).with_safe(safe);
        return towards(random_goal(rng, &towards(start.clone())));
    }
}

fn random_start(rng: &mut Rng, one_kind: bool) -> Position {
    let longest = if rng.u8(..8) == 0 { 8 } else { 4 };
    let mut side = || if rng.u8(..12) == 0 { 1 } else { rng.usize(2..=longest) };
    let board = Board::new(side(), side()).unwrap();
    let only_kind = rng.choice(Kind::ALL).filter(|_| one_kind);
    let holes = if rng.bool() { 0.0 } else { 0.4 * rng.f64() };
    let pieces = (0.25 + 0.7 * rng.f64()) * (12.0 / board.area() as f64).min(1.0).powi(2).max(0.06);
    let start = Position::from_fn(board, |_| {
        if rng.f64() < holes {
            Cell::Hole
        } else if rng.f64() < pieces {
            let side = if rng.bool() { Side::White } else { Side::Black };
            Cell::Piece(Piece::new(side, only_kind.or(rng.choice(Kind::ALL)).unwrap()))
        } else {
            Cell::Empty
        }
    });
    let symmetries = rng.u8(..6);
    let start = if matches!(symmetries, 0 | 1) { upper_half_from_lower(&start) } else { start };
    if matches!(symmetries, 1 | 2) { right_half_from_left(&start) } else { start }
}

/// As in a swap: the upper half is the lower one, half-turned, with the colours exchanged.
fn upper_half_from_lower(position: &Position) -> Position {
    let (board, image) = (position.board(), position.colours_exchanged().rotated_180());
    Position::from_fn(board, |at| if 2 * board.index(at) < board.area() { position[at] } else { image[at] })
}

fn right_half_from_left(position: &Position) -> Position {
    let (board, image) = (position.board(), position.mirrored());
    Position::from_fn(board, |at| if 2 * at.col() < board.cols() { position[at] } else { image[at] })
}

fn random_goal(rng: &mut Rng, puzzle: &Puzzle) -> Position {
    let start = puzzle.start();
    let goal = match rng.u8(..12) {
        0 => start.clone(),
        1..=3 => start.colours_exchanged(),
        4 | 5 => start.colours_exchanged().rotated_180(),
        6 => start.mirrored(),
        7 => shuffled(rng, start),
        _ => return played_on(rng, puzzle),
    };
    if start.other_hole(&goal).is_none() && contents(&goal) == contents(start) { goal } else { played_on(rng, puzzle) }
}

fn played_on(rng: &mut Rng, puzzle: &Puzzle) -> Position {
    let mut position = puzzle.start().clone();
    for ply in 0..rng.u32(1..40) {
        let Some(step) = rng.choice(puzzle.moves(&position, ply)) else { break };
        position = position.after(step);
    }
    position
}

fn shuffled(rng: &mut Rng, position: &Position) -> Position {
    let mut cells = contents(position);
    rng.shuffle(&mut cells);
    let cell = |at: Square| if position[at] == Cell::Hole { Cell::Hole } else { cells.pop().unwrap() };
    Position::from_fn(position.board(), cell)
}

/// What stands on the squares that are no holes, sorted.
fn contents(position: &Position) -> Vec<Cell> {
    let mut cells: Vec<Cell> = position.board().squares().map(|at| position[at]).collect();
    cells.retain(|&cell| cell != Cell::Hole);
    cells.sort_unstable();
    cells
}

/// The number of ways to set out the pieces.
fn positions(position: &Position) -> f64 {
    let factorial = |cells: &[Cell]| (1..=cells.len()).map(|n| n as f64).product::<f64>();
    let cells = contents(position);
    factorial(&cells) / cells.chunk_by(Cell::eq).map(factorial).product::<f64>()
}
