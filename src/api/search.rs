//! Questions about one puzzle.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::watch::{Event, Watcher};
use crate::error::Result;
use crate::notation;
use crate::puzzle::answer::Answer;
use crate::puzzle::{Move, Puzzle, Side};
use crate::search::{BfsSolver, Choice, Conclusion, Inquiry, Lines, Planner, Question, Solution, Task};
use crate::system::control::{Cancel, Context, DefaultDir};
use crate::system::platform;
use crate::system::storage::work_dir;

impl Puzzle {
    /// Reads a puzzle file, as `docs/puzzles.md` describes it.
    ///
    /// ```
    /// use rookswap::{Puzzle, Search};
    ///
    /// let guarini = Puzzle::load("puzzles/guarini.toml")?;
    /// assert_eq!(Search::new().shortest(&guarini)?.plies(), Some(16));
    /// # Ok::<(), rookswap::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the file cannot be read, or is no puzzle. The message names the line.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        notation::read_puzzle(path.as_ref())
    }
}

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
    disk: Option<u64>,
    time_limit: Option<Duration>,
    watcher: Watcher,
    cancel: Cancel,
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

    /// Keeps the work folder within this many bytes. A search that outgrows them can resume with more.
    pub fn disk(self, bytes: u64) -> Self {
        Self { disk: Some(bytes), ..self }
    }

    /// Ends each search with [`Error::Stopped`](crate::Error::Stopped) after this long.
    pub fn time_limit(self, limit: Duration) -> Self {
        Self { time_limit: Some(limit), ..self }
    }

    /// Calls `watcher` as the work goes on, from any thread. The search waits for it.
    ///
    /// ```
    /// use rookswap::{Event, Puzzle, Rule, Search};
    ///
    /// let (sender, levels) = std::sync::mpsc::channel();
    /// let search = Search::new().watch(move |event| {
    ///     if let Event::Level { ply, count, .. } = event {
    ///         sender.send((ply, count)).unwrap();
    ///     }
    /// });
    /// search.census(&Puzzle::rook_swap("4x4".parse()?, Rule::Alternating)?)?;
    /// assert_eq!(levels.recv(), Ok((1, 8)));
    /// # Ok::<(), rookswap::Error>(())
    /// ```
    pub fn watch(self, watcher: impl Fn(Event) + Send + Sync + 'static) -> Self {
        Self { watcher: Watcher(Some(Arc::new(watcher))), ..self }
    }

    /// Ends with [`Error::Stopped`](crate::Error::Stopped) once `cancel` is used. [`Cancel`] has an example.
    pub fn cancel_by(self, cancel: &Cancel) -> Self {
        Self { cancel: cancel.clone(), ..self }
    }

    /// The number of configurations first reached at each ply, from 0 to the last that reaches any.
    ///
    /// # Errors
    /// If the search does not fit its budget, is stopped, or cannot use its work folder.
    pub fn census(&self, puzzle: &Puzzle) -> Result<Vec<u64>> {
        let conclusion = self.answer(puzzle, Question { census: Some(u32::MAX), ..Question::default() })?;
        Ok(conclusion.counts.map(|counts| counts.by_ply).unwrap_or_default())
    }

    /// The proved lengths of the shortest lines. A rook swap of any size takes a fraction of a second. Other puzzles
    /// can take longer than anyone will wait, so give those a [`time_limit`](Self::time_limit).
    ///
    /// # Errors
    /// As for [`census`](Self::census).
    pub fn shortest(&self, puzzle: &Puzzle) -> Result<Shortest> {
        Ok(Shortest { answer: self.answer(puzzle, Question::shortest(puzzle.rule()))?.answer, first: puzzle.first() })
    }

    /// A shortest line, or `None` if the goal is unreachable.
    ///
    /// ```
    /// use rookswap::{Kind, Rule, Search, Swap};
    ///
    /// let kings = Swap::new("3x3".parse()?, Kind::King, Rule::Alternating)?;
    /// let line = Search::new().line(&kings.puzzle())?.expect("kings can pass each other");
    /// assert_eq!(line.len(), 12);
    /// assert_eq!(line[0].from.row(), 0);
    /// println!("{}", line.iter().map(ToString::to_string).collect::<Vec<_>>().join(" "));
    /// # Ok::<(), rookswap::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`census`](Self::census).
    pub fn line(&self, puzzle: &Puzzle) -> Result<Option<Vec<Move>>> {
        let inquiry = Inquiry { lines: Lines::One, ..Inquiry::default() };
        let solution = self.run(|planner, context| Solution::find(puzzle, inquiry, planner, context))?;
        solution.trouble.map_or(Ok(solution.line), Err)
    }

    fn answer(&self, puzzle: &Puzzle, question: Question) -> Result<Conclusion> {
        self.run(|planner, context| {
            let task = Task { choice: Choice::Quickest, question, counts_lines: false };
            let mut conclusion = planner.answer(puzzle, &task, context)?;
            conclusion.take_error().map_or_else(|| planner.tidy(puzzle, &conclusion, context), Err)?;
            Ok(conclusion)
        })
    }

    fn run<T>(&self, work: impl FnOnce(&Planner, &Context) -> Result<T>) -> Result<T> {
        self.run_with(None, work)
    }

    /// `default_dir` keeps the checkpoints if no work folder was given.
    pub(super) fn run_with<T>(
        &self,
        default_dir: Option<DefaultDir>,
        work: impl FnOnce(&Planner, &Context) -> Result<T>,
    ) -> Result<T> {
        let context = Context {
            disk: self.disk,
            memory: self.memory.unwrap_or_else(platform::default_memory),
            work_dir: self.work_dir.clone(),
            default_dir: default_dir.filter(|_| self.work_dir.is_none()).map(Arc::new),
            checkpoint_every: None,
            stop: self.cancel.within(self.time_limit),
            progress: &self.watcher,
        };
        let _lock = self.work_dir.as_deref().map(|folder| work_dir::lock(folder, &context.waiter())).transpose()?;
        work(&Planner::new(BfsSolver::default(), false), &context)
    }
}

/// The lengths of a puzzle's shortest lines, in plies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shortest {
    pub(super) answer: Answer,
    pub(super) first: Side,
}

impl Shortest {
    /// The shortest line of all, or `None` if the goal is unreachable.
    pub fn plies(&self) -> Option<u32> {
        self.answer.plies().value()
    }

    /// The shortest line after which `side` is to play. `None` if there is none, or under the free rule.
    pub fn leaving(&self, side: Side) -> Option<u32> {
        self.answer.leaving(if self.first == Side::White { side } else { side.other() })?.value()
    }
}
