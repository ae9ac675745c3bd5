//! The sizes of blocks, chunks and arrays, worked out by counting alone, so that a board can be refused at once.
//!
//! - A *block* has one bit for each colouring of one set of occupied squares, by rank.
//! - The bottom rows of the board are *low* and the others *high*. A *chunk* holds the blocks that share their
//!   high squares, by the rank of their low squares, after a short header.
//! - An *array* holds the chunks in the numeric order of their high squares. When it is *folded*, it leaves out
//!   each chunk whose mirror image comes before it.

use std::ops::RangeInclusive;

use crate::search::bfs::saved_arrays::BlockParams;

use crate::ranking::binomial;
use crate::search::bfs::masks::MaskGraph;

/// Blocks within a chunk are numbered by `u16`.
pub(super) const MAX_LOW_SQUARES: usize = 16;
/// Folding keeps a slot for each way to break the pieces into rows: 2^19 of them at this limit.
pub(super) const MAX_FOLDED_PIECES: usize = 20;
/// Words in a cache line, and in the widest vector.
pub(super) const LINE: usize = 8;

#[derive(Clone, Debug)]
pub(super) struct BlockShape {
    pub(super) params: BlockParams,
    pub(super) low_squares: usize,
    pub(super) high_squares: usize,
    pub(super) pieces: usize,
    pub(super) colourings: usize,
    /// Words in a block: 1, 2, 4 or whole lines.
    pub(super) stride: usize,
    /// High squares that are their own mirror image.
    high_centre: usize,
}

impl BlockShape {
    pub(super) fn new(masks: &MaskGraph, params: BlockParams) -> Option<Self> {
        let low_squares = params.low_rows.checked_sub(1).map_or(Some(0), |row| masks.row_ends.get(row).copied())?;
        let colourings = usize::try_from(masks.colourings()).ok()?;
        let words = colourings.div_ceil(64);
        let fits = low_squares <= MAX_LOW_SQUARES && (!params.folded || masks.pieces <= MAX_FOLDED_PIECES);
        fits.then(|| Self {
            params,
            low_squares,
            high_squares: masks.squares - low_squares,
            pieces: masks.pieces,
            colourings,
            stride: if words < LINE { words.next_power_of_two() } else { words.next_multiple_of(LINE) },
            high_centre: (low_squares..masks.squares).filter(|at| masks.mirrored(1 << at) == 1 << at).count(),
        })
    }

    /// How many pieces can stand on low squares.
    pub(super) fn low_counts(&self) -> RangeInclusive<usize> {
        self.pieces.saturating_sub(self.high_squares)..=self.pieces.min(self.low_squares)
    }

    pub(super) fn blocks(&self, low_count: usize) -> usize {
        binomial(self.low_squares, low_count) as usize
    }

    pub(super) fn most_blocks(&self) -> usize {
        self.low_counts().map(|count| self.blocks(count)).max().unwrap_or(1)
    }

    /// One word of totals and two bitmaps, padded so that blocks stay aligned.
    pub(super) fn header_words(&self, low_count: usize) -> usize {
        let spare = self.stride.min(LINE) - 1;
        (1 + 2 * self.blocks(low_count).div_ceil(64) + spare) & !spare
    }

    pub(super) fn chunk_words(&self, low_count: usize) -> usize {
        self.blocks(low_count).saturating_mul(self.stride).saturating_add(self.header_words(low_count))
    }

    pub(super) fn largest_chunk_words(&self) -> usize {
        self.low_counts().map(|count| self.chunk_words(count)).max().unwrap_or(1)
    }

    /// Sets of high squares, stored or not.
    pub(super) fn high_patterns(&self, low_count: usize) -> u64 {
        binomial(self.high_squares, self.pieces - low_count)
    }

    /// Adds up `amount(low_count)` over the stored chunks.
    pub(super) fn total(&self, amount: impl Fn(usize) -> usize) -> u128 {
        self.low_counts().map(|count| u128::from(self.stored_chunks(count)) * amount(count) as u128).sum()
    }

    pub(super) fn array_words(&self) -> u128 {
        self.total(|count| self.chunk_words(count))
    }

    fn stored_chunks(&self, low_count: usize) -> u64 {
        if !self.params.folded {
            return self.high_patterns(low_count);
        }
        let (pieces, pairs) = (self.pieces - low_count, (self.high_squares - self.high_centre) / 2);
        let symmetric =
            (0..=pieces / 2).map(|used| binomial(pairs, used) * binomial(self.high_centre, pieces - 2 * used));
        (self.high_patterns(low_count) + symmetric.sum::<u64>()) / 2
    }
}
