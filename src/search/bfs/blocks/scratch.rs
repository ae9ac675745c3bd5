//! The buffers that a chunk is gathered in.

use super::shape::BlockShape;
use crate::error::Result;
use crate::search::bfs::kernel::{STACK_ROWS, relocate_scratch};
use crate::system::storage::mapping::Words;

/// One thread's working space. `gathered` and `reflected` are zero between chunks.
pub(super) struct Scratch {
    pub(super) gathered: Words,
    pub(super) reflected: Words,
    pub(super) stacks: Words,
    pub(super) packed: Words,
}

impl Scratch {
    fn sizes(shape: &BlockShape) -> [usize; 4] {
        let (chunk, folded) = (shape.largest_chunk_words(), usize::from(shape.cut.folded));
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
