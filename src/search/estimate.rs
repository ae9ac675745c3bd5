//! What a request is expected to take.

use std::time::Duration;

use bytesize::ByteSize;
use indicatif::HumanDuration;

use super::method::Method;
use super::solver::Cost;
use crate::puzzle::Puzzle;

/// What a request is expected to take, by the solvers that are counted on. Nothing is searched for it.
///
/// ```
/// use rookswap::{Method, Puzzle, Request, Rule, Search};
///
/// let puzzle = Puzzle::rook_swap("4x6".parse()?, Rule::Alternating)?;
/// let estimate = Search::new().memory(1 << 30).estimate(&puzzle, &Request::census())?;
/// assert_eq!(estimate.method(), Some(Method::Bfs));
/// assert!(estimate.memory() <= 1 << 30 && estimate.seconds().is_some());
/// # Ok::<(), rookswap::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Estimate {
    pub(super) puzzle: Puzzle,
    pub(super) method: Option<Method>,
    pub(crate) cost: Cost,
    /// The solvers that get a try as well.
    pub(crate) rivals: Vec<Method>,
    /// For each stage that no solver takes, the last that refused, and why.
    pub(crate) refusals: Vec<(Method, String)>,
    /// Of all processes.
    pub(crate) cores: usize,
    pub(super) budget: u64,
    pub(super) free_space: u64,
}

impl Estimate {
    /// What it is about.
    pub fn puzzle(&self) -> &Puzzle {
        &self.puzzle
    }

    /// What is counted on. `None` if nothing is to be done, or nothing can run.
    pub fn method(&self) -> Option<Method> {
        self.method
    }

    /// Bytes of memory in each process.
    pub fn memory(&self) -> u64 {
        self.cost.memory
    }

    /// Bytes in the work folder.
    pub fn disk(&self) -> u64 {
        self.cost.disk
    }

    /// Wall time, unless only trying will tell.
    pub fn seconds(&self) -> Option<f64> {
        self.cost.core_seconds.map(|seconds| seconds / self.cores as f64)
    }

    /// What else people should know, such as why a method is skipped.
    pub fn note(&self) -> String {
        let (Cost { disk, on_disk, core_seconds, .. }, free) = (self.cost, self.free_space);
        let rivals: Vec<String> = self.rivals.iter().map(ToString::to_string).collect();
        let notes = [
            self.is_empty().then(|| "already settled".to_owned()),
            self.refusals.first().map(|(method, why)| format!("skips {method}: {why}")),
            (disk > free).then(|| format!("the disk has only {} free", ByteSize(free))),
            (on_disk && disk <= free).then(|| "arrays on disk".to_owned()),
            (!rivals.is_empty()).then(|| format!("{} may be quicker, and get a try", rivals.join(" or "))),
            core_seconds.is_none().then(|| "time unknown: only trying will tell".to_owned()),
        ];
        notes.into_iter().flatten().collect::<Vec<_>>().join("; ")
    }

    /// One sentence on all of them, such as `about 2 hours in all, with a memory budget of 8.0 GiB`.
    pub fn total(all: &[Self]) -> String {
        let total = all.iter().filter_map(Self::seconds).sum::<f64>().abs();
        let total = Duration::try_from_secs_f64(total).unwrap_or(Duration::MAX);
        let total =
            if total.as_secs() == 0 { "under a second".to_owned() } else { format!("about {}", HumanDuration(total)) };
        let total = match all.iter().filter(|estimate| estimate.seconds().is_none()).count() {
            0 => format!("{total} in all"),
            unknown if unknown == all.len() => "time unknown".to_owned(),
            unknown => format!("time unknown for {unknown} of {} boards, and {total} for the rest", all.len()),
        };
        let budget =
            all.first().map(|it| format!(", with a memory budget of {}", ByteSize(it.budget))).unwrap_or_default();
        let packed =
            if all.iter().any(|it| it.cost.is_packed) { "; the sizes of packed arrays are estimates" } else { "" };
        format!("{total}{budget}{packed}")
    }

    /// Whether the request has nothing to do.
    pub(crate) fn is_empty(&self) -> bool {
        self.method.is_none() && self.refusals.is_empty()
    }
}
