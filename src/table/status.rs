//! How far a row has got.

use std::fmt;

use crate::puzzle::answer::{Answer, Bounds};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Status {
    Exact,
    Unreachable,
    Bounded,
    Skipped,
    Failed,
}

impl Status {
    const NAMES: [(Self, &str); 5] = [
        (Self::Exact, "exact"),
        (Self::Unreachable, "unreachable"),
        (Self::Bounded, "bounded"),
        (Self::Skipped, "skipped"),
        (Self::Failed, "failed"),
    ];

    pub(super) fn of(answer: Answer) -> Self {
        match answer.plies() {
            Bounds::Impossible => Self::Unreachable,
            _ if answer.is_settled() => Self::Exact,
            _ => Self::Bounded,
        }
    }

    pub(super) fn named(text: &str) -> Option<Self> {
        Self::NAMES.into_iter().find(|(_, name)| text.eq_ignore_ascii_case(name)).map(|(status, _)| status)
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(Self::NAMES[*self as usize].1)
    }
}
