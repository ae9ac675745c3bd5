//! What a work folder holds, for people. No run reads the status of the queue.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use indicatif::HumanDuration;
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::search::{self, SavedSearch};
use crate::system::control::Context;
use crate::system::files::durable;
use crate::system::files::record::Record;
use crate::system::storage::work_dir;

const FILE_NAME: &str = "rookswap.agenda";
const MOST_NAMED: usize = 8;
/// Boards that take less do not each earn a write.
const BRIEF: Duration = Duration::from_millis(200);

#[derive(Serialize, Deserialize)]
struct QueueStatus {
    boards: usize,
    remaining: usize,
    /// The first few of those.
    next: Vec<String>,
    /// The estimate for them from their starts, but for the `unknown` ones.
    seconds: f64,
    unknown: usize,
}

impl Record for QueueStatus {
    const KIND: &str = "agenda";
    const VERSION: u32 = 1;
}

/// What is running in a work folder, what remains, and how old its checkpoints are: a line for each, or why a file
/// could not be read. It changes nothing.
///
/// ```
/// # let folder = tempfile::tempdir().unwrap();
/// let lines: Result<Vec<_>, _> = rookswap::status(folder.path())?.into_iter().collect();
/// assert_eq!(lines?, ["not running", "no checkpoint"]);
/// # Ok::<(), rookswap::Error>(())
/// ```
///
/// # Errors
/// If the folder cannot be read.
pub fn status(folder: &Path) -> Result<Vec<Result<String>>> {
    let searches = search::saved_searches(folder)
        .map_err(|error| Error::input(format!("cannot read the work folder {}: {error}", folder.display())))?;
    let mut lines: Vec<_> = work_dir::holders(folder).iter().map(|doing| Ok(format!("running: {doing}"))).collect();
    lines.extend(lines.is_empty().then(|| Ok("not running".to_owned())));
    lines.extend(QueueStatus::load(&folder.join(FILE_NAME)).transpose().map(|status| Ok(remaining(&status?))));
    let bounds = search::saved_bounds(folder);
    lines.extend((searches.is_empty() && bounds.is_empty()).then(|| Ok("no checkpoint".to_owned())));
    lines.extend(searches.into_iter().map(|search| {
        let SavedSearch { name, ply, finished, age } = search?;
        Ok(format!("{name}: {} at ply {ply}, {}", if finished { "finished" } else { "checkpoint" }, ago(age)))
    }));
    lines.extend(
        bounds
            .into_iter()
            .map(|it| Ok(format!("{} bound: checkpoint, {}, with {}", it.title, ago(it.age), it.answer?))),
    );
    Ok(lines)
}

fn remaining(&QueueStatus { boards, remaining, ref next, seconds, unknown }: &QueueStatus) -> String {
    let more = if remaining > next.len() { format!(" and {} more", remaining - next.len()) } else { String::new() };
    let time = Duration::try_from_secs_f64(seconds).ok().filter(|time| time.as_secs() > 0);
    let time = time.map(|time| format!("; about {} from their starts", HumanDuration(time))).unwrap_or_default();
    let unknown = if unknown > 0 { format!("; no estimate for {unknown}") } else { String::new() };
    format!("remaining: {remaining} of {boards} boards ({}{more}){time}{unknown}", next.join(", "))
}

fn ago(age: Option<Duration>) -> String {
    format!("{} ago", humantime::format_duration(Duration::from_secs(age.unwrap_or_default().as_secs())))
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
