//! The colourings in which one piece has one colour, prepared for the kernels.
//!
//! Taking a piece out of those colourings, or putting it back at any place, keeps them in order. So a move packs
//! the bits of one sieve together, and spreads them out over another.

use std::sync::OnceLock;

use rayon::prelude::*;

use super::moves::Bits;
use super::shuffle::Shuffle;
use super::vector::WordVector;
use crate::ranking::subsets::{self, members};

/// One word of a block that has bits in the sieve.
#[derive(Clone, Copy)]
pub(super) struct SieveStep {
    pub(super) mask: u64,
    pub(super) word: u32,
    /// Its bits start at bit `shift` of this word of the packed string.
    pub(super) string_word: u32,
    pub(super) shift: u32,
    /// 64 − `shift`.
    pub(super) rest: u32,
    /// All ones if the step before started in the same word.
    pub(super) continues: u64,
}

pub(crate) struct Sieve {
    /// A whole block.
    pub(crate) mask: Vec<u64>,
    pub(super) steps: Vec<SieveStep>,
    /// One for each step, for kernels without `pext`.
    networks: Vec<Network>,
    piece: usize,
    /// By the piece's place before the move. Built when first needed.
    shuffles: Vec<OnceLock<Shuffle>>,
}

impl Sieve {
    /// The sieves of white, then black, for each piece.
    pub(crate) fn all(pieces: usize, white: usize, stride: usize, networks: bool) -> Vec<[Self; 2]> {
        let mut masks = vec![vec![0; stride]; pieces];
        let mut every = vec![0; stride];
        for (rank, colouring) in subsets::all(pieces, white).enumerate() {
            every[rank / 64] |= 1 << (rank % 64);
            members(colouring).for_each(|piece| masks[piece][rank / 64] |= 1 << (rank % 64));
        }
        let both = |(piece, white): (usize, Vec<u64>)| {
            let black = white.iter().zip(&every).map(|(white, every)| every & !white).collect();
            [white, black].map(|mask| Self::new(mask, piece, pieces, networks))
        };
        masks.into_par_iter().enumerate().map(both).collect()
    }

    /// The block that holds every colouring.
    pub(crate) fn full_block(sieves: &[[Self; 2]]) -> Vec<u64> {
        let [white, black] = &sieves[0];
        white.mask.iter().zip(&black.mask).map(|(white, black)| white | black).collect()
    }

    /// The most that `all` allocates.
    pub(super) fn bytes(pieces: usize, stride: usize, networks: bool) -> u128 {
        let per_word = 8 + size_of::<SieveStep>() + if networks { size_of::<Network>() } else { 0 };
        (2 * pieces * per_word) as u128 * stride as u128
    }

    /// The move to this sieve from another of the same side.
    #[cfg_attr(not(target_arch = "x86_64"), expect(dead_code, reason = "only AVX-512 shuffles"))]
    pub(super) fn shuffle_from(&self, from: &Self) -> &Shuffle {
        self.shuffles[from.piece].get_or_init(|| Shuffle::new(&self.mask, &from.mask))
    }

    fn new(mask: Vec<u64>, piece: usize, pieces: usize, networks: bool) -> Self {
        let mut steps = Vec::with_capacity(mask.iter().filter(|&&bits| bits != 0).count());
        let mut start = 0;
        for (&mask, word) in mask.iter().zip(0..).filter(|&(&bits, _)| bits != 0) {
            let (string_word, shift) = (start / 64, start % 64);
            let continues =
                if steps.last().is_some_and(|last: &SieveStep| last.string_word == string_word) { u64::MAX } else { 0 };
            steps.push(SieveStep { mask, word, string_word, shift, rest: 64 - shift, continues });
            start += mask.count_ones();
        }
        let networks = if networks { steps.iter().map(|step| Network::new(step.mask)).collect() } else { Vec::new() };
        Self { mask, steps, networks, piece, shuffles: (0..pieces).map(|_| OnceLock::new()).collect() }
    }
}

/// `pext` and `pdep` without the instructions, as a few masked shifts of several words at once.
pub(super) struct Shifts;

impl Bits for Shifts {
    const IS_ONE_INSTRUCTION: bool = false;

    #[inline(always)]
    fn pack<V: WordVector<N>, const N: usize>(words: [u64; N], mask: u64, sieve: &Sieve, step: usize) -> [u64; N] {
        let mut bits = V::load(&words).and(V::splat(mask));
        for (movers, distance) in sieve.networks[step].stages() {
            let moving = bits.and(V::splat(movers));
            bits = bits.xor(moving).or(moving.down(distance.into()));
        }
        bits.words()
    }

    #[inline(always)]
    fn spread<V: WordVector<N>, const N: usize>(words: [u64; N], mask: u64, sieve: &Sieve, step: usize) -> [u64; N] {
        let mut bits = V::load(&words);
        for (movers, distance) in sieve.networks[step].stages().rev() {
            bits = bits.blend(bits.up(distance.into()), V::splat(movers));
        }
        bits.and(V::splat(mask)).words()
    }
}

const MAX_STAGES: usize = 6;

/// Packs the bits of one mask together: each stage moves some of them down by one distance.
#[derive(Clone, Copy, Default)]
struct Network {
    movers: [u64; MAX_STAGES],
    distances: [u8; MAX_STAGES],
    stages: u8,
}

impl Network {
    fn new(mask: u64) -> Self {
        // Each bit, and how far it has to go.
        let mut bits: Vec<(usize, usize)> = members(mask).enumerate().map(|(rank, at)| (at, at - rank)).collect();

        // One stage for each run of ones, if there are few runs.
        let runs = bits.chunk_by(|a, b| a.1 == b.1).filter(|run| run[0].1 > 0);
        let by_runs: Vec<(u64, usize)> = runs.map(|run| (run.iter().map(|bit| 1 << bit.0).sum(), run[0].1)).collect();

        // Or one for each binary digit of the distances. From the lowest digit up, no two bits ever collide.
        let mut by_digits = Vec::new();
        for distance in (0..MAX_STAGES).map(|digit| 1 << digit) {
            let mut movers = 0;
            for (at, _) in bits.iter_mut().filter(|bit| bit.1 & distance != 0) {
                movers |= 1 << *at;
                *at -= distance;
            }
            by_digits.extend((movers != 0).then_some((movers, distance)));
        }

        let stages = if by_runs.len() < by_digits.len() { by_runs } else { by_digits };
        let mut network = Self { stages: stages.len() as u8, ..Self::default() };
        for (stage, (movers, distance)) in stages.into_iter().enumerate() {
            (network.movers[stage], network.distances[stage]) = (movers, distance as u8);
        }
        network
    }

    #[inline(always)]
    fn stages(&self) -> impl DoubleEndedIterator<Item = (u64, u8)> {
        self.movers[..self.stages.into()].iter().copied().zip(self.distances.iter().copied())
    }
}
