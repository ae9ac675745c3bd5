//! Where the parts of a chunk lie, and which chunks a level has changed.

use std::sync::atomic::AtomicU64;

use bitvec::prelude::*;

use super::shape::BlockShape;
use crate::search::bfs::kernel::{Chunk, count_ones};

impl<'a> Chunk<&'a [u64]> {
    #[inline]
    pub(super) fn new(shape: &BlockShape, low_count: usize, words: &'a [u64]) -> Self {
        let bitmap = shape.blocks(low_count).div_ceil(64);
        let (header, blocks) = words.split_at(shape.header_words(low_count));
        Self { totals: &header[..1], changed: &header[1..][..bitmap], full: &header[1 + bitmap..][..bitmap], blocks }
    }
}

impl<'a> Chunk<&'a mut [u64]> {
    pub(super) fn new_mut(shape: &BlockShape, low_count: usize, words: &'a mut [u64]) -> Self {
        let bitmap = shape.blocks(low_count).div_ceil(64);
        let (header, blocks) = words.split_at_mut(shape.header_words(low_count));
        let (totals, bitmaps) = header.split_at_mut(1);
        let (changed, full) = bitmaps[..2 * bitmap].split_at_mut(bitmap);
        Self { totals, changed, full, blocks }
    }

    /// Works the header out afresh, with every block that holds anything as changed. Returns the bits set.
    pub(super) fn rebuild_header(&mut self, shape: &BlockShape) -> u64 {
        self.changed.fill(0);
        self.full.fill(0);
        let mut total = 0;
        for (index, block) in self.blocks.chunks_exact(shape.stride).enumerate() {
            let count = count_ones(block);
            self.changed[index / 64] |= u64::from(count > 0) << (index % 64);
            self.full[index / 64] |= u64::from(count == shape.colourings as u64) << (index % 64);
            total += count;
        }
        self.recount();
        total
    }
}

/// The chunks of one array that its last level added to.
pub(super) struct ChangedChunks(BitVec<AtomicU64>);

impl ChangedChunks {
    pub(super) fn none(chunks: usize) -> Self {
        Self(BitVec::repeat(false, chunks))
    }

    pub(super) fn has(&self, chunk: usize) -> bool {
        self.0[chunk]
    }

    pub(super) fn add(&self, chunk: usize) {
        self.0.set_aliased(chunk, true);
    }
}
