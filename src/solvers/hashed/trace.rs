//! The levels of a finished hash search, seen from the goal.

use rustc_hash::FxHashSet;

use super::flood::Flood;
use super::packed::Packing;
use crate::error::Result;
use crate::puzzle::{Move, Rule};
use crate::solvers::lines::Levels;

pub(super) type Keys = FxHashSet<Box<[u64]>>;

pub(super) struct Trace {
    pub(super) packing: Packing,
    pub(super) rule: Rule,
    pub(super) plies: u32,
    /// From the start. It reaches at least as far as where `tail` takes over.
    pub(super) flood: Flood,
    /// The positions on shortest lines, for each of the last plies. The last set has the goals.
    pub(super) tail: Vec<Keys>,
}

/// A key in a set: its words, the allocator's share, and its slot in a table that is at least half full.
pub(super) fn bytes_of(sets: &[Keys], packing: &Packing) -> u64 {
    sets.iter().map(|set| (set.len() * (8 * packing.words() + 48)) as u64).sum()
}

impl Levels for Trace {
    type State = Box<[u64]>;

    fn plies(&self) -> u32 {
        self.plies
    }

    fn goals(&self) -> Vec<Self::State> {
        let mut goals: Vec<_> = self.tail.last().into_iter().flatten().cloned().collect();
        goals.sort_by_cached_key(|key| self.packing.position(key));
        goals
    }

    fn bytes(&self) -> u64 {
        self.flood.bytes() + bytes_of(&self.tail, &self.packing)
    }

    fn state_heap_bytes(&self) -> usize {
        8 * self.packing.words()
    }

    fn steps_back(&self, ply: u32, key: &Self::State) -> Result<Vec<(Move, Self::State)>> {
        let on_lines = self.tail.iter().nth_back((self.plies - ply + 1) as usize);
        let mut steps = Vec::new();
        self.packing.each_move(key, self.rule.movers(ply - 1), &mut self.packing.scratch(), |to, from, before| {
            if on_lines.map_or_else(|| self.flood.reaches(before, ply - 1), |keys| keys.contains(before)) {
                steps.push((self.packing.step(from, to), before.into()));
            }
        });
        Ok(steps)
    }
}
