//! One level: the pass that turns R(d − 1) into R(d + 1), given R(d).
//!
//! R(d) holds what is reachable in d, d − 2, d − 4, ... plies, or under the free rule in at most d. R(d − 1) already
//! holds every neighbour of R(d − 2), so only what R(d) has gained since needs to be read. Each thread writes only
//! its own chunks, so there are no atomic operations on the arrays.

use std::hint::select_unpredictable;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::gather::{Gather, Scratch};
use super::index::{Address, BlockIndex, ChangedChunks};
use super::tables::BlockTables;
use crate::ranking::subsets::members;
use crate::search::bfs::kernel::{Chunk, has};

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
    pub(super) seeks_odd: bool,
    pub(super) changes: ChangedChunks,
    /// What the level was to watch for.
    pub(super) has_goal: AtomicBool,
    pub(super) has_met_image: AtomicBool,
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
        if self.seeks_odd && !self.has_met_image.load(Relaxed) && self.gather.chunk_meets(chunk, words) {
            self.has_met_image.store(true, Relaxed);
        }
        gained << u32::from(index.is_doubled(chunk))
    }
}

#[derive(Clone, Copy)]
struct Block<'a> {
    occupied: u64,
    words: &'a [u64],
}

impl Gather<'_> {
    /// Whether a chunk that the level has changed holds the middle of an odd line.
    ///
    /// Where a half turn takes the start to the goal, the search back from the goal is the forward search upside down.
    /// So a line of 2d − 1 plies exists exactly when a position of R(d) is, rotated by 180°, in R(d − 1). On a shortest
    /// line both are new at their ply, so only changed blocks are compared.
    fn chunk_meets(&self, chunk: usize, words: &[u64]) -> bool {
        let BlockTables { index, kernel, .. } = self.tables;
        let (low_count, stride) = (index.low_count(chunk), index.shape.stride);
        let target = Chunk::new(&index.shape, low_count, words);
        let mut pairs = Vec::with_capacity(64);
        target.changed.iter().enumerate().any(|(word, &changed)| {
            // The images lie all over the array, so many are asked for before the first is read.
            pairs.extend(members(changed).map(|bit| 64 * word + bit).filter_map(|block| {
                let occupied = index.high(chunk) | u64::from(index.lows(low_count)[block]);
                let image = self.image(occupied)?;
                (kernel.prefetch)(image.words);
                Some((Block { occupied, words: &target.blocks[block * stride..][..stride] }, image))
            }));
            pairs.drain(..).any(|(block, image)| self.blocks_meet(block, image))
        })
    }

    /// The source block to compare with, unless its chunk has not changed. If the fold left the
    /// half turn out, its mirror image is stored: the position flipped top to bottom.
    fn image(&self, occupied: u64) -> Option<Block<'_>> {
        let index = &self.tables.index;
        let rotated = index.masks.rotated_180(occupied);
        let flipped = index.masks.mirrored(rotated);
        let occupied = select_unpredictable(index.is_stored(rotated, flipped), rotated, flipped);
        let chunk = index.chunk(occupied).filter(|&chunk| self.source_changes.has(chunk))?;
        let (chunk_words, stride) = (index.words(chunk), index.shape.stride);
        let blocks_from_end = index.lows(index.low_count(chunk)).len() - usize::from(index.block(occupied));
        let start = chunk_words.end - blocks_from_end * stride;
        Some(Block { occupied, words: &self.sources[start..start + stride] })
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
