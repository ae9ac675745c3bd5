//! What each of the searches implements.

use super::report::Report;
use super::request::Request;
use crate::error::Result;
use crate::puzzle::Puzzle;
use crate::system::control::Context;

/// Of the file in which a search for all shortest lines is saved.
pub(crate) const LINES_EXTENSION: &str = "lines";

/// A search. It is given one stage of a request, and only puzzles in which white moves first.
pub(super) trait Solver {
    /// What `run` is expected to take, found at once. `Unsupported` or `TooLarge` if it cannot take the request.
    fn estimate(&self, puzzle: &Puzzle, request: &Request, context: &Context) -> Result<Cost>;

    /// Answers the request, from what the work folder has if it has anything. An error means that nothing was
    /// proved. A stop, a spent effort or a full budget is in the report, beside what was proved until then.
    fn run(&self, puzzle: &Puzzle, request: &Request, context: &Context) -> Result<Report>;

    /// Sets aside the finished answer that a named work folder has for the request. Unfinished work stays.
    fn forget(&self, _puzzle: &Puzzle, _request: &Request, _context: &Context) -> Result<()> {
        Ok(())
    }
}

/// What a search is expected to take.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Cost {
    /// In each process.
    pub(crate) memory: u64,
    /// In the work folder, checkpoints included.
    pub(crate) disk: u64,
    /// Whether the arrays are in files.
    pub(crate) on_disk: bool,
    /// Whether they are packed, so that their sizes are estimates.
    pub(crate) is_packed: bool,
    /// Processor time on the reference machine, summed over threads. `None` if only trying will tell.
    pub(crate) core_seconds: Option<f64>,
}

impl Cost {
    pub(super) const NOTHING: Self =
        Self { memory: 0, disk: 0, on_disk: false, is_packed: false, core_seconds: Some(0.0) };

    /// Of this search and then another.
    pub(super) fn then(self, next: Self) -> Self {
        Self {
            memory: self.memory.max(next.memory),
            disk: self.disk.max(next.disk),
            on_disk: self.on_disk || next.on_disk,
            is_packed: self.is_packed || next.is_packed,
            core_seconds: self.core_seconds.zip(next.core_seconds).map(|(first, second)| first + second),
        }
    }
}
