//! A move as byte shuffles, for processors that can send any of 128 bytes to each of 64 places at once.
//!
//! The bits of a target byte come from a few source bytes, each shifted by its own distance. A *term* fetches one
//! such share for every byte of a cache line. A move takes two to eight terms a line, where `pext` takes 16 steps.

use std::ops::Range;

use crate::ranking::subsets::members;

pub(super) const LINE_BYTES: usize = 64;
pub(super) const WINDOW_WORDS: usize = 16;

#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Term {
    /// For each byte of the line, the byte of the window to fetch.
    pub(super) bytes: [u8; LINE_BYTES],
    /// The bit of its word at which each byte is then read, wrapping round.
    pub(super) offsets: [u8; LINE_BYTES],
    pub(super) mask: [u8; LINE_BYTES],
}

/// The terms that one line of the target takes from one stretch of the source.
pub(super) struct Window {
    pub(super) target_word: usize,
    pub(super) source_word: usize,
    pub(super) terms: Range<usize>,
}

#[derive(Default)]
pub(super) struct Shuffle {
    pub(super) windows: Vec<Window>,
    pub(super) terms: Vec<Term>,
}

impl Shuffle {
    /// Below this, `pext` is faster. Above it, the tables outgrow the cache.
    pub(super) fn suits(stride: usize) -> bool {
        stride == 4 || (WINDOW_WORDS..=256).contains(&stride)
    }

    /// A generous guess at the size of one.
    pub(super) fn bytes(stride: usize) -> usize {
        if Self::suits(stride) { stride.div_ceil(8) * 8 * size_of::<Term>() } else { 0 }
    }

    /// Takes the bits of the block mask `from`, in order, to those of `to`.
    pub(super) fn new(to: &[u64], from: &[u64]) -> Self {
        let bits = |mask: &[u64]| -> Vec<usize> {
            mask.iter().enumerate().flat_map(|(word, &bits)| members(bits).map(move |bit| 64 * word + bit)).collect()
        };
        let bit_pairs: Vec<(usize, usize)> = bits(to).into_iter().zip(bits(from)).collect();
        let mut shuffle = Self::default();
        let mut rest = &bit_pairs[..];
        while let Some(&(target, source)) = rest.first() {
            let (target_word, source_word) =
                (target / 512 * 8, (source / 64).min(from.len().saturating_sub(WINDOW_WORDS)));
            let fits = |&(target, source): &(usize, usize)| {
                target / 64 < target_word + 8 && source / 64 < source_word + WINDOW_WORDS
            };
            let (inside, after) = rest.split_at(rest.partition_point(fits));
            shuffle.add_window(target_word, source_word, inside);
            rest = after;
        }
        shuffle
    }

    fn add_window(&mut self, target_word: usize, source_word: usize, bit_pairs: &[(usize, usize)]) {
        let first = self.terms.len();
        for of_one_byte in bit_pairs.chunk_by(|a, b| a.0 / 8 == b.0 / 8) {
            let shares = of_one_byte.chunk_by(|a, b| a.1 / 8 == b.1 / 8 && b.0 - a.0 == b.1 - a.1);
            for (term, share) in (first..).zip(shares) {
                if term == self.terms.len() {
                    self.terms.push(Term { bytes: [0; LINE_BYTES], offsets: [0; LINE_BYTES], mask: [0; LINE_BYTES] });
                }
                let (Term { bytes, offsets, mask }, (target, source)) = (&mut self.terms[term], share[0]);
                let byte = target / 8 % LINE_BYTES;
                bytes[byte] = (source / 8 - 8 * source_word) as u8;
                offsets[byte] = ((64 + byte % 8 * 8 + source % 8 - target % 8) % 64) as u8;
                mask[byte] = share.iter().map(|(target, _)| 1 << (target % 8)).sum();
            }
        }
        self.windows.push(Window { target_word, source_word, terms: first..self.terms.len() });
    }
}
