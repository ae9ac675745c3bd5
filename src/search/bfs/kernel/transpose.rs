//! Exchanging the rows and lanes of a tile.

use super::rows::BitRow;
use super::vector::RowVector;

/// Sets the rows of `target` to the lanes of `source`, or with `adds` ORs those in. Each has at most 256 rows, and
/// `source`, which is spoilt, a multiple of 64.
#[inline(always)]
pub(super) fn transpose<V: RowVector>(source: &mut [BitRow], target: &mut [BitRow], adds: bool) {
    let (blocks, mut is_empty) = (source.as_chunks_mut::<64>().0, true);
    for block in blocks.iter_mut() {
        if !is_zero::<V>(block) {
            is_empty = false;
            swap_within_eights::<V, 1>(block);
            swap_within_eights::<V, 8>(block);
        }
    }
    if is_empty && adds {
        return;
    }
    static ZERO: [BitRow; 64] = [BitRow::ZERO; 64];
    let [a, b, c, d] = std::array::from_fn(|index| blocks.get(index).unwrap_or(&ZERO));
    for row in 0..target.len().min(64) {
        let four = V::cross([V::of(&a[row]), V::of(&b[row]), V::of(&c[row]), V::of(&d[row])]);
        for (quarter, lanes) in four.into_iter().enumerate() {
            if let Some(row) = target.get_mut(row + 64 * quarter) {
                *row = if adds { lanes.or(V::of(row)) } else { lanes }.row();
            }
        }
    }
}

/// It looks at a few rows first, which nearly always tell.
#[inline(always)]
pub(super) fn is_zero<V: RowVector>(rows: &[BitRow]) -> bool {
    for rows in rows.chunks(16) {
        let mut any = V::splat(0);
        for row in rows {
            any = any.or(V::of(row));
        }
        if !any.is_zero() {
            return false;
        }
    }
    true
}

/// Half of a transposition of each column of words: three of the six binary digits of a bit's row change places with
/// those of its lane. The eight rows that this mixes lie `STEP` apart, and stay in registers meanwhile.
#[inline(always)]
fn swap_within_eights<V: RowVector, const STEP: usize>(block: &mut [BitRow; 64]) {
    for group in 0..8 {
        let (first, mut eight) = (group * 8 / STEP, [V::splat(0); 8]);
        for row in 0..8 {
            eight[row] = V::of(&block[first + row * STEP]);
        }
        swap_quadrants::<V, 4>(&mut eight, 4 * STEP as u32);
        swap_quadrants::<V, 2>(&mut eight, 2 * STEP as u32);
        swap_quadrants::<V, 1>(&mut eight, STEP as u32);
        for row in 0..8 {
            block[first + row * STEP] = eight[row].row();
        }
    }
}

/// In each square of twice `side` bits, swaps the two quadrants off the diagonal.
#[inline(always)]
fn swap_quadrants<V: RowVector, const APART: usize>(eight: &mut [V; 8], side: u32) {
    let left = V::splat(u64::MAX / ((1 << side) + 1));
    for pair in 0..4 {
        let row = pair / APART * 2 * APART + pair % APART;
        let change = eight[row].down(side).xor(eight[row + APART]).and(left);
        (eight[row], eight[row + APART]) = (eight[row].xor(change.up(side)), eight[row + APART].xor(change));
    }
}
