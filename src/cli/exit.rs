//! Exit statuses.

use super::log;
use crate::error::Error;
use crate::system::control::StopReason;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Exit {
    Answered,
    /// A check said no, or two results contradict each other.
    Refuted,
    BadInput,
    Incomplete,
    Signal(u8),
}

impl From<&Error> for Exit {
    fn from(error: &Error) -> Self {
        match error {
            Error::Input(_) => Self::BadInput,
            Error::Contradiction(_) => Self::Refuted,
            Error::Stopped(StopReason::Signal(number)) => Self::Signal(*number),
            _ => Self::Incomplete,
        }
    }
}

impl Exit {
    pub(super) fn status(self) -> u8 {
        match self {
            Self::Answered => 0,
            Self::Refuted => 1,
            Self::BadInput => 2,
            Self::Incomplete => 3,
            Self::Signal(number) => 128 + number,
        }
    }

    /// The one that a user most needs to hear of. Of the failures, the lower status is the graver.
    pub(super) fn or_graver(self, other: Self) -> Self {
        if self == Self::Answered || other != Self::Answered && other.status() < self.status() { other } else { self }
    }
}

pub(super) fn report(error: &Error) -> Exit {
    const SIGPIPE: u8 = 13;
    // A reader such as `head` has seen enough: end as other tools do, without a word.
    if error.is_broken_pipe() {
        return Exit::Signal(SIGPIPE);
    }
    log::line(&format!("error: {error}"));
    error.into()
}
