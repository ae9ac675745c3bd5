//! Reading blocks one configuration at a time: from a frozen level, where a part is a chunk, or from a checkpoint.

use super::layout::{Address, Layout};
use super::shape::Shape;
use super::tables::Tables;
use crate::error::{Error, Result};
use crate::puzzle::Puzzle;
use crate::ranking::subsets::members;
use crate::solvers::bfs::field::Atlas;
use crate::solvers::bfs::geometry::{Geometry, Numbering, Pieces};
use crate::solvers::bfs::kernel::Chunk;
use crate::solvers::bfs::stored::Cut;
use crate::system::control::Stop;
use crate::system::storage::mapping::FileWords;
use crate::system::storage::snapshot::Snapshot;
use crate::system::storage::{Shelf, Stem};

impl Tables {
    pub(super) fn freeze(&self, array: &[u64], shelf: &mut Shelf) -> Result<()> {
        let layout = &self.layout;
        (0..layout.chunks()).try_for_each(|part| {
            let low_count = layout.low_count(part);
            let chunk = Chunk::new(&layout.shape, low_count, &array[layout.words(part)]);
            if chunk.full_blocks() == layout.lows(low_count).len() {
                return shelf.put(part, &[]);
            }
            let is_empty = chunk.blocks.iter().all(|&word| word == 0);
            if is_empty { Ok(()) } else { shelf.put(part, bytemuck::cast_slice(chunk.blocks)) }
        })
    }

    fn word(&self, bytes: &[u8], index: usize) -> u64 {
        let full = || self.full_block[index % self.full_block.len()];
        bytes.as_chunks().0.get(index).map_or_else(full, |word| u64::from_ne_bytes(*word))
    }
}

impl Atlas for Tables {
    fn geometry(&self) -> &Geometry {
        &self.layout.geometry
    }

    fn contains(&self, _: u32, level: &Shelf, pieces: Pieces) -> Result<bool> {
        let Address { chunk, block, colouring } = self.layout.address(pieces);
        let index = block * self.layout.shape.stride + colouring / 64;
        Ok(level.get(chunk)?.is_some_and(|bytes| self.word(&bytes, index) >> (colouring % 64) & 1 == 1))
    }

    fn parts(&self, _: u32) -> usize {
        self.layout.chunks()
    }

    fn landmarks(&self, _: u32, part: usize) -> Option<u64> {
        Some(self.layout.high(part))
    }

    fn each_new(&self, _: u32, chunk: usize, newer: &[u8], older: Option<&[u8]>, take: &mut dyn FnMut(Pieces)) {
        let (layout, stride) = (&self.layout, self.layout.shape.stride);
        for index in 0..layout.lows(layout.low_count(chunk)).len() * stride {
            for bit in members(self.word(newer, index) & !older.map_or(0, |older| self.word(older, index))) {
                let pieces =
                    layout.pieces(Address { chunk, block: index / stride, colouring: index % stride * 64 + bit });
                take(pieces);
                if layout.is_doubled(chunk) {
                    take(layout.geometry.mirror_image(pieces));
                }
            }
        }
    }
}

/// The array of a checkpoint, left in its files, for a search that goes on with tiles.
pub(in crate::solvers::bfs) struct SavedBlocks {
    layout: Layout,
    parts: Vec<FileWords>,
}

impl SavedBlocks {
    pub(in crate::solvers::bfs) fn open(
        puzzle: &Puzzle,
        (cut, snapshot): &(Cut, Snapshot),
        stem: &Stem,
        stop: &Stop,
    ) -> Result<Self> {
        let shaped = |geometry| Some((Shape::new(&geometry, *cut)?, geometry));
        let unfit = || Error::damaged(&stem.folder.join(&stem.name), "has a layout that does not fit this puzzle");
        let (shape, geometry) = Geometry::new(puzzle, Numbering::ByRows).and_then(shaped).ok_or_else(unfit)?;
        snapshot.read(stem, shape.array_words() as usize, stop, |_| {})?;
        Ok(Self { layout: Layout::new(geometry, shape), parts: snapshot.map(stem)? })
    }

    /// The masks are numbered by rows.
    pub(in crate::solvers::bfs) fn contains(&self, pieces: Pieces) -> bool {
        let address = self.layout.address(pieces);
        let (word, bit) = self.layout.bit(address);
        let mut index = self.layout.words(address.chunk).start + word;
        for part in &self.parts {
            match part.get(index) {
                Some(word) => return word & bit != 0,
                None => index -= part.len(),
            }
        }
        false
    }
}
