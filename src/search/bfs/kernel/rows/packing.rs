//! A tile as bytes.
//!
//! A full tile has none. Any other has a bitmap of its *mixed* rows, a bitmap of its full rows, the mixed rows, seven
//! spare bytes and a flag. If the flag is set the rows are *squeezed*: each word keeps only the bits that stand for
//! a configuration, in whole bytes.

use super::{BitRow, LANES, RowVector, Squeezer, Tile, has, words};

const BITMAPS: usize = 2 * size_of::<BitRow>();
const TRAILER: usize = 8;

/// Room for any tile, rounded up so that a masked offset needs no bounds check.
pub(crate) type Packed = [u8; OFFSETS + 32];
const OFFSETS: usize = 1 << 14;

/// What [`pack`] made of a tile.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct PackedSize {
    pub(crate) ones: u32,
    /// Every configuration of the tile is there, if only because it has none.
    pub(crate) is_full: bool,
    pub(crate) bytes: usize,
}

#[inline(always)]
fn bytes_of(mask: u64) -> usize {
    (mask.count_ones() as usize).div_ceil(8)
}

/// Clears the bits of `rows` that are not `valid`, and packs the rest.
#[inline(always)]
pub(crate) fn pack<V: RowVector, B: Squeezer>(
    rows: &mut [BitRow],
    valid: &Tile,
    squeeze: bool,
    packed: &mut Packed,
) -> PackedSize {
    let (mut mixed, mut full, mut missing, mut ones) = ([0u64; 4], [0u64; 4], V::splat(0), 0);
    for (quarter, (rows, valid)) in rows.chunks_mut(64).zip(valid.as_chunks::<64>().0).enumerate() {
        let (mut some, mut lacking) = (0u64, 0u64);
        for (row, valid) in rows.iter_mut().zip(valid).rev() {
            let bits = V::of(row).and(V::of(valid));
            let gaps = bits.xor(V::of(valid));
            (*row, missing) = (bits.row(), missing.or(gaps));
            (some, lacking) = (2 * some + u64::from(!bits.is_zero()), 2 * lacking + u64::from(!gaps.is_zero()));
        }
        (mixed[quarter], full[quarter]) = (some & lacking, some & !lacking);
        if some != 0 {
            ones += bytemuck::cast_slice::<_, u64>(rows).iter().map(|word| word.count_ones()).sum::<u32>();
        }
    }
    if ones == 0 || missing.is_zero() {
        return PackedSize { ones, is_full: missing.is_zero(), bytes: 0 };
    }
    packed[..BITMAPS].copy_from_slice(bytemuck::cast_slice(&[mixed, full]));
    let mut end = BITMAPS;
    for (quarter, mut left) in mixed.into_iter().enumerate() {
        while left != 0 {
            let index = (64 * quarter + left.trailing_zeros() as usize) % LANES;
            left &= left - 1;
            let (row, valid) = (words(&rows[index]), words(&valid[index]));
            for word in 0..4 {
                let bits = if squeeze { B::pack(row[word], valid[word]) } else { row[word] };
                packed[end % OFFSETS..][..8].copy_from_slice(&bits.to_le_bytes());
                end += if squeeze { bytes_of(valid[word]) } else { 8 };
            }
        }
    }
    packed[end..][..TRAILER].copy_from_slice(&u64::from(squeeze).to_be_bytes());
    PackedSize { ones, is_full: false, bytes: end + TRAILER }
}

#[inline(always)]
fn bitmaps(bytes: &[u8]) -> [BitRow; 2] {
    bytemuck::pod_read_unaligned(&bytes[..BITMAPS])
}

#[inline(always)]
fn word_at(bytes: &[u8], offset: usize) -> u64 {
    bytes[offset..offset + 8].first_chunk().map_or(0, |word| u64::from_le_bytes(*word))
}

/// Undoes [`pack`] for a tile that is not full. `rows` comes in as the valid bits.
#[inline(always)]
pub(crate) fn unpack<V: RowVector, B: Squeezer>(bytes: &[u8], rows: &mut Tile) {
    let ([mixed, full], is_squeezed, mut end) = (bitmaps(bytes), bytes.last() == Some(&1), BITMAPS);
    for (quarter, rows) in rows.as_chunks_mut::<64>().0.iter_mut().enumerate() {
        let mut left = words(&mixed)[quarter];
        let mut empty = !(left | words(&full)[quarter]);
        while empty != 0 {
            rows[empty.trailing_zeros() as usize] = V::splat(0).row();
            empty &= empty - 1;
        }
        while left != 0 {
            for word in bytemuck::cast_mut::<_, [u64; 4]>(&mut rows[left.trailing_zeros() as usize]) {
                let (bits, valid) = (word_at(bytes, end), *word);
                *word = if is_squeezed { B::spread(bits, valid) } else { bits };
                end += if is_squeezed { bytes_of(valid) } else { 8 };
            }
            left &= left - 1;
        }
    }
}

/// Where each mixed row of a packed tile starts.
pub(crate) fn row_offsets(bytes: &[u8], valid: &Tile) -> impl Iterator<Item = u16> {
    let ([mixed, _], is_squeezed) = (bitmaps(bytes), bytes.last() == Some(&1));
    let size = move |row: &BitRow| if is_squeezed { words(row).iter().map(|&word| bytes_of(word)).sum() } else { 32 };
    let sizes = (0..LANES).filter(move |&row| has(&mixed, row)).map(move |row| size(&valid[row]));
    sizes.scan(BITMAPS, |end, size| Some(std::mem::replace(end, *end + size) as u16))
}

/// One bit of a packed tile, whose row has these valid lanes. `offset` gives the start of the nth mixed row.
pub(crate) fn packed_bit(
    bytes: &[u8],
    (row, lane): (usize, usize),
    valid: &BitRow,
    offset: impl FnOnce(usize) -> u16,
) -> bool {
    let [mixed, full] = bitmaps(bytes);
    if !has(&mixed, row) {
        return has(&full, row);
    }
    let ones_below = |word: u64, bit: usize| (word & !(u64::MAX << (bit % 64))).count_ones() as usize;
    let before: u32 = words(&mixed)[..row / 64].iter().map(|word| word.count_ones()).sum();
    let start = usize::from(offset(before as usize + ones_below(words(&mixed)[row / 64], row)));
    let bit = match bytes.last() {
        Some(1) => {
            let skipped: usize = words(valid)[..lane / 64].iter().map(|&word| bytes_of(word)).sum();
            8 * skipped + ones_below(words(valid)[lane / 64], lane)
        }
        _ => lane,
    };
    bytes[start + bit / 8] >> (bit % 8) & 1 == 1
}
