//! What a bit-array search runs on.

use super::kernel::CompiledKernel;
use super::kernel::rows::LANES;
use crate::system::storage::{Communicator, SingleProcess};

/// Overrides for the search's own choices, with which tests reach every path. No result depends on them.
#[derive(Clone, Copy, Debug)]
pub(super) struct Tuning {
    /// Whether to take blocks rather than tiles.
    pub(super) blocks: Option<bool>,
    pub(super) fold: Option<bool>,
    pub(super) half_depth: bool,
    pub(super) low_rows: Option<usize>,
    /// Bit `p` says whether ply `p` sifts.
    pub(super) sift_plies: Option<u64>,
    /// The most sets in a group of tiles, and the most squares that are low there.
    pub(super) lanes: usize,
    pub(super) low_squares: Option<usize>,
    pub(super) squeeze: Option<bool>,
    /// Whether levels are kept for a list in case they are the last.
    pub(super) keeps_tail: bool,
}

impl Tuning {
    pub(super) const NONE: Self = Self {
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
    pub(super) kernel: CompiledKernel,
    pub(crate) comm: &'a dyn Communicator,
    pub(super) tuning: Tuning,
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

    /// Makes the same engine without its team, on any thread.
    pub(crate) fn for_threads(&self) -> impl Fn() -> BfsSolver<'static> + Sync + use<> {
        let Self { kernel, tuning, .. } = *self;
        move || BfsSolver { kernel, comm: &SingleProcess, tuning }
    }

    /// The same engine without its team.
    pub(crate) fn alone(self) -> Self {
        Self { comm: &SingleProcess, ..self }
    }
}
