//! Reading blocks one configuration at a time: from the snapshot of a level, where a part is a chunk, or from a
//! checkpoint.

use super::index::{Address, BlockIndex};
use super::shape::BlockShape;
use super::tables::BlockTables;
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

impl BlockTables {
    pub(super) fn snapshot_level(&self, array: &[u64], level: &mut SpillMap) -> Result<()> {
        let index = &self.index;
        (0..index.chunks()).try_for_each(|part| {
            let low_count = index.low_count(part);
            let chunk = Chunk::new(&index.shape, low_count, &array[index.words(part)]);
            if chunk.full_blocks() == index.lows(low_count).len() {
                return level.put(part, &[]);
            }
            let is_empty = chunk.blocks.iter().all(|&word| word == 0);
            if is_empty { Ok(()) } else { level.put(part, bytemuck::cast_slice(chunk.blocks)) }
        })
    }

    fn word(&self, bytes: &[u8], at: usize) -> u64 {
        let full = || self.full_block[at % self.full_block.len()];
        bytes.as_chunks().0.get(at).map_or_else(full, |word| u64::from_ne_bytes(*word))
    }
}

impl LevelReader for BlockTables {
    fn masks(&self) -> &MaskGraph {
        &self.index.masks
    }

    fn contains(&self, _: u32, level: &SpillMap, pieces: Bitboards) -> Result<bool> {
        let Address { chunk, block, colouring } = self.index.address(pieces);
        let at = block * self.index.shape.stride + colouring / 64;
        Ok(level.get(chunk)?.is_some_and(|bytes| self.word(&bytes, at) >> (colouring % 64) & 1 == 1))
    }

    fn parts(&self, _: u32) -> usize {
        self.index.chunks()
    }

    fn common_squares(&self, _: u32, part: usize) -> Option<u64> {
        Some(self.index.high(part))
    }

    fn each_new(&self, _: u32, chunk: usize, newer: &[u8], older: Option<&[u8]>, take: &mut dyn FnMut(Bitboards)) {
        let (index, stride) = (&self.index, self.index.shape.stride);
        for at in 0..index.lows(index.low_count(chunk)).len() * stride {
            for bit in members(self.word(newer, at) & !older.map_or(0, |older| self.word(older, at))) {
                let pieces = index.pieces(Address { chunk, block: at / stride, colouring: at % stride * 64 + bit });
                take(pieces);
                if index.is_doubled(chunk) {
                    take(index.masks.mirror_image(pieces));
                }
            }
        }
    }
}

/// The array of a checkpoint, left in its files, for a search that goes on with tiles.
pub(crate) struct SavedBlocks {
    index: BlockIndex,
    parts: Vec<FileWords>,
}

impl SavedBlocks {
    pub(crate) fn open(
        puzzle: &Puzzle,
        (params, snapshot): &(BlockParams, Snapshot),
        prefix: &FilePrefix,
        stop: &Cancel,
    ) -> Result<Self> {
        let shaped = |masks| Some((BlockShape::new(&masks, *params)?, masks));
        let unfit = || Error::damaged(&prefix.folder.join(&prefix.name), "has a layout that does not fit this puzzle");
        let (shape, masks) = MaskGraph::new(puzzle, Numbering::ByRows).and_then(shaped).ok_or_else(unfit)?;
        snapshot.read(prefix, shape.array_words() as usize, stop, |_| {})?;
        Ok(Self { index: BlockIndex::new(masks, shape), parts: snapshot.map(prefix)? })
    }

    /// The masks are numbered by rows.
    pub(crate) fn contains(&self, pieces: Bitboards) -> bool {
        let address = self.index.address(pieces);
        let (word, bit) = self.index.bit(address);
        let mut at = self.index.words(address.chunk).start + word;
        for part in &self.parts {
            match part.get(at) {
                Some(word) => return word & bit != 0,
                None => at -= part.len(),
            }
        }
        false
    }
}
