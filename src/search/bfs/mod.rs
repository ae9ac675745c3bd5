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
#[cfg(test)]
mod tests;
mod tiles;

use crate::system::storage::{Communicator, SingleProcess};
use kernel::rows::LANES;

pub(crate) use checkpoint::{SavedSearch, saved_searches};
pub(crate) use kernel::CompiledKernel;
pub use kernel::Kernel;

/// Overrides for the search's own choices, with which tests reach every path. No result depends on them.
#[derive(Clone, Copy, Debug)]
struct Tuning {
    /// Whether to take blocks rather than tiles.
    blocks: Option<bool>,
    fold: Option<bool>,
    half_depth: bool,
    low_rows: Option<usize>,
    /// Bit `p` says whether ply `p` sifts.
    sift_plies: Option<u64>,
    /// The most sets in a group of tiles, and the most squares that are low there.
    lanes: usize,
    low_squares: Option<usize>,
    squeeze: Option<bool>,
    /// Whether levels are kept for a list in case they are the last.
    keeps_tail: bool,
}

impl Tuning {
    const NONE: Self = Self {
        blocks: None,
        fold: None,
        half_depth: true,
        low_rows: None,
        sift_plies: None,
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
