//! Moves by [`Shuffle`], with the byte instructions of AVX-512.

use std::arch::x86_64::*;

use bytemuck::cast;

use super::Pair;
use super::shuffle::{Shuffle, Term, WINDOW_WORDS};
use super::sieve::Sieve;

/// The truth table of `a | b & c`.
const OR_MASKED: i32 = 0xf8;
/// How many pairs ahead the sources are asked for.
const PREFETCH_PAIRS: usize = 8;

#[target_feature(enable = "avx512f,avx512bw,avx512vl,avx512vbmi")]
pub(super) fn relocate((to, from): (&Sieve, &Sieve), pairs: &[Pair], source: &[u64], target: &mut [u64]) {
    let (shuffle, stride) = (to.shuffle_from(from), to.mask.len());
    let (fours, rest) = pairs.as_chunks::<4>();
    for (index, batch) in fours.iter().enumerate() {
        for pair in pairs.iter().skip(4 * index + PREFETCH_PAIRS).take(4) {
            for word in source[usize::from(pair.source) * stride..][..stride.min(64)].iter().step_by(8) {
                _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(word).cast());
            }
        }
        match stride {
            4 => narrow(shuffle, batch, source, target),
            _ => wide(shuffle, stride, batch, source, target),
        }
    }
    for pair in rest {
        match stride {
            4 => narrow(shuffle, &[*pair], source, target),
            _ => wide(shuffle, stride, &[*pair], source, target),
        }
    }
}

/// The pairs of a batch share the loads of each term.
#[inline]
#[target_feature(enable = "avx512f,avx512bw,avx512vl,avx512vbmi")]
fn wide<const N: usize>(shuffle: &Shuffle, stride: usize, pairs: &[Pair; N], source: &[u64], target: &mut [u64]) {
    for window in &shuffle.windows {
        let (mut sources, mut sums) = ([[_mm512_setzero_si512(); 2]; N], [_mm512_setzero_si512(); N]);
        for lane in 0..N {
            let start = usize::from(pairs[lane].source) * stride + window.source_word;
            let lines = source[start..start + WINDOW_WORDS].as_chunks::<8>().0;
            sources[lane] = [cast(lines[0]), cast(lines[1])];
        }
        for &Term { bytes, offsets, mask } in &shuffle.terms[window.terms.clone()] {
            for lane in 0..N {
                let fetched = _mm512_permutex2var_epi8(sources[lane][0], cast(bytes), sources[lane][1]);
                let shifted = _mm512_multishift_epi64_epi8(cast(offsets), fetched);
                sums[lane] = _mm512_ternarylogic_epi64::<OR_MASKED>(sums[lane], shifted, cast(mask));
            }
        }
        for lane in 0..N {
            let start = usize::from(pairs[lane].target) * stride + window.target_word;
            let line = &mut target[start..start + 8].as_chunks_mut::<8>().0[0];
            *line = cast(_mm512_or_si512(cast(*line), sums[lane]));
        }
    }
}

/// Blocks of half a line, which have one window.
#[inline]
#[target_feature(enable = "avx512f,avx512bw,avx512vl,avx512vbmi")]
fn narrow<const N: usize>(shuffle: &Shuffle, pairs: &[Pair; N], source: &[u64], target: &mut [u64]) {
    let (source, target) = (source.as_chunks::<4>().0, target.as_chunks_mut::<4>().0);
    let (mut sources, mut sums) = ([_mm256_setzero_si256(); N], [_mm256_setzero_si256(); N]);
    for lane in 0..N {
        sources[lane] = cast(source[usize::from(pairs[lane].source)]);
    }
    for term in &shuffle.terms {
        let ([bytes, _], [offsets, _], [mask, _]): ([__m256i; 2], [__m256i; 2], [__m256i; 2]) =
            (cast(term.bytes), cast(term.offsets), cast(term.mask));
        for lane in 0..N {
            let shifted = _mm256_multishift_epi64_epi8(offsets, _mm256_permutexvar_epi8(bytes, sources[lane]));
            sums[lane] = _mm256_ternarylogic_epi64::<OR_MASKED>(sums[lane], shifted, mask);
        }
    }
    for lane in 0..N {
        let block = &mut target[usize::from(pairs[lane].target)];
        *block = cast(_mm256_or_si256(cast(*block), sums[lane]));
    }
}
