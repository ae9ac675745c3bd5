//! Reading blocks one configuration at a time: from a frozen level, where a part is a chunk, or from a checkpoint.

use super::index::{Address, BlockIndex};
use super::shape::BlockShape;
use super::tables::Tables;
use crate::error::{Error, Result};
use crate::puzzle::Puzzle;
use crate::ranking::subsets::members;
use crate::search::bfs::kernel::Chunk;
use crate::search::bfs::layout::LevelReader;
use crate::search::bfs::masks::{Bitboards, MaskGraph, Numbering};
use crate::search::bfs::saved_arrays::BlockParams;
use crate::system::control::Cancel;
use crate::system::storage::mapping::FileWords;
use crate::system::storage::snapshot::Snapshot;
use crate::system::storage::{FilePrefix, SpillMap};

impl Tables {
    pub(super) fn snapshot_level(&self, array: &[u64], spill_map: &mut SpillMap) -> Result<()> {
        let block_index = &self.block_index;
        (0..block_index.chunks()).try_for_each(|part| {
            let low_count = block_index.low_count(part);
            let chunk = Chunk::new(&block_index.shape, low_count, &array[block_index.words(part)]);
            if chunk.full_blocks() == block_index.lows(low_count).len() {
                return spill_map.put(part, &[]);
            }
            let is_empty = chunk.blocks.iter().all(|&word| word == 0);
            if is_empty { Ok(()) } else { spill_map.put(part, bytemuck::cast_slice(chunk.blocks)) }
        })
    }

    fn word(&self, bytes: &[u8], index: usize) -> u64 {
        let full = || self.full_block[index % self.full_block.len()];
        bytes.as_chunks().0.get(index).map_or_else(full, |word| u64::from_ne_bytes(*word))
    }
}

impl LevelReader for Tables {
    fn masks(&self) -> &MaskGraph {
        &self.block_index.masks
    }

    fn contains(&self, _: u32, level: &SpillMap, pieces: Bitboards) -> Result<bool> {
        let Address { chunk, block, colouring } = self.block_index.address(pieces);
        let index = block * self.block_index.shape.stride + colouring / 64;
        Ok(level.get(chunk)?.is_some_and(|bytes| self.word(&bytes, index) >> (colouring % 64) & 1 == 1))
    }

    fn parts(&self, _: u32) -> usize {
        self.block_index.chunks()
    }

    fn common_squares(&self, _: u32, part: usize) -> Option<u64> {
        Some(self.block_index.high(part))
    }

    fn each_new(&self, _: u32, chunk: usize, newer: &[u8], older: Option<&[u8]>, take: &mut dyn FnMut(Bitboards)) {
        let (block_index, stride) = (&self.block_index, self.block_index.shape.stride);
        for index in 0..block_index.lows(block_index.low_count(chunk)).len() * stride {
            for bit in members(self.word(newer, index) & !older.map_or(0, |older| self.word(older, index))) {
                let pieces =
                    block_index.pieces(Address { chunk, block: index / stride, colouring: index % stride * 64 + bit });
                take(pieces);
                if block_index.is_doubled(chunk) {
                    take(block_index.masks.mirror_image(pieces));
                }
            }
        }
    }
}

/// The array of a checkpoint, left in its files, for a search that goes on with tiles.
pub(crate) struct SavedBlocks {
    block_index: BlockIndex,
    parts: Vec<FileWords>,
}

impl SavedBlocks {
    pub(crate) fn open(
        puzzle: &Puzzle,
        (cut, snapshot): &(BlockParams, Snapshot),
        prefix: &FilePrefix,
        stop: &Cancel,
    ) -> Result<Self> {
        let shaped = |masks| Some((BlockShape::new(&masks, *cut)?, masks));
        let unfit = || Error::damaged(&prefix.folder.join(&prefix.name), "has a layout that does not fit this puzzle");
        let (shape, masks) = MaskGraph::new(puzzle, Numbering::ByRows).and_then(shaped).ok_or_else(unfit)?;
        snapshot.read(prefix, shape.array_words() as usize, stop, |_| {})?;
        Ok(Self { block_index: BlockIndex::new(masks, shape), parts: snapshot.map(prefix)? })
    }

    /// The masks are numbered by rows.
    pub(crate) fn contains(&self, pieces: Bitboards) -> bool {
        let address = self.block_index.address(pieces);
        let (word, bit) = self.block_index.bit(address);
        let mut index = self.block_index.words(address.chunk).start + word;
        for part in &self.parts {
            match part.get(index) {
                Some(word) => return word & bit != 0,
                None => index -= part.len(),
            }
        }
        false
    }
}
