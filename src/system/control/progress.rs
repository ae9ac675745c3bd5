//! The one way in which the library speaks while it works.

use super::work_loop::WorkLoop;
use crate::puzzle::Puzzle;

/// A finished level of a search.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Level {
    pub(crate) ply: u32,
    /// Configurations first reached at this ply.
    pub(crate) count: u64,
    /// Bytes taken from files or from other processes.
    pub(crate) bytes_in: u64,
    /// Bytes written to files or sent to other processes.
    pub(crate) bytes_out: u64,
    pub(crate) tasks: WorkLoop,
}

/// A board of a sweep or a census, as it is taken up. Times are the model's, for this run's threads.
#[derive(Clone, Copy, Debug)]
pub(crate) struct BoardStart {
    /// From 1.
    pub(crate) number: usize,
    pub(crate) total: usize,
    /// `None` if only trying will tell.
    pub(crate) seconds: Option<f64>,
    /// Of the boards after it, but for the `later_unknown` ones.
    pub(crate) later_seconds: f64,
    pub(crate) later_unknown: usize,
}

pub(crate) trait Progress: Sync {
    fn begin_board(&self, _puzzle: &Puzzle, _board: BoardStart) {}

    /// Says what was found on that board.
    fn end_board(&self, found: &str) {
        self.note(found);
    }

    /// A search starts. `title` is like `4x6 alternating bfs`; `last_ply` is where it is expected to end.
    fn begin(&self, _title: &str, _last_ply: Option<u32>) {}
    /// Whether the search under way would go on from a checkpoint in the next run. At its beginning it would not.
    fn set_resumable(&self, _is_resumable: bool) {}
    /// Work on `ply` starts, in `steps` steps.
    fn begin_level(&self, _ply: u32, _steps: u64) {}
    /// Called from any thread, at most some thousand times a second.
    fn advance(&self, _steps: u64) {}
    fn end_level(&self, _level: Level) {}
    /// The search's state is safe on disk.
    fn checkpointed(&self) {}
    /// The search has ended, for whatever reason.
    fn end(&self) {}
    /// A stop has ended the run, whose checkpoints, if any, are in `folder`.
    fn stopped(&self, _folder: Option<&std::path::Path>) {}
    /// Whether it is to be told of one search at a time, and of each level.
    fn follows_every_search(&self) -> bool {
        false
    }

    fn note(&self, _message: &str) {}
    fn warn(&self, _message: &str) {}

    /// A stop has ended a wait for another process.
    fn give_up_waiting(&self, awaited: &str) {
        self.warn(&format!("gave up waiting for {awaited}"));
    }
}

pub(crate) struct Silent;

impl Progress for Silent {}
