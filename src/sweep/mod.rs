//! A night's work: which facts each board lacks, in what order the boards are taken, and where the results go.
//!
//! `night` is the one loop. `sweep` and `census` tell it what to ask of each board, and take the conclusions.

mod abreast;
mod census;
pub(crate) mod check;
mod growing;
mod job;
mod night;
mod proofs;
mod queue_status;
mod rows;
mod selection;
mod shard;
mod table;

pub(crate) use census::CensusRun;
pub(crate) use job::Job;
pub(crate) use night::{Ending, Night};
pub(crate) use queue_status::QueueStatus;
pub(crate) use selection::BoardSet;
pub(crate) use shard::Shard;
pub(crate) use table::SweepRun;
