//! Chunks of blocks, and the loops that merge and compare whole blocks.

use super::vector::{Vectors, WordVector, by_stride};

/// Blocks that `permute` takes at once: one for each bit of a word.
pub(crate) const STACK_ROWS: usize = 64;

/// A block of the target chunk, and the block of a source chunk that feeds it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Pair {
    pub(crate) target: u16,
    pub(crate) source: u16,
}

/// A chunk's header lets a level skip work. It says nothing that the blocks and the level before do not.
pub(crate) struct Chunk<Words> {
    /// One word: how many blocks are `changed`, and above bit 32 how many are `full`.
    pub(crate) totals: Words,
    /// The blocks that the last level added to. Stale unless the last level changed the chunk.
    pub(crate) changed: Words,
    /// The blocks that hold every colouring.
    pub(crate) full: Words,
    pub(crate) blocks: Words,
}

impl Chunk<&mut [u64]> {
    #[inline(always)]
    pub(crate) fn recount(&mut self) {
        self.totals[0] = count_ones(self.changed) | count_ones(self.full) << 32;
    }
}

impl<Words: AsRef<[u64]>> Chunk<Words> {
    pub(crate) fn changed_blocks(&self) -> usize {
        self.totals.as_ref()[0] as u32 as usize
    }

    pub(crate) fn full_blocks(&self) -> usize {
        (self.totals.as_ref()[0] >> 32) as usize
    }
}

#[inline(always)]
pub(crate) fn count_ones(words: &[u64]) -> u64 {
    words.iter().map(|word| u64::from(word.count_ones())).sum()
}

#[inline(always)]
pub(crate) fn has(bitmap: &[u64], index: usize) -> bool {
    bitmap[index / 64] >> (index % 64) & 1 == 1
}

/// Moves `gathered` into the chunk and leaves it zero. Marks the blocks that gain, and those that come to equal
/// `full_block`. Returns the bits gained.
#[inline(always)]
pub(super) fn merge<S: Vectors>(full_block: &[u64], gathered: &mut [u64], chunk: &mut Chunk<&mut [u64]>) -> u64 {
    #[inline(always)]
    fn run<V: WordVector<W>, const W: usize>(
        vectors: usize,
        full_block: &[u64],
        gathered: &mut [u64],
        chunk: &mut Chunk<&mut [u64]>,
    ) -> u64 {
        let full_block = &full_block.as_chunks::<W>().0[..vectors];
        let (blocks, gathered) = (chunk.blocks.as_chunks_mut::<W>().0, gathered.as_chunks_mut::<W>().0);
        let (count, mut total) = (blocks.len() / vectors, 0);
        for word in 0..chunk.changed.len() {
            let (mut changed, mut full) = (0, 0);
            for bit in 0..(count - 64 * word).min(64) {
                let start = (64 * word + bit) * vectors;
                let (block, gathered) = (&mut blocks[start..][..vectors], &mut gathered[start..][..vectors]);
                let (mut gained, mut missing) = (0, V::splat(0));
                for index in 0..vectors {
                    let before = V::load(&block[index]);
                    let after = before.or(V::load(&gathered[index]));
                    (block[index], gathered[index]) = (after.words(), [0; W]);
                    gained += after.xor(before).ones();
                    missing = missing.or(after.xor(V::load(&full_block[index])));
                }
                changed |= u64::from(gained > 0) << bit;
                full |= u64::from(missing.is_zero()) << bit;
                total += gained;
            }
            chunk.changed[word] |= changed;
            chunk.full[word] = full;
        }
        chunk.recount();
        total
    }
    by_stride!(S, full_block.len(), run(full_block, gathered, chunk))
}

/// Whether a changed block holds a colouring together with its opposite. With equal sides, exchanging the colours
/// reverses the order of the colourings.
#[inline(always)]
pub(super) fn holds_opposites(stride: usize, colourings: usize, chunk: &Chunk<&mut [u64]>) -> bool {
    let (words, padding) = (colourings.div_ceil(64), colourings.wrapping_neg() % 64);
    let mut common = 0;
    for (index, block) in chunk.blocks.chunks_exact(stride).enumerate() {
        if has(chunk.changed, index) {
            for (word, front) in block[..words.div_ceil(2)].iter().enumerate() {
                let last = words - 1 - word;
                let back = u128::from(block[last]) << 64 | u128::from(if last > 0 { block[last - 1] } else { 0 });
                common |= front.reverse_bits() & (back << padding >> 64) as u64;
            }
        }
    }
    common != 0
}

#[inline(always)]
pub(super) fn ones<S: Vectors>(block: &[u64]) -> u64 {
    #[inline(always)]
    fn run<V: WordVector<W>, const W: usize>(vectors: usize, block: &[u64]) -> u64 {
        let mut ones = 0;
        for words in &block.as_chunks::<W>().0[..vectors] {
            ones += V::load(words).ones();
        }
        ones
    }
    by_stride!(S, block.len(), run(block))
}

/// Starts to fetch a block. Past a few lines the processor follows by itself.
#[inline(always)]
pub(super) fn prefetch<S: Vectors>(block: &[u64]) {
    for word in (0..block.len().min(64)).step_by(8) {
        S::prefetch(block, word);
    }
}
