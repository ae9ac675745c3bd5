//! Merging and comparing whole blocks.

use super::chunk::{Chunk, has};
use super::vector::{Vector, Vectors, by_stride};

/// Moves `gathered` into the chunk and leaves it zero. Marks the blocks that gain, and those that come to equal
/// `full_block`. Returns the bits gained.
#[inline(always)]
pub(super) fn merge<S: Vectors>(full_block: &[u64], gathered: &mut [u64], chunk: &mut Chunk<&mut [u64]>) -> u64 {
    #[inline(always)]
    fn run<V: Vector<W>, const W: usize>(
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
    fn run<V: Vector<W>, const W: usize>(vectors: usize, block: &[u64]) -> u64 {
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
