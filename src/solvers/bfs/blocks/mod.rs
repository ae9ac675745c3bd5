//! The field for crowded boards: two plain arrays, with a block of colourings for each set of occupied
//! squares.
//!
//! `shape`, `layout` and `chunk` say where each bit is; `routes` and `reflections` what a move does to the bits; and
//! `gather`, `level` and `meeting` make a level of that.

mod arrays;
mod atlas;
mod chunk;
mod gather;
mod layout;
mod level;
mod meeting;
mod order;
mod plan;
mod reflections;
mod routes;
mod scratch;
mod shape;
mod tables;
mod workbench;

pub(super) use arrays::Blocks;
pub(super) use atlas::SavedBlocks;
pub(super) use plan::BlockPlan;
pub use workbench::Workbench;
