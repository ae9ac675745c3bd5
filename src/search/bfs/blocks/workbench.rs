//! One chunk's worth of blocks, on which the micro-benchmarks time each kernel.

use super::shape::BlockShape;
use crate::puzzle::{Board, Puzzle, Rule};
use crate::search::bfs::kernel::{Chunk, CompiledKernel, Kernel, Pair, STACK_ROWS, Sieve, relocate_scratch};
use crate::search::bfs::masks::{MaskGraph, Numbering};
use crate::search::bfs::stored::BlockParams;
use crate::system::storage::mapping::Words;

/// Each method works on [`Workbench::blocks`] blocks.
pub struct Workbench {
    kernel: CompiledKernel,
    shape: BlockShape,
    sieves: Vec<[Sieve; 2]>,
    full_block: Vec<u64>,
    pairs: Vec<Pair>,
    permutation: Vec<u32>,
    source: Words,
    target: Words,
    scratch: Words,
}

impl Workbench {
    /// The kernels that this processor runs.
    pub fn kernels() -> Vec<String> {
        Kernel::ALL
            .into_iter()
            .filter(|&name| CompiledKernel::named(name).is_ok())
            .map(|name| name.to_string())
            .collect()
    }

    /// The largest chunk of a board with this many columns, of which two rows are low.
    pub fn new(kernel: &str, cols: usize) -> Option<Self> {
        let kernel = CompiledKernel::named(Kernel::ALL.into_iter().find(|name| name.to_string() == kernel)?).ok()?;
        let masks =
            MaskGraph::new(&Puzzle::rook_swap(Board::new(4, cols).ok()?, Rule::Alternating).ok()?, Numbering::ByRows)?;
        let shape = BlockShape::new(&masks, BlockParams { low_rows: 2, folded: true })?;
        let sieves = Sieve::all(2 * cols, cols, shape.stride, kernel.needs_networks());
        let (blocks, stack) = (shape.blocks(cols) as u16, STACK_ROWS * shape.stride);
        let words = |count| Words::zeroed(count).ok();
        Some(Self {
            full_block: Sieve::full_block(&sieves),
            pairs: (0..blocks).map(|target| Pair { target, source: blocks - 1 - target }).collect(),
            permutation: (0..stack as u32).rev().collect(),
            source: words(shape.chunk_words(cols))?,
            target: words(shape.chunk_words(cols))?,
            scratch: words(relocate_scratch(shape.stride).max(2 * stack))?,
            kernel,
            shape,
            sieves,
        })
    }

    /// The blocks in the chunk.
    pub fn blocks(&self) -> usize {
        self.pairs.len()
    }

    /// A move along a row.
    pub fn slide(&mut self) {
        (self.kernel.slide)(&self.sieves[1][0].mask, &self.pairs, &self.source, &mut self.target);
    }

    /// A move along a column.
    pub fn relocate(&mut self) {
        let sieves = (&self.sieves[1][0], &self.sieves[4][0]);
        (self.kernel.relocate)(sieves, &self.pairs, &self.source, &mut self.target, &mut self.scratch);
    }

    /// The mirror. It empties its source, so this includes filling that again.
    pub fn permute(&mut self) {
        self.source.fill(1);
        (self.kernel.permute)(&self.permutation, &self.pairs, &mut self.source, &mut self.target, &mut self.scratch);
    }

    /// Adding what was gathered to a chunk, and counting it.
    pub fn merge(&mut self) -> u64 {
        let mut chunk = Chunk::new_mut(&self.shape, self.shape.pieces / 2, &mut self.target);
        (self.kernel.merge)(&self.full_block, &mut self.source, &mut chunk)
    }
}
