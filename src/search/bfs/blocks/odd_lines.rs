//! Finding the middle of an odd line.
//!
//! Where a half turn takes the start to the goal, the search back from the goal is the forward search upside down.
//! So a line of 2d − 1 plies exists exactly when a position of R(d) is, half turned, in R(d − 1). On a shortest
//! line both are new at their ply, so only changed blocks are compared.

use std::hint::select_unpredictable;

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::chunk::Changes;
use super::index::BlockIndex;
use super::tables::Tables;
use crate::ranking::subsets::members;
use crate::search::bfs::kernel::{Chunk, has};

pub(super) struct Meeting<'a> {
    pub(super) tables: &'a Tables,
    pub(super) source_changes: &'a Changes,

    pub(super) has_met_image: &'a AtomicBool,
}

#[derive(Clone, Copy)]
struct Block<'a> {
    occupied: u64,
    words: &'a [u64],
}

impl Meeting<'_> {
    fn has_met(&self) -> bool {
        self.has_met_image.load(Relaxed)
    }

    /// Compares a chunk that the level has changed with the sources .
    pub(super) fn inspect(&self, chunk: usize, words: &[u64], sources: &[u64]) {
        if !self.has_met() && self.chunk_meets(chunk, words, sources) {
            self.has_met_image.store(true, Relaxed);
        }
    }

    fn chunk_meets(&self, chunk: usize, words: &[u64], sources: &[u64]) -> bool {
        let Tables { block_index, kernel, .. } = self.tables;
        let (low_count, stride) = (block_index.low_count(chunk), block_index.shape.stride);
        let target = Chunk::new(&block_index.shape, low_count, words);
        let mut couples = Vec::with_capacity(64);
        target.changed.iter().enumerate().any(|(word, &changed)| {
            // The images lie all over the array, so many are asked for before the first is read.
            couples.extend(members(changed).map(|bit| 64 * word + bit).filter_map(|block| {
                let occupied = block_index.high(chunk) | u64::from(block_index.lows(low_count)[block]);
                let image = self.image(occupied, sources)?;
                (kernel.prefetch)(image.words);
                Some((Block { occupied, words: &target.blocks[block * stride..][..stride] }, image))
            }));
            couples.drain(..).any(|(block, image)| self.blocks_meet(block, image))
        })
    }

    /// The source block to compare with, unless its chunk has not changed . If the fold left the
    /// half turn out, its mirror image is stored: the position flipped top to bottom.
    fn image<'s>(&self, occupied: u64, sources: &'s [u64]) -> Option<Block<'s>> {
        let block_index = &self.tables.block_index;
        let turned = block_index.masks.rotated_180(occupied);
        let flipped = block_index.masks.mirrored(turned);
        let occupied = select_unpredictable(block_index.is_stored(turned, flipped), turned, flipped);
        let chunk = block_index.chunk(occupied).filter(|&chunk| self.source_changes.has(chunk))?;
        let (chunk_words, stride) = (block_index.words(chunk), block_index.shape.stride);
        let blocks_from_end =
            block_index.lows(block_index.low_count(chunk)).len() - usize::from(block_index.block(occupied));
        let start = chunk_words.end - blocks_from_end * stride;
        Some(Block { occupied, words: &sources[start..start + stride] })
    }

    fn blocks_meet(&self, a: Block, b: Block) -> bool {
        let Tables { block_index: BlockIndex { masks, .. }, reflections, kernel, .. } = self.tables;
        let (ones_in_a, ones_in_b) = ((kernel.ones)(a.words), (kernel.ones)(b.words));
        if ones_in_a.min(ones_in_b) == 0 {
            return false;
        }
        let (sparser, denser) = select_unpredictable(ones_in_a < ones_in_b, (a, b), (b, a));
        let images = if masks.rotated_180(sparser.occupied) == denser.occupied {
            reflections.half_turn(masks)
        } else {
            reflections.flip(masks, sparser.occupied)
        };
        let is_shared = |colouring: usize| has(denser.words, images[colouring] as usize);
        sparser.words.iter().enumerate().any(|(word, &bits)| members(bits).any(|bit| is_shared(64 * word + bit)))
    }
}
