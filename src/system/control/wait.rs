//! Waiting for another process, in a way that is announced and that a stop ends.

use std::time::{Duration, Instant};

use super::cancel::Cancel;
use super::progress::{Progress, Silent};
use crate::error::Result;

/// A shorter wait is not worth a word. It also outlasts a stop, so that a stopped run still saves its rows.
const GRACE: Duration = Duration::from_secs(1);
const LONGEST_PAUSE: Duration = Duration::from_millis(25);

/// What ends a wait, and who hears of it.
#[derive(Clone)]
pub(crate) struct Waiter<'a> {
    pub(crate) stop: Cancel,
    pub(crate) progress: &'a dyn Progress,
}

impl Waiter<'_> {
    /// Repeats `attempt` until it gives something. Each one that does not should take the time that it is given.
    pub(crate) fn until<T>(&self, awaited: &str, mut attempt: impl FnMut(Duration) -> Option<T>) -> Result<T> {
        let (start, mut pause, mut is_told) = (Instant::now(), Duration::from_millis(1), false);
        loop {
            // Read first, so that a process that was itself held up gets one more attempt.
            let is_long = start.elapsed() >= GRACE;
            if let Some(outcome) = attempt(pause) {
                return Ok(outcome);
            }
            pause = LONGEST_PAUSE.min(2 * pause);
            if is_long {
                self.stop.check().inspect_err(|_| self.progress.give_up_waiting(awaited))?;
                if !std::mem::replace(&mut is_told, true) {
                    self.progress.note(&format!("waiting for {awaited}"));
                }
            }
        }
    }
}

/// Silent, and never stopped.
impl Default for Waiter<'_> {
    fn default() -> Self {
        Self { stop: Cancel::default(), progress: &Silent }
    }
}
