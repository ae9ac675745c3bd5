//! `pext` and `pdep` without the instructions, as a few masked shifts of several words at once.

use super::moves::Bits;
use super::sieve::Sieve;
use super::vector::WordVector;
use crate::ranking::subsets::members;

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
pub(super) struct Network {
    movers: [u64; MAX_STAGES],
    distances: [u8; MAX_STAGES],
    stages: u8,
}

impl Network {
    pub(super) fn new(mask: u64) -> Self {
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
    pub(super) fn stages(&self) -> impl DoubleEndedIterator<Item = (u64, u8)> {
        self.movers[..self.stages.into()].iter().copied().zip(self.distances.iter().copied())
    }
}
