//! The three shortest lengths that a puzzle has, named after the table's columns.

use std::fmt;

use super::{Answer, Bounds};
use crate::puzzle::{Rule, Side};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Length {
    /// The fewest plies that leave white to play
    W,
    /// The fewest plies that leave black to play
    B,
    /// The fewest plies
    Plies,
}

impl Length {
    pub(crate) const ALL: [Self; 3] = [Self::W, Self::B, Self::Plies];

    /// Those that settle a puzzle.
    pub(crate) fn under(rule: Rule) -> &'static [Self] {
        match rule {
            Rule::Alternating => &[Self::W, Self::B],
            Rule::Free => &[Self::Plies],
        }
    }

    /// The one of those that a line of this many plies bears on.
    pub(crate) fn for_plies(plies: u32, rule: Rule) -> Self {
        Self::under(rule)[(plies % rule.turns()) as usize]
    }

    /// As a list of one.
    pub(crate) fn alone(self) -> &'static [Self] {
        std::slice::from_ref(&(&Self::ALL)[self as usize])
    }

    /// Its column.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::W => "w",
            Self::B => "b",
            Self::Plies => "plies",
        }
    }

    /// `None` for `w` and `b` under the free rule.
    pub(crate) fn of(self, answer: Answer) -> Option<Bounds> {
        match self {
            Self::W => answer.leaving(Side::White),
            Self::B => answer.leaving(Side::Black),
            Self::Plies => Some(answer.plies()),
        }
    }

    /// Whether a line of this many plies has the right parity.
    pub(crate) fn admits(self, plies: u32) -> bool {
        self == Self::Plies || plies.is_multiple_of(2) == (self == Self::W)
    }

    /// The least number from `plies` on that it admits.
    pub(crate) fn round_up(self, plies: u32) -> u32 {
        plies + u32::from(!self.admits(plies))
    }

    /// The distance from one such number to the next.
    pub(crate) fn stride(self) -> u32 {
        if self == Self::Plies { 1 } else { 2 }
    }
}

impl fmt::Display for Length {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
