//! The loops of the tile search, which work on rows of 256 bits.

pub(super) mod moves;
pub(super) mod packing;
#[cfg(test)]
pub(super) mod tests;

use bytemuck::cast;
use wide::u64x4;

use super::vector::RowVector;
use crate::ranking::subsets::{first, members};

pub(crate) use moves::{Feed, RANGE_REACH, RowBatch, RowCursor, RowPair};
pub(crate) use packing::{Packed, PackedSize, packed_bit, row_offsets};

/// The bits in a row, and the rows in a tile.
pub(crate) const LANES: usize = 256;

pub(crate) type BitRow = u64x4;
pub(crate) type Tile = [BitRow; LANES];
/// Room for a row for each half of each set of a group.
pub(crate) type Halves = [BitRow; 2 * LANES];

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
pub(crate) fn first_lanes(count: usize) -> BitRow {
    cast(std::array::from_fn::<u64, 4, _>(|word| first(count.saturating_sub(64 * word).min(64))))
}

#[inline(always)]
pub(crate) fn has(row: &BitRow, lane: usize) -> bool {
    words(row)[lane / 64] >> (lane % 64) & 1 == 1
}

/// The lanes that are set in a row, from the first.
pub(crate) fn lanes_of(row: &BitRow) -> impl Iterator<Item = usize> {
    let words = *words(row);
    (0..4).flat_map(move |word| members(words[word]).map(move |bit| 64 * word + bit))
}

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

/// Four squares to keep clear, as byte offsets into the lanes that leave each vacant.
#[derive(Clone, Copy)]
pub(crate) struct Quad([u16; 4]);

impl Quad {
    pub(crate) fn new(squares: [usize; 4]) -> Self {
        Self(squares.map(|square| (square * size_of::<BitRow>()) as u16))
    }
}

/// Sets each row to the lanes of `base` that leave all its squares vacant. `quads` has a run of as many entries as
/// there are rows for each four squares.
#[inline(always)]
pub(super) fn narrow<V: RowVector>(base: &BitRow, quads: &[Quad], vacant: &[BitRow; 64], rows: &mut [BitRow]) {
    let Some((first, rest)) = quads.split_at_checked(rows.len()) else { return rows.fill(*base) };
    let base = V::of(base);
    for (row, quad) in rows.iter_mut().zip(first) {
        *row = base.and(clear_of(vacant, quad)).row();
    }
    for quads in rest.chunks(first.len()) {
        for (row, quad) in rows.iter_mut().zip(quads) {
            *row = V::of(row).and(clear_of(vacant, quad)).row();
        }
    }
}

#[inline(always)]
fn clear_of<V: RowVector>(vacant: &[BitRow; 64], &Quad([a, b, c, d]): &Quad) -> V {
    // The mask keeps the byte offset within the table, which spares a check and a shift.
    let at = |offset: u16| &vacant[usize::from(offset) / size_of::<BitRow>() % 64];
    V::of(at(a)).and(V::of(at(b))).and(V::of(at(c)).and(V::of(at(d))))
}

/// Sets each row to the lanes that two rows of `halves` have in common.
#[inline(always)]
pub(super) fn intersect<V: RowVector>(halves: &Halves, pairs: &[[u16; 2]], rows: &mut [BitRow]) {
    for (row, &[low, high]) in rows.iter_mut().zip(pairs) {
        *row =
            V::of(&halves[usize::from(low) % halves.len()]).and(V::of(&halves[usize::from(high) % halves.len()])).row();
    }
}

/// Copies the numbered rows of a range to `rows`.
#[inline(always)]
pub(super) fn gather<V: RowVector>(range: &[BitRow], numbers: &[u16], rows: &mut [BitRow]) {
    for (row, &number) in rows.iter_mut().zip(numbers) {
        *row = V::of(&range[usize::from(number)]).row();
    }
}

/// Copies `rows` to the numbered rows of a range.
#[inline(always)]
pub(super) fn scatter<V: RowVector>(rows: &[BitRow], numbers: &[u16], range: &mut [BitRow]) {
    for (row, &number) in rows.iter().zip(numbers) {
        range[usize::from(number)] = V::of(row).row();
    }
}
