//! Permuting the colourings of many blocks at once.
//!
//! Up to 64 blocks are the rows of a *stack*, which is transposed so that a word holds one colouring of them
//! all. Then any permutation costs one look-up per word.

use super::vector::{Vectors, WordVector, by_stride};
use super::{Pair, STACK_ROWS};

/// Moves each pair's source block into its target with the colourings permuted, and leaves the source zero.
/// `stacks` has room for two stacks.
#[inline(always)]
pub(super) fn permute<S: Vectors>(
    table: &[u32],
    pairs: &[Pair],
    source: &mut [u64],
    target: &mut [u64],
    stacks: &mut [u64],
) {
    by_stride!(S, table.len() / STACK_ROWS, run(table, pairs, source, target, stacks));
}

#[inline(always)]
fn run<V: WordVector<W>, const W: usize>(
    vectors: usize,
    table: &[u32],
    mut pairs: &[Pair],
    source: &mut [u64],
    target: &mut [u64],
    stacks: &mut [u64],
) {
    let (source, target) = (source.as_chunks_mut::<W>().0, target.as_chunks_mut::<W>().0);
    let (stack, permuted) = stacks[..2 * table.len()].split_at_mut(table.len());
    while !pairs.is_empty() {
        let (mut targets, mut rows) = ([0; STACK_ROWS], 0);
        while rows < STACK_ROWS
            && let Some(pair) = pairs.split_off_first()
        {
            let block = &mut source[usize::from(pair.source) * vectors..][..vectors];
            let row = &mut stack.as_chunks_mut::<W>().0[rows * vectors..][..vectors];
            let mut any = V::splat(0);
            for index in 0..vectors {
                let words = V::load(&block[index]);
                (row[index], block[index], any) = (words.words(), [0; W], any.or(words));
            }
            targets[rows] = pair.target;
            rows += usize::from(!any.is_zero());
        }
        if rows == 0 {
            return;
        }

        // The rows past `rows` hold leftovers, which stay in their own rows and are never read back.
        swap_within_eights::<V, W, 1>(vectors, rows, stack);
        swap_within_eights::<V, W, 8>(vectors, STACK_ROWS, stack);
        look_up(table, stack, permuted);
        swap_within_eights::<V, W, 8>(vectors, STACK_ROWS, permuted);
        swap_within_eights::<V, W, 1>(vectors, rows, permuted);

        for (row, &block) in permuted.as_chunks::<W>().0.chunks_exact(vectors).zip(&targets[..rows]) {
            let block = &mut target[usize::from(block) * vectors..][..vectors];
            for index in 0..vectors {
                block[index] = V::load(&block[index]).or(V::load(&row[index])).words();
            }
        }
    }
}

/// Not inlined, so that its few registers stay its own.
#[inline(never)]
fn look_up(table: &[u32], stack: &[u64], permuted: &mut [u64]) {
    for (words, origins) in permuted.as_chunks_mut::<8>().0.iter_mut().zip(table.as_chunks::<8>().0) {
        for index in 0..8 {
            words[index] = stack[origins[index] as usize];
        }
    }
}

/// Half of a transposition: three of the six binary digits of a bit's row change places with those of its column.
/// The eight rows that this mixes lie `STEP` apart, and stay in registers meanwhile.
#[inline(always)]
pub(super) fn swap_within_eights<V: WordVector<W>, const W: usize, const STEP: usize>(
    vectors: usize,
    rows: usize,
    stack: &mut [u64],
) {
    let gap = STEP * vectors;
    for group in stack.as_chunks_mut::<W>().0.chunks_exact_mut(8 * gap).take(rows.div_ceil(8 * STEP)) {
        for column in 0..gap {
            let mut eight = [V::splat(0); 8];
            for row in 0..8 {
                eight[row] = V::load(&group[row * gap + column]);
            }
            swap_quadrants::<V, W, 4>(&mut eight, 4 * STEP as u32);
            swap_quadrants::<V, W, 2>(&mut eight, 2 * STEP as u32);
            swap_quadrants::<V, W, 1>(&mut eight, STEP as u32);
            for row in 0..8 {
                group[row * gap + column] = eight[row].words();
            }
        }
    }
}

/// In each square of twice `side` bits, swaps the two quadrants off the diagonal.
#[inline(always)]
fn swap_quadrants<V: WordVector<W>, const W: usize, const APART: usize>(eight: &mut [V; 8], side: u32) {
    let left = V::splat(u64::MAX / ((1 << side) + 1));
    for pair in 0..4 {
        let row = pair / APART * 2 * APART + pair % APART;
        let (upper, lower) = (eight[row], eight[row + APART]);
        (eight[row], eight[row + APART]) = (lower.up(side).blend(upper, left), lower.blend(upper.down(side), left));
    }
}
