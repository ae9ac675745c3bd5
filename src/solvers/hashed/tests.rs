//! Holds the search to one that knows nothing but the rule book.

use std::collections::{HashMap, HashSet};
use std::sync::atomic::Ordering;

use num_bigint::BigUint;

use super::*;
use crate::error::Error;
use crate::puzzle::{Board, Cell, Kind, Piece, Rule, random_puzzle};

/// For each ply, the positions first reached there, and in how many ways.
pub(crate) fn levels_by_the_book(puzzle: &Puzzle) -> Vec<HashMap<Position, BigUint>> {
    let mut seen = HashSet::new();
    let mut levels = Vec::new();
    let mut level = HashMap::from([(puzzle.start().clone(), BigUint::from(1u8))]);
    while !level.is_empty() {
        let ply = levels.len() as u32;
        seen.extend(level.keys().map(|position| (position.clone(), ply % puzzle.rule().turns())));
        let mut next: HashMap<Position, BigUint> = HashMap::new();
        for (position, ways) in &level {
            for step in puzzle.moves(position, ply) {
                let configuration = (position.after(step), (ply + 1) % puzzle.rule().turns());
                if !seen.contains(&configuration) {
                    *next.entry(configuration.0).or_default() += ways;
                }
            }
        }
        levels.push(std::mem::replace(&mut level, next));
    }
    levels
}

fn assert_census_by_the_book(puzzle: &Puzzle) {
    let expected: Vec<u64> = levels_by_the_book(puzzle).iter().map(|level| level.len() as u64).collect();
    assert_eq!(census(puzzle, &Context::with_memory(1 << 30)).unwrap(), expected, "{puzzle:?}");
}

#[test]
fn the_census_follows_the_rule_book() {
    let mut rng = fastrand::Rng::with_seed(1);
    for round in 0..200 {
        assert_census_by_the_book(&random_puzzle(&mut rng, round % 2 == 0));
    }
}

#[test]
fn keys_of_every_length_work() {
    for (rows, cols, words) in [(4, 4, 1), (4, 8, 2), (5, 8, 3), (8, 8, 4)] {
        let board = Board::new(rows, cols).unwrap();
        // Four sorts of piece, with one empty square and so few positions within reach.
        let start = Position::from_fn(board, |at| match board.area() - 1 - board.index(at) {
            0 => Cell::Piece(Piece::new(Side::Black, Kind::Bishop)),
            1 => Cell::Piece(Piece::new(Side::Black, Kind::King)),
            2 => Cell::Piece(Piece::new(Side::White, Kind::Knight)),
            3 => Cell::Empty,
            _ => Cell::Piece(Piece::new(Side::White, Kind::Bishop)),
        });
        let puzzle = Puzzle::new(start.clone(), start).unwrap();
        assert_eq!(Packing::new(&puzzle).unwrap().words(), words);
        assert_census_by_the_book(&puzzle);
    }
}

#[test]
fn random_puzzles_cover_the_odd_cases() {
    let mut rng = fastrand::Rng::with_seed(2);
    let puzzles: Vec<Puzzle> = (0..200).map(|_| random_puzzle(&mut rng, true)).collect();
    let several = |has: fn(&Puzzle) -> bool| puzzles.iter().filter(|puzzle| has(puzzle)).count() >= 5;
    assert!(several(|puzzle| puzzle.is_safe()));
    assert!(several(|puzzle| puzzle.is_solved_by(puzzle.start())));
    assert!(several(|puzzle| !puzzle.is_solved_by(puzzle.start()) && puzzle.moves(puzzle.start(), 0).is_empty()));
    assert!(several(|puzzle| puzzle.start().pieces().count() > 3 && *puzzle.start() == puzzle.start().mirrored()));
    assert!(several(|puzzle| !puzzle.is_solved_by(puzzle.start())
        && puzzle.goal().position() == Some(&puzzle.start().colours_exchanged())));
}

#[test]
fn the_budget_and_the_stop_signal_end_the_search() {
    let puzzle = Puzzle::rook_swap(Board::new(8, 8).unwrap(), Rule::Free).unwrap();
    let context = Context::with_memory(1 << 20);
    assert!(matches!(census(&puzzle, &context), Err(Error::TooLarge(_))));
    context.stop.signal_slot().store(2, Ordering::Relaxed);
    assert!(matches!(census(&puzzle, &context), Err(Error::Stopped(_))));
}
