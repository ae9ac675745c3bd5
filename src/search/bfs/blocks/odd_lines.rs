//! Finding the middle of an odd line.
//!
//! Where a half turn takes the start to the goal, the search back from the goal is the forward search upside down.
//! So a line of 2d − 1 plies exists exactly when a position of R(d) is, rotated by 180°, in R(d − 1). On a shortest
//! line both are new at their ply, so only changed blocks are compared.

use std::hint::select_unpredictable;

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::chunk::ChangedChunks;
use super::index::BlockIndex;
use super::tables::BlockTables;
use crate::ranking::subsets::members;
use crate::search::bfs::kernel::{Chunk, has};

pub(super) struct OddLineCheck<'a> {
    pub(super) tables: &'a BlockTables,
    pub(super) source_changes: &'a ChangedChunks,

    pub(super) has_met_image: &'a AtomicBool,
}

#[derive(Clone, Copy)]
struct Block<'a> {
    occupied: u64,
    words: &'a [u64],
}

impl OddLineCheck<'_> {
    fn has_met(&self) -> bool {
        self.has_met_image.load(Relaxed)
    }

    /// Compares a chunk that the level has changed with the sources.
    pub(super) fn inspect(&self, chunk: usize, words: &[u64], sources: &[u64]) {
        if !self.has_met() && self.chunk_meets(chunk, words, sources) {
            self.has_met_image.store(true, Relaxed);
        }
    }

    fn chunk_meets(&self, chunk: usize, words: &[u64], sources: &[u64]) -> bool {
        let BlockTables { index, kernel, .. } = self.tables;
        let (low_count, stride) = (index.low_count(chunk), index.shape.stride);
        let target = Chunk::new(&index.shape, low_count, words);
        let mut pairs = Vec::with_capacity(64);
        target.changed.iter().enumerate().any(|(word, &changed)| {
            // The images lie all over the array, so many are asked for before the first is read.
            pairs.extend(members(changed).map(|bit| 64 * word + bit).filter_map(|block| {
                let occupied = index.high(chunk) | u64::from(index.lows(low_count)[block]);
                let image = self.image(occupied, sources)?;
                (kernel.prefetch)(image.words);
                Some((Block { occupied, words: &target.blocks[block * stride..][..stride] }, image))
            }));
            pairs.drain(..).any(|(block, image)| self.blocks_meet(block, image))
        })
    }

    /// The source block to compare with, unless its chunk has not changed. If the fold left the
    /// half turn out, its mirror image is stored: the position flipped top to bottom.
    fn image<'s>(&self, occupied: u64, sources: &'s [u64]) -> Option<Block<'s>> {
        let index = &self.tables.index;
        let rotated = index.masks.rotated_180(occupied);
        let flipped = index.masks.mirrored(rotated);
        let occupied = select_unpredictable(index.is_stored(rotated, flipped), rotated, flipped);
        let chunk = index.chunk(occupied).filter(|&chunk| self.source_changes.has(chunk))?;
        let (chunk_words, stride) = (index.words(chunk), index.shape.stride);
        let blocks_from_end = index.lows(index.low_count(chunk)).len() - usize::from(index.block(occupied));
        let start = chunk_words.end - blocks_from_end * stride;
        Some(Block { occupied, words: &sources[start..start + stride] })
    }

    fn blocks_meet(&self, a: Block, b: Block) -> bool {
        let BlockTables { index: BlockIndex { masks, .. }, reflections, kernel, .. } = self.tables;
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
