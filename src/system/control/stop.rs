//! Ending a search early, by signal or by the clock.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use crate::error::{Error, Result, StopReason};

/// Searches poll this often enough to end within a second or two. Clones share the signal.
#[derive(Clone, Debug, Default)]
pub(crate) struct Stop {
    /// A signal's number, or 0.
    signal: Arc<AtomicUsize>,
    deadline: Option<Instant>,
}

impl Stop {
    /// Stands where a signal's number would.
    const CANCELLED: usize = 256;

    pub(crate) fn cancel(&self) {
        self.signal.store(Self::CANCELLED, Ordering::Relaxed);
    }

    /// Where a signal handler stores its signal's number.
    pub(crate) fn signal_slot(&self) -> Arc<AtomicUsize> {
        Arc::clone(&self.signal)
    }

    /// A stop that also comes `limit` from now.
    pub(crate) fn within(&self, limit: Option<Duration>) -> Self {
        let deadline = limit.and_then(|limit| Instant::now().checked_add(limit));
        Self { signal: self.signal_slot(), deadline: self.deadline.into_iter().chain(deadline).min() }
    }

    pub(crate) fn time_left(&self) -> Option<Duration> {
        self.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()))
    }

    pub(crate) fn reason(&self) -> Option<StopReason> {
        match self.signal.load(Ordering::Relaxed) {
            0 => (self.time_left() == Some(Duration::ZERO)).then_some(StopReason::TimeLimit),
            Self::CANCELLED => Some(StopReason::Cancelled),
            number => Some(StopReason::Signal(number as u8)),
        }
    }

    pub(crate) fn check(&self) -> Result<()> {
        self.reason().map_or(Ok(()), |reason| Err(Error::Stopped(reason)))
    }
}
