//! Progress on standard error: a bar on a terminal, a plain line per level in a log.

use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use bytesize::ByteSize;
use indicatif::{HumanCount, HumanDuration, ProgressBar, ProgressDrawTarget, ProgressStyle};

use crate::system::control::{Level, Progress};
use crate::system::storage::work_dir::Activity;

pub(super) struct Reporter {
    quiet: bool,
    /// In a team, only the leader speaks.
    muted: AtomicBool,
    resumable: AtomicBool,
    activity: OnceLock<Activity>,
    on_terminal: bool,
    bar: ProgressBar,
    search: Mutex<Search>,
}

struct Search {
    title: String,
    last_ply: Option<u32>,
    level_started: Instant,
    /// The rate and the time left, as of the last finished level.
    outlook: String,
}

impl Reporter {
    pub(super) fn new(quiet: bool) -> Self {
        let style = ProgressStyle::with_template("{prefix} [{bar:16}] {wide_msg}").expect("the template is fixed");
        let search =
            Search { title: String::new(), last_ply: None, level_started: Instant::now(), outlook: String::new() };
        Self {
            quiet,
            muted: AtomicBool::new(false),
            resumable: AtomicBool::new(false),
            activity: OnceLock::new(),
            on_terminal: io::stderr().is_terminal() && std::env::var_os("TERM").is_none_or(|term| term != "dumb"),
            bar: ProgressBar::hidden().with_style(style.progress_chars("=> ")),
            search: Mutex::new(search),
        }
    }

    pub(super) fn set_muted(&self, muted: bool) {
        self.muted.store(muted, Relaxed);
    }

    /// Whether the latest search would resume from a work folder.
    pub(super) fn can_resume(&self) -> bool {
        self.resumable.load(Relaxed)
    }

    /// Keeps `rookswap status` up to date.
    pub(super) fn leave_traces_in(&self, activity: Option<Activity>) {
        activity.map(|activity| self.activity.set(activity));
    }

    fn trace(&self, doing: &str) {
        self.activity.get().inspect(|activity| activity.set(doing));
    }

    fn search(&self) -> MutexGuard<'_, Search> {
        self.search.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn line(&self, text: &str) {
        if self.muted.load(Relaxed) {
            return;
        }
        // A closed or full log must not end a search.
        let _ = self.bar.suspend(|| io::stderr().write_all(format!("{text}\n").as_bytes()));
    }
}

impl Progress for Reporter {
    fn begin(&self, title: &str, last_ply: Option<u32>) {
        *self.search() =
            Search { title: title.to_owned(), last_ply, level_started: Instant::now(), outlook: String::new() };
        self.resumable.store(false, Relaxed);
        self.trace(title);
        if self.on_terminal && !self.quiet && !self.muted.load(Relaxed) {
            self.bar.reset();
            self.bar.set_draw_target(ProgressDrawTarget::stderr());
        }
    }

    fn mark_resumable(&self) {
        self.resumable.store(true, Relaxed);
    }

    fn begin_level(&self, ply: u32, steps: u64) {
        let mut search = self.search();
        search.level_started = Instant::now();
        self.bar.set_position(0);
        self.bar.set_length(steps);
        let doing = format!("{} ply {ply}", search.title);
        self.trace(&doing);
        self.bar.set_prefix(doing);
        self.bar.set_message(search.outlook.clone());
    }

    fn advance(&self, steps: u64) {
        if self.on_terminal {
            self.bar.inc(steps);
        }
    }

    fn end_level(&self, level: Level) {
        let mut search = self.search();
        let took = search.level_started.elapsed().max(Duration::from_micros(1));
        search.outlook = format!("{:.1}M new/s", level.count as f64 / took.as_secs_f64() / 1e6);
        let time_left = took * search.last_ply.map_or(0, |last| last.saturating_sub(level.ply));
        if time_left >= Duration::from_secs(1) {
            search.outlook += &format!(", about {} left", HumanDuration(time_left));
        }
        if self.on_terminal {
            return;
        }
        let traffic = match (level.bytes_in, level.bytes_out) {
            (0, 0) => String::new(),
            (bytes_in, bytes_out) => format!(", {} in, {} out", ByteSize(bytes_in), ByteSize(bytes_out)),
        };
        let (title, count, seconds) = (&search.title, HumanCount(level.count), took.as_secs_f64());
        self.note(&format!("{title} ply {}: {count} new in {seconds:.3} s{traffic}", level.ply));
    }

    fn checkpointed(&self) {
        if !self.on_terminal {
            self.note(&format!("{}: checkpoint saved", self.search().title));
        }
    }

    fn end(&self) {
        self.bar.finish_and_clear();
        self.bar.set_draw_target(ProgressDrawTarget::hidden());
    }

    fn note(&self, message: &str) {
        if !self.quiet {
            self.line(message);
        }
    }

    fn warn(&self, message: &str) {
        self.line(&format!("warning: {message}"));
    }
}
