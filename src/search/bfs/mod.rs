//! The bit-array search: breadth first, one bit per configuration, hundreds of configurations at a time.
//!
//! From the bottom up: `masks` is the puzzle as masks, and `kernel` has the hot loops. A `layout` is what a level
//! works on, and there are two: `tiles`, and `blocks` for crowded boards. `plan` chooses one, `level_loop` runs it,
//! and `checkpoint` saves it. `listing` and `layers` watch a search, and `run` answers a request with all that.

mod blocks;
mod checkpoint;
mod kernel;
mod layers;
mod layout;
mod level_loop;
mod listing;
mod masks;
mod plan;
mod run;
mod saved_arrays;
mod solver;
mod state;
#[cfg(test)]
mod tests;
mod tiles;

pub(crate) use checkpoint::{SavedSearch, saved_searches};
pub(crate) use kernel::CompiledKernel;
pub use kernel::Kernel;
pub(crate) use solver::BfsSolver;
