//! A row in a register. It is spelled out because the compiler, left to itself, vectorises across rows, with gathers and
//! scatters that cost several times as much.

use bytemuck::cast;

use super::rows::{BitRow, words};

pub(crate) trait RowVector: Copy {
    fn load(words: &[u64; 4]) -> Self;
    fn words(self) -> [u64; 4];
    fn and(self, other: Self) -> Self;
    fn or(self, other: Self) -> Self;
    fn xor(self, other: Self) -> Self;
    /// Shifts each word by less than 64.
    fn up(self, distance: u32) -> Self;
    fn down(self, distance: u32) -> Self;
    fn is_zero(self) -> bool;

    #[inline(always)]
    fn splat(word: u64) -> Self {
        Self::load(&[word; 4])
    }

    #[inline(always)]
    fn of(row: &BitRow) -> Self {
        Self::load(words(row))
    }

    #[inline(always)]
    fn row(self) -> BitRow {
        cast(self.words())
    }

    /// Exchanges word `a` of row `b` with word `b` of row `a`.
    #[inline(always)]
    fn cross(rows: [Self; 4]) -> [Self; 4] {
        let [a, b, c, d] = rows.map(Self::words);
        std::array::from_fn(|word| Self::load(&[a[word], b[word], c[word], d[word]]))
    }
}

/// SSE2 or NEON, which every x86-64 or 64-bit ARM processor has, or else plain words.
impl RowVector for BitRow {
    #[inline(always)]
    fn load(words: &[u64; 4]) -> Self {
        cast(*words)
    }
    #[inline(always)]
    fn words(self) -> [u64; 4] {
        cast(self)
    }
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
    #[inline(always)]
    fn is_zero(self) -> bool {
        let [low, high]: [wide::u64x2; 2] = cast(self);
        cast::<_, u128>(low | high) == 0
    }
}
