//! What remains of the latest run in a work folder. It is only for show, and no run reads it.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::system::control::Context;
use crate::system::files::durable;
use crate::system::files::record::Record;

const FILE_NAME: &str = "rookswap.agenda";
const MOST_NAMED: usize = 8;
/// Boards that take less do not each earn a write.
const BRIEF: Duration = Duration::from_millis(200);

#[derive(Serialize, Deserialize)]
pub(crate) struct QueueStatus {
    pub(crate) boards: usize,
    pub(crate) remaining: usize,
    /// The first few of those.
    pub(crate) next: Vec<String>,
    /// The estimate for them from their starts, but for the `unknown` ones.
    pub(crate) seconds: f64,
    pub(crate) unknown: usize,
}

impl Record for QueueStatus {
    const KIND: &str = "agenda";
    const VERSION: u32 = 1;
}

impl QueueStatus {
    /// `None` if the latest run left nothing to do.
    pub(crate) fn of(folder: &Path) -> Result<Option<Self>> {
        Self::load(&folder.join(FILE_NAME))
    }
}

pub(super) struct QueueStatusWriter {
    path: Option<PathBuf>,
    /// Each board's title and expected seconds, until it is finished.
    boards: Vec<Option<(String, Option<f64>)>>,
    written: Option<Instant>,
}

impl QueueStatusWriter {
    pub(super) fn new(boards: Vec<(String, Option<f64>)>, context: &Context) -> Self {
        let path = context.work_dir.as_ref().map(|folder| folder.join(FILE_NAME));
        Self { path, boards: boards.into_iter().map(Some).collect(), written: None }
    }

    pub(super) fn take_up(&mut self, at: usize) {
        let is_brief = matches!(self.boards[at], Some((_, Some(seconds))) if seconds < BRIEF.as_secs_f64());
        if !is_brief || self.written.is_none_or(|written| written.elapsed() > BRIEF) {
            self.write();
        }
    }

    pub(super) fn strike_off(&mut self, at: usize) {
        self.boards[at] = None;
    }

    pub(super) fn close(mut self) {
        self.write();
    }

    fn write(&mut self) {
        let Some(path) = &self.path else { return };
        let remaining = || self.boards.iter().flatten();
        let queue_status = QueueStatus {
            boards: self.boards.len(),
            remaining: remaining().count(),
            next: remaining().take(MOST_NAMED).map(|(title, _)| title.clone()).collect(),
            seconds: remaining().filter_map(|(_, seconds)| *seconds).sum(),
            unknown: remaining().filter(|(_, seconds)| seconds.is_none()).count(),
        };
        // A folder that cannot be written is for the searches to report.
        let _ = if queue_status.remaining == 0 { durable::remove(path) } else { queue_status.save(path) };
        self.written = Some(Instant::now());
    }
}
