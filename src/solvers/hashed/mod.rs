//! The hash-set search: breadth first, one configuration at a time, on one thread.
//!
//! It takes any puzzle of up to 64 squares. It shares no logic with the bit-array search, and so also serves to
//! check it.

mod frontier;
mod packed;

#[cfg(test)]
pub(crate) mod tests;

use crate::error::Result;
use crate::puzzle::{Position, Puzzle, Side};
use crate::system::control::Context;
use frontier::Frontier;
use packed::Packing;

/// Calls the copy of a function that is compiled for the puzzle's length of key.
macro_rules! by_key_length {
    ($packing:expr, $function:ident($($argument:expr),*)) => {
        match $packing.words() {
            1 => $function::<1>($($argument),*),
            2 => $function::<2>($($argument),*),
            _ => $function::<4>($($argument),*),
        }
    };
}

/// The number of configurations first reached at each ply.
pub(crate) fn census(puzzle: &Puzzle, context: &Context) -> Result<Vec<u64>> {
    let packing = Packing::new(puzzle)?;
    by_key_length!(packing, count_levels(puzzle, &packing, context))
}

fn count_levels<const N: usize>(puzzle: &Puzzle, packing: &Packing, context: &Context) -> Result<Vec<u64>> {
    let mut frontier = Frontier::<N>::new(puzzle, packing, context);
    let mut counts = Vec::new();
    while !frontier.keys().is_empty() {
        counts.push(frontier.keys().len() as u64);
        frontier.advance(0)?;
    }
    Ok(counts)
}

type Lookup = Box<dyn Fn(u32, &Position) -> bool + Send + Sync>;

/// Every level of a search up to the goal.
pub(crate) struct Layers {
    plies: u32,
    bytes: u64,
    lookup: Lookup,
}

impl Layers {
    /// Searches until the goal is reached with `to_play` to play (either side for `None`). `None`: it never is.
    pub(crate) fn search(puzzle: &Puzzle, to_play: Option<Side>, context: &Context) -> Result<Option<Self>> {
        let packing = Packing::new(puzzle)?;
        by_key_length!(packing, keep_levels(puzzle, packing, to_play, context))
    }

    /// The length of a shortest line.
    pub(crate) fn plies(&self) -> u32 {
        self.plies
    }

    /// The memory that the levels take.
    pub(crate) fn bytes(&self) -> u64 {
        self.bytes
    }

    /// Whether the position is first reached at `ply`, with the side to play that `ply` implies.
    /// Of the last level, only the goal is kept.
    pub(crate) fn contains(&self, ply: u32, position: &Position) -> bool {
        (self.lookup)(ply, position)
    }
}

fn keep_levels<const N: usize>(
    puzzle: &Puzzle,
    packing: Packing,
    to_play: Option<Side>,
    context: &Context,
) -> Result<Option<Layers>> {
    let goal = packing.pack::<N>(puzzle.goal().named());
    let mut frontier = Frontier::<N>::new(puzzle, &packing, context);
    let (mut levels, mut bytes) = (Vec::new(), 0);
    loop {
        let plies = levels.len() as u32;
        if frontier.keys().is_empty() {
            return Ok(None);
        }
        if to_play.is_none_or(|side| puzzle.rule().movers(plies).contains(&side)) && frontier.keys().contains(&goal) {
            drop(frontier);
            levels.push(vec![goal]);
            let lookup = move |ply: u32, at: &Position| levels[ply as usize].binary_search(&packing.pack(at)).is_ok();
            return Ok(Some(Layers { plies, bytes, lookup: Box::new(lookup) }));
        }
        let mut level = frontier.advance(bytes)?;
        level.shrink_to_fit();
        level.sort_unstable();
        bytes += size_of_val(level.as_slice()) as u64;
        levels.push(level);
    }
}
