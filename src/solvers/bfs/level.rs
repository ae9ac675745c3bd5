//! One level: the pass that turns R(d − 1) into R(d + 1), given R(d).
//!
//! R(d) holds what is reachable in d, d − 2, d − 4, ... plies, or under the free rule in at most d. R(d − 1) already
//! holds every neighbour of R(d − 2), so only what R(d) has gained since needs to be read. Each thread writes only
//! its own chunks, so there are no atomic operations on the arrays.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use super::chunk::{Changes, Chunk};
use super::gains::Gains;
use super::gather::Gather;
use super::layout::Address;
use super::meeting::Meeting;
use super::scratch::Scratch;
use super::tables::Tables;
use crate::puzzle::Side;
use crate::system::control::{Progress, Stop};
use crate::system::storage::{Sources, Visitor};

/// What a level looks out for in the chunks that it changes.
#[derive(Clone, Copy)]
pub(super) enum Watch {
    Nothing,
    Goal(Address),
    /// A position together with its colours exchanged: the middle of a line twice as long.
    Opposites,
}

pub(super) struct Advance<'a> {
    pub(super) tables: &'a Tables,
    pub(super) movers: &'a [Side],
    pub(super) safe: bool,
    pub(super) sift: Option<bool>,
    pub(super) watch: Watch,
    pub(super) gains: Option<&'a Gains>,
    /// Looks for an odd line as the level goes.
    pub(super) meeting: Option<&'a Meeting<'a>>,
    /// Whether what has been found so far answers the question, so that the rest of the level is not needed.
    pub(super) is_answered: &'a (dyn Fn() -> bool + Sync),
    pub(super) source_changes: &'a Changes,
    pub(super) stop: &'a Stop,
    pub(super) progress: &'a dyn Progress,
    pub(super) outcome: &'a Harvest,
}

/// This process's part of what a level did.
pub(super) struct Harvest {
    pub(super) changes: Changes,
    /// Configurations, with the fold undone.
    pub(super) gained: AtomicU64,
    /// What the level was to watch for.
    pub(super) spotted: AtomicBool,
    /// The middle of an odd line.
    pub(super) met: AtomicBool,
}

impl Harvest {
    pub(super) fn new(chunks: usize) -> Self {
        let (gained, spotted, met) = Default::default();
        Self { changes: Changes::none(chunks), gained, spotted, met }
    }
}

impl Advance<'_> {
    fn update(&self, gather: &Gather, chunk: usize, words: &mut [u64], scratch: &mut Scratch) -> u64 {
        let Tables { layout, kernel, .. } = self.tables;
        let mut target = Chunk::new_mut(&layout.shape, layout.low_count(chunk), words);
        let gained = gather.fill(chunk, &mut target, !self.outcome.changes.has(chunk), scratch);
        if gained == 0 {
            return 0;
        }
        self.outcome.changes.add(chunk);
        let spotted = match self.watch {
            Watch::Nothing => false,
            Watch::Goal(goal) => {
                let (word, bit) = layout.bit(goal);
                goal.chunk == chunk && words[word] & bit != 0
            }
            Watch::Opposites => {
                !self.outcome.spotted.load(Relaxed)
                    && (kernel.holds_opposites)(layout.shape.stride, layout.shape.colourings, &target)
            }
        };
        if spotted {
            self.outcome.spotted.store(true, Relaxed);
        }
        self.meeting.inspect(|meeting| meeting.inspect(chunk, words, gather.sources));
        gained << u32::from(layout.is_doubled(chunk))
    }
}

impl Visitor for Advance<'_> {
    fn wants(&self, targets: &Range<usize>, source: usize) -> bool {
        self.source_changes.has_any(self.tables.chunks_of(&(source..source + 1)))
            && self.tables.are_neighbours(source, targets)
    }

    fn visit(&self, targets: &Range<usize>, words: &mut [u64], sources: &Sources) -> bool {
        let Self { tables, movers, safe, sift, gains, source_changes, .. } = *self;
        let gather = Gather { tables, sources, source_changes, movers, safe, sift, gains };
        let work = |chunk, words: &mut [u64], scratch: &mut Scratch| self.update(&gather, chunk, words, scratch);
        // A chunk may be visited several times, but only once with its own source at hand.
        let advance = |done: Range<usize>| {
            if sources.get(done.start..done.start + 1).is_some() {
                self.progress.advance(done.len() as u64);
            }
        };
        let go_on = || self.stop.reason().is_none() && !(self.is_answered)();
        let gained = tables.sum_over_chunks(targets, words, go_on, work, advance);
        gained.map(|gained| self.outcome.gained.fetch_add(gained, Relaxed)).is_some()
    }

    fn has_changed(&self, target: usize) -> bool {
        self.outcome.changes.has_any(self.tables.chunks_of(&(target..target + 1)))
    }
}
