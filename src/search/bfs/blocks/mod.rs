//! The layout for crowded boards: two plain arrays, with a block of colourings for each set of occupied
//! squares.
//!
//! `shape`, `index` and `chunk` say where each bit is; `moves` and `reflections` what a move does to the bits; and
//! `gather`, `level` and `odd_lines` make a level of that.

mod arrays;
mod chunk;
mod gather;
mod index;
mod level;
mod level_reader;
mod moves;
mod odd_lines;
mod plan;
mod reflections;
mod shape;
mod tables;

pub(super) use arrays::Blocks;
pub(super) use level_reader::SavedBlocks;
pub(super) use plan::BlockPlan;
