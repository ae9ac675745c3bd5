//! Choosing a shape for the blocks within a budget, without allocating anything.

use super::shape::Shape;
use super::tables::Tables;
use crate::puzzle::Puzzle;
use crate::ranking::binomial;
use crate::solvers::bfs::engine::Engine;
use crate::solvers::bfs::field::Setting;
use crate::solvers::bfs::geometry::{Geometry, Numbering};
use crate::solvers::bfs::stored::Cut;
use crate::system::control::Tasks;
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

pub(in crate::solvers::bfs) struct BlockPlan {
    pub(super) geometry: Geometry,
    pub(super) shape: Shape,
    pub(in crate::solvers::bfs) array_bytes: u64,
    /// Whether the arrays are in files, and only the tables in memory.
    pub(in crate::solvers::bfs) is_paged: bool,
    pub(in crate::solvers::bfs) memory: u64,
    /// Processor time for a level that touches everything.
    pub(in crate::solvers::bfs) level_seconds: f64,
}

impl BlockPlan {
    /// Two slots for checkpoints, and the arrays themselves if they are paged.
    pub(in crate::solvers::bfs) fn disk(&self) -> u64 {
        self.array_bytes.saturating_mul(if self.is_paged { 4 } else { 2 })
    }

    /// The fastest that fits. `stored` is the cut of a checkpoint to be resumed.
    pub(in crate::solvers::bfs) fn new(
        setting: Setting,
        stored: Option<Cut>,
        budget: u64,
        is_paged: bool,
    ) -> Option<Self> {
        let Setting { engine, puzzle, half_depth, .. } = setting;
        let geometry =
            Geometry::new(puzzle, Numbering::ByRows).filter(|geometry| geometry.colourings() <= MOST_COLOURINGS)?;
        let shapes = match stored {
            Some(cut) => Shape::new(&geometry, cut).into_iter().collect(),
            None => shapes(engine, puzzle, &geometry),
        };
        shapes.into_iter().filter(|shape| shape.total(|_| 1) < u128::from(u32::MAX)).find_map(|shape| {
            let array_bytes = shape.array_words() * u128::from(WORD_BYTES);
            let resident = if is_paged { 0 } else { 2 * array_bytes };
            let memory = resident + Tables::bytes(&geometry, &shape, &engine.kernel, half_depth);
            let memory = u64::try_from(memory).ok().filter(|&memory| memory <= budget.min(isize::MAX as u64))?;
            let level_seconds = level_seconds(engine, &geometry, &shape, puzzle.rule().movers(0).len());
            let array_bytes = u64::try_from(array_bytes).ok()?;
            Some(Self { geometry: geometry.clone(), shape, array_bytes, is_paged, memory, level_seconds })
        })
    }
}

/// The shapes worth trying: the fastest first, then those with smaller chunks and tables.
fn shapes(engine: &Engine, puzzle: &Puzzle, geometry: &Geometry) -> Vec<Shape> {
    let symmetric = Geometry::is_symmetric(puzzle);
    let shape = |low_rows| {
        let plain = Shape::new(geometry, Cut { low_rows, folded: false })?;
        let folded = symmetric && engine.tuning.fold.unwrap_or(plain.most_blocks() >= FEWEST_BLOCKS_TO_FOLD);
        Shape::new(geometry, Cut { low_rows, folded }).or(Some(plain))
    };
    if let Some(forced) = engine.tuning.low_rows.and_then(shape) {
        return vec![forced];
    }
    let is_good = |shape: &Shape| match shape.cut.low_rows {
        0 => true,
        // One low row is what makes runs and the fold possible at all, so it may cost the cache and the threads.
        1 => shape.largest_chunk_words() <= 4 * CHUNK_WORDS,
        _ => {
            shape.largest_chunk_words() <= CHUNK_WORDS
                && shape.total(|_| 1) >= FEWEST_CHUNKS.max(FEWEST_CHUNKS_PER_THREAD * Tasks::workers()) as u128
        }
    };
    (0..puzzle.board().rows()).rev().filter_map(shape).filter(is_good).collect()
}

/// A model of a level that touches everything, fitted to the boards of the benchmark.
fn level_seconds(engine: &Engine, geometry: &Geometry, shape: &Shape, movers: usize) -> f64 {
    const SECONDS_PER_MOVE: f64 = 1.5e-9;
    const SECONDS_PER_MOVED_WORD: f64 = 0.5e-9;
    const SECONDS_PER_ROUTE: f64 = 50e-9;
    let playable = |between: u64| binomial(geometry.squares - 2 - between.count_ones() as usize, geometry.pieces - 1);
    let moves_per_block = geometry.edges.iter().map(|edge| playable(edge.between) as f64).sum::<f64>()
        / binomial(geometry.squares, geometry.pieces) as f64;
    let per_move = SECONDS_PER_MOVE + SECONDS_PER_MOVED_WORD * shape.stride as f64;
    let per_level = moves_per_block
        * (shape.total(|count| shape.blocks(count)) as f64 * per_move * movers as f64
            + shape.total(|_| 1) as f64 * SECONDS_PER_ROUTE);

    let kernel = if engine.kernel.needs_networks() { 2.0 } else { 1.0 };
    per_level * kernel
}
