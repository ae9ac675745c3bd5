//! One level: the pass that turns R(d − 1) into R(d + 1), given R(d).
//!
//! R(d) holds what is reachable in d, d − 2, d − 4, ... plies, or under the free rule in at most d. R(d − 1) already
//! holds every neighbour of R(d − 2), so only what R(d) has gained since needs to be read. Each thread writes only
//! its own chunks, so there are no atomic operations on the arrays.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::chunk::ChangedChunks;
use super::gather::{Gather, Scratch};
use super::index::Address;
use super::odd_lines::OddLineCheck;
use super::tables::BlockTables;
use crate::search::bfs::kernel::Chunk;

/// What a level looks out for in the chunks that it changes.
#[derive(Clone, Copy)]
pub(super) enum Watch {
    Nothing,
    Goal(Address),
    /// A position together with its colours exchanged: the middle of a line twice as long.
    Opposites,
}

pub(super) struct LevelPass<'a> {
    pub(super) gather: Gather<'a>,
    pub(super) watch: Watch,
    /// Looks for an odd line as the level goes.
    pub(super) odd_check: Option<OddLineCheck<'a>>,
    pub(super) changes: &'a ChangedChunks,
    /// What the level was to watch for.
    pub(super) has_goal: &'a AtomicBool,
}

impl LevelPass<'_> {
    /// Returns the configurations that a chunk gains, with the fold undone.
    pub(super) fn update(&self, chunk: usize, words: &mut [u64], scratch: &mut Scratch) -> u64 {
        let BlockTables { index, kernel, .. } = self.gather.tables;
        let mut target = Chunk::new_mut(&index.shape, index.low_count(chunk), words);
        let gained = self.gather.fill(chunk, &mut target, scratch);
        if gained == 0 {
            return 0;
        }
        self.changes.add(chunk);
        let has_goal = match self.watch {
            Watch::Nothing => false,
            Watch::Goal(goal) => {
                let (word, bit) = index.bit(goal);
                goal.chunk == chunk && words[word] & bit != 0
            }
            Watch::Opposites => {
                !self.has_goal.load(Relaxed)
                    && (kernel.holds_opposites)(index.shape.stride, index.shape.colourings, &target)
            }
        };
        if has_goal {
            self.has_goal.store(true, Relaxed);
        }
        self.odd_check.iter().for_each(|odd_check| odd_check.inspect(chunk, words, self.gather.sources));
        gained << u32::from(index.is_doubled(chunk))
    }
}
