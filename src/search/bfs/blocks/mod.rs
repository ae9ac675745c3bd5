//! The layout for crowded boards: two plain arrays, with a block of colourings for each set of occupied
//! squares.
//!
//! `shape` and `index` say where each bit is; `moves` and `reflections` what a move does to the bits; and `gather` and
//! `level` make a level of that.

mod arrays;
mod gather;
mod index;
mod level;
mod moves;
mod reflections;
mod shape;
mod tables;

pub(super) use arrays::Blocks;
pub(super) use shape::BlockPlan;
pub(super) use tables::SavedBlocks;
