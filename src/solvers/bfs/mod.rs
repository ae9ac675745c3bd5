//! The bit-array search: breadth first, one bit per configuration, hundreds of configurations at a time.
//!
//! From the bottom up: `geometry` is the puzzle as masks, and `kernel` has the hot loops. A `field` is what a level
//! works on, and there are two: `tiles`, and `blocks` for crowded boards. `plan` chooses one, `wave` is the level loop,
//! and `checkpoint` saves it. `listing` and `layers` watch a wave, and `run` answers a question with all that.

mod blocks;
mod checkpoint;
mod engine;
mod field;
mod geometry;
mod kernel;
mod layers;
mod listing;
mod plan;
mod run;
mod stored;
mod tally;
#[cfg(test)]
mod tests;
mod tiles;
mod wave;

pub use blocks::Workbench;
pub(crate) use checkpoint::{SavedSearch, saved_searches};
pub(crate) use engine::Engine;
pub(crate) use kernel::{Kernel, KernelName};
