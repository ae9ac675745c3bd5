//! `pext` and `pdep` without the instructions, as a few masked shifts of several words at once.

use super::moves::Bits;
use super::sieve::Sieve;
use super::vector::Vector;

pub(super) struct Shifts;

impl Bits for Shifts {
    const IS_ONE_INSTRUCTION: bool = false;

    #[inline(always)]
    fn pack<V: Vector<N>, const N: usize>(words: [u64; N], mask: u64, sieve: &Sieve, step: usize) -> [u64; N] {
        let mut bits = V::load(&words).and(V::splat(mask));
        for (movers, distance) in sieve.networks[step].stages() {
            let moving = bits.and(V::splat(movers));
            bits = bits.xor(moving).or(moving.down(distance.into()));
        }
        bits.words()
    }

    #[inline(always)]
    fn spread<V: Vector<N>, const N: usize>(words: [u64; N], mask: u64, sieve: &Sieve, step: usize) -> [u64; N] {
        let mut bits = V::load(&words);
        for (movers, distance) in sieve.networks[step].stages().rev() {
            bits = bits.blend(bits.up(distance.into()), V::splat(movers));
        }
        bits.and(V::splat(mask)).words()
    }
}
