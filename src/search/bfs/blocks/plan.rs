//! Choosing a shape for the blocks within a budget, without allocating anything.

use super::shape::BlockShape;
use super::tables::BlockTables;
use crate::puzzle::Puzzle;
use crate::search::bfs::layout::Setup;
use crate::search::bfs::masks::{MaskGraph, Numbering};
use crate::search::bfs::saved_arrays::BlockParams;
use crate::search::bfs::solver::BfsSolver;
use crate::system::control::WorkLoop;
use crate::system::storage::WORD_BYTES;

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
