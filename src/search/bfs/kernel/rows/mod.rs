//! The loops of the tile search, which work on rows of 256 bits.

pub(super) mod moves;
pub(super) mod packing;
pub(super) mod row;
#[cfg(test)]
mod tests;
pub(super) mod tile;

pub(crate) use moves::{Feed, RANGE_REACH, RowBatch, RowCursor, RowPair};
pub(crate) use packing::{Packed, PackedSize, packed_bit, row_offsets};
pub(crate) use row::{ALL_LANES, BitRow, LANES, NO_LANES, Tile, has, lane, words};
pub(crate) use tile::Quad;

type Play = fn(&[RowCursor], &[Feed], &[BitRow], &mut [BitRow], usize);

#[derive(Clone, Copy)]
pub(crate) struct RowLoops {
    pub(crate) play: Play,
    pub(crate) narrow: fn(&BitRow, &[Quad], &[BitRow; 64], &mut [BitRow]),
    pub(crate) gather: fn(&[BitRow], &[u16], &mut [BitRow]),
    pub(crate) scatter: fn(&[BitRow], &[u16], &mut [BitRow]),
    pub(crate) transpose: fn(&mut Tile),
    pub(crate) pack: fn(&mut [BitRow], &Tile, bool, &mut Packed) -> PackedSize,
    pub(crate) unpack: fn(&[u8], &mut Tile),
}
