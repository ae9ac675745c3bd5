//! Where each configuration's bit is, and which chunks a level has changed. [`shape`](super::shape) defines the terms.

use std::ops::Range;
use std::sync::atomic::AtomicU64;

use bitvec::prelude::*;
use rayon::prelude::*;

use super::shape::BlockShape;
use crate::ranking::{binomial, colouring_rank, subsets};
use crate::search::bfs::kernel::{Chunk, count_ones};
use crate::search::bfs::masks::{Bitboards, MaskGraph, Symmetry};

const NOT_STORED: u32 = u32::MAX;

#[derive(Clone, Copy, Debug)]
pub(super) struct Address {
    pub(super) chunk: usize,
    pub(super) block: usize,
    pub(super) colouring: usize,
}

/// Finds a chunk by its high squares, shifted down to bit 0.
struct ChunkIndex {
    /// Where the sets of each size start in `chunks`, to be followed by rank. Empty if a set is its own position.
    starts: Vec<usize>,
    chunks: Vec<u32>,
}

impl ChunkIndex {
    /// Up to here a slot for every mask, 1 MiB at most, spares the ranking.
    const MOST_DIRECT_SQUARES: usize = 18;

    fn new(shape: &BlockShape) -> Self {
        let starts = (0..=shape.pieces).map(|size| Self::sets_below(shape, size) as usize);
        let starts = if shape.high_squares > Self::MOST_DIRECT_SQUARES { starts.collect() } else { Vec::new() };
        Self { starts, chunks: vec![NOT_STORED; Self::slots(shape) as usize] }
    }

    fn sets_below(shape: &BlockShape, size: usize) -> u128 {
        let smaller = shape.low_counts().filter(|low_count| shape.pieces - low_count < size);
        smaller.map(|low_count| u128::from(shape.high_patterns(low_count))).sum()
    }

    fn slots(shape: &BlockShape) -> u128 {
        if shape.high_squares > Self::MOST_DIRECT_SQUARES {
            Self::sets_below(shape, usize::MAX)
        } else {
            1 << shape.high_squares
        }
    }

    #[inline]
    fn slot(&self, high: u64) -> usize {
        if self.starts.is_empty() {
            high as usize
        } else {
            self.starts[high.count_ones() as usize] + subsets::rank(high) as usize
        }
    }
}

pub(super) struct BlockIndex {
    pub(super) masks: MaskGraph,
    pub(super) shape: BlockShape,
    /// The occupied high squares of each chunk, ascending.
    highs: Vec<u64>,
    /// The first word of each chunk, and the end of the last.
    starts: Vec<usize>,
    low_counts: Vec<u8>,
    chunk_index: ChunkIndex,
    /// The occupied low squares of each block, for each low count.
    lows: Vec<Vec<u16>>,
    block_by_low: Vec<u16>,
}

impl BlockIndex {
    /// The shape must have been found to fit: this allocates for every chunk.
    pub(super) fn new(masks: MaskGraph, shape: BlockShape) -> Self {
        let low_squares = shape.low_squares;
        let mut highs: Vec<u64> = Vec::with_capacity(shape.total(|_| 1) as usize);
        let mut chunk_index = ChunkIndex::new(&shape);
        let mut lows = vec![Vec::new(); shape.pieces + 1];
        let mut block_by_low = vec![0; 1 << low_squares];
        for low_count in shape.low_counts() {
            let patterns = subsets::all(shape.high_squares, shape.pieces - low_count).map(|high| high << low_squares);
            highs.extend(patterns.filter(|&high| !shape.params.folded || high <= masks.mirrored(high)));
            lows[low_count] = subsets::all(low_squares, low_count).map(|low| low as u16).collect();
            lows[low_count].iter().zip(0..).for_each(|(&low, block)| block_by_low[usize::from(low)] = block);
        }
        highs.par_sort_unstable();

        let mut starts = Vec::with_capacity(highs.len() + 1);
        starts.push(0);
        for (chunk, &high) in highs.iter().enumerate() {
            let high_count = high.count_ones() as usize;
            let slot = chunk_index.slot(high >> low_squares);
            chunk_index.chunks[slot] = chunk as u32;
            starts.push(starts[chunk] + shape.chunk_words(shape.pieces - high_count));
        }
        debug_assert_eq!(starts[highs.len()] as u128, shape.array_words());
        let low_counts = highs.iter().map(|high| (shape.pieces - high.count_ones() as usize) as u8).collect();
        Self { masks, shape, highs, starts, low_counts, chunk_index, lows, block_by_low }
    }

    /// What `new` allocates.
    pub(super) fn bytes(shape: &BlockShape) -> u128 {
        shape.total(|_| 17) + 4 * ChunkIndex::slots(shape) + (4 << shape.low_squares)
    }

    pub(super) fn chunks(&self) -> usize {
        self.highs.len()
    }

    pub(super) fn high(&self, chunk: usize) -> u64 {
        self.highs[chunk]
    }

    pub(super) fn low_count(&self, chunk: usize) -> usize {
        self.low_counts[chunk].into()
    }

    pub(super) fn lows(&self, low_count: usize) -> &[u16] {
        &self.lows[low_count]
    }

    pub(super) fn words(&self, chunk: usize) -> Range<usize> {
        self.starts[chunk]..self.starts[chunk + 1]
    }

    /// The chunks that make up a range of words.
    pub(super) fn chunks_in(&self, words: Range<usize>) -> Range<usize> {
        let from = |word: usize| self.starts.partition_point(|&start| start < word);
        from(words.start)..from(words.end)
    }

    /// The chunk that holds these occupied squares, unless the fold left it out. Low squares are ignored.
    #[inline]
    pub(super) fn chunk(&self, occupied: u64) -> Option<usize> {
        let chunk = self.chunk_index.chunks[self.chunk_index.slot(occupied >> self.shape.low_squares)];
        (chunk != NOT_STORED).then_some(chunk as usize)
    }

    /// The block that holds these occupied squares, within its chunk. High squares are ignored.
    pub(super) fn block(&self, occupied: u64) -> u16 {
        self.block_by_low[(occupied & subsets::first(self.shape.low_squares)) as usize]
    }

    /// Whether the fold keeps `occupied`, whose mirror image is `mirrored`.
    pub(super) fn is_stored(&self, occupied: u64, mirrored: u64) -> bool {
        !self.shape.params.folded | (occupied >> self.shape.low_squares <= mirrored >> self.shape.low_squares)
    }

    /// Whether each bit of the chunk also stands for a mirror image that is not stored.
    pub(super) fn is_doubled(&self, chunk: usize) -> bool {
        self.shape.params.folded && self.masks.mirrored(self.highs[chunk]) != self.highs[chunk]
    }

    /// The bit of a position, or of its mirror image if that is the one stored.
    pub(super) fn address(&self, Bitboards { white, black }: Bitboards) -> Address {
        match self.chunk(white | black) {
            Some(chunk) => Address {
                chunk,
                block: self.block(white | black).into(),
                colouring: colouring_rank(white, black) as usize,
            },
            None => self.address(self.masks.mirror_image(Bitboards { white, black })),
        }
    }

    /// The position that a bit stands for. Undoes [`address`](Self::address).
    pub(super) fn pieces(&self, Address { chunk, block, colouring }: Address) -> Bitboards {
        let occupied = self.high(chunk) | u64::from(self.lows(self.low_count(chunk))[block]);
        let white = subsets::absolute(subsets::unrank(self.shape.pieces, self.masks.white, colouring as u64), occupied);
        Bitboards { white, black: occupied ^ white }
    }

    /// The word of its chunk that holds a bit, and the bit.
    pub(super) fn bit(&self, Address { chunk, block, colouring }: Address) -> (usize, u64) {
        let header = self.shape.header_words(self.low_count(chunk));
        (header + block * self.shape.stride + colouring / 64, 1 << (colouring % 64))
    }
}

/// What follows for the order of the pieces when squares are numbered by rows.
impl MaskGraph {
    pub(super) fn colourings(&self) -> u64 {
        binomial(self.pieces, self.white)
    }

    /// Has a meaning only where the holes are symmetric.
    pub(super) fn mirrored(&self, mask: u64) -> u64 {
        self.image(Symmetry::Mirror, mask)
    }

    /// Has a meaning only where the holes are symmetric.
    pub(super) fn rotated_180(&self, mask: u64) -> u64 {
        mask.reverse_bits() >> (64 - self.squares)
    }

    /// Bit `i` says that pieces `i` and `i + 1` stand on different rows. That is all that a colouring's mirror
    /// image depends on.
    pub(super) fn row_breaks(&self, occupied: u64) -> u64 {
        let ends =
            self.row_ends.iter().fold(0u64, |ends, &end| ends | 1 << (occupied & subsets::first(end)).count_ones());
        ends >> 1 & subsets::first(self.pieces - 1)
    }
}

/// The number of the piece on `square`, or of one that would arrive there.
pub(super) fn place(square: u64, occupied: u64) -> usize {
    (occupied & (square - 1)).count_ones() as usize
}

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
