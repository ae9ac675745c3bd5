//! Playing one move on a run of blocks.

use std::cell::Cell;

use super::Pair;
use super::blocks::{has, ones, prefetch};
use super::sieve::Sieve;
use super::vector::{Vectors, WordVector, by_stride};

/// Packing and spreading the bits of `mask`, which is that of `sieve.steps[step]`, in several words at once.
pub(super) trait Bits {
    /// Whether one word at a time is as fast as many.
    const IS_ONE_INSTRUCTION: bool;

    fn pack<V: WordVector<N>, const N: usize>(words: [u64; N], mask: u64, sieve: &Sieve, step: usize) -> [u64; N];
    fn spread<V: WordVector<N>, const N: usize>(words: [u64; N], mask: u64, sieve: &Sieve, step: usize) -> [u64; N];
}

/// The words of scratch space that `relocate` needs.
pub(crate) fn relocate_scratch(stride: usize) -> usize {
    8 * (2 * stride + 2)
}

/// A move that keeps the piece's place in the order: `target |= source & mask` for each pair.
#[inline(always)]
pub(super) fn slide<S: Vectors>(mask: &[u64], pairs: &[Pair], source: &[u64], target: &mut [u64]) {
    #[inline(always)]
    fn run<V: WordVector<W>, const W: usize>(
        vectors: usize,
        mask: &[u64],
        pairs: &[Pair],
        source: &[u64],
        target: &mut [u64],
    ) {
        let mask = &mask.as_chunks::<W>().0[..vectors];
        let (source, target) = (source.as_chunks::<W>().0, target.as_chunks_mut::<W>().0);
        for pair in pairs {
            let source = &source[usize::from(pair.source) * vectors..][..vectors];
            let target = &mut target[usize::from(pair.target) * vectors..][..vectors];
            for index in 0..vectors {
                target[index] = V::load(&source[index]).and(V::load(&mask[index])).or(V::load(&target[index])).words();
            }
        }
    }
    by_stride!(S, mask.len(), run(mask, pairs, source, target));
}

/// A move that changes the piece's place: the bits of `from` in each source block go, in order, to those of `to`.
#[inline(always)]
pub(super) fn relocate<S: Vectors, B: Bits>(
    sieves: (&Sieve, &Sieve),
    pairs: &[Pair],
    source: &[u64],
    target: &mut [u64],
    scratch: &mut [u64],
) {
    let stride = sieves.0.mask.len();
    if S::try_relocate(sieves, pairs, source, target) {
        return;
    }
    if B::IS_ONE_INSTRUCTION && stride == 2 && ones::<S>(&sieves.0.mask) < 64 {
        return relocate_in_one_word::<B>(sieves, pairs, source, target);
    }
    // Two pairs of a batch may share their target.
    let target = Cell::from_mut(target).as_slice_of_cells();
    let (eights, rest) = pairs.as_chunks::<8>();
    for (index, batch) in eights.iter().enumerate() {
        for pair in pairs[8 * index + 8..].iter().take(8) {
            prefetch::<S>(&source[usize::from(pair.source) * stride..][..stride]);
        }
        relocate_batch::<B, S::Eight, 8>(sieves, batch, source, target, scratch);
    }
    match rest.len() {
        0 => {}
        1 => relocate_batch::<B, u64, 1>(sieves, &padded(rest), source, target, scratch),
        2 => relocate_batch::<B, wide::u64x2, 2>(sieves, &padded(rest), source, target, scratch),
        3 | 4 => relocate_batch::<B, S::Four, 4>(sieves, &padded(rest), source, target, scratch),
        _ => relocate_batch::<B, S::Eight, 8>(sieves, &padded(rest), source, target, scratch),
    }
}

/// Four pieces a side fill two words, and their packed string fits a register.
#[inline(always)]
fn relocate_in_one_word<B: Bits>((to, from): (&Sieve, &Sieve), pairs: &[Pair], source: &[u64], target: &mut [u64]) {
    let (source, target) = (source.as_chunks::<2>().0, target.as_chunks_mut::<2>().0);
    let ([from_low, from_high], [to_low, to_high]) = ([from.mask[0], from.mask[1]], [to.mask[0], to.mask[1]]);
    for pair in pairs {
        let [low, high] = source[usize::from(pair.source)];
        let [low] = B::pack::<u64, 1>([low], from_low, from, 0);
        let [high] = B::pack::<u64, 1>([high], from_high, from, 1);
        let string = low | high << from_low.count_ones();
        let block = &mut target[usize::from(pair.target)];
        block[0] |= B::spread::<u64, 1>([string], to_low, to, 0)[0];
        block[1] |= B::spread::<u64, 1>([string >> to_low.count_ones()], to_high, to, 1)[0];
    }
}

/// Doing a pair twice does no harm.
#[inline(always)]
fn padded<const N: usize>(pairs: &[Pair]) -> [Pair; N] {
    std::array::from_fn(|lane| pairs[lane.min(pairs.len() - 1)])
}

/// Each pair has a lane of the vectors, and all share every table look-up. Loops that handle single words are kept
/// apart from those that handle vectors, since going between the two through memory is the cheapest way.
#[inline(always)]
fn relocate_batch<B: Bits, V: WordVector<N>, const N: usize>(
    (to, from): (&Sieve, &Sieve),
    pairs: &[Pair; N],
    source: &[u64],
    target: &[Cell<u64>],
    scratch: &mut [u64],
) {
    let stride = from.mask.len();
    let (pieces, string) = scratch.as_chunks_mut::<N>().0.split_at_mut(stride);

    let mut sources = [source; N];
    for lane in 0..N {
        sources[lane] = &source[usize::from(pairs[lane].source) * stride..][..stride];
    }
    for (index, (step, piece)) in from.steps.iter().zip(&mut *pieces).enumerate() {
        let mut words = [0; N];
        for lane in 0..N {
            words[lane] = sources[lane][step.word as usize];
        }
        *piece = B::pack::<V, N>(words, step.mask, from, index);
    }

    // Invariant: `pending` is the word of the string that the last piece began in, and `spilt` the word after.
    let (mut pending, mut spilt) = (V::splat(0), V::splat(0));
    for (step, piece) in from.steps.iter().zip(&*pieces) {
        let piece = V::load(piece);
        pending = pending.and(V::splat(step.continues)).or(spilt).or(piece.up(step.shift));
        (string[step.string_word as usize], spilt) = (pending.words(), piece.down_or_out(step.rest));
    }
    string[from.steps.last().map_or(0, |step| step.string_word as usize + 1)] = spilt.words();

    for (step, piece) in to.steps.iter().zip(&mut *pieces) {
        let word = step.string_word as usize;
        *piece = V::load(&string[word + 1]).up_or_out(step.rest).or(V::load(&string[word]).down(step.shift)).words();
    }

    let mut targets = [target; N];
    for lane in 0..N {
        targets[lane] = &target[usize::from(pairs[lane].target) * stride..][..stride];
    }
    for (index, (step, piece)) in to.steps.iter().zip(&*pieces).enumerate() {
        let words = B::spread::<V, N>(*piece, step.mask, to, index);
        for lane in 0..N {
            let word = &targets[lane][step.word as usize];
            word.set(word.get() | words[lane]);
        }
    }
}

/// Copies to `kept` the pairs whose source has changed and whose target is not full. Returns how many.
#[inline(always)]
pub(super) fn sift(pairs: &[Pair], changed: &[u64], full: &[u64], kept: &mut [Pair]) -> usize {
    let mut count = 0;
    for pair in pairs {
        kept[count] = *pair;
        count += usize::from(has(changed, pair.source.into()) & !has(full, pair.target.into()));
    }
    count
}
