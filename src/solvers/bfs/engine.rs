//! What a bit-array search runs on.

use super::kernel::Kernel;
use crate::system::storage::{Alone, Team};

/// Overrides for the search's own choices, with which tests reach every path. No result depends on them.
#[derive(Clone, Copy, Debug)]
pub(super) struct Tuning {
    pub(super) fold: Option<bool>,
    pub(super) half_depth: bool,
    pub(super) low_rows: Option<usize>,
    /// Bit `p` says whether ply `p` sifts.
    pub(super) sift_plies: Option<u64>,
    /// The most bytes that are kept of a level in case it is the last.
    pub(super) farthest_bytes: Option<u64>,
}

impl Tuning {
    pub(super) const NONE: Self =
        Self { fold: None, half_depth: true, low_rows: None, sift_plies: None, farthest_bytes: None };
}

#[derive(Clone, Copy)]
pub(crate) struct Engine<'a> {
    pub(super) kernel: Kernel,
    pub(crate) team: &'a dyn Team,
    pub(super) tuning: Tuning,
}

impl Default for Engine<'_> {
    fn default() -> Self {
        Self::new(Kernel::best(), &Alone)
    }
}

impl<'a> Engine<'a> {
    pub(crate) fn new(kernel: Kernel, team: &'a dyn Team) -> Self {
        Self { kernel, team, tuning: Tuning::NONE }
    }

    /// The same engine without its team.
    pub(crate) fn alone(self) -> Self {
        Self { team: &Alone, ..self }
    }
}
