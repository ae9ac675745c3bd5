//! The layout for open boards with one kind of piece: a matrix with white's sets of squares one way and black's the other, stored once, in
//! packed tiles, wherever there is room.
//!
//! `side_index` and `matrix` say where each bit is, and `moves` what a move does to the rows. `worker` is one task, and
//! `passes` hands those out.

mod graph;
mod matrix;
mod moves;
mod passes;
mod plan;
mod side_index;
mod slab;
mod worker;

pub(super) use passes::Tiles;
pub(super) use plan::{TileParams, TilePlan};
