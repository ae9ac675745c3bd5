//! The parts of a chunk, and which chunks a level has changed.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};

use bitvec::prelude::*;

use super::shape::Shape;
use crate::system::storage::Team;

/// A chunk's header lets a level skip work. It says nothing that the blocks and the level before do not.
pub(super) struct Chunk<Words> {
    /// One word: how many blocks are `changed`, and above bit 32 how many are `full`.
    totals: Words,
    /// The blocks that the last level added to. Stale unless [`Changes`] has the chunk.
    pub(super) changed: Words,
    /// The blocks that hold every colouring.
    pub(super) full: Words,
    pub(super) blocks: Words,
}

impl<'a> Chunk<&'a [u64]> {
    #[inline]
    pub(super) fn new(shape: &Shape, low_count: usize, words: &'a [u64]) -> Self {
        let bitmap = shape.blocks(low_count).div_ceil(64);
        let (header, blocks) = words.split_at(shape.header_words(low_count));
        Self { totals: &header[..1], changed: &header[1..][..bitmap], full: &header[1 + bitmap..][..bitmap], blocks }
    }
}

impl<'a> Chunk<&'a mut [u64]> {
    pub(super) fn new_mut(shape: &Shape, low_count: usize, words: &'a mut [u64]) -> Self {
        let bitmap = shape.blocks(low_count).div_ceil(64);
        let (header, blocks) = words.split_at_mut(shape.header_words(low_count));
        let (totals, bitmaps) = header.split_at_mut(1);
        let (changed, full) = bitmaps[..2 * bitmap].split_at_mut(bitmap);
        Self { totals, changed, full, blocks }
    }

    #[inline(always)]
    pub(super) fn recount(&mut self) {
        self.totals[0] = ones(self.changed) | ones(self.full) << 32;
    }

    /// Works the header out afresh, with every block that holds anything as changed. Returns the bits set.
    pub(super) fn rebuild_header(&mut self, shape: &Shape) -> u64 {
        self.changed.fill(0);
        self.full.fill(0);
        let mut total = 0;
        for (index, block) in self.blocks.chunks_exact(shape.stride).enumerate() {
            let count = ones(block);
            self.changed[index / 64] |= u64::from(count > 0) << (index % 64);
            self.full[index / 64] |= u64::from(count == shape.colourings as u64) << (index % 64);
            total += count;
        }
        self.recount();
        total
    }
}

impl<Words: AsRef<[u64]>> Chunk<Words> {
    pub(super) fn changed_blocks(&self) -> usize {
        self.totals.as_ref()[0] as u32 as usize
    }

    pub(super) fn full_blocks(&self) -> usize {
        (self.totals.as_ref()[0] >> 32) as usize
    }
}

#[inline(always)]
fn ones(words: &[u64]) -> u64 {
    words.iter().map(|word| u64::from(word.count_ones())).sum()
}

#[inline(always)]
pub(super) fn has(bitmap: &[u64], index: usize) -> bool {
    bitmap[index / 64] >> (index % 64) & 1 == 1
}

/// The chunks of one array that its last level added to.
pub(super) struct Changes(BitVec<AtomicU64>);

impl Changes {
    pub(super) fn none(chunks: usize) -> Self {
        Self(BitVec::repeat(false, chunks))
    }

    pub(super) fn has(&self, chunk: usize) -> bool {
        self.0[chunk]
    }

    pub(super) fn has_any(&self, chunks: Range<usize>) -> bool {
        self.0[chunks].any()
    }

    pub(super) fn add(&self, chunk: usize) {
        self.0.set_aliased(chunk, true);
    }

    /// Tells every process of every other's changes. Each chunk has one owner, so a sum is a union.
    pub(super) fn share(&mut self, team: &dyn Team) {
        let mut words: Vec<u64> = self.0.as_raw_slice().iter().map(|word| word.load(Ordering::Relaxed)).collect();
        team.sum(&mut words);
        self.0.as_raw_mut_slice().iter_mut().zip(words).for_each(|(word, all)| *word.get_mut() = all);
    }
}
