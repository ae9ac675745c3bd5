//! What every search is given: its budget, a way to be stopped, and someone to report to.

mod forecast;
mod producer;
mod progress;
mod stop;
mod tasks;
mod wait;

use std::path::PathBuf;
use std::time::Duration;

pub(crate) use forecast::{Forecast, Prognosis};
pub(crate) use producer::Producer;
pub(crate) use progress::{BoardStart, Level, Progress, Silent};
pub(crate) use stop::Stop;
pub(crate) use tasks::Tasks;
pub(crate) use wait::Waiter;

pub(crate) use crate::error::StopReason;

/// A search's surroundings. No proved value depends on them. Threads come from the current rayon pool.
#[derive(Clone)]
pub(crate) struct Context<'a> {
    /// The most bytes that the search may hold in memory.
    pub(crate) memory: u64,
    /// A folder that exists and that this process has locked. Without one, nothing is checkpointed.
    pub(crate) work_dir: Option<PathBuf>,
    /// The most bytes that the work folder may hold. `None` is what is free, less a margin.
    pub(crate) disk: Option<u64>,
    /// `None` leaves the pace to the search.
    pub(crate) checkpoint_every: Option<Duration>,
    pub(crate) stop: Stop,
    pub(crate) progress: &'a dyn Progress,
}

impl<'a> Context<'a> {
    pub(crate) fn waiter(&self) -> Waiter<'a> {
        Waiter { stop: self.stop.clone(), progress: self.progress }
    }

    /// The same, with a stop that also comes `limit` from now.
    pub(crate) fn within(&self, limit: Option<Duration>) -> Self {
        Self { stop: self.stop.within(limit), ..self.clone() }
    }
}

impl Context<'static> {
    /// In memory, silent, and never stopped.
    pub(crate) fn with_memory(memory: u64) -> Self {
        Self { memory, work_dir: None, disk: None, checkpoint_every: None, stop: Stop::default(), progress: &Silent }
    }
}
