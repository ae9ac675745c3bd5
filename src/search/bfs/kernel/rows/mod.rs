//! The loops of the tile search, which work on rows of 256 bits.

pub(super) mod moves;
pub(super) mod packing;
pub(super) mod row;
#[cfg(test)]
mod tests;
pub(super) mod tile;

pub(in crate::search::bfs) use moves::{BLOCK_REACH, Feed, RowBatch, RowCursor, RowPair};
pub(in crate::search::bfs) use packing::{Packed, PackedSize, packed_bit, row_offsets};
pub(in crate::search::bfs) use row::{ALL_LANES, LANES, NO_LANES, Row, Tile, has, lane, words};
pub(in crate::search::bfs) use tile::Quad;

type Play = fn(&[RowCursor], &[Feed], &[Row], &mut [Row], usize);

#[derive(Clone, Copy)]
pub(in crate::search::bfs) struct RowLoops {
    pub(in crate::search::bfs) play: Play,
    pub(in crate::search::bfs) narrow: fn(&Row, &[Quad], &[Row; 64], &mut [Row]),
    pub(in crate::search::bfs) gather: fn(&[Row], &[u16], &mut [Row]),
    pub(in crate::search::bfs) scatter: fn(&[Row], &[u16], &mut [Row]),
    pub(in crate::search::bfs) transpose: fn(&mut Tile),
    pub(in crate::search::bfs) pack: fn(&mut [Row], &Tile, bool, &mut Packed) -> PackedSize,
    pub(in crate::search::bfs) unpack: fn(&[u8], &mut Tile),
}
