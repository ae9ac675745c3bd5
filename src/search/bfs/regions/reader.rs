//! Snapshots of levels. A part is a strip of a matrix's home side, as it was packed.

use super::cuts::MIDDLE;
use super::index::Slab;
use super::passes::{Tables, is_full, label_of};
use crate::error::Result;
use crate::search::bfs::kernel::rows::NO_LANES;
use crate::search::bfs::kernel::strips::strip_bit;
use crate::search::bfs::layout::{LevelReader, NewRow};
use crate::search::bfs::masks::{Bitboards, MaskGraph};
use crate::system::storage::{Message, SpillMap};

impl LevelReader for Tables {
    fn masks(&self) -> &MaskGraph {
        &self.index.masks
    }

    fn keep(&self, _: u32, _: usize, message: Message, level: &mut SpillMap) -> Result<()> {
        let (Slab { view, class, chunk }, [rows, _, middle, _]) =
            (self.index.slabs[message.tag as usize], label_of(&message));
        let (matrix, side) = self.index.find(view, [rows, class], middle);
        let bytes = if is_full(message.bytes) { &[] } else { message.bytes };
        if side == self.index.home(&matrix) { level.put(self.index.part(&matrix, chunk), bytes) } else { Ok(()) }
    }

    fn contains(&self, _: u32, level: &SpillMap, pieces: Bitboards) -> Result<bool> {
        let index = &self.index;
        let Some((matrix, (row, lane))) = index.locate(&pieces) else { return Ok(false) };
        let (home, chunk) = (index.home(&matrix), lane / index.params.lanes);
        let (rows, lanes) =
            (index.class(home, matrix.classes[home]).size, index.lanes(1 - home, matrix.classes[1 - home], chunk));
        let packed = level.get(index.part(&matrix, chunk))?;
        Ok(packed.is_some_and(|packed| strip_bit(&packed, (rows, lanes.len()), (row, lane - lanes.start))))
    }

    fn parts(&self, _: u32) -> usize {
        self.index.parts
    }

    fn common_squares(&self, _: u32, part: usize) -> Option<u64> {
        self.index
            .strip(part)
            .map(|(matrix, _)| self.index.pieces(&matrix, MIDDLE, matrix.middles[0] as usize).occupied())
    }

    fn each_new_row(&self, _: u32, part: usize, newer: &[u8], older: &[&[u8]], take: &mut dyn FnMut(NewRow)) {
        let index = &self.index;
        let Some((matrix, chunk)) = index.strip(part) else { return };
        let home = index.home(&matrix);
        let unpack = |packed| {
            let mut rows = vec![NO_LANES; index.class(home, matrix.classes[home]).size];
            (self.kernel.unpack_strip)(packed, index.lanes(1 - home, matrix.classes[1 - home], chunk).len(), &mut rows);
            rows
        };
        let (mut new, mut lanes) = (unpack(newer), None);
        older.iter().for_each(|older| new.iter_mut().zip(unpack(older)).for_each(|(new, old)| *new &= !old));
        let is_folded = index.params.folded && !index.is_own_image(&matrix);
        for (number, bits) in new.iter().enumerate().filter(|(_, bits)| **bits != NO_LANES) {
            let lanes = lanes.get_or_insert_with(|| index.lane_pieces(&matrix, chunk));
            take(NewRow { own: index.pieces(&matrix, home, number), lanes, bits, is_folded });
        }
    }
}
