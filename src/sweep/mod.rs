//! One request for many puzzles: what each lacks, in what order they are taken, and where the results go.
//!
//! `builder` is the public [`Sweep`], `run` its one loop, and `rows` and `censuses` the two kinds of results.

mod autosave;
mod builder;
mod censuses;
mod list;
mod proofs;
mod queue;
mod rows;
mod run;
mod shard;
mod status;

pub use builder::{Sweep, SweepReport};
pub use shard::Shard;
pub use status::status;
