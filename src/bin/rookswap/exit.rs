//! Exit statuses.

use rookswap::Error;

use crate::log;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Exit(pub(crate) u8);

impl Exit {
    pub(crate) const ANSWERED: Self = Self(0);
    pub(crate) const REFUTED: Self = Self(1);
    pub(crate) const INCOMPLETE: Self = Self(3);

    /// The one that a user most needs to hear of. Of the failures, the lower status is the graver.
    pub(crate) fn or_graver(self, other: Self) -> Self {
        if self == Self::ANSWERED || other != Self::ANSWERED && other.0 < self.0 { other } else { self }
    }
}

pub(crate) fn report(error: &Error) -> Exit {
    // A reader such as `head` has seen enough: end as other tools do, without a word.
    if !error.is_broken_pipe() {
        log::line(&format!("error: {error}"));
    }
    Exit(error.exit_status())
}
