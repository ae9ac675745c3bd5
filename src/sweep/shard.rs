//! Splitting boards among machines that do not talk to each other.

use std::cmp::Reverse;
use std::str::FromStr;

use num_traits::ToPrimitive;

use crate::puzzle::Puzzle;
use crate::search::{Method, Request, WHOLE};

/// A search of more configurations than this is taken to be skipped.
const LARGEST_SEARCHED: u128 = 10_000_000_000_000;
/// What any board costs at least.
const BASE_NANOSECONDS: u128 = 5_000_000;

/// One of several parts of a [`Sweep`](crate::Sweep), of about equal cost. It parses from `I/N`, counting from 0.
#[derive(Clone, Copy, Debug)]
pub struct Shard {
    index: usize,
    count: usize,
}

impl Shard {
    /// This part's boards, in the order given. The costliest board goes to the lightest part, then the next.
    pub(super) fn take(self, puzzles: &[Puzzle], request: &Request) -> Vec<Puzzle> {
        let cost = |puzzle: &Puzzle| BASE_NANOSECONDS + nanoseconds(puzzle, request);
        let mut by_cost: Vec<(Reverse<u128>, usize)> = puzzles.iter().map(cost).map(Reverse).zip(0..).collect();
        by_cost.sort_unstable();

        let mut loads = vec![0; self.count.min(puzzles.len())];
        let mut is_taken = vec![false; puzzles.len()];
        for (Reverse(cost), number) in by_cost {
            let lightest = (0..loads.len()).min_by_key(|&part| loads[part]).unwrap_or(0);
            loads[lightest] += cost;
            is_taken[number] = lightest == self.index;
        }
        puzzles.iter().zip(is_taken).filter(|it| it.1).map(|(puzzle, _)| puzzle.clone()).collect()
    }
}

/// A rough processor time. Every machine must get the same, so it is made of integers alone, and not by the planner,
/// whose estimates depend on the cores, the memory and the mathematics library.
fn nanoseconds(puzzle: &Puzzle, request: &Request) -> u128 {
    let configurations = puzzle.configurations().to_u128().unwrap_or(u128::MAX);
    let (pieces, squares) = (puzzle.start().pieces().count() as u128, puzzle.board().area() as u128);
    let is_exhaustive = request.census == Some(WHOLE)
        || request.census.is_none() && !matches!(request.method, Method::Auto | Method::Bound);
    let wants_facts = request.count || request.census.is_some();
    match () {
        // The more crowded the board, the more each configuration costs.
        () if is_exhaustive && configurations <= LARGEST_SEARCHED => configurations * 6 * pieces / squares,
        () if is_exhaustive || puzzle.plain_rooks().is_some() && !wants_facts => 0,
        () if wants_facts || puzzle.start().pieces().any(|(_, piece)| piece.kind.rides()) => {
            configurations.isqrt().isqrt() * 1_000_000
        }
        () => squares * 2_000_000,
    }
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let numbers =
            text.split_once('/').and_then(|(index, count)| index.trim().parse().ok().zip(count.trim().parse().ok()));
        match numbers {
            Some((index, count)) if index < count => Ok(Self { index, count }),
            Some((_, count @ 1..)) => {
                Err(format!("parts count from 0, so the last of {count} is {}/{count}", count - 1))
            }
            _ => Err("write I/N, such as 0/4 for the first of four parts".to_owned()),
        }
    }
}
