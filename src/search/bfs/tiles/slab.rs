//! One thread's copy of a slab: the blocks that hold anything, side by side.

use super::side_index::LaneGroup;
use super::tile_moves::{TileMove, TileMoves};
use crate::error::Result;
use crate::ranking::subsets::members;
use crate::search::bfs::kernel::CompiledKernel;
use crate::search::bfs::kernel::rows::{BLOCK_REACH, NO_LANES, Row, Tile};
use crate::system::storage::mapping::Words;

const UNSEEN: u32 = u32::MAX;
const EMPTY: u32 = u32::MAX - 1;

pub(super) struct Slab {
    words: Words,
    /// The first row of each block.
    starts: Vec<u32>,
    seen: Vec<usize>,
    /// Where blocks were that are done with, by their number of low pieces. They are still in the cache.
    holes: Vec<Vec<u32>>,
    end: usize,
}

impl Slab {
    /// Memory is taken only as rows are used.
    pub(super) fn new(rows: usize, blocks: usize) -> Result<Self> {
        Ok(Self {
            words: Words::zeroed(4 * (rows + 3 * blocks + BLOCK_REACH))?,
            starts: vec![UNSEEN; blocks],
            seen: Vec::new(),
            holes: vec![Vec::new(); 65],
            end: 0,
        })
    }

    pub(super) fn clear(&mut self) {
        self.seen.drain(..).for_each(|block| self.starts[block] = UNSEEN);
        self.holes.iter_mut().for_each(Vec::clear);
        self.end = 0;
    }

    pub(super) fn has_seen(&self, block: usize) -> bool {
        self.starts[block] != UNSEEN
    }

    /// The rows of a block that is not empty, and all that follow them.
    #[inline]
    pub(super) fn block(&self, block: usize) -> Option<&[Row]> {
        let start = self.starts[block];
        (start < EMPTY).then(|| &bytemuck::cast_slice(&self.words)[start as usize..])
    }

    /// Hands `take` each tile move whose source is not empty, with its rows.
    #[inline]
    pub(super) fn each_inhabited<'a>(&'a self, ways_in: &[TileMove], mut take: impl FnMut(&TileMove, &'a [Row])) {
        let rows: &[Row] = bytemuck::cast_slice(&self.words);
        for batch in ways_in.chunks(64) {
            // Which are empty is as good as random, so that is worked out without branches.
            let start = |tile_move: &TileMove| self.starts[tile_move.source as usize];
            let inhabited =
                batch.iter().rev().fold(0, |mask, tile_move| 2 * mask + u64::from(start(tile_move) < EMPTY));
            members(inhabited).for_each(|index| take(&batch[index], &rows[start(&batch[index]) as usize..]));
        }
    }

    pub(super) fn mark_empty(&mut self, block: usize) {
        self.seen.push(block);
        self.starts[block] = EMPTY;
    }

    /// Makes room for a block, whose rows then hold leftovers.
    pub(super) fn add(&mut self, block: usize, tile_moves: &TileMoves) -> &mut [Row] {
        self.seen.push(block);
        self.starts[block] = self.holes[tile_moves.low_count(block)].pop().unwrap_or_else(|| {
            let end = self.end + tile_moves.rows(block).next_multiple_of(4);
            std::mem::replace(&mut self.end, end) as u32
        });
        &mut bytemuck::cast_slice_mut(&mut self.words)[self.starts[block] as usize..]
    }

    /// Gives up a block's room, and takes it for empty from now on.
    pub(super) fn release(&mut self, block: usize, tile_moves: &TileMoves) {
        if self.starts[block] < EMPTY {
            self.holes[tile_moves.low_count(block)].push(std::mem::replace(&mut self.starts[block], EMPTY));
        }
    }

    /// The rows of a block, which are added if need be.
    pub(super) fn block_mut(&mut self, block: usize, tile_moves: &TileMoves) -> &mut [Row] {
        if self.starts[block] >= EMPTY {
            self.add(block, tile_moves)[..tile_moves.rows(block)].fill(NO_LANES);
        }
        &mut bytemuck::cast_slice_mut(&mut self.words)[self.starts[block] as usize..]
    }

    /// Takes in a tile whose rows are this group.
    pub(super) fn write(&mut self, group: &LaneGroup, tile: &Tile, tile_moves: &TileMoves, kernel: &CompiledKernel) {
        for (block, span) in &group.spans {
            let rows = &tile[span.clone()];
            if self.starts[*block] < EMPTY || rows.iter().any(|row| *row != NO_LANES) {
                (kernel.rows.scatter)(rows, &group.rows[span.clone()], self.block_mut(*block, tile_moves));
            }
        }
    }

    /// Copies a group's rows to a tile, unless all their blocks are empty.
    pub(super) fn read(&self, group: &LaneGroup, tile: &mut Tile, kernel: &CompiledKernel) -> bool {
        if group.spans.iter().all(|(block, _)| self.starts[*block] >= EMPTY) {
            return false;
        }
        for (block, span) in &group.spans {
            match self.block(*block) {
                Some(rows) => (kernel.rows.gather)(rows, &group.rows[span.clone()], &mut tile[span.clone()]),
                None => tile[span.clone()].fill(NO_LANES),
            }
        }
        true
    }
}
