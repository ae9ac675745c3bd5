//! Small random puzzles, for property tests.

use fastrand::Rng;

use crate::puzzle::{Board, Cell, Kind, Move, Piece, Position, Puzzle, Rule, Side, Square, Symmetry, Topology, Wrap};

/// Keeps a search by the rule book to some milliseconds.
const MAX_POSITIONS: f64 = 20_000.0;

/// A small puzzle with any of: holes, unequal or empty sides, either rule, `safe`, a side with no move, a symmetric
/// start, and a goal that is the start, an image of it, a position met in play, or any position at all.
pub(crate) fn random_puzzle(rng: &mut Rng, one_kind: bool) -> Puzzle {
    let kinds = if one_kind { vec![rng.choice(Kind::ALL).unwrap()] } else { Kind::ALL.to_vec() };
    let pieces: Vec<_> = kinds.into_iter().map(|kind| Piece::new(Side::White, kind)).collect();
    with_pieces(rng, &pieces, |_, _| Topology::PLAIN)
}

/// The same with one to three pieces of any moves on a plain board, a cylinder or a torus, or else on a graph.
pub(crate) fn random_rules(rng: &mut Rng) -> Puzzle {
    if rng.u8(..5) == 0 {
        let pieces = Kind::ALL.map(|kind| Piece::new(Side::White, kind));
        let kinds = rng.usize(1..=2);
        return with_pieces(rng, &pieces[..kinds], random_graph);
    }
    let letters = ['X', 'C', 'R'].into_iter().take(rng.usize(..4).max(1));
    let pieces: Vec<_> = letters.map(|letter| Piece::lettered(letter, random_kind(rng)).unwrap()).collect();
    with_pieces(rng, &pieces, |rng, _| Topology::Grid(rng.choice([Wrap::Plain, Wrap::Cylinder, Wrap::Torus]).unwrap()))
}

/// Now and then it has a symmetry of the board.
fn random_graph(rng: &mut Rng, start: &Position) -> Topology {
    let (board, symmetry) = (start.board(), rng.choice(Symmetry::ALL).unwrap());
    let pairs = board.squares().flat_map(|from| board.squares().map(move |to| Move { from, to }));
    let mut edges: Vec<_> = pairs.filter(|edge| edge.from < edge.to && rng.usize(..board.area()) < 2).collect();
    edges.extend(
        edges.clone().iter().map(|it| Move { from: symmetry.image(board, it.from), to: symmetry.image(board, it.to) }),
    );
    edges.retain(|edge| start[edge.from] != Cell::Hole && start[edge.to] != Cell::Hole);
    if edges.is_empty() { Topology::PLAIN } else { Topology::graph(edges) }
}

/// Short leaps are the likeliest, since the boards are small.
pub(crate) fn random_kind(rng: &mut Rng) -> Kind {
    let letters: Vec<_> = "W W W F F K R B Q D A jD jD jA N N H G C Z".split(' ').collect();
    loop {
        let term = |_| {
            let directions = rng.choice(["", "", "", "", "", "f", "f", "b", "s", "fs", "fb"]).unwrap();
            [directions, rng.choice(&letters).unwrap(), rng.choice(["", "", "", "", "0", "0", "2", "3"]).unwrap()]
                .concat()
        };
        if let Ok(kind) = (0..3).map(term).collect::<Vec<_>>()[..rng.usize(1..=3)].concat().parse() {
            return kind;
        }
    }
}

fn with_pieces(rng: &mut Rng, pieces: &[Piece], topology: fn(&mut Rng, &Position) -> Topology) -> Puzzle {
    loop {
        let start = random_start(rng, pieces);
        let (safe, topology) = (rng.u8(..4) == 0, topology(rng, &start));
        if positions(&start) > MAX_POSITIONS || safe && topology.attack(&start).is_some() {
            continue;
        }
        let rule = if rng.bool() { Rule::Alternating } else { Rule::Free };
        let towards = |goal| {
            Puzzle::new(start.clone(), goal).unwrap().with_rule(rule).with_safe(safe).with_topology(topology.clone())
        };
        return towards(random_goal(rng, &towards(start.clone())));
    }
}

fn random_start(rng: &mut Rng, whites: &[Piece]) -> Position {
    let longest = if rng.u8(..8) == 0 { 8 } else { 4 };
    let mut side = || if rng.u8(..12) == 0 { 1 } else { rng.usize(2..=longest) };
    let board = Board::new(side(), side()).unwrap();
    let holes = if rng.bool() { 0.0 } else { 0.4 * rng.f64() };
    let pieces = (0.25 + 0.7 * rng.f64()) * (12.0 / board.area() as f64).min(1.0).powi(2).max(0.06);
    let start = Position::from_fn(board, |_| {
        if rng.f64() < holes {
            Cell::Hole
        } else if rng.f64() < pieces {
            let white = *rng.choice(whites).unwrap();
            Cell::Piece(if rng.bool() { white } else { white.opposite() })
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
