//! Progress on standard error: one bar for the whole run on a terminal, and plain lines in a log.

use std::io::{self, IsTerminal};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Duration;

use bytesize::ByteSize;
use indicatif::{HumanCount, HumanDuration, ProgressBar, ProgressDrawTarget, ProgressStyle};

use super::log;
use crate::puzzle::Puzzle;
use crate::system::control::{BoardStart, Cancel, Forecast, Level, Progress, TimeLeft, Waiter};
use crate::system::storage::work_dir::Activity;

/// A log leaves out levels that take less.
const WORTH_TELLING_SECONDS: f64 = 0.5;
const REDRAW_SECONDS: f64 = 0.2;
const BAR_STEPS: u64 = 1000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Verbosity {
    Quiet,
    Usual,
    EveryLevel,
}

pub(super) struct Reporter {
    /// Of the whole run.
    stop: Cancel,
    has_given_up_waiting: AtomicBool,
    verbosity: Verbosity,
    /// In a team, only the leader speaks.
    muted: AtomicBool,
    resumable: AtomicBool,
    activity: OnceLock<Activity>,
    on_terminal: bool,
    bar: ProgressBar,
    state: Mutex<DisplayState>,
}

/// What is going on.
#[derive(Default)]
struct DisplayState {
    title: String,
    ply: Option<u32>,
    forecast: Forecast,
    drawn_at: f64,
    /// Whether the log has told of the latest level.
    is_told: bool,
}

impl Reporter {
    pub(super) fn new(stop: Cancel, verbosity: Verbosity) -> Self {
        let style = ProgressStyle::with_template("[{bar:16}] {wide_msg}").expect("the template is fixed");
        let bar = ProgressBar::with_draw_target(Some(BAR_STEPS), ProgressDrawTarget::hidden());
        Self {
            stop,
            has_given_up_waiting: AtomicBool::new(false),
            verbosity,
            muted: AtomicBool::new(false),
            resumable: AtomicBool::new(false),
            activity: OnceLock::new(),
            on_terminal: io::stderr().is_terminal() && std::env::var_os("TERM").is_none_or(|term| term != "dumb"),
            bar: bar.with_style(style.progress_chars("=> ")),
            state: Mutex::default(),
        }
    }

    pub(super) fn waiter(&self) -> Waiter<'_> {
        Waiter { stop: self.stop.clone(), progress: self }
    }

    pub(super) fn has_given_up_waiting(&self) -> bool {
        self.has_given_up_waiting.load(Relaxed)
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

    fn state(&self) -> MutexGuard<'_, DisplayState> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn redraw(&self, state: &mut DisplayState) {
        if !self.on_terminal && self.activity.get().is_none() {
            return;
        }
        state.drawn_at = state.forecast.now();
        let time_left = state.forecast.time_left(state.drawn_at);
        let ply = state.ply.map(|ply| format!(" ply {ply}")).unwrap_or_default();
        let doing = format!("{}{ply}{}", state.title, aside(time_left));
        self.activity.get().inspect(|activity| activity.set(&doing));
        self.bar.set_position((time_left.fraction * BAR_STEPS as f64) as u64);
        self.bar.set_message(doing);
    }

    fn line(&self, text: &str) {
        if self.muted.load(Relaxed) {
            return;
        }
        self.bar.suspend(|| log::line(text));
    }
}

/// As in ` (board 12 of 35, 40s left, 3h in all)`.
fn aside(TimeLeft { board, board_left, run_left, .. }: TimeLeft) -> String {
    let rough = |left: Option<Duration>| {
        left.filter(|left| left.as_secs() > 0).map(|left| format!("{:#}", HumanDuration(left)))
    };
    let board = board.filter(|&(_, boards)| boards > 1);
    let parts = [
        board.map(|(board, boards)| format!("board {board} of {boards}")),
        rough(board_left).map(|left| format!("about {left} left")),
        board.and(rough(run_left)).map(|left| format!("{left} for the run")),
    ];
    let parts: Vec<String> = parts.into_iter().flatten().collect();
    if parts.is_empty() { String::new() } else { format!(" ({})", parts.join(", ")) }
}

impl Progress for Reporter {
    fn begin_board(&self, _: &Puzzle, board: BoardStart) {
        let mut state = self.state();
        let now = state.forecast.now();
        state.forecast.begin_board(board, now);
    }

    fn begin(&self, title: &str, last_ply: Option<u32>) {
        let mut state = self.state();
        let now = state.forecast.now();
        state.forecast.begin_search(last_ply, now);
        (state.title, state.ply, state.is_told) = (title.to_owned(), None, self.verbosity == Verbosity::EveryLevel);
        self.resumable.store(false, Relaxed);
        self.redraw(&mut state);
        if self.on_terminal && self.verbosity != Verbosity::Quiet && !self.muted.load(Relaxed) {
            self.bar.set_draw_target(ProgressDrawTarget::stderr());
        }
    }

    fn follows_every_search(&self) -> bool {
        self.verbosity == Verbosity::EveryLevel
    }

    fn set_resumable(&self, is_resumable: bool) {
        self.resumable.store(is_resumable, Relaxed);
    }

    fn begin_level(&self, ply: u32, steps: u64) {
        let mut state = self.state();
        let now = state.forecast.now();
        state.forecast.begin_level(ply, steps, now);
        state.ply = Some(ply);
        self.redraw(&mut state);
    }

    fn advance(&self, steps: u64) {
        let mut state = self.state();
        state.forecast.advance(steps);
        if state.forecast.now() - state.drawn_at > REDRAW_SECONDS {
            self.redraw(&mut state);
        }
    }

    fn end_level(&self, level: Level) {
        let mut state = self.state();
        let now = state.forecast.now();
        let seconds = state.forecast.level_seconds(now);
        state.is_told =
            self.verbosity == Verbosity::EveryLevel || !self.on_terminal && seconds >= WORTH_TELLING_SECONDS;
        if !state.is_told {
            return;
        }
        let traffic = match (level.bytes_in, level.bytes_out) {
            (0, 0) => String::new(),
            (bytes_in, bytes_out) => format!(", {} in, {} out", ByteSize(bytes_in), ByteSize(bytes_out)),
        };
        let tasks = if self.verbosity == Verbosity::EveryLevel { level.tasks.to_string() } else { String::new() };
        let (aside, count) = (aside(state.forecast.time_left(now)), HumanCount(level.count));
        self.note(&format!("{} ply {}: {count} new in {seconds:.3} s{traffic}{tasks}{aside}", state.title, level.ply));
    }

    fn checkpointed(&self) {
        let state = self.state();
        if state.is_told {
            self.note(&format!("{}: checkpoint saved", state.title));
        }
    }

    fn end(&self) {
        self.bar.finish_and_clear();
        self.bar.set_draw_target(ProgressDrawTarget::hidden());
        self.bar.reset();
    }

    fn end_board(&self, found: &str) {
        let mut state = self.state();
        let now = state.forecast.now();
        self.note(&format!("{found}{}", aside(state.forecast.end_board(now))));
    }

    fn note(&self, message: &str) {
        if self.verbosity == Verbosity::EveryLevel || self.verbosity == Verbosity::Usual && !log::is_in_results_file() {
            self.line(message);
        }
    }

    fn give_up_waiting(&self, awaited: &str) {
        if !self.has_given_up_waiting.swap(true, Relaxed) {
            self.warn(&format!("gave up waiting for {awaited}"));
        }
    }

    fn warn(&self, message: &str) {
        self.line(&format!("warning: {message}"));
    }
}
