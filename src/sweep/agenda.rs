//! What remains of a sweep: for `status` to show, and for the next run to know which jobs have been slow.
//!
//! No result depends on it, so no failure of it fails a run.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::time::{Duration, Instant};
use std::{env, fs};

use serde::{Deserialize, Serialize};

use super::builder::SweepReport;
use super::queue::{Job, Queue};
use super::schedule::LEAST_SLICE;
use crate::error::Result;
use crate::system::control::Context;
use crate::system::files::durable::TEMPORARY_PREFIX;
use crate::system::files::record::Record;

const FILE_NAME: &str = "rookswap.agenda";
pub(super) const MOST_NAMED: usize = 8;
/// Jobs that take less do not each earn a write.
const BRIEF: Duration = Duration::from_millis(200);

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Agenda {
    pub(super) boards: usize,
    pub(super) remaining: usize,
    /// The first few of those.
    pub(super) next: Vec<String>,
    /// The estimate for their jobs, but for those of the `unknown` boards that have none.
    pub(super) seconds: f64,
    pub(super) unknown: usize,
    /// The seconds that unfinished jobs have taken, by their names.
    #[serde(default)]
    taken: BTreeMap<String, f64>,
    /// For a shell.
    pub(super) command: Option<String>,
    /// The way from where that was run to the work folder, unless an absolute path named it.
    pub(super) folder: Option<PathBuf>,
}

impl Record for Agenda {
    const KIND: &str = "agenda";
    const VERSION: u32 = 1;
}

impl Agenda {
    pub(super) fn in_folder(folder: &Path) -> Result<Option<Self>> {
        Self::load(&folder.join(FILE_NAME))
    }
}

/// A job that is not finished.
pub(super) struct Remaining<'a> {
    pub(super) job: &'a Job,
    pub(super) taken: Duration,
    pub(super) seconds: Option<f64>,
}

pub(super) struct AgendaFile {
    agenda: Agenda,
    earlier: BTreeMap<String, f64>,
    /// A default folder is shared, and a run that is done leaves the agenda of other boards alone.
    is_own: bool,
    saved_at: Option<Instant>,
}

impl AgendaFile {
    pub(super) fn open(&Queue { puzzles, context, .. }: &Queue, command: &[String]) -> Self {
        let folder = context.checkpoint_dir();
        let old = folder.and_then(|folder| Agenda::in_folder(folder).ok()?).unwrap_or_default();
        let is_own = context.work_dir.is_some()
            || old.next.iter().all(|title| puzzles.iter().any(|puzzle| puzzle.title() == *title));
        let (here, home) = (env::current_dir().ok(), env::home_dir());
        let folder = folder.map(|folder| here.as_ref().and_then(|it| folder.strip_prefix(it).ok()).unwrap_or(folder));
        let agenda = Agenda {
            boards: puzzles.len(),
            command: shell_line(command, here.as_deref(), home.as_deref()),
            folder: folder.filter(|folder| folder.is_relative() && folder.to_str().is_some()).map(Path::to_owned),
            ..Agenda::default()
        };
        Self { agenda, earlier: old.taken, is_own, saved_at: None }
    }

    /// By earlier runs.
    pub(super) fn taken_by(&self, job: &Job) -> Duration {
        self.earlier.get(&job.name()).and_then(|&it| Duration::try_from_secs_f64(it).ok()).unwrap_or_default()
    }

    /// Whether to save before a job of so many seconds.
    pub(super) fn is_due(&self, seconds: Option<f64>, context: &Context) -> bool {
        let may_be_long = seconds.is_none_or(|seconds| seconds >= BRIEF.as_secs_f64());
        self.saved_at.is_none_or(|saved| saved.elapsed() > BRIEF)
            || may_be_long && context.checkpoint_dir().is_some_and(Path::is_dir)
    }

    pub(super) fn update<'a>(&mut self, jobs: impl Iterator<Item = Remaining<'a>>) {
        let (agenda, mut boards, mut unknown) = (&mut self.agenda, BTreeSet::new(), BTreeSet::new());
        (agenda.next, agenda.seconds, agenda.taken) = Default::default();
        for Remaining { job, taken, seconds } in jobs {
            if boards.insert(job.number) && boards.len() <= MOST_NAMED {
                agenda.next.push(job.puzzle().title());
            }
            agenda.seconds += seconds.unwrap_or(0.0);
            unknown.extend(seconds.is_none().then_some(job.number));
            agenda.taken.extend((taken >= BRIEF).then(|| (job.name(), taken.as_secs_f64())));
        }
        (agenda.remaining, agenda.unknown) = (boards.len(), unknown.len());
    }

    /// It makes the default folder only to tell of a slow job that others have waited for.
    pub(super) fn save(&mut self, context: &Context) {
        let Agenda { remaining, taken, .. } = &self.agenda;
        if *remaining > 1 && taken.values().any(|&seconds| seconds >= LEAST_SLICE.as_secs_f64() / 2.0) {
            context.default_dir.iter().for_each(|default| _ = default.create());
        }
        self.is_own |= context.checkpoint_dir().is_some_and(|it| self.agenda.save(&it.join(FILE_NAME)).is_ok());
        self.saved_at = Some(Instant::now());
    }

    /// The default folder keeps it only for a run that has reason to be started again.
    pub(super) fn close(mut self, outcome: &Result<SweepReport>, context: &Context) {
        let has_begun = outcome.is_ok() || self.saved_at.is_some();
        let Some(folder) = context.checkpoint_dir().filter(|_| has_begun) else { return };
        if self.is_own {
            // With what a kill has left half written.
            let is_agenda = |file: &fs::DirEntry| {
                file.file_name().to_string_lossy().trim_start_matches(TEMPORARY_PREFIX).starts_with(FILE_NAME)
            };
            let files = fs::read_dir(folder).into_iter().flatten().flatten();
            files.filter(is_agenda).for_each(|file| _ = fs::remove_file(file.path()));
            context.default_dir.iter().for_each(|default| default.remove_if_empty());
        }
        let was_stopped = outcome.as_ref().is_ok_and(|outcome| outcome.was_stopped);
        if self.agenda.remaining > 0 && (was_stopped || context.work_dir.is_some()) {
            self.save(context);
        }
    }
}

/// The words as a shell reads them. A shell may have expanded `~` or `$PWD`, and the user's name is not to be stored.
fn shell_line(words: &[String], here: Option<&Path>, home: Option<&Path>) -> Option<String> {
    let quoted = |word: &str| {
        let below =
            |folder: Option<&Path>| Path::new(word).strip_prefix(folder.filter(|it| it.parent().is_some())?).ok();
        let (start, rest) = match (below(here), below(home)) {
            (Some(rest), _) => (format!(".{MAIN_SEPARATOR}"), rest.to_str()?),
            (_, Some(rest)) => (format!("~{MAIN_SEPARATOR}"), rest.to_str()?),
            _ => (String::new(), word),
        };
        Some(start + &shlex::try_quote(rest).ok()?)
    };
    let word = |word: &String| match word.split_once('=') {
        Some((flag, path)) if flag.starts_with("--") && Path::new(path).is_absolute() => {
            Some(format!("{} {}", quoted(flag)?, quoted(path)?))
        }
        _ => quoted(word),
    };
    Some(words.iter().map(word).collect::<Option<Vec<_>>>()?.join(" ")).filter(|line| !line.is_empty())
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_command_is_quoted_and_names_no_user() {
        let words = ["sweep", "--out=/home/ann/my runs/t.csv", "/home/ann/here/w", "/home/anne", "~", "a;b"];
        let line = shell_line(&words.map(String::from), Some("/home/ann/here".as_ref()), Some("/home/ann".as_ref()));
        assert_eq!(line.unwrap(), "sweep --out ~/'my runs/t.csv' ./w /home/anne '~' 'a;b'");
    }
}
