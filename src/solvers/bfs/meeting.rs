//! Finding the middle of an odd line.
//!
//! Where a half turn takes the start to the goal, the search back from the goal is the forward search upside down.
//! So a line of 2d − 1 plies exists exactly when a position of R(d) is, half turned, in R(d − 1). On a shortest
//! line both are new at their ply, so only changed blocks are compared.
//!
//! A level compares as it goes if all of R(d − 1) is at hand. Otherwise that takes a pass of its own.

use std::hint::select_unpredictable;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::chunk::{Changes, Chunk, has};
use super::layout::Layout;
use super::tables::Tables;
use crate::ranking::subsets::members;
use crate::system::control::Stop;
use crate::system::storage::{Sources, Visitor};

pub(super) struct Meeting<'a> {
    pub(super) tables: &'a Tables,
    pub(super) source_changes: &'a Changes,
    pub(super) target_changes: &'a Changes,
    pub(super) stop: &'a Stop,
    pub(super) met: &'a AtomicBool,
}

#[derive(Clone, Copy)]
struct Block<'a> {
    occupied: u64,
    words: &'a [u64],
}

impl Meeting<'_> {
    pub(super) fn has_met(&self) -> bool {
        self.met.load(Relaxed)
    }

    /// Compares a chunk that the level has changed with the sources at hand.
    pub(super) fn inspect(&self, chunk: usize, words: &[u64], sources: &Sources) {
        if !self.has_met() && self.chunk_meets(chunk, words, sources) {
            self.met.store(true, Relaxed);
        }
    }

    fn chunk_meets(&self, chunk: usize, words: &[u64], sources: &Sources) -> bool {
        let Tables { layout, kernel, .. } = self.tables;
        let (low_count, stride) = (layout.low_count(chunk), layout.shape.stride);
        let target = Chunk::new(&layout.shape, low_count, words);
        let mut couples = Vec::with_capacity(64);
        target.changed.iter().enumerate().any(|(word, &changed)| {
            // The images lie all over the array, so many are asked for before the first is read.
            couples.extend(members(changed).map(|bit| 64 * word + bit).filter_map(|block| {
                let occupied = layout.high(chunk) | u64::from(layout.lows(low_count)[block]);
                let image = self.image(occupied, sources)?;
                (kernel.prefetch)(image.words);
                Some((Block { occupied, words: &target.blocks[block * stride..][..stride] }, image))
            }));
            couples.drain(..).any(|(block, image)| self.blocks_meet(block, image))
        })
    }

    /// The source block to compare with, unless its chunk has not changed or is not at hand. If the fold left the
    /// half turn out, its mirror image is stored: the position flipped top to bottom.
    fn image<'s>(&self, occupied: u64, sources: &Sources<'s>) -> Option<Block<'s>> {
        let layout = &self.tables.layout;
        let turned = layout.geometry.half_turned(occupied);
        let flipped = layout.geometry.mirrored(turned);
        let occupied = select_unpredictable(layout.is_stored(turned, flipped), turned, flipped);
        let chunk = layout.chunk(occupied).filter(|&chunk| self.source_changes.has(chunk))?;
        let (chunk_words, stride) = (layout.words(chunk), layout.shape.stride);
        let blocks_from_end = layout.lows(layout.low_count(chunk)).len() - usize::from(layout.block(occupied));
        let start = chunk_words.end - blocks_from_end * stride;
        Some(Block { occupied, words: sources.get(start..start + stride)? })
    }

    fn blocks_meet(&self, a: Block, b: Block) -> bool {
        let Tables { layout: Layout { geometry, .. }, reflections, kernel, .. } = self.tables;
        let (ones_in_a, ones_in_b) = ((kernel.ones)(a.words), (kernel.ones)(b.words));
        if ones_in_a.min(ones_in_b) == 0 {
            return false;
        }
        let (sparser, denser) = select_unpredictable(ones_in_a < ones_in_b, (a, b), (b, a));
        let images = if geometry.half_turned(sparser.occupied) == denser.occupied {
            reflections.half_turn(geometry)
        } else {
            reflections.flip(geometry, sparser.occupied)
        };
        let is_shared = |colouring: usize| has(denser.words, images[colouring] as usize);
        sparser.words.iter().enumerate().any(|(word, &bits)| members(bits).any(|bit| is_shared(64 * word + bit)))
    }
}

impl Visitor for Meeting<'_> {
    fn wants(&self, targets: &Range<usize>, source: usize) -> bool {
        self.source_changes.has_any(self.tables.chunks_of(&(source..source + 1)))
            && self.target_changes.has_any(self.tables.chunks_of(targets))
    }

    /// Ends the pass as soon as the two have met.
    fn visit(&self, targets: &Range<usize>, words: &mut [u64], sources: &Sources) -> bool {
        let work = |chunk, words: &mut [u64], _: &mut _| {
            if self.target_changes.has(chunk) {
                self.inspect(chunk, words, sources);
            }
            0
        };
        let go_on = || self.stop.reason().is_none() && !self.has_met();
        self.tables.sum_over_chunks(targets, words, go_on, work, |_| {}).is_some()
    }

    fn has_changed(&self, _: usize) -> bool {
        false
    }
}
