//! The loops of the tile search, which work on rows of 256 bits.

pub(super) mod moves;
pub(super) mod packing;
pub(super) mod row;
#[cfg(test)]
mod tests;
pub(super) mod tile;

pub(crate) use moves::{BLOCK_REACH, Feed, RowBatch, RowCursor, RowPair};
pub(crate) use packing::{Packed, PackedSize, packed_bit, row_offsets};
pub(crate) use row::{ALL_LANES, LANES, NO_LANES, Row, Tile, has, lane, words};
pub(crate) use tile::Quad;

type Play = fn(&[RowCursor], &[Feed], &[Row], &mut [Row], usize);

#[derive(Clone, Copy)]
pub(crate) struct RowLoops {
    pub(crate) play: Play,
    pub(crate) narrow: fn(&Row, &[Quad], &[Row; 64], &mut [Row]),
    pub(crate) gather: fn(&[Row], &[u16], &mut [Row]),
    pub(crate) scatter: fn(&[Row], &[u16], &mut [Row]),
    pub(crate) transpose: fn(&mut Tile),
    pub(crate) pack: fn(&mut [Row], &Tile, bool, &mut Packed) -> PackedSize,
    pub(crate) unpack: fn(&[u8], &mut Tile),
}
