//! The searches, as programs call them.

use std::path::PathBuf;
use std::time::Duration;

use crate::error::Result;
use crate::puzzle::answer::Answer;
use crate::puzzle::{Puzzle, Side};
use crate::solvers::bfs::{Engine, Question};
use crate::solvers::bound;
use crate::system::control::{Context, Silent, Stop};
use crate::system::platform;
use crate::system::storage::work_dir::Lock;

/// Runs searches within a budget, on the current rayon thread pool. No result depends on the budget.
///
/// ```
/// use rookswap::{Puzzle, Rule, Search, Side};
///
/// let puzzle = Puzzle::rook_swap("4x4".parse()?, Rule::Alternating)?;
/// let search = Search::new().memory(64 << 20);
///
/// let shortest = search.shortest(&puzzle)?;
/// assert_eq!(shortest.plies(), Some(18));
/// assert_eq!(shortest.leaving(Side::Black), Some(19));
///
/// // White's four rooks have two moves each.
/// assert_eq!(search.census(&puzzle)?[..2], [1, 8]);
/// # Ok::<(), rookswap::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Search {
    memory: Option<u64>,
    work_dir: Option<PathBuf>,
    time_limit: Option<Duration>,
}

impl Search {
    /// A search in at most 60% of the available memory, with no checkpoints and no time limit.
    pub fn new() -> Self {
        Self::default()
    }

    /// Holds at most this many bytes in memory.
    pub fn memory(self, bytes: u64) -> Self {
        Self { memory: Some(bytes), ..self }
    }

    /// Keeps checkpoints in this folder and resumes from them. Arrays that exceed the memory go there too.
    pub fn work_dir(self, folder: impl Into<PathBuf>) -> Self {
        Self { work_dir: Some(folder.into()), ..self }
    }

    /// Ends each search with [`Error::Stopped`](crate::Error::Stopped) after this long.
    pub fn time_limit(self, limit: Duration) -> Self {
        Self { time_limit: Some(limit), ..self }
    }

    /// The number of configurations first reached at each ply, from 0 to the last that reaches any.
    ///
    /// # Errors
    /// If the search does not fit its budget, is stopped, or cannot use its work folder.
    pub fn census(&self, puzzle: &Puzzle) -> Result<Vec<u64>> {
        self.run(|context| Ok(Engine::default().run(puzzle, Question::Census, context)?.completed()?.counts))
    }

    /// The proved lengths of the shortest lines. A rook swap of any size takes a fraction of a second.
    ///
    /// # Errors
    /// As for [`census`](Self::census).
    pub fn shortest(&self, puzzle: &Puzzle) -> Result<Shortest> {
        self.run(|context| {
            let (board, rule) = (puzzle.board(), puzzle.rule());
            let finding = bound::settle(board, rule, context)?;
            finding.cut_short.map_or_else(|| bound::forget(board, rule, context), Err)?;
            Ok(Shortest(finding.proof.answer()))
        })
    }

    fn run<T>(&self, work: impl FnOnce(&Context) -> Result<T>) -> Result<T> {
        let _lock = self.work_dir.as_deref().map(Lock::acquire).transpose()?;
        work(&Context {
            memory: self.memory.unwrap_or_else(platform::default_memory),
            work_dir: self.work_dir.clone(),
            checkpoint_every: None,
            stop: Stop::default().within(self.time_limit),
            progress: &Silent,
        })
    }
}

/// The lengths of a puzzle's shortest lines, in plies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shortest(Answer);

impl Shortest {
    /// The shortest line of all, or `None` if the goal is unreachable.
    pub fn plies(&self) -> Option<u32> {
        self.0.plies().value()
    }

    /// The shortest line after which `side` is to play. `None` if there is none, or under the free rule.
    pub fn leaving(&self, side: Side) -> Option<u32> {
        self.0.leaving(side)?.value()
    }
}
