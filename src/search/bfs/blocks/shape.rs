//! The sizes of blocks, chunks and arrays, and the choice of a shape within a budget. All is worked out by counting
//! alone, so that a board can be refused at once.
//!
//! - A *block* has one bit for each colouring of one set of occupied squares, by rank.
//! - The bottom rows of the board are *low* and the others *high*. A *chunk* holds the blocks that share their
//!   high squares, by the rank of their low squares, after a short header.
//! - An *array* holds the chunks in the numeric order of their high squares. When it is *folded*, it leaves out
//!   each chunk whose mirror image comes before it.

use std::ops::RangeInclusive;

use super::tables::BlockTables;
use crate::puzzle::Puzzle;
use crate::ranking::binomial;
use crate::search::bfs::BfsSolver;
use crate::search::bfs::layout::{BlockParams, Setup};
use crate::search::bfs::masks::{MaskGraph, Numbering};
use crate::system::control::WorkLoop;
use crate::system::storage::WORD_BYTES;

/// Blocks within a chunk are numbered by `u16`.
const MAX_LOW_SQUARES: usize = 16;
/// Folding keeps a slot for each way to break the pieces into rows: 2^19 of them at this limit.
const MAX_FOLDED_PIECES: usize = 20;
/// Words in a cache line, and in the widest vector.
const LINE: usize = 8;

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

/// Three chunks (the target, its mirror image and a source) should stay within a 1 MiB cache.
const CHUNK_WORDS: usize = 1 << 15;
/// Fewer chunks would leave threads idle at the end of a level.
const FEWEST_CHUNKS_PER_THREAD: usize = 16;
const FEWEST_CHUNKS: usize = 256;
/// Mirroring works on up to 64 blocks at a time, and loses where a chunk has only a few.
const FEWEST_BLOCKS_TO_FOLD: usize = 6;
/// Bits within a block are counted in 32 bits, and so are chunks.
const MOST_COLOURINGS: u64 = u32::MAX as u64 - 512;

pub(crate) struct BlockPlan {
    pub(super) masks: MaskGraph,
    pub(super) shape: BlockShape,
    pub(crate) array_bytes: u64,
    /// Whether the arrays are in files, and only the tables in memory.
    pub(crate) is_paged: bool,
    pub(crate) memory: u64,
    /// Processor time for a level that touches everything.
    pub(crate) level_seconds: f64,
}

impl BlockPlan {
    /// Two slots for checkpoints, and the arrays themselves if they are paged.
    pub(crate) fn disk(&self) -> u64 {
        self.array_bytes.saturating_mul(if self.is_paged { 4 } else { 2 })
    }

    /// The fastest that fits. `stored` has the parameters of a checkpoint to be resumed.
    pub(crate) fn new(setup: Setup, stored: Option<BlockParams>, budget: u64, is_paged: bool) -> Option<Self> {
        let Setup { solver, puzzle, half_depth, .. } = setup;
        let masks = MaskGraph::new(puzzle, Numbering::ByRows).filter(|masks| masks.colourings() <= MOST_COLOURINGS)?;
        let shapes = match stored {
            Some(params) => BlockShape::new(&masks, params).into_iter().collect(),
            None => shapes(solver, puzzle, &masks),
        };
        shapes.into_iter().filter(|shape| shape.total(|_| 1) < u128::from(u32::MAX)).find_map(|shape| {
            let array_bytes = shape.array_words() * u128::from(WORD_BYTES);
            let resident = if is_paged { 0 } else { 2 * array_bytes };
            let memory = resident + BlockTables::bytes(&masks, &shape, &solver.kernel, half_depth);
            let memory = u64::try_from(memory).ok().filter(|&memory| memory <= budget.min(isize::MAX as u64))?;
            let level_seconds = level_seconds(solver, &masks, &shape, puzzle.rule().movers(0).len());
            let array_bytes = u64::try_from(array_bytes).ok()?;
            Some(Self { masks: masks.clone(), shape, array_bytes, is_paged, memory, level_seconds })
        })
    }
}

/// The shapes worth trying: the fastest first, then those with smaller chunks and tables.
fn shapes(solver: &BfsSolver, puzzle: &Puzzle, masks: &MaskGraph) -> Vec<BlockShape> {
    let symmetric = MaskGraph::is_symmetric(puzzle);
    let shape = |low_rows| {
        let plain = BlockShape::new(masks, BlockParams { low_rows, folded: false })?;
        let folded = symmetric && solver.tuning.fold.unwrap_or(plain.most_blocks() >= FEWEST_BLOCKS_TO_FOLD);
        BlockShape::new(masks, BlockParams { low_rows, folded }).or(Some(plain))
    };
    if let Some(forced) = solver.tuning.low_rows.and_then(shape) {
        return vec![forced];
    }
    let is_good = |shape: &BlockShape| match shape.params.low_rows {
        0 => true,
        // One low row is what makes runs and the fold possible at all, so it may cost the cache and the threads.
        1 => shape.largest_chunk_words() <= 4 * CHUNK_WORDS,
        _ => {
            shape.largest_chunk_words() <= CHUNK_WORDS
                && shape.total(|_| 1) >= FEWEST_CHUNKS.max(FEWEST_CHUNKS_PER_THREAD * WorkLoop::workers()) as u128
        }
    };
    (0..puzzle.board().rows()).rev().filter_map(shape).filter(is_good).collect()
}

/// A model of a level that touches everything, fitted to the boards of the benchmark.
fn level_seconds(solver: &BfsSolver, masks: &MaskGraph, shape: &BlockShape, movers: usize) -> f64 {
    const SECONDS_PER_MOVE: f64 = 1.5e-9;
    const SECONDS_PER_MOVED_WORD: f64 = 0.5e-9;
    const SECONDS_PER_CHUNK_MOVE: f64 = 50e-9;
    let moves_per_block = masks.mean_moves(masks.pieces);
    let per_move = SECONDS_PER_MOVE + SECONDS_PER_MOVED_WORD * shape.stride as f64;
    let per_level = moves_per_block
        * (shape.total(|count| shape.blocks(count)) as f64 * per_move * movers as f64
            + shape.total(|_| 1) as f64 * SECONDS_PER_CHUNK_MOVE);

    let kernel = if solver.kernel.needs_networks() { 2.0 } else { 1.0 };
    per_level * kernel
}
