//! The methods that can be asked for, and the solvers that each may use.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};

/// How to search, or what settled a result. No proved value depends on it.
///
/// ```
/// use rookswap::{Method, Puzzle, Request, Rule, Search};
///
/// let puzzle = Puzzle::rook_swap("3x3".parse()?, Rule::Alternating)?;
/// let report = Search::new().run(&puzzle, &Request::shortest().method("hashed".parse()?))?;
/// assert_eq!(report.method(), Some(Method::Hashed));
/// # Ok::<(), rookswap::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Method {
    /// Whatever settles it soonest
    #[default]
    Auto,
    /// The bit-array search
    Bfs,
    /// The search pruned by a lower bound
    Bound,
    /// The hash search from both ends, which is quick where little is reachable
    Hashed,
    /// bound and one of the other two, for the lengths and the lines. A file credits any two that agree as both
    Both,
}

/// The solvers that use no lower bound, and so can take a census.
pub(super) const EXHAUSTIVE: &[Method] = &[Method::Hashed, Method::Bfs];

impl Method {
    const NAMES: [(Self, &str); 5] = [
        (Self::Auto, "auto"),
        (Self::Bfs, "bfs"),
        (Self::Bound, "bound"),
        (Self::Hashed, "hashed"),
        (Self::Both, "both"),
    ];

    pub(super) fn solvers(self) -> &'static [Self] {
        match self {
            Self::Auto | Self::Both => &[Self::Bound, Self::Hashed, Self::Bfs],
            Self::Bfs => &[Self::Bfs],
            Self::Bound => &[Self::Bound],
            Self::Hashed => &[Self::Hashed],
        }
    }

    /// Whether a result that each has found is credited to [`Self::Both`]. No two search a puzzle with the same code:
    /// the bound method has the bit array search only simpler ones.
    pub(crate) fn are_two_solvers(one: Option<Self>, other: Option<Self>) -> bool {
        one != other && [one, other].iter().all(|method| !matches!(method, None | Some(Self::Auto | Self::Both)))
    }

    /// The solvers that are asked to confirm its result, of which just one prunes by a bound. `None` if that is confirmed.
    pub(super) fn independent(self) -> Option<&'static [Self]> {
        match self {
            Self::Bound => Some(EXHAUSTIVE),
            Self::Bfs | Self::Hashed => Some(&[Self::Bound]),
            Self::Auto | Self::Both => None,
        }
    }
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(Self::NAMES[*self as usize].1)
    }
}

impl FromStr for Method {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let found = Self::NAMES.into_iter().find(|(_, name)| text.eq_ignore_ascii_case(name));
        found.map(|(method, _)| method).ok_or_else(|| Error::input("the methods are auto, bfs, bound, hashed and both"))
    }
}
