//! A proof: a swap, and what is claimed of it.

use super::claims::Claims;
use crate::puzzle::Swap;
use crate::puzzle::answer::Answer;

/// Displays as the text of its file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Proof {
    swap: Swap,
    pub(crate) claims: Claims,
}

impl Proof {
    /// The claims are those of the swap's rule.
    pub(crate) fn new(swap: Swap, claims: Claims) -> Self {
        Self { swap, claims }
    }

    /// Claims nothing.
    pub(crate) fn empty(swap: Swap) -> Self {
        Self::new(swap, Claims::empty(swap.rule()))
    }

    pub(crate) fn swap(&self) -> Swap {
        self.swap
    }

    /// What the proof claims.
    pub(crate) fn answer(&self) -> Answer {
        self.claims.answer()
    }
}
