//! The loops of the tile search, which work on rows of 256 bits.

pub(super) mod moves;
pub(super) mod packing;
pub(super) mod row;
#[cfg(test)]
mod tests;
pub(super) mod tile;

pub(in crate::solvers::bfs) use moves::{BLOCK_REACH, Batch, Feed, RowPair, Stream};
pub(in crate::solvers::bfs) use packing::{Packed, Packing, packed_bit, row_offsets};
pub(in crate::solvers::bfs) use row::{ALL_LANES, LANES, NO_LANES, Row, Tile, has, lane, words};
pub(in crate::solvers::bfs) use tile::Quad;

type Play = fn(&[Stream], &[Feed], &[Row], &mut [Row], usize);

#[derive(Clone, Copy)]
pub(in crate::solvers::bfs) struct RowLoops {
    pub(in crate::solvers::bfs) play: Play,
    pub(in crate::solvers::bfs) narrow: fn(&Row, &[Quad], &[Row; 64], &mut [Row]),
    pub(in crate::solvers::bfs) gather: fn(&[Row], &[u16], &mut [Row]),
    pub(in crate::solvers::bfs) scatter: fn(&[Row], &[u16], &mut [Row]),
    pub(in crate::solvers::bfs) transpose: fn(&mut Tile),
    pub(in crate::solvers::bfs) pack: fn(&mut [Row], &Tile, bool, &mut Packed) -> Packing,
    pub(in crate::solvers::bfs) unpack: fn(&[u8], &mut Tile),
}
