//! How far a run has got and how long it has to go, worked out from its reports.

use std::fmt;
use std::time::{Duration, Instant};

use indicatif::HumanDuration;

use super::progress::BoardStart;

/// The last levels of a search are quicker than the one at hand.
const TAPER: f64 = 0.6;
/// The model's estimates count as much as this many seconds of boards that were timed.
const TRUST_SECONDS: f64 = 2.0;

/// Every time in it is a guess.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct TimeLeft {
    /// Which board of how many, from 1, if the run is one of boards.
    pub(crate) board: Option<(usize, usize)>,
    pub(crate) board_left: Option<Duration>,
    /// `None` while a board is under way or to come whose time only trying will tell.
    pub(crate) run_left: Option<Duration>,
    /// Of the whole run. It never falls.
    pub(crate) fraction: f64,
}

/// As in ` (job 12 of 35, about 40s left, 3h for the run)`, or nothing.
impl fmt::Display for TimeLeft {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { board, board_left, run_left, .. } = *self;
        let rough = |left: Option<Duration>| {
            left.filter(|left| left.as_secs() > 0).map(|left| format!("{:#}", HumanDuration(left)))
        };
        let board = board.filter(|&(_, boards)| boards > 1);
        let parts = [
            board.map(|(board, boards)| format!("job {board} of {boards}")),
            rough(board_left).map(|left| format!("about {left} left")),
            board.and(rough(run_left)).map(|left| format!("{left} for the run")),
            board.filter(|_| run_left.is_none()).map(|_| "time for the run unknown".to_owned()),
        ];
        let parts: Vec<String> = parts.into_iter().flatten().collect();
        if parts.is_empty() { Ok(()) } else { write!(f, " ({})", parts.join(", ")) }
    }
}

#[derive(Default)]
struct LevelClock {
    ply: u32,
    last_ply: Option<u32>,
    /// When it started, in seconds of the run.
    started: f64,
    steps: u64,
    done: u64,
    /// What the level before took.
    earlier: f64,
}

pub(crate) struct Forecast {
    clock: Instant,
    /// With when it started.
    board: Option<(BoardStart, f64)>,
    /// What the finished boards took, and what they were expected to.
    calibration: (f64, f64),
    level: LevelClock,
    fraction: f64,
}

impl Default for Forecast {
    fn default() -> Self {
        let calibration = (TRUST_SECONDS, TRUST_SECONDS);
        Self { clock: Instant::now(), board: None, calibration, level: LevelClock::default(), fraction: 0.0 }
    }
}

impl Forecast {
    /// In seconds of the run, as every method takes it.
    pub(crate) fn now(&self) -> f64 {
        self.clock.elapsed().as_secs_f64()
    }

    pub(crate) fn begin_board(&mut self, board: BoardStart, now: f64) {
        (self.board, self.level) = (Some((board, now)), LevelClock::default());
    }

    pub(crate) fn end_board(&mut self, now: f64) -> TimeLeft {
        if let Some((BoardStart { seconds: Some(expected), .. }, started)) = self.board {
            self.calibration = (self.calibration.0 + now - started, self.calibration.1 + expected);
        }
        self.time_left_with(Some(0.0), true, now)
    }

    pub(crate) fn begin_search(&mut self, last_ply: Option<u32>, now: f64) {
        self.level = LevelClock { last_ply, started: now, ..LevelClock::default() };
        if self.board.is_none() {
            // Nothing was said of what would follow, so each search is a run of its own.
            *self = Self { level: LevelClock { last_ply, ..LevelClock::default() }, ..Self::default() };
        }
    }

    pub(crate) fn begin_level(&mut self, ply: u32, steps: u64, now: f64) {
        self.level = LevelClock { ply, started: now, steps, done: 0, earlier: now - self.level.started, ..self.level };
    }

    pub(crate) fn advance(&mut self, steps: u64) {
        self.level.done += steps;
    }

    pub(crate) fn level_seconds(&self, now: f64) -> f64 {
        now - self.level.started
    }

    /// By the levels so far. Early ones take no time, so until the middle this is only a floor.
    fn search_left(&self, now: f64) -> Option<(f64, bool)> {
        let LevelClock { ply, last_ply, steps, done, earlier, .. } = self.level;
        let last_ply = last_ply.or((ply == 1).then_some(1)).filter(|_| ply > 0)?;
        let (spent, share) = (self.level_seconds(now), (done as f64 / steps.max(1) as f64).min(1.0));
        let whole = if share > 0.05 { spent / share } else { earlier.max(spent) };
        let left = whole - spent + TAPER * whole * f64::from(last_ply.saturating_sub(ply));
        Some((left, 2 * ply > last_ply))
    }

    pub(crate) fn time_left(&mut self, now: f64) -> TimeLeft {
        let by_model = self.board.and_then(|(board, started)| Some(board.seconds? * self.pace() - (now - started)));
        let board_left = match (self.search_left(now), by_model.filter(|&left| left > 0.0)) {
            (Some((by_levels, false)), Some(by_model)) => Some(by_levels.max(by_model)),
            (by_levels, by_model) => by_levels.map(|(left, _)| left).or(by_model),
        };
        // The levels tell only of the search at hand, and a board with no estimate may have others to come.
        self.time_left_with(board_left, self.board.is_none_or(|(board, _)| board.seconds.is_some()), now)
    }

    /// How many times longer than the model says the boards take here.
    fn pace(&self) -> f64 {
        self.calibration.0 / self.calibration.1
    }

    fn time_left_with(&mut self, board_left: Option<f64>, is_whole: bool, now: f64) -> TimeLeft {
        let later = self.board.map_or(0.0, |(board, _)| board.later_seconds * self.pace());
        let run_left = board_left.map(|left| left + later);
        let by_boards = self.board.map_or(0.0, |(board, _)| (board.number - 1) as f64 / board.total as f64);
        let has_open_ends = !is_whole || self.board.is_some_and(|(board, _)| board.later_unknown > 0);
        let by_time = run_left.filter(|_| !has_open_ends).map(|left| now / (now + left).max(f64::MIN_POSITIVE));
        self.fraction = self.fraction.max(by_time.unwrap_or(by_boards).min(0.99));
        let duration = |seconds: Option<f64>| Duration::try_from_secs_f64(seconds?).ok();
        TimeLeft {
            board: self.board.map(|(board, _)| (board.number, board.total)),
            board_left: duration(board_left),
            run_left: duration(run_left.filter(|_| !has_open_ends)),
            fraction: self.fraction,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_run_with_a_board_that_has_no_estimate_or_has_overrun_it_has_no_time() {
        for (seconds, later_unknown, now) in [(None, 0, 1.0), (Some(9.0), 1, 1.0), (Some(9.0), 0, 10.0)] {
            let mut forecast = Forecast::default();
            forecast.begin_board(BoardStart { number: 1, total: 2, seconds, later_seconds: 5.0, later_unknown }, 0.0);
            assert!(forecast.time_left(now).to_string().ends_with("time for the run unknown)"));
        }
    }

    #[test]
    fn the_fraction_never_falls_and_the_times_follow_the_machine() {
        let mut forecast = Forecast::default();
        let (mut now, mut time_lefts) = (0.0, Vec::new());
        // Three boards that each take 200 s, where the model says 100.
        for number in 1..=3 {
            let later_seconds = 100.0 * (3 - number) as f64;
            forecast.begin_board(
                BoardStart { number, total: 3, seconds: Some(100.0), later_seconds, later_unknown: 0 },
                now,
            );
            forecast.begin_search(Some(20), now);
            for ply in 1..=20 {
                forecast.begin_level(ply, 10, now);
                for _ in 0..10 {
                    now += if ply > 10 { 2.0 } else { 0.0 };
                    forecast.advance(1);
                    time_lefts.push((now, forecast.time_left(now)));
                }
            }
            forecast.end_board(now);
        }
        assert!(time_lefts.is_sorted_by_key(|(_, time_left)| time_left.fraction));
        let (now, second_board) = time_lefts[200];
        assert_eq!((now, second_board.board), (200.0, Some((2, 3))));
        assert!((390..=400).contains(&second_board.run_left.unwrap().as_secs()), "{second_board:?}");
        assert!((190..=200).contains(&second_board.board_left.unwrap().as_secs()), "{second_board:?}");
        assert_eq!(time_lefts[599].1.fraction, 0.99);
    }
}
