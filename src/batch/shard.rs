//! Splitting boards among machines that do not talk to each other.

use std::cmp::Reverse;
use std::str::FromStr;

use super::job::Job;
use crate::puzzle::Puzzle;
use crate::solvers::{Engine, Kernel, Method, Planner, Task};
use crate::system::control::Context;
use crate::system::storage::Alone;

/// A bit array for more configurations than this is taken to be skipped.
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
    pub(crate) fn take<'a>(self, puzzles: Vec<Puzzle>, tasks: impl Fn(&Puzzle) -> Vec<Task<'a>>) -> Vec<Puzzle> {
        let planner = Planner::new(Engine::new(Kernel::portable(), &Alone), false);

        let cost = |puzzle: &Puzzle| {
            let memory = if puzzle.configurations() <= LARGEST_SEARCHED.into() { u64::MAX } else { 1 << 30 };
            let job = Job::new(0, puzzle, tasks(puzzle), &planner, &Context::with_memory(memory));
            let is_by_theorem = |job: &Job| job.method() == Some(Method::Bound) && puzzle.plain_rooks().is_some();
            BASE_MICROSECONDS + job.ok().filter(|job| !is_by_theorem(job)).map_or(0, |job| (job.weight() * 1e6) as u64)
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
