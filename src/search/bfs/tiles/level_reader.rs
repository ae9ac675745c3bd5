//! Reading the snapshot of a level of tiles. A part is a tile: its rows are a slab of the side that has just moved, and
//! its lanes any group of the other. It is kept as it was packed, followed by where each mixed row starts and their
//! number.

use super::matrix::Matrix;
use super::side_index::{LaneGroup, SideIndex};
use super::worker::TileKind;
use crate::error::Result;
use crate::puzzle::Side;
use crate::ranking::subsets::members;
use crate::search::bfs::kernel::rows::{LANES, NO_LANES, packed_bit, row_offsets, words};
use crate::search::bfs::layout::LevelReader;
use crate::search::bfs::masks::{Bitboards, MaskGraph};
use crate::system::storage::{Message, SpillMap};

/// The packed tile, and its offsets.
fn split(part: &[u8]) -> (&[u8], &[[u8; 2]]) {
    let Some((rest, count)) = part.split_last_chunk() else { return (&[], &[]) };
    let (tile, offsets) = rest.split_at(rest.len() - 2 * usize::from(u16::from_ne_bytes(*count)));
    (tile, offsets.as_chunks().0)
}

impl Matrix {
    /// The side that has just moved, its side index, and the other's.
    fn sides(&self, ply: u32) -> (Side, &SideIndex, &SideIndex) {
        let mover = Self::mover(self.last_pass(ply));
        (mover, self.side_index(mover), self.side_index(mover.other()))
    }

    /// A part's slab, its rows and its lanes.
    fn groups(&self, ply: u32, part: usize) -> (usize, &LaneGroup, &LaneGroup) {
        let (_, movers, others) = self.sides(ply);
        let slab = part / others.groups.len();
        (slab, &movers.groups[movers.slabs[slab]], &others.groups[part % others.groups.len()])
    }

    pub(super) fn snapshot_level(
        &self,
        ply: u32,
        receiver: usize,
        message: Message,
        level: &mut SpillMap,
    ) -> Result<()> {
        let Some(group) = TileKind::Reached.group(&message) else { return Ok(()) };
        let part = receiver * self.sides(ply).2.groups.len() + group;
        let mut bytes = message.bytes.to_vec();
        if !bytes.is_empty() {
            let ((_, rows, lanes), mut valid) = (self.groups(ply, part), [NO_LANES; LANES]);
            rows.valid(lanes, &self.kernel, &mut valid);
            bytes.extend(row_offsets(message.bytes, &valid).flat_map(u16::to_ne_bytes));
            bytes.extend((((bytes.len() - message.bytes.len()) / 2) as u16).to_ne_bytes());
        }
        level.put(part, &bytes)
    }
}

impl LevelReader for Matrix {
    fn masks(&self) -> &MaskGraph {
        &self.masks
    }

    fn leaves_some_out(&self) -> bool {
        self.tiling.by_regions
    }

    fn contains(&self, ply: u32, level: &SpillMap, pieces: Bitboards) -> Result<bool> {
        let (mover, _, others) = self.sides(ply);
        // The address is in the slab that would receive the tile, and so has rows and lanes exchanged.
        let Some(address) = self.address(mover.other(), pieces, SideIndex::place) else { return Ok(false) };
        let part = address.slab * others.groups.len() + address.group;
        Ok(level.get(part)?.is_some_and(|bytes| {
            let ((tile, offsets), (_, rows, lanes)) = (split(&bytes), self.groups(ply, part));
            let offset = |mixed: usize| u16::from_ne_bytes(offsets[mixed]);
            tile.is_empty()
                || packed_bit(tile, (address.lane, address.row), &lanes.clear_of(rows.sets[address.lane]), offset)
        }))
    }

    fn parts(&self, ply: u32) -> usize {
        let (_, movers, others) = self.sides(ply);
        movers.slabs.len() * others.groups.len()
    }

    fn common_squares(&self, ply: u32, part: usize) -> Option<u64> {
        let (_, rows, lanes) = self.groups(ply, part);
        rows.may_join(lanes, self.masks.pieces).then_some(rows.core | lanes.core)
    }

    fn each_new(&self, ply: u32, part: usize, newer: &[u8], older: Option<&[u8]>, take: &mut dyn FnMut(Bitboards)) {
        let ((mover, movers, _), (slab, rows, lanes)) = (self.sides(ply), self.groups(ply, part));
        let (mut new, mut old) = ([NO_LANES; LANES], [NO_LANES; LANES]);
        self.unpack(split(newer).0, rows, lanes, &mut new);
        older.inspect(|older| self.unpack(split(older).0, rows, lanes, &mut old));
        for ((new, old), &set) in new.iter().zip(&old).zip(&rows.sets) {
            for (sets, (new, old)) in lanes.sets.chunks(64).zip(words(new).iter().zip(words(old))) {
                for pieces in members(new & !old).map(|lane| Bitboards::with(mover, set, sets[lane])) {
                    take(pieces);
                    if movers.weight(slab) == 2 {
                        take(self.masks.mirror_image(pieces));
                    }
                }
            }
        }
    }
}
