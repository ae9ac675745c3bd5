//! Playing moves on a range of rows: each is an AND and an OR.

use super::{BitRow, RowVector};

/// Rows that must follow the start of any range in its buffer. Then no 16-bit offset needs a bounds check.
pub(crate) const RANGE_REACH: usize = (1 << 14) + 4;

const BATCH: usize = 8;

type RangeWords = [u64; 4 * RANGE_REACH];

/// A row of the target range and the row of a source range that feeds it, as offsets in words.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RowPair {
    target: u16,
    source: u16,
}

/// Moves that pass over the same low squares, and so are open in the same lanes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RowBatch {
    /// An index into the lanes that each path is open in.
    path: u32,
    pairs: [RowPair; BATCH],
}

impl RowBatch {
    /// Doing a pair twice does no harm, so the last batch is filled up with the first pairs. One pair over and over
    /// would wait for its own result each time.
    pub(crate) fn all(path: usize, pairs: &[RowPair]) -> impl Iterator<Item = Self> {
        let batch = |start: usize| std::array::from_fn(|index| pairs[(start + index) % pairs.len()]);
        (0..pairs.len()).step_by(BATCH).map(move |start| Self { path: path as u32, pairs: batch(start) })
    }
}

impl RowPair {
    pub(crate) fn new(target: usize, source: usize) -> Self {
        debug_assert!(target.max(source) < 1 << 14);
        Self { target: 4 * target as u16, source: 4 * source as u16 }
    }
}

/// A source range whose every row feeds the target's row of the same number, in these lanes.
#[derive(Clone, Copy)]
pub(crate) struct RowCursor<'a> {
    pub(crate) lanes: BitRow,
    pub(crate) source: &'a [BitRow],
}

/// A source range that feeds the target by a list of pairs, in these lanes.
#[derive(Clone, Copy)]
pub(crate) struct Feed<'a> {
    pub(crate) lanes: BitRow,
    pub(crate) source: &'a [BitRow],
    pub(crate) batches: &'a [RowBatch],
}

/// Sets the first `rows` of `target` to all that the cursors and feeds give. It may spoil three more.
#[inline(always)]
pub(crate) fn play<V: RowVector>(
    cursors: &[RowCursor],
    feeds: &[Feed],
    open: &[BitRow],
    target: &mut [BitRow],
    rows: usize,
) {
    let (eights, rest) = target[..rows.next_multiple_of(4)].as_chunks_mut::<8>();
    for (index, eight) in eights.iter_mut().enumerate() {
        sum::<V, 8>(cursors, 8 * index, eight);
    }
    if let Some(four) = rest.first_chunk_mut() {
        sum::<V, 4>(cursors, 8 * eights.len(), four);
    }
    let target: &mut RangeWords = &mut bytemuck::cast_slice_mut(&mut target[..RANGE_REACH]).as_chunks_mut().0[0];
    for feed in feeds {
        let source: &RangeWords = &bytemuck::cast_slice(&feed.source[..RANGE_REACH]).as_chunks().0[0];
        let feed_lanes = V::of(&feed.lanes);
        for batch in feed.batches {
            let lanes = feed_lanes.and(V::of(&open[batch.path as usize]));
            for pair in &batch.pairs {
                // Both are always there. `as_chunks` would be as fast, but ten times slower in the tests.
                let source = source[usize::from(pair.source)..].first_chunk();
                if let (Some(source), Some(target)) = (source, target[usize::from(pair.target)..].first_chunk_mut()) {
                    *target = V::load(source).and(lanes).or(V::load(target)).words();
                }
            }
        }
    }
}

/// Sets so many rows, which stay in registers meanwhile, to what the cursors give from row `start` on.
#[inline(always)]
fn sum<V: RowVector, const ROWS: usize>(cursors: &[RowCursor], start: usize, target: &mut [BitRow; ROWS]) {
    let mut sums = [V::splat(0); ROWS];
    for cursor in cursors {
        let (lanes, source) = (V::of(&cursor.lanes), &cursor.source[start..start + ROWS]);
        for row in 0..ROWS {
            sums[row] = sums[row].or(V::of(&source[row]).and(lanes));
        }
    }
    for row in 0..ROWS {
        target[row] = sums[row].row();
    }
}
