//! The loops of the layout by regions. A *strip* is any number of rows, whose first so many lanes are all valid.
//!
//! Packed, it is its *mixed* rows, in as few bytes as hold those lanes; for each 64 rows a word that marks the mixed ones
//! and a word that marks the full ones, little-endian; and a label, which is the caller's. A full strip is only a label.
//! A row that is empty or full may be among the mixed ones.

use super::rows::{BitRow, NO_LANES, first_lanes};
use super::transpose::is_zero;
use super::vector::RowVector;

/// With the two words before it, this lets any row be read as 32 bytes.
pub(crate) const LABEL_BYTES: usize = 16;
const MARK_BYTES: usize = 16;
const ROW_BYTES: usize = size_of::<BitRow>();

/// A row, and the row that a move takes it to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Pair {
    pub(crate) source: u32,
    pub(crate) target: u32,
}

#[inline(always)]
pub(super) fn or_rows<V: RowVector>(pairs: &[Pair], lanes: &BitRow, source: &[BitRow], target: &mut [BitRow]) {
    let lanes = V::of(lanes);
    for pair in pairs {
        let row = &mut target[pair.target as usize];
        *row = V::of(&source[pair.source as usize]).and(lanes).or(V::of(row)).row();
    }
}

fn marks_bytes(rows: usize) -> usize {
    rows.div_ceil(64) * MARK_BYTES
}

/// How many rows' worth of room it takes to pack so many.
pub(crate) fn packing_rows(rows: usize) -> usize {
    rows + 1 + (marks_bytes(rows) + LABEL_BYTES).div_ceil(ROW_BYTES)
}

/// Gives the length, with room for the label at its end, or 0 for an empty strip.
#[inline(always)]
pub(super) fn pack_strip<V: RowVector>(rows: &[BitRow], lanes: usize, packed: &mut [u8]) -> usize {
    let (valid, width) = (V::of(&first_lanes(lanes)), lanes.div_ceil(8));
    let (body, marks) = packed.split_at_mut((rows.len() + 1) * ROW_BYTES);
    let (mut end, mut full_rows) = (0, 0);
    for (rows, marks) in rows.chunks(64).zip(marks.as_chunks_mut::<MARK_BYTES>().0) {
        let (mut some, mut lacking) = (0u64, 0u64);
        // Where a sample has only mixed rows, sorting out the others costs more than it saves.
        let mut is_dense = true;
        for third in 0..4 {
            let row = V::of(&rows[(rows.len() - 1) * third / 3]);
            is_dense &= !row.is_zero() & !row.xor(valid).is_zero();
        }
        if is_dense {
            for row in rows {
                body[end..end + ROW_BYTES].copy_from_slice(bytemuck::bytes_of(&V::of(row).words()));
                end += width;
            }
            (some, lacking) = (u64::MAX, u64::MAX);
        } else if !is_zero::<V>(rows) {
            for row in rows {
                let row = V::of(row);
                let (has_some, lacks_some) = (u64::from(!row.is_zero()), u64::from(!row.xor(valid).is_zero()));
                // Whether a row is mixed is as good as random, so each is written, and most are written over.
                body[end..end + ROW_BYTES].copy_from_slice(bytemuck::bytes_of(&row.words()));
                end += width * (has_some & lacks_some) as usize;
                (some, lacking) = (2 * some + has_some, 2 * lacking + lacks_some);
            }
        }
        let [mixed, full] = [some & lacking, some & !lacking].map(|marks| marks.reverse_bits() >> (64 - rows.len()));
        *marks = bytemuck::cast([mixed, full]);
        full_rows += full.count_ones() as usize;
    }
    match (end, full_rows) {
        (0, 0) => 0,
        _ if full_rows == rows.len() => LABEL_BYTES,
        _ => {
            let (start, length) = (body.len(), marks_bytes(rows.len()));
            packed.copy_within(start..start + length, end);
            end + length + LABEL_BYTES
        }
    }
}

/// The mixed rows of a strip that is not full, and its marks.
#[inline(always)]
fn parts(packed: &[u8], rows: usize) -> (&[u8], impl Iterator<Item = [u64; 2]>) {
    let (body, rest) = packed.split_at(packed.len() - LABEL_BYTES - marks_bytes(rows));
    (body, rest[..marks_bytes(rows)].as_chunks::<MARK_BYTES>().0.iter().map(|marks| bytemuck::cast(*marks)))
}

/// A message comes from memory, and the processor stops fetching ahead at every page.
#[inline(always)]
pub(super) fn prefetch_ahead(rest: &[u8], length: usize) {
    const DISTANCE: usize = 2048;
    super::prefetch(&rest[DISTANCE.min(rest.len())..(DISTANCE + length).min(rest.len())]);
}

#[inline(always)]
pub(super) fn unpack_strip<V: RowVector>(packed: &[u8], lanes: usize, rows: &mut [BitRow]) {
    let (all, width, mut end) = (first_lanes(lanes), lanes.div_ceil(8), 0);
    if packed.len() <= LABEL_BYTES {
        return rows.fill(all);
    }
    let (valid, marks) = (V::of(&all), parts(packed, rows.len()).1);
    for (rows, [mut mixed, mut full]) in rows.chunks_mut(64).zip(marks) {
        prefetch_ahead(&packed[end..], mixed.count_ones() as usize * width);
        if mixed.count_ones() as usize == rows.len() {
            for row in rows {
                *row = V::load(&bytemuck::pod_read_unaligned(&packed[end..end + ROW_BYTES])).and(valid).row();
                end += width;
            }
            continue;
        }
        rows.fill(NO_LANES);
        while full != 0 {
            rows[full.trailing_zeros() as usize] = valid.row();
            full &= full - 1;
        }
        while mixed != 0 {
            let row = V::load(&bytemuck::pod_read_unaligned(&packed[end..end + ROW_BYTES]));
            rows[mixed.trailing_zeros() as usize] = row.and(valid).row();
            (mixed, end) = (mixed & (mixed - 1), end + width);
        }
    }
}

/// The bits that are set in a packed strip.
#[inline(always)]
pub(super) fn strip_ones(packed: &[u8], rows: usize, lanes: usize) -> u64 {
    if packed.len() <= LABEL_BYTES {
        return (rows * lanes) as u64;
    }
    let (body, marks) = parts(packed, rows);
    let (whole_words, rest) = body.as_chunks::<8>();
    let mut ones = 0;
    for word in whole_words {
        ones += u64::from(u64::from_ne_bytes(*word).count_ones());
    }
    for [_, full] in marks {
        ones += u64::from(full.count_ones()) * lanes as u64;
    }
    ones + rest.iter().map(|byte| u64::from(byte.count_ones())).sum::<u64>()
}

/// One bit of a packed strip of so many rows and lanes.
pub(crate) fn strip_bit(packed: &[u8], (rows, lanes): (usize, usize), (row, lane): (usize, usize)) -> bool {
    if packed.len() <= LABEL_BYTES {
        return true;
    }
    let ((body, mut marks), bit) = (parts(packed, rows), 1 << (row % 64));
    let before: u32 = marks.by_ref().take(row / 64).map(|[mixed, _]| mixed.count_ones()).sum();
    let [mixed, full] = marks.next().unwrap_or_default();
    let start = (before + (mixed & (bit - 1)).count_ones()) as usize * lanes.div_ceil(8);
    full & bit != 0 || mixed & bit != 0 && body[start + lane / 8] >> (lane % 8) & 1 == 1
}
