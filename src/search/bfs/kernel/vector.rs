//! Vectors of words. They are spelled out because the compiler, left to itself, vectorises across blocks, with
//! gathers and scatters that cost several times as much.

use wide::u64x2;

use super::Pair;
use super::sieve::Sieve;

pub(crate) trait WordVector<const W: usize>: Copy {
    fn load(words: &[u64; W]) -> Self;
    fn words(self) -> [u64; W];
    fn and(self, other: Self) -> Self;
    fn or(self, other: Self) -> Self;
    fn xor(self, other: Self) -> Self;
    /// Shifts each word by less than 64.
    fn up(self, distance: u32) -> Self;
    fn down(self, distance: u32) -> Self;
    fn is_zero(self) -> bool;

    #[inline(always)]
    fn splat(word: u64) -> Self {
        Self::load(&[word; W])
    }

    /// Shifts each word by 1 to 64.
    #[inline(always)]
    fn up_or_out(self, distance: u32) -> Self {
        self.up(1).up(distance - 1)
    }

    #[inline(always)]
    fn down_or_out(self, distance: u32) -> Self {
        self.down(1).down(distance - 1)
    }

    /// The bits of `other` where `mask` is set, and its own elsewhere.
    #[inline(always)]
    fn blend(self, other: Self, mask: Self) -> Self {
        self.xor(self.xor(other).and(mask))
    }

    #[inline(always)]
    fn ones(self) -> u64 {
        let mut ones = 0;
        for word in self.words() {
            ones += u64::from(word.count_ones());
        }
        ones
    }
}

/// The vectors of one instruction set.
pub(super) trait Vectors {
    type Four: WordVector<4>;
    type Eight: WordVector<8>;

    /// Plays a move that changes a piece's place, if the instruction set has a better way than packing bits.
    #[inline(always)]
    fn try_relocate(_sieves: (&Sieve, &Sieve), _pairs: &[Pair], _source: &[u64], _target: &mut [u64]) -> bool {
        false
    }

    /// Starts to fetch a word into the cache, where that can be asked for.
    #[inline(always)]
    fn prefetch(_words: &[u64], _index: usize) {}
}

/// SSE2 or NEON, which every x86-64 or 64-bit ARM processor has, or else plain words.
pub(super) struct Baseline;

impl Vectors for Baseline {
    type Four = Twice<u64x2>;
    type Eight = Twice<Twice<u64x2>>;
}

/// Implements the operations that a type has as operators.
macro_rules! by_operators {
    () => {
        #[inline(always)]
        fn and(self, other: Self) -> Self {
            self & other
        }
        #[inline(always)]
        fn or(self, other: Self) -> Self {
            self | other
        }
        #[inline(always)]
        fn xor(self, other: Self) -> Self {
            self ^ other
        }
        #[inline(always)]
        fn up(self, distance: u32) -> Self {
            self << distance
        }
        #[inline(always)]
        fn down(self, distance: u32) -> Self {
            self >> distance
        }
    };
}

impl WordVector<1> for u64 {
    by_operators!();

    #[inline(always)]
    fn load([word]: &[u64; 1]) -> Self {
        *word
    }
    #[inline(always)]
    fn words(self) -> [u64; 1] {
        [self]
    }
    #[inline(always)]
    fn is_zero(self) -> bool {
        self == 0
    }
}

impl WordVector<2> for u64x2 {
    by_operators!();

    #[inline(always)]
    fn load(words: &[u64; 2]) -> Self {
        bytemuck::cast(*words)
    }
    #[inline(always)]
    fn words(self) -> [u64; 2] {
        bytemuck::cast(self)
    }
    #[inline(always)]
    fn is_zero(self) -> bool {
        bytemuck::cast::<_, u128>(self) == 0
    }
}

/// Two vectors side by side.
#[derive(Clone, Copy)]
pub(super) struct Twice<V>(V, V);

/// Implements these operations on two vectors, and these shifts, half by half.
macro_rules! on_both_halves {
    ($($operation:ident),*; $($shift:ident),*) => {
        $(#[inline(always)]
        fn $operation(self, other: Self) -> Self {
            Self(self.0.$operation(other.0), self.1.$operation(other.1))
        })*
        $(#[inline(always)]
        fn $shift(self, distance: u32) -> Self {
            Self(self.0.$shift(distance), self.1.$shift(distance))
        })*
    };
}

macro_rules! twice {
    ($half:literal, $whole:literal) => {
        impl<V: WordVector<$half>> WordVector<$whole> for Twice<V> {
            #[inline(always)]
            fn load(words: &[u64; $whole]) -> Self {
                let [low, high]: &[[u64; $half]; 2] = bytemuck::cast_ref(words);
                Self(V::load(low), V::load(high))
            }
            #[inline(always)]
            fn words(self) -> [u64; $whole] {
                bytemuck::cast([self.0.words(), self.1.words()])
            }
            on_both_halves!(and, or, xor; up, down, up_or_out, down_or_out);
            #[inline(always)]
            fn is_zero(self) -> bool {
                self.0.or(self.1).is_zero()
            }
        }
    };
}

twice!(2, 4);
twice!(4, 8);

/// Calls a loop with the widest vector that divides a block, and with the number of those in a block.
macro_rules! by_stride {
    ($vectors:ty, $stride:expr, $function:ident($($argument:expr),*)) => {
        match $stride {
            1 => $function::<u64, 1>(1, $($argument),*),
            2 => $function::<wide::u64x2, 2>(1, $($argument),*),
            4 => $function::<<$vectors>::Four, 4>(1, $($argument),*),
            16 => $function::<<$vectors>::Eight, 8>(2, $($argument),*),
            stride => $function::<<$vectors>::Eight, 8>(stride / 8, $($argument),*),
        }
    };
}
pub(super) use by_stride;
