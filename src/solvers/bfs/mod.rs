//! The bit-array search: breadth first, one bit per configuration, a word of configurations at a time.
//!
//! From the bottom up: `geometry`, `shape`, `layout` and `chunk` say where each bit is; `routes`, `reflections` and
//! `kernel` what a move does to the bits; `gather`, `level` and `meeting` make passes of that; `wave` is the level
//! loop, and `checkpoint` saves it. `listing` and `layers` watch a wave, and `run` answers a question with all that.

mod checkpoint;
mod chunk;
mod engine;
mod gains;
mod gather;
mod geometry;
mod kernel;
mod layers;
mod layout;
mod level;
mod listing;
mod meeting;
mod plan;
mod reflections;
mod routes;
mod run;
mod scratch;
mod shape;
mod tables;
mod tally;
#[cfg(test)]
mod tests;
mod wave;

pub(crate) use checkpoint::{SavedSearch, saved_searches};
pub(crate) use engine::Engine;
pub use kernel::Workbench;
pub(crate) use kernel::{Kernel, KernelName};
