//! The parts of a chunk of blocks.

/// A chunk's header lets a level skip work. It says nothing that the blocks and the level before do not.
pub(in crate::search::bfs) struct Chunk<Words> {
    /// One word: how many blocks are `changed`, and above bit 32 how many are `full`.
    pub(in crate::search::bfs) totals: Words,
    /// The blocks that the last level added to. Stale unless the last level changed the chunk.
    pub(in crate::search::bfs) changed: Words,
    /// The blocks that hold every colouring.
    pub(in crate::search::bfs) full: Words,
    pub(in crate::search::bfs) blocks: Words,
}

impl Chunk<&mut [u64]> {
    #[inline(always)]
    pub(in crate::search::bfs) fn recount(&mut self) {
        self.totals[0] = ones(self.changed) | ones(self.full) << 32;
    }
}

impl<Words: AsRef<[u64]>> Chunk<Words> {
    pub(in crate::search::bfs) fn changed_blocks(&self) -> usize {
        self.totals.as_ref()[0] as u32 as usize
    }

    pub(in crate::search::bfs) fn full_blocks(&self) -> usize {
        (self.totals.as_ref()[0] >> 32) as usize
    }
}

#[inline(always)]
pub(in crate::search::bfs) fn ones(words: &[u64]) -> u64 {
    words.iter().map(|word| u64::from(word.count_ones())).sum()
}

#[inline(always)]
pub(in crate::search::bfs) fn has(bitmap: &[u64], index: usize) -> bool {
    bitmap[index / 64] >> (index % 64) & 1 == 1
}
