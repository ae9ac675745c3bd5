//! Which solvers a question may go to.

use super::solver::{Lines, Method, Question};
use crate::puzzle::Puzzle;

/// A table's plain rook swaps go to the bit array up to this many configurations.
const AUTO_BFS_LIMIT: u64 = 10_000_000_000;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub(crate) enum Choice {
    /// Whatever settles it soonest; in a table of plain rooks, bfs up to 10^10 configurations and bound beyond
    #[default]
    Auto,
    /// The bit-array search
    Bfs,
    /// The search pruned by a lower bound
    Bound,
    /// The hash search from both ends, which is quick where little is reachable
    Hashed,
    /// bound and one of the other two, so that each checks the other
    Both,
    /// `Auto`, but for its exception.
    #[cfg_attr(feature = "cli", value(skip))]
    Quickest,
    /// The half of `Both` that uses no bound.
    #[cfg_attr(feature = "cli", value(skip))]
    Exhaustive,
}

impl Choice {
    /// The choices that are each to answer a question by themselves.
    pub(crate) fn halves(self) -> Vec<Self> {
        if self == Self::Both { vec![Self::Bound, Self::Exhaustive] } else { vec![self] }
    }

    /// Whether a row that `method` settled has had what this half would do for it.
    pub(crate) fn is_served_by(self, method: Method) -> bool {
        method == Method::Both || self.methods().contains(&method)
    }

    pub(crate) fn auto_prefers_arrays(puzzle: &Puzzle) -> bool {
        puzzle.plain_rooks().is_some() && puzzle.configurations() <= AUTO_BFS_LIMIT.into()
    }

    fn methods(self) -> &'static [Method] {
        match self {
            Self::Auto | Self::Quickest | Self::Both => &[Method::Bound, Method::Hashed, Method::Bfs],
            Self::Exhaustive => &[Method::Hashed, Method::Bfs],
            Self::Bfs => &[Method::Bfs],
            Self::Bound => &[Method::Bound],
            Self::Hashed => &[Method::Hashed],
        }
    }

    /// The solvers to choose from. For plain rooks, whose costs are well known, they come in the order to be tried.
    pub(super) fn candidates(self, puzzle: &Puzzle, question: &Question) -> &'static [Method] {
        let is_rooks = puzzle.plain_rooks().is_some();
        match (self, question.census) {
            (Self::Bfs | Self::Hashed, _) | (Self::Bound, None) => self.methods(),
            (_, Some(u32::MAX)) | (Self::Exhaustive, None) if is_rooks => &[Method::Bfs],
            (_, Some(_)) => Self::Exhaustive.methods(),
            _ if !is_rooks => self.methods(),
            _ if question.lines == Lines::All => &[Method::Bound, Method::Bfs],
            (Self::Auto, _) if question.lines == Lines::None && Self::auto_prefers_arrays(puzzle) => {
                &[Method::Bfs, Method::Bound]
            }
            _ => &[Method::Bound],
        }
    }
}
