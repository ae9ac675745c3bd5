//! Moving a tile's rows to and from their ranges, and transposing it so that rows become lanes.

use super::row::{BitRow, LANES, RowVector, Tile};
use crate::search::bfs::kernel::permute::swap_within_eights;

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
pub(crate) fn narrow<V: RowVector>(base: &BitRow, quads: &[Quad], vacant: &[BitRow; 64], rows: &mut [BitRow]) {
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

/// Copies the numbered rows of a range to `rows`.
#[inline(always)]
pub(crate) fn gather<V: RowVector>(range: &[BitRow], numbers: &[u16], rows: &mut [BitRow]) {
    for (row, &number) in rows.iter_mut().zip(numbers) {
        *row = V::of(&range[usize::from(number)]).row();
    }
}

/// Copies `rows` to the numbered rows of a range.
#[inline(always)]
pub(crate) fn scatter<V: RowVector>(rows: &[BitRow], numbers: &[u16], range: &mut [BitRow]) {
    for (row, &number) in rows.iter().zip(numbers) {
        range[usize::from(number)] = V::of(row).row();
    }
}

/// Exchanges rows and lanes.
#[inline(always)]
pub(crate) fn transpose<V: RowVector>(tile: &mut Tile) {
    let words = bytemuck::cast_slice_mut(&mut tile[..]);
    swap_within_eights::<V, 4, 1>(1, LANES, words);
    swap_within_eights::<V, 4, 8>(1, LANES, words);
    for row in 0..64 {
        let four = [V::of(&tile[row]), V::of(&tile[row + 64]), V::of(&tile[row + 128]), V::of(&tile[row + 192])];
        let four = V::cross(four);
        for quarter in 0..4 {
            tile[row + 64 * quarter] = four[quarter].row();
        }
    }
}
