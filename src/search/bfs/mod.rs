//! The bit-array search: breadth first, one bit per configuration, hundreds of configurations at a time.
//!
//! From the bottom up: `masks` is the puzzle as masks, and `kernel` has the hot loops. A `layout` says where each bit is,
//! and there are two: `tiles` for open boards with one kind of piece, and `regions` for any puzzle. `plan` chooses one,
//! `passes` runs its tasks, `level_loop` makes a search of that, and `checkpoint` saves it. `listing` and `layers` watch
//! a search, and `run` answers a request with all that. `backward` searches from the goal, for a table of distances.

mod backward;
mod checkpoint;
mod footprint;
mod kernel;
mod layers;
mod layout;
mod level_loop;
mod listing;
mod masks;
mod passes;
mod plan;
mod regions;
mod run;
mod saved_blocks;
#[cfg(test)]
mod tests;
mod tiles;

use crate::system::storage::{Communicator, SingleProcess};
use kernel::rows::LANES;
use masks::MaskGraph;
use regions::RegionParams;

pub(super) use backward::{Backward, BackwardPlan, Frame};
pub(crate) use checkpoint::{SavedSearch, saved_searches};
pub(crate) use kernel::CompiledKernel;
pub use kernel::Kernel;

/// Takes a seed, and whether the cut is to be folded.
type MakeCut = fn(u64, &MaskGraph, bool) -> RegionParams;

/// Overrides for the search's own choices, with which tests reach every path. No result depends on them.
#[derive(Clone, Copy, Debug)]
struct Tuning {
    /// Whether to take regions rather than tiles.
    regions: Option<bool>,
    fold: Option<bool>,
    half_depth: bool,
    /// The only cut into regions to be tried, by its seed.
    cut: Option<(u64, MakeCut)>,
    tabulates: Option<bool>,
    /// The most sets in a group of tiles, and the most squares that are low there.
    lanes: usize,
    low_squares: Option<usize>,
    squeeze: Option<bool>,
    /// Whether levels are kept for a list in case they are the last.
    keeps_tail: bool,
}

impl Tuning {
    const NONE: Self = Self {
        regions: None,
        fold: None,
        half_depth: true,
        cut: None,
        tabulates: None,
        lanes: LANES,
        low_squares: None,
        squeeze: None,
        keeps_tail: true,
    };
}

#[derive(Clone, Copy)]
pub(crate) struct BfsSolver<'a> {
    kernel: CompiledKernel,
    pub(crate) comm: &'a dyn Communicator,
    tuning: Tuning,
}

impl Default for BfsSolver<'_> {
    fn default() -> Self {
        Self::new(CompiledKernel::best(), &SingleProcess)
    }
}

impl<'a> BfsSolver<'a> {
    pub(crate) fn new(kernel: CompiledKernel, comm: &'a dyn Communicator) -> Self {
        Self { kernel, comm, tuning: Tuning::NONE }
    }

    /// Makes the same solver for this process alone, on any thread.
    pub(crate) fn for_threads(&self) -> impl Fn() -> BfsSolver<'static> + Sync + use<> {
        let Self { kernel, tuning, .. } = *self;
        move || BfsSolver { kernel, comm: &SingleProcess, tuning }
    }

    /// The same solver for this process alone.
    pub(crate) fn alone(self) -> Self {
        Self { comm: &SingleProcess, ..self }
    }
}
