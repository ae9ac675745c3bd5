//! One level after another, within the memory budget.

use rustc_hash::FxHashSet;

use super::packed::{Key, Packing};
use crate::error::{Error, Result};
use crate::puzzle::{Puzzle, Rule};
use crate::system::control::{Context, Level};

/// Configurations expanded between two looks at the budget and the stop signal.
const BATCH: usize = 1024;

pub(super) struct Frontier<'a, const N: usize> {
    rule: Rule,
    packing: &'a Packing,
    context: &'a Context<'a>,
    ply: u32,
    keys: Vec<Key<N>>,
    /// Every position reached so far, by the side to move.
    seen: [FxHashSet<Key<N>>; 2],
}

impl<'a, const N: usize> Frontier<'a, N> {
    pub(super) fn new(puzzle: &Puzzle, packing: &'a Packing, context: &'a Context) -> Self {
        context.progress.begin(&format!("{} hashed", puzzle.title()), None);
        let start = packing.pack(puzzle.start());
        let seen = [FxHashSet::from_iter([start]), FxHashSet::default()];
        Self { rule: puzzle.rule(), packing, context, ply: 0, keys: vec![start], seen }
    }

    /// The positions first reached at the current ply.
    pub(super) fn keys(&self) -> &[Key<N>] {
        &self.keys
    }

    /// Goes one ply on, and gives the level that it leaves. The caller holds `held` bytes of the budget.
    pub(super) fn advance(&mut self, held: u64) -> Result<Vec<Key<N>>> {
        let Context { progress, stop, memory, .. } = self.context;
        let movers = self.rule.movers(self.ply);
        self.ply += 1;
        let turn = (self.ply % self.rule.turns()) as usize;
        let held = held + Self::list_bytes(self.keys.capacity()) + Self::table_bytes(self.seen[1 - turn].capacity());
        let seen = &mut self.seen[turn];
        let (mut next, mut successors) = (Vec::new(), Vec::new());

        progress.begin_level(self.ply, self.keys.len() as u64);
        for batch in self.keys.chunks(BATCH) {
            stop.check()?;
            for &key in batch {
                self.packing.push_successors(key, movers, &mut successors);
            }
            let needed = held
                + Self::list_bytes(successors.capacity())
                + Self::list_bytes(room_to_hold(next.len() + successors.len(), next.capacity()))
                + Self::table_bytes(room_to_hold(seen.len() + successors.len(), seen.capacity()));
            if needed > *memory {
                return Err(Error::over_budget(needed, *memory));
            }
            // Inserting apart from generating lets the processor overlap the cache misses.
            next.extend(successors.drain(..).filter(|&key| seen.insert(key)));
            progress.advance(batch.len() as u64);
        }
        progress.end_level(Level { ply: self.ply, count: next.len() as u64, ..Level::default() });
        Ok(std::mem::replace(&mut self.keys, next))
    }

    fn list_bytes(capacity: usize) -> u64 {
        (capacity * size_of::<Key<N>>()) as u64
    }

    /// A table has a control byte for each slot, and fills 7 slots in 8.
    fn table_bytes(capacity: usize) -> u64 {
        (capacity * (size_of::<Key<N>>() + 1)) as u64 * 8 / 7
    }
}

impl<const N: usize> Drop for Frontier<'_, N> {
    fn drop(&mut self) {
        self.context.progress.end();
    }
}

/// The most entries allocated while a collection grows to `len`: it doubles, and holds both copies for a moment.
fn room_to_hold(len: usize, capacity: usize) -> usize {
    if len <= capacity { capacity } else { capacity + len.max(2 * capacity) }
}
