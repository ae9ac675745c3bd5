//! The units that the loops work on.

/// Blocks that `permute` takes at once: one for each bit of a word.
pub(in crate::search::bfs) const STACK_ROWS: usize = 64;

/// A block of the target chunk, and the block of a source chunk that feeds it.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::search::bfs) struct Pair {
    pub(in crate::search::bfs) target: u16,
    pub(in crate::search::bfs) source: u16,
}
