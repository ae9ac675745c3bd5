//! The field for most boards: a matrix with white's sets of squares one way and black's the other, stored once, in
//! packed tiles, wherever there is room.
//!
//! `roster` and `matrix` say where each bit is, and `roads` what a move does to the rows. `mill` is one task, and
//! `passes` makes levels of those.

mod atlas;
mod attacks;
mod matrix;
mod mill;
mod passes;
mod plan;
mod roads;
mod roster;
mod slab;

pub(super) use passes::Tiles;
pub(super) use plan::{TilePlan, waste};
