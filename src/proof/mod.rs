//! Proof files and their checker, which shares no code with any search. docs/reference.md has the format.
//!
//! `rooks` judges the lower bounds of the plain rook swap, and `pieces` those of every other.

mod check;
mod claims;
mod pieces;
mod reach;
mod rooks;
#[cfg(test)]
pub(crate) mod tests;
mod text;

pub(crate) use claims::{Claim, Claims, Impossibility, LowerBound, MAX_PLIES, UpperBound};

use crate::puzzle::Swap;
use crate::puzzle::answer::Answer;

/// What is claimed of a swap's lengths, with the reasons. It displays as the text of its file, and parses from that.
///
/// ```
/// use rookswap::{Proof, Puzzle, Request, Rule, Search};
///
/// let search = Search::new();
/// let report = search.run(&Puzzle::rook_swap("8x8".parse()?, Rule::Alternating)?, &Request::lengths().with_proof())?;
/// let text = report.proof().unwrap().to_string();
/// search.check_proof(&text.parse::<Proof>()?)?;
/// # Ok::<(), rookswap::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Proof {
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

    /// What it is about.
    pub fn swap(&self) -> Swap {
        self.swap
    }

    /// What the proof claims.
    pub(crate) fn answer(&self) -> Answer {
        self.claims.answer()
    }
}
