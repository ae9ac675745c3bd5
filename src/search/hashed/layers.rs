//! The levels of a finished hash search, seen from the goal.

use rustc_hash::FxHashSet;

use super::codec::StateCodec;
use super::hash_bfs::HashBfs;
use crate::error::Result;
use crate::puzzle::{Move, Rule};
use crate::search::lines::Layers;

pub(super) type Keys = FxHashSet<Box<[u64]>>;

pub(super) struct HashLayers {
    pub(super) codec: StateCodec,
    pub(super) rule: Rule,
    pub(super) plies: u32,
    /// From the start. It reaches at least as far as where `tail` takes over.
    pub(super) hash_bfs: HashBfs,
    /// The positions on shortest lines, for each of the last plies. The last set has the goals.
    pub(super) tail: Vec<Keys>,
}

/// A key in a set: its words, the allocator's share, and its slot in a table that is at least half full.
pub(super) fn bytes_of(sets: &[Keys], codec: &StateCodec) -> u64 {
    sets.iter().map(|set| (set.len() * (8 * codec.words() + 48)) as u64).sum()
}

impl Layers for HashLayers {
    type State = Box<[u64]>;

    fn plies(&self) -> u32 {
        self.plies
    }

    fn goals(&self) -> Vec<Self::State> {
        let mut goals: Vec<_> = self.tail.last().into_iter().flatten().cloned().collect();
        goals.sort_by_cached_key(|key| self.codec.position(key));
        goals
    }

    fn bytes(&self) -> u64 {
        self.hash_bfs.bytes() + bytes_of(&self.tail, &self.codec)
    }

    fn state_heap_bytes(&self) -> usize {
        8 * self.codec.words()
    }

    fn steps_back(&self, ply: u32, key: &Self::State) -> Result<Vec<(Move, Self::State)>> {
        let on_lines = self.tail.iter().nth_back((self.plies - ply + 1) as usize);
        let mut steps = Vec::new();
        self.codec.each_move(key, self.rule.movers(ply - 1), &mut self.codec.scratch(), |to, from, before| {
            if on_lines.map_or_else(|| self.hash_bfs.reaches(before, ply - 1), |keys| keys.contains(before)) {
                steps.push((self.codec.step(from, to), before.into()));
            }
        });
        Ok(steps)
    }
}
