//! Who may move when.

use std::fmt;
use std::str::FromStr;

use super::Side;
use crate::error::{Error, Result};

/// Who may move when.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Rule {
    /// White moves first, the sides alternate, and nobody passes.
    #[default]
    Alternating,
    /// Either side may move at any ply.
    Free,
}

impl Rule {
    /// The sides that may move after `plies` plies.
    pub(crate) fn movers(self, plies: u32) -> &'static [Side] {
        match (self, Side::to_play_after(plies)) {
            (Self::Free, _) => &[Side::White, Side::Black],
            (Self::Alternating, Side::White) => &[Side::White],
            (Self::Alternating, Side::Black) => &[Side::Black],
        }
    }

    /// Whose turn it is after `plies` plies. The free rule has no turns.
    pub(crate) fn to_play_after(self, plies: u32) -> Option<Side> {
        (self == Self::Alternating).then(|| Side::to_play_after(plies))
    }

    /// How many configurations share one position: one for each side to move, where that matters.
    pub(crate) fn turns(self) -> u32 {
        match self {
            Self::Alternating => 2,
            Self::Free => 1,
        }
    }
}

impl FromStr for Rule {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.trim().to_ascii_lowercase().as_str() {
            "alternating" => Ok(Self::Alternating),
            "free" => Ok(Self::Free),
            _ => Err(Error::input(format!("{text:?} is not a rule: write \"alternating\" or \"free\""))),
        }
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Alternating => "alternating",
            Self::Free => "free",
        })
    }
}
