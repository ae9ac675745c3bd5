//! What every search is given: its budget, a way to be stopped, and someone to report to.

mod cancel;
mod default_dir;
mod forecast;
mod progress;
mod provenance;
mod wait;
mod work_loop;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

pub use cancel::Cancel;
pub(crate) use default_dir::{DefaultDir, WORTH_SAVING};
pub(crate) use forecast::{Forecast, TimeLeft};
pub(crate) use progress::{BoardStart, Level, Progress, Silent};
pub(crate) use provenance::Provenance;
pub(crate) use wait::Waiter;
pub(crate) use work_loop::WorkLoop;

pub(crate) use crate::error::StopReason;

/// A search's surroundings. No proved value depends on them. Threads come from the current rayon pool.
#[derive(Clone)]
pub(crate) struct Context<'a> {
    /// The most bytes that the search may hold in memory.
    pub(crate) memory: u64,
    /// A folder that was named, for checkpoints and for what exceeds the memory. It exists, and this run has locked it.
    pub(crate) work_dir: Option<PathBuf>,
    /// Where checkpoints go if no folder was named.
    pub(crate) default_dir: Option<Arc<DefaultDir>>,
    /// The most bytes that the work folder may hold. `None` is what is free, less a margin.
    pub(crate) disk: Option<u64>,
    /// `None` leaves the pace to the search.
    pub(crate) checkpoint_every: Option<Duration>,
    pub(crate) stop: Cancel,
    pub(crate) progress: &'a dyn Progress,
}

impl<'a> Context<'a> {
    pub(crate) fn waiter(&self) -> Waiter<'a> {
        Waiter { stop: self.stop.clone(), progress: self.progress }
    }

    /// `None` if nothing is checkpointed.
    pub(crate) fn checkpoint_dir(&self) -> Option<&Path> {
        self.work_dir.as_deref().or(self.default_dir.as_ref().map(|default| default.path.as_path()))
    }

    /// The same, for work that is to keep no files.
    pub(crate) fn without_folder(&self) -> Self {
        Self { work_dir: None, default_dir: None, ..self.clone() }
    }

    /// The same, with a stop that also comes `limit` from now.
    pub(crate) fn within(&self, limit: Option<Duration>) -> Self {
        Self { stop: self.stop.within(limit), ..self.clone() }
    }
}

impl Context<'static> {
    /// In memory, silent, and never stopped.
    pub(crate) fn with_memory(memory: u64) -> Self {
        let (work_dir, default_dir, disk, checkpoint_every, stop) = Default::default();
        Self { memory, work_dir, default_dir, disk, checkpoint_every, stop, progress: &Silent }
    }
}
