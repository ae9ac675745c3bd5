//! One chunk's share of a level: everything that is one move from the source array.

use super::index::{ChangedChunks, place};
use super::shape::BlockShape;
use super::tables::BlockTables;
use crate::error::Result;
use crate::puzzle::Side;
use crate::search::bfs::kernel::{Chunk, Pair, STACK_ROWS, relocate_scratch};
use crate::system::storage::mapping::Words;

/// A source's header and its first blocks.
const PREFETCHED_WORDS: usize = 32;
/// Pairs sifted at a time.
const SIFT_BATCH: usize = 256;

/// One thread's working space. `gathered` and `reflected` are zero between chunks.
pub(super) struct Scratch {
    pub(super) gathered: Words,
    pub(super) reflected: Words,
    pub(super) stacks: Words,
    pub(super) packed: Words,
}

impl Scratch {
    fn sizes(shape: &BlockShape) -> [usize; 4] {
        let (chunk, folded) = (shape.largest_chunk_words(), usize::from(shape.params.folded));
        [chunk, folded * chunk, folded * 2 * STACK_ROWS * shape.stride, relocate_scratch(shape.stride)]
    }

    pub(super) fn new(shape: &BlockShape) -> Result<Self> {
        let [gathered, reflected, stacks, packed] = Self::sizes(shape).map(Words::zeroed);
        Ok(Self { gathered: gathered?, reflected: reflected?, stacks: stacks?, packed: packed? })
    }

    pub(super) fn bytes(shape: &BlockShape) -> u128 {
        Self::sizes(shape).iter().map(|&words| 8 * words as u128).sum()
    }
}

pub(super) struct Gather<'a> {
    pub(super) tables: &'a BlockTables,
    pub(super) sources: &'a [u64],
    pub(super) source_changes: &'a ChangedChunks,
    /// With both sides, a configuration also stays reached.
    pub(super) movers: &'a [Side],
    pub(super) safe: bool,
    /// Overrides the choice between sifting the pairs and taking them all.
    pub(super) sift: Option<bool>,
}

impl Gather<'_> {
    /// Adds to `target`, which is `chunk`, what the sources lead to. Returns the bits gained.
    pub(super) fn fill(&self, chunk: usize, target: &mut Chunk<&mut [u64]>, scratch: &mut Scratch) -> u64 {
        let BlockTables { index, kernel, reflections, .. } = self.tables;
        let (shape, high, low_count) = (&index.shape, index.high(chunk), index.low_count(chunk));
        if target.full_blocks() == shape.blocks(low_count) {
            return 0;
        }
        let Scratch { gathered, reflected, stacks, packed } = scratch;
        let gathered = &mut gathered[..target.blocks.len()];
        let mut any = self.collect(high, low_count, Some(target), gathered, packed);

        // A move from a chunk that the fold left out is the mirror image of one into this chunk's mirror image.
        if shape.params.folded && self.collect(index.masks.mirrored(high), low_count, None, reflected, packed) {
            any = true;
            for group in &reflections.mirror_groups[low_count] {
                let occupied = high | u64::from(index.lows(low_count)[usize::from(group[0].target)]);
                (kernel.permute)(reflections.mirror_stack(index, occupied), group, reflected, gathered, stacks);
            }
        }

        if let Some(same) = self.source(chunk).filter(|_| self.movers.len() == 2) {
            any = true;
            let reached = Chunk::new(shape, low_count, same).blocks;
            gathered.iter_mut().zip(reached).for_each(|(word, reached)| *word |= reached);
        }
        if !any {
            return 0;
        }
        if self.safe {
            self.drop_attacks(high, low_count, gathered);
        }
        target.changed.fill(0);
        (kernel.merge)(&self.tables.full_block, gathered, target)
    }

    /// A chunk of the source array, if it can have anything new to give.
    #[inline]
    fn source(&self, chunk: usize) -> Option<&[u64]> {
        self.source_changes.has(chunk).then(|| &self.sources[self.tables.index.words(chunk)])
    }

    /// Plays every move into the chunk with these high squares. Without a `target` that chunk is a mirror image,
    /// and takes only from chunks whose own image is not stored. Returns whether there was any such move.
    fn collect(
        &self,
        high: u64,
        low_count: usize,
        target: Option<&Chunk<&mut [u64]>>,
        gathered: &mut [u64],
        packed: &mut [u64],
    ) -> bool {
        static NONE_FULL: [u64; 1024] = [0; 1024];
        let BlockTables { index, moves, kernel, .. } = self.tables;
        let (full, full_blocks) = target.map_or((&NONE_FULL[..], 0), |target| (target.full, target.full_blocks()));
        let open_share = 1.0 - full_blocks as f32 / index.shape.blocks(low_count) as f32;

        // All sources are found and asked for first, so that the waits for their headers overlap.
        let mut feeds = Vec::with_capacity(64);
        moves.each_leading_to(high, low_count, |chunk_move| {
            let chunk =
                index.chunk(chunk_move.source_high).filter(|&chunk| target.is_some() || index.is_doubled(chunk));
            if let Some((chunk, words)) = chunk.and_then(|chunk| Some((chunk, self.source(chunk)?))) {
                (kernel.prefetch)(&words[..words.len().min(PREFETCHED_WORDS)]);
                feeds.push((chunk_move, index.low_count(chunk), words));
            }
        });

        let mut kept = [Pair::default(); SIFT_BATCH];
        let mut any = false;
        for (chunk_move, source_low_count, words) in feeds {
            let source = Chunk::new(&index.shape, source_low_count, words);
            let changed_share = (source.changed_blocks() * index.shape.stride) as f32 / source.blocks.len() as f32;
            let sift = self.sift.unwrap_or(open_share * changed_share < sift_threshold(index.shape.stride));
            let offsets = chunk_move.place_offsets(index.shape.pieces);
            for run in chunk_move.runs {
                let places = (run.places.0 + offsets.0, run.places.1 + offsets.1);
                if !sift {
                    any = true;
                    self.play(places, &run.pairs, source.blocks, gathered, packed);
                    continue;
                }
                for pairs in run.pairs.chunks(SIFT_BATCH) {
                    if let count @ 1.. = (kernel.sift)(pairs, source.changed, full, &mut kept) {
                        any = true;
                        self.play(places, &kept[..count], source.blocks, gathered, packed);
                    }
                }
            }
        }
        any
    }

    #[inline]
    fn play(&self, (to, from): (usize, usize), pairs: &[Pair], source: &[u64], target: &mut [u64], packed: &mut [u64]) {
        let BlockTables { kernel, sieves, .. } = self.tables;
        for &side in self.movers {
            let (to_sieve, from_sieve) = (&sieves[to][side as usize], &sieves[from][side as usize]);
            if to == from {
                (kernel.slide)(&to_sieve.mask, pairs, source, target);
            } else {
                (kernel.relocate)((to_sieve, from_sieve), pairs, source, target, packed);
            }
        }
    }

    /// Keeps only the colourings in which pieces that see each other have the same colour.
    fn drop_attacks(&self, high: u64, low_count: usize, gathered: &mut [u64]) {
        let BlockTables { index, sieves, .. } = self.tables;
        let blocks = gathered.chunks_exact_mut(index.shape.stride).zip(index.lows(low_count));
        for (block, &low) in blocks.filter(|(block, _)| block.iter().any(|&word| word != 0)) {
            let occupied = high | u64::from(low);
            for edge in index.masks.edges.iter().filter(|edge| edge.from < edge.to) {
                if occupied & (edge.from | edge.to | edge.between) == edge.from | edge.to {
                    let [a, b] = [edge.from, edge.to].map(|square| &sieves[place(square, occupied)][0].mask);
                    block.iter_mut().zip(a.iter().zip(b)).for_each(|(word, (a, b))| *word &= !(a ^ b));
                }
            }
        }
    }
}

/// Sifting pays when less than this share of the pairs has anything to do. It costs about as much per pair as
/// moving two and a half words; the constants were fitted on 6x4 and 5x5.
fn sift_threshold(stride: usize) -> f32 {
    1.0 - 2.6 / (0.9 + stride as f32)
}
