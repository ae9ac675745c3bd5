//! One request for many puzzles: what each lacks, in what order they are taken, and where the results go.
//!
//! `builder` is the public [`Sweep`], and `run` takes it from its plan to its file. `queue` makes the jobs, `schedule`
//! orders them, and `dispatch` runs them. `rows` and `censuses` are the two kinds of results.

mod agenda;
mod autosave;
mod builder;
mod censuses;
mod dispatch;
mod list;
mod proofs;
mod queue;
mod rows;
mod run;
mod schedule;
mod shard;
mod status;

pub use builder::{Sweep, SweepReport};
pub use shard::Shard;
pub use status::status;
