//! What came of looking for a shortest line.

use std::fmt;

use num_bigint::BigUint;

use crate::puzzle::Move;

#[derive(Clone, Copy, Debug)]
pub(crate) enum LineOutcome<'a> {
    /// A shortest line.
    Exact(&'a [Move]),
    /// Why there is no line, as a clause.
    Unreachable(&'a str),
    /// No line is shorter than `min`, and `line` is the best one known.
    Bounded { min: u32, line: Option<&'a [Move]> },
}

impl<'a> LineOutcome<'a> {
    pub(crate) fn line(self) -> Option<&'a [Move]> {
        match self {
            Self::Exact(line) => Some(line),
            Self::Unreachable(_) => None,
            Self::Bounded { line, .. } => line,
        }
    }
}

/// As in `16 plies`, `unreachable` or `bounded: 20 to 23 plies`.
impl fmt::Display for LineOutcome<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Exact(line) => write!(f, "{} plies", line.len()),
            Self::Unreachable(_) => f.write_str("unreachable"),
            Self::Bounded { min, line: Some(line) } => write!(f, "bounded: {min} to {} plies", line.len()),
            Self::Bounded { min, line: None } => write!(f, "bounded: at least {min} plies, if there is a line"),
        }
    }
}

/// The number of shortest lines.
pub(crate) enum Solutions {
    NotAsked,
    /// Counting did not finish.
    Unknown,
    Exactly(BigUint),
}
