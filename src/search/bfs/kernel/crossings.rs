//! Moves that change both the row and the lane of a bit. They keep the order of the lanes, so the sender squeezes out
//! those that move, and the receiver spreads them over those that they become.
//!
//! What passes between is a series of batches. A batch is its numbers of rows and of segments, and each target row, all
//! in 32 bits. Then each segment has its target word in 32 bits, its target lanes in 64, and for each row its squeezed
//! bits, in as few bytes as hold them. All is little-endian.

use super::rows::{BitRow, NO_LANES, Squeezer, words};
use super::strips::{Pair, prefetch_ahead};
use super::vector::RowVector;

/// The rows of a batch stay in the first cache.
const BATCH: usize = 128;
const SEGMENT_HEADER: usize = 12;

/// Lanes of one word of a strip, and as many of one word of a matrix's side.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Segment {
    pub(crate) source_word: u32,
    pub(crate) target_word: u32,
    pub(crate) source: u64,
    pub(crate) target: u64,
}

#[inline(always)]
fn width(lanes: u64) -> usize {
    (lanes.count_ones() as usize).div_ceil(8)
}

/// Calls a loop that is compiled for this width.
macro_rules! by_width {
    ($width:expr, $loop:ident $arguments:tt) => {
        by_width!($width, $loop $arguments, 1 2 3 4 5 6 7)
    };
    ($width:expr, $loop:ident $arguments:tt, $($bytes:literal)*) => {
        match $width {
            $($bytes => $loop::<B, $bytes> $arguments,)*
            _ => $loop::<B, 8> $arguments,
        }
    };
}

/// Adds to `bytes` what these pairs of rows take out of a strip. `lanes` has the sources of all segments.
#[inline(always)]
pub(super) fn pack_crossing<V: RowVector, B: Squeezer>(
    pairs: &[Pair],
    (lanes, segments): (&BitRow, &[Segment]),
    source: &[BitRow],
    (batch, bytes): &mut (Batch, Vec<u8>),
) {
    let lanes = V::of(lanes);
    for pairs in pairs.chunks(BATCH) {
        let mut count = 0;
        for pair in pairs {
            let row = V::of(&source[pair.source as usize]);
            (batch.rows[count % BATCH], batch.targets[count % BATCH]) = (row.row(), pair.target);
            count += usize::from(!row.and(lanes).is_zero());
        }
        if count == 0 {
            continue;
        }
        bytes.extend_from_slice(bytemuck::cast_slice(&[count as u32, segments.len() as u32]));
        bytes.extend_from_slice(bytemuck::cast_slice(&batch.targets[..count]));
        let start = bytes.len();
        bytes.resize(start + segments.iter().map(|it| SEGMENT_HEADER + count * width(it.target)).sum::<usize>(), 0);
        let mut rest = &mut bytes[start..];
        for segment in segments {
            let (rows, width) = (&batch.rows[..count], width(segment.target));
            let (header, squeezed) = rest.split_at_mut(SEGMENT_HEADER);
            header[..4].copy_from_slice(&segment.target_word.to_le_bytes());
            header[4..].copy_from_slice(&segment.target.to_le_bytes());
            by_width!(width, squeeze(rows, segment, squeezed));
            rest = &mut squeezed[count * width..];
        }
    }
}

/// Working space.
pub(crate) struct Batch {
    rows: [BitRow; BATCH],
    targets: [u32; BATCH],
}

impl Default for Batch {
    fn default() -> Self {
        Self { rows: [NO_LANES; BATCH], targets: [0; BATCH] }
    }
}

#[inline(always)]
fn squeeze<B: Squeezer, const WIDTH: usize>(rows: &[BitRow], segment: &Segment, squeezed: &mut [u8]) {
    let (word, lanes) = (segment.source_word as usize % 4, segment.source);
    for (row, bits) in rows.iter().zip(squeezed.as_chunks_mut::<WIDTH>().0) {
        bits.copy_from_slice(&B::pack(words(row)[word], lanes).to_le_bytes()[..WIDTH]);
    }
}

/// Adds packed crossings to strips that start `stride` rows apart, and have so many words of lanes each.
#[inline(always)]
pub(super) fn add_crossing<B: Squeezer>(mut bytes: &[u8], [stride, words]: [usize; 2], strips: &mut [BitRow]) {
    while let Some((counts, rest)) = bytes.split_first_chunk::<8>() {
        let [count, segments] = bytemuck::cast::<_, [u32; 2]>(*counts).map(|count| count as usize);
        let rows;
        (rows, bytes) = rest.split_at(4 * count);
        for _ in 0..segments {
            let (word, lanes): (u32, u64) =
                (bytemuck::pod_read_unaligned(&bytes[..4]), bytemuck::pod_read_unaligned(&bytes[4..SEGMENT_HEADER]));
            let (strip, word, width) = (word / words as u32, (word % words as u32) as usize, width(lanes));
            let (squeezed, strip) = (&bytes[SEGMENT_HEADER..], &mut strips[strip as usize * stride..]);
            prefetch_ahead(squeezed, count * width);
            by_width!(width, spread(rows, squeezed, (word, lanes), strip));
            bytes = &squeezed[count * width..];
        }
    }
}

#[inline(always)]
fn spread<B: Squeezer, const WIDTH: usize>(
    rows: &[u8],
    squeezed: &[u8],
    (word, lanes): (usize, u64),
    strip: &mut [BitRow],
) {
    let strip: &mut [[u64; 4]] = bytemuck::cast_slice_mut(strip);
    for (row, bits) in rows.as_chunks().0.iter().zip(squeezed.as_chunks::<WIDTH>().0) {
        let mut whole = [0; 8];
        whole[..WIDTH].copy_from_slice(bits);
        strip[u32::from_le_bytes(*row) as usize][word % 4] |= B::spread(u64::from_le_bytes(whole), lanes);
    }
}
