//! Splitting boards among machines that do not talk to each other.

use std::cmp::Reverse;
use std::str::FromStr;

use super::Choice;
use crate::puzzle::Puzzle;
use crate::solvers::bfs::{Engine, Kernel, Question};
use crate::system::control::Context;
use crate::system::storage::Alone;

/// A bit array for more configurations than this is taken to be skipped, and so to cost nothing.
const LARGEST_SEARCHED: u64 = 10_000_000_000_000;
/// What any board costs at least.
const BASE_MICROSECONDS: u64 = 5000;

/// One of several parts, written `I/N`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shard {
    index: usize,
    count: usize,
}

impl Shard {
    /// This part's boards, in the order given. The costliest board goes to the lightest part, then the next.
    /// Nothing about the machine, the budget or the table enters the costs, so all machines split alike.
    pub(crate) fn take(self, puzzles: Vec<Puzzle>, choice: Choice, question: Question) -> Vec<Puzzle> {
        let (engine, unlimited) = (Engine::new(Kernel::portable(), &Alone), Context::with_memory(u64::MAX));
        let cost = |puzzle: &Puzzle| {
            let is_searched = choice.prefers_bfs(puzzle) && puzzle.configurations() <= LARGEST_SEARCHED.into();
            let cost = is_searched.then(|| engine.estimate(puzzle, question, &unlimited).ok()).flatten();
            BASE_MICROSECONDS + cost.map_or(0, |cost| (cost.core_seconds * 1e6) as u64)
        };
        let mut by_cost: Vec<(Reverse<u64>, usize)> = puzzles.iter().map(cost).map(Reverse).zip(0..).collect();
        by_cost.sort_unstable();

        let mut loads = vec![0; self.count.min(puzzles.len())];
        let mut is_taken = vec![false; puzzles.len()];
        for (Reverse(cost), number) in by_cost {
            let lightest = (0..loads.len()).min_by_key(|&part| loads[part]).unwrap_or(0);
            loads[lightest] += cost;
            is_taken[number] = lightest == self.index;
        }
        puzzles.into_iter().zip(is_taken).filter_map(|(puzzle, is_taken)| is_taken.then_some(puzzle)).collect()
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
