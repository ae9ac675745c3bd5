//! A night's work: which facts each board lacks, in what order the boards are taken, and where the results go.
//!
//! `night` is the one loop. `sweep` and `census` tell it what to ask of each board, and take the conclusions.

mod abreast;
mod agenda;
mod census;
pub(crate) mod check;
mod growing;
mod job;
mod night;
mod proofs;
mod rows;
mod selection;
mod shard;
mod sweep;

pub(crate) use agenda::Agenda;
pub(crate) use census::CensusRun;
pub(crate) use job::Job;
pub(crate) use night::{Ending, Night};
pub(crate) use selection::BoardSet;
pub(crate) use shard::Shard;
pub(crate) use sweep::SweepRun;
