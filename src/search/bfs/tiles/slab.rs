//! One thread's copy of a slab: the ranges that hold anything, side by side.

use super::moves::{RangeMove, RangeMoves};
use super::side_index::LaneGroup;
use crate::error::Result;
use crate::ranking::subsets::members;
use crate::search::bfs::kernel::CompiledKernel;
use crate::search::bfs::kernel::rows::{BitRow, NO_LANES, RANGE_REACH, Tile};
use crate::system::storage::mapping::Words;

const UNSEEN: u32 = u32::MAX;
const EMPTY: u32 = u32::MAX - 1;

pub(super) struct Slab {
    words: Words,
    /// The first row of each range.
    starts: Vec<u32>,
    seen: Vec<usize>,
    /// Where ranges were that are done with, by their number of low pieces. They are still in the cache.
    holes: Vec<Vec<u32>>,
    end: usize,
}

impl Slab {
    /// Memory is taken only as rows are used.
    pub(super) fn new(rows: usize, ranges: usize) -> Result<Self> {
        Ok(Self {
            words: Words::zeroed(4 * (rows + 3 * ranges + RANGE_REACH))?,
            starts: vec![UNSEEN; ranges],
            seen: Vec::new(),
            holes: vec![Vec::new(); 65],
            end: 0,
        })
    }

    pub(super) fn clear(&mut self) {
        self.seen.drain(..).for_each(|range| self.starts[range] = UNSEEN);
        self.holes.iter_mut().for_each(Vec::clear);
        self.end = 0;
    }

    pub(super) fn has_seen(&self, range: usize) -> bool {
        self.starts[range] != UNSEEN
    }

    /// The rows of a range that is not empty, and all that follow them.
    #[inline]
    pub(super) fn range(&self, range: usize) -> Option<&[BitRow]> {
        let start = self.starts[range];
        (start < EMPTY).then(|| &bytemuck::cast_slice(&self.words)[start as usize..])
    }

    /// Hands `take` each range move whose source is not empty, with its rows.
    #[inline]
    pub(super) fn each_non_empty<'a>(&'a self, incoming: &[RangeMove], mut take: impl FnMut(&RangeMove, &'a [BitRow])) {
        let rows: &[BitRow] = bytemuck::cast_slice(&self.words);
        for batch in incoming.chunks(64) {
            // Which are empty is as good as random, so that is worked out without branches.
            let start = |step: &RangeMove| self.starts[step.source as usize];
            let non_empty = batch.iter().rev().fold(0, |mask, step| 2 * mask + u64::from(start(step) < EMPTY));
            members(non_empty).for_each(|index| take(&batch[index], &rows[start(&batch[index]) as usize..]));
        }
    }

    pub(super) fn mark_empty(&mut self, range: usize) {
        self.seen.push(range);
        self.starts[range] = EMPTY;
    }

    /// Makes room for a range, whose rows then hold leftovers.
    pub(super) fn add(&mut self, range: usize, moves: &RangeMoves) -> &mut [BitRow] {
        self.seen.push(range);
        self.starts[range] = self.holes[moves.low_count(range)].pop().unwrap_or_else(|| {
            let end = self.end + moves.rows(range).next_multiple_of(4);
            std::mem::replace(&mut self.end, end) as u32
        });
        &mut bytemuck::cast_slice_mut(&mut self.words)[self.starts[range] as usize..]
    }

    /// Gives up a range's room, and takes it for empty from now on.
    pub(super) fn release(&mut self, range: usize, moves: &RangeMoves) {
        if self.starts[range] < EMPTY {
            self.holes[moves.low_count(range)].push(std::mem::replace(&mut self.starts[range], EMPTY));
        }
    }

    /// The rows of a range, which are added if need be.
    pub(super) fn range_mut(&mut self, range: usize, moves: &RangeMoves) -> &mut [BitRow] {
        if self.starts[range] >= EMPTY {
            self.add(range, moves)[..moves.rows(range)].fill(NO_LANES);
        }
        &mut bytemuck::cast_slice_mut(&mut self.words)[self.starts[range] as usize..]
    }

    /// Takes in a tile whose rows are this group.
    pub(super) fn write(&mut self, group: &LaneGroup, tile: &Tile, moves: &RangeMoves, kernel: &CompiledKernel) {
        for (range, span) in &group.spans {
            let rows = &tile[span.clone()];
            if self.starts[*range] < EMPTY || rows.iter().any(|row| *row != NO_LANES) {
                (kernel.scatter)(rows, &group.rows[span.clone()], self.range_mut(*range, moves));
            }
        }
    }

    /// Copies a group's rows to a tile, unless all their ranges are empty.
    pub(super) fn read(&self, group: &LaneGroup, tile: &mut Tile, kernel: &CompiledKernel) -> bool {
        if group.spans.iter().all(|(range, _)| self.starts[*range] >= EMPTY) {
            return false;
        }
        for (range, span) in &group.spans {
            match self.range(*range) {
                Some(rows) => (kernel.gather)(rows, &group.rows[span.clone()], &mut tile[span.clone()]),
                None => tile[span.clone()].fill(NO_LANES),
            }
        }
        true
    }
}
