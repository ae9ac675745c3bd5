//! A row of 256 bits, and what each instruction set can do with one.

use bytemuck::cast;
use wide::{u64x2, u64x4};

use crate::search::bfs::kernel::vector::{Twice, WordVector};

/// The bits in a row, and the rows in a tile.
pub(crate) const LANES: usize = 256;

pub(crate) type BitRow = u64x4;
pub(crate) type Tile = [BitRow; LANES];

pub(crate) const NO_LANES: BitRow = BitRow::ZERO;
pub(crate) const ALL_LANES: BitRow = BitRow::MAX;

#[inline(always)]
pub(crate) fn words(row: &BitRow) -> &[u64; 4] {
    bytemuck::cast_ref(row)
}

pub(crate) fn lane(index: usize) -> BitRow {
    cast(std::array::from_fn::<u64, 4, _>(|word| u64::from(index / 64 == word) << (index % 64)))
}

#[inline(always)]
pub(crate) fn has(row: &BitRow, lane: usize) -> bool {
    words(row)[lane / 64] >> (lane % 64) & 1 == 1
}

/// A row in a register.
pub(crate) trait RowVector: WordVector<4> {
    /// Exchanges word `a` of row `b` with word `b` of row `a`.
    #[inline(always)]
    fn cross(rows: [Self; 4]) -> [Self; 4] {
        let [a, b, c, d] = rows.map(Self::words);
        std::array::from_fn(|word| Self::load(&[a[word], b[word], c[word], d[word]]))
    }

    #[inline(always)]
    fn of(row: &BitRow) -> Self {
        Self::load(words(row))
    }

    #[inline(always)]
    fn row(self) -> BitRow {
        cast(self.words())
    }
}

impl RowVector for Twice<u64x2> {}

/// Packing the bits of any mask together, and spreading them out again.
pub(crate) trait Squeezer {
    fn pack(word: u64, mask: u64) -> u64;
    fn spread(word: u64, mask: u64) -> u64;
}

/// One run of the mask's bits at a time.
pub(crate) struct ByRuns;

#[inline(always)]
fn each_run(mut mask: u64, mut take: impl FnMut(u64, u32)) {
    let mut packed = 0;
    while mask != 0 {
        let (start, rest) = (mask.trailing_zeros(), mask & (mask | (mask - 1)).wrapping_add(1));
        take(mask ^ rest, start - packed);
        packed += (mask >> start).trailing_ones();
        mask = rest;
    }
}

impl Squeezer for ByRuns {
    #[inline(always)]
    fn pack(word: u64, mask: u64) -> u64 {
        let mut packed = 0;
        each_run(mask, |run, distance| packed |= (word & run) >> distance);
        packed
    }

    #[inline(always)]
    fn spread(word: u64, mask: u64) -> u64 {
        let mut spread = 0;
        each_run(mask, |run, distance| spread |= word << distance & run);
        spread
    }
}
