//! What a watcher is told, and how that is made from the searches' progress.

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use bytesize::ByteSize;
use indicatif::HumanCount;

use crate::puzzle::{Puzzle, Swap};
use crate::system::control::{BoardStart, Forecast, Level, Progress};
use crate::system::storage::work_dir::Activity;

const REDRAW_SECONDS: f64 = 0.2;

/// What [`Search::watch`](crate::Search::watch) is told, which has an example. Every text is for people.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event<'a> {
    /// A sweep takes up a swap. Cheap ones come first, and those that the table has are left out.
    #[non_exhaustive]
    Swap {
        /// Which.
        swap: Swap,
        /// From 1.
        number: usize,
        /// How many there are to do. One whose facts take long counts twice. One that is put off comes again.
        total: usize,
    },
    /// A search starts, as in `4x6 alternating bfs`.
    Search(&'a str),
    /// For a progress bar, some times a second.
    #[non_exhaustive]
    Progress {
        /// As in `4x6 alternating bfs ply 12 (about 4s left)`.
        text: &'a str,
        /// A guess at the thousandths of the run that are done.
        permille: u16,
    },
    /// The search has finished a level.
    #[non_exhaustive]
    Level {
        /// From 1.
        ply: u32,
        /// The configurations that it added.
        count: u64,
        /// What it took.
        time: Duration,
        /// All that as a line for a log.
        text: &'a str,
    },
    /// The state of the search with this title is safe on disk.
    Checkpoint(&'a str),
    /// The search has ended, for whatever reason.
    End,
    /// News, such as what a swap's row says.
    Note(&'a str),
    /// Something was skipped or has failed, and the work goes on.
    Warning(&'a str),
}

type Callback = dyn Fn(Event) + Send + Sync;

/// Passes on notes and warnings.
#[derive(Clone, Default)]
pub(super) struct Watcher {
    pub(super) callback: Option<Arc<Callback>>,
    /// Whether a stop has ended a wait, so that the run lacks more than time.
    pub(super) has_given_up: Arc<AtomicBool>,
}

impl Watcher {
    fn tell(&self, event: Event) {
        self.callback.iter().for_each(|callback| callback(event));
    }
}

impl Progress for Watcher {
    fn note(&self, message: &str) {
        self.tell(Event::Note(message));
    }

    fn warn(&self, message: &str) {
        self.tell(Event::Warning(message));
    }

    fn give_up_waiting(&self, awaited: &str) {
        if !self.has_given_up.swap(true, Relaxed) {
            self.warn(&format!("gave up waiting for {awaited}"));
        }
    }
}

/// Follows one run, for its watcher and for `rookswap status`.
pub(super) struct Monitor {
    watcher: Watcher,
    is_verbose: bool,
    activity: Option<Activity>,
    /// Whether the latest search would resume from a work folder.
    is_resumable: AtomicBool,
    state: Mutex<MonitorState>,
}

#[derive(Default)]
struct MonitorState {
    title: String,
    ply: Option<u32>,
    forecast: Forecast,
    drawn_at: f64,
}

impl Monitor {
    pub(super) fn new(watcher: Watcher, is_verbose: bool, activity: Option<Activity>) -> Self {
        Self { watcher, is_verbose, activity, is_resumable: AtomicBool::new(false), state: Mutex::default() }
    }

    fn state(&self) -> MutexGuard<'_, MonitorState> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Changes the state at the time that it is given, and tells of the new one if `change` says so.
    fn update(&self, change: impl FnOnce(&mut MonitorState, f64) -> bool) {
        let state = &mut *self.state();
        let now = state.forecast.now();
        if change(state, now) && (self.watcher.callback.is_some() || self.activity.is_some()) {
            state.drawn_at = state.forecast.now();
            let time_left = state.forecast.time_left(state.drawn_at);
            let text = &format!(
                "{}{}{time_left}",
                state.title,
                state.ply.map(|ply| format!(" ply {ply}")).unwrap_or_default()
            );
            self.activity.iter().for_each(|activity| activity.set(text));
            self.watcher.tell(Event::Progress { text, permille: (time_left.fraction * 1e3) as u16 });
        }
    }
}

impl Progress for Monitor {
    fn begin_board(&self, puzzle: &Puzzle, board @ BoardStart { number, total, .. }: BoardStart) {
        self.update(|state, now| {
            state.forecast.begin_board(board, now);
            false
        });
        puzzle.swap().into_iter().for_each(|swap| self.watcher.tell(Event::Swap { swap, number, total }));
    }

    fn end_board(&self, found: &str) {
        let forecast = &mut self.state().forecast;
        self.note(&format!("{found}{}", forecast.end_board(forecast.now())));
    }

    fn begin(&self, title: &str, last_ply: Option<u32>) {
        self.set_resumable(false);
        self.watcher.tell(Event::Search(title));
        self.update(|state, now| {
            state.forecast.begin_search(last_ply, now);
            (state.title, state.ply) = (title.to_owned(), None);
            true
        });
    }

    fn set_resumable(&self, is_resumable: bool) {
        self.is_resumable.store(is_resumable, Relaxed);
    }

    fn begin_level(&self, ply: u32, steps: u64) {
        self.update(|state, now| {
            state.forecast.begin_level(ply, steps, now);
            state.ply = Some(ply);
            true
        });
    }

    fn advance(&self, steps: u64) {
        self.update(|state, now| {
            state.forecast.advance(steps);
            now - state.drawn_at > REDRAW_SECONDS
        });
    }

    fn end_level(&self, Level { ply, count, bytes_in, bytes_out, tasks }: Level) {
        let MonitorState { title, forecast, .. } = &mut *self.state();
        let (seconds, time_left) = (forecast.level_seconds(forecast.now()), forecast.time_left(forecast.now()));
        let traffic = match (bytes_in, bytes_out) {
            (0, 0) => String::new(),
            _ => format!(", {} in, {} out", ByteSize(bytes_in), ByteSize(bytes_out)),
        };
        let tasks = if self.is_verbose { tasks.to_string() } else { String::new() };
        let text =
            &format!("{title} ply {ply}: {} new in {seconds:.3} s{traffic}{tasks}{time_left}", HumanCount(count));
        self.watcher.tell(Event::Level {
            ply,
            count,
            time: Duration::try_from_secs_f64(seconds).unwrap_or_default(),
            text,
        });
    }

    fn checkpointed(&self) {
        self.watcher.tell(Event::Checkpoint(&self.state().title));
    }

    fn end(&self) {
        self.watcher.tell(Event::End);
    }

    fn stopped(&self, folder: Option<&Path>) {
        match folder.filter(|_| self.is_resumable.load(Relaxed)) {
            _ if self.watcher.has_given_up.load(Relaxed) => {}
            Some(folder) => self
                .warn(&format!("run the same command again to go on from the last checkpoint in {}", folder.display())),
            None => self.warn("this search keeps no checkpoints, so it needs more time in one run"),
        }
    }

    fn follows_every_search(&self) -> bool {
        self.is_verbose
    }

    fn note(&self, message: &str) {
        self.watcher.note(message);
    }

    fn warn(&self, message: &str) {
        self.watcher.warn(message);
    }

    fn give_up_waiting(&self, awaited: &str) {
        self.watcher.give_up_waiting(awaited);
    }
}
