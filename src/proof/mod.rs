//! Proof files and their checker, which shares no code with any search. docs/proofs.md has the mathematics.

mod charges;
mod check;
mod ends;
mod exhaust;
#[cfg(test)]
pub(crate) mod tests;
mod text;

use crate::puzzle::answer::{Answer, Length, Span};
use crate::puzzle::{Board, Move, Rule, Swap};

/// Displays as the text of its file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Proof {
    swap: Swap,
    /// One for each of [`Length::under`] the rule, in that order.
    pub(crate) claims: Vec<Claim>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Claim {
    pub(crate) length: Length,
    pub(crate) floor: Option<Floor>,
    pub(crate) ceiling: Option<Ceiling>,
}

/// Why there is no line of fewer plies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Floor {
    /// The columns cannot be charged less.
    Columns(u32),
    /// A complete search finds none.
    Exhaustion(u32),
    /// The goal is not among the positions that can be reached.
    Unreachable,
}

/// A line, and the length claimed for it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Ceiling {
    pub(crate) plies: u32,
    pub(crate) line: Vec<Move>,
}

impl Proof {
    /// Claims nothing.
    pub(crate) fn empty(swap: Swap) -> Self {
        let claims = Length::under(swap.rule()).iter().map(|&length| Claim { length, floor: None, ceiling: None });
        Self { swap, claims: claims.collect() }
    }

    pub(crate) fn swap(&self) -> Swap {
        self.swap
    }

    pub(crate) fn board(&self) -> Board {
        self.swap.board()
    }

    pub(crate) fn rule(&self) -> Rule {
        self.swap.rule()
    }

    /// `length` is one of those under the proof's rule.
    pub(crate) fn claim(&self, length: Length) -> &Claim {
        &self.claims[usize::from(length == Length::B)]
    }

    pub(crate) fn claim_mut(&mut self, length: Length) -> &mut Claim {
        &mut self.claims[usize::from(length == Length::B)]
    }

    /// What the proof claims.
    pub(crate) fn answer(&self) -> Answer {
        let span = |length| self.claim(length).span();
        match self.rule() {
            Rule::Alternating => Answer::Alternating { w: span(Length::W), b: span(Length::B) },
            Rule::Free => Answer::Free(span(Length::Plies)),
        }
    }
}

impl Claim {
    fn span(&self) -> Span {
        let min = match self.floor {
            Some(Floor::Unreachable) => return Span::Impossible,
            Some(Floor::Columns(plies) | Floor::Exhaustion(plies)) => plies,
            None => 0,
        };
        Span::Between { min: self.length.round_up(min), max: self.ceiling.as_ref().map(|ceiling| ceiling.plies) }
    }
}
