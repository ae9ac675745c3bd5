//! Many swaps into one table.

use std::collections::BTreeSet;
use std::path::Path;
use std::time::Duration;

use super::search::{Search, Shortest};
use crate::error::Result;
use crate::puzzle::{Side, Swap};
use crate::sweep::{Night, SweepRun};
use crate::system::control::DefaultDir;
use crate::table::{ExtraColumns, Row, Stored, SwapTable};

/// Settles swaps into a CSV table, as `rookswap sweep --out` does: cheapest first, each row saved within a second of
/// being known, and nothing computed that the table has. Unless its [`Search`] has a work folder, a long search keeps its
/// checkpoints in `TABLE.work` until its row is saved.
///
/// ```
/// use rookswap::{Kind, Rule, Search, Swap, Sweep};
///
/// # let folder = tempfile::tempdir().unwrap();
/// # let table = folder.path().join("table.csv");
/// let board = "4x3".parse()?;
/// let swaps = [Swap::new(board, Kind::Rook, Rule::Alternating)?, Swap::new(board, Kind::Bishop, Rule::Alternating)?];
/// let rows = Sweep::new(swaps).with_solutions().run(&Search::new(), &table)?;
///
/// assert_eq!(rows[0].shortest().unwrap().plies(), Some(14));
/// // The bishops stand on the wrong shades.
/// assert_eq!(rows[1].shortest().unwrap().plies(), None);
/// assert_eq!(rows[1].solutions().as_deref(), Some("0"));
/// # Ok::<(), rookswap::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Sweep {
    swaps: BTreeSet<Swap>,
    with: ExtraColumns,
    board_time_limit: Option<Duration>,
    has_default_dir: bool,
}

impl Sweep {
    /// A sweep for the fewest plies of each swap.
    pub fn new(swaps: impl IntoIterator<Item = Swap>) -> Self {
        Self {
            swaps: swaps.into_iter().collect(),
            with: ExtraColumns::default(),
            board_time_limit: None,
            has_default_dir: true,
        }
    }

    /// Also finds how much is reachable, and how far the farthest configurations are.
    pub fn with_census(self) -> Self {
        Self { with: ExtraColumns { census: true, ..self.with }, ..self }
    }

    /// Also counts the shortest lines.
    pub fn with_solutions(self) -> Self {
        Self { with: ExtraColumns { solutions: true, ..self.with }, ..self }
    }

    /// Leaves a swap with what is proved after this long, and moves on.
    pub fn board_time_limit(self, limit: Duration) -> Self {
        Self { board_time_limit: Some(limit), ..self }
    }

    /// Keeps no checkpoints beside the table.
    pub fn no_work_dir(self) -> Self {
        Self { has_default_dir: false, ..self }
    }

    /// Merges the rows into `table`, and gives those of its swaps, in the order of [`Swap`]. A swap that does not fit
    /// the budget of `search` is no error: its row lacks something, and the watcher is told why.
    ///
    /// # Errors
    /// If the file is no table or cannot be written, if a result contradicts it, or if the search is stopped. The rows
    /// that were saved until then stay.
    pub fn run(&self, search: &Search, table: impl AsRef<Path>) -> Result<Vec<SweptRow>> {
        let puzzles: Vec<_> = self.swaps.iter().map(|swap| swap.puzzle()).collect();
        let sweep = SweepRun { with: self.with, table: Some(table.as_ref()), ..SweepRun::default() };
        search.run_with(self.has_default_dir.then(|| DefaultDir::beside(sweep.table)), |planner, context| {
            let night = Night { puzzles: &puzzles, planner, context, board_time_limit: self.board_time_limit };
            let (jobs, known) = sweep.plan(&night)?;
            sweep.run(&night, (&jobs, &known), |_, _| Ok(()))?.error.map_or(Ok(()), Err)
        })?;
        let table = SwapTable::default().read_like(table.as_ref())?;
        Ok(self.swaps.iter().filter_map(|&swap| table.get(swap).cloned().map(SweptRow)).collect())
    }
}

/// What a table has for one swap. `None` is a fact that is not known.
#[derive(Clone, Debug)]
pub struct SweptRow(Row);

impl SweptRow {
    /// What the row is about.
    pub fn swap(&self) -> Swap {
        self.0.swap
    }

    /// Its lengths, if they are all settled.
    pub fn shortest(&self) -> Option<Shortest> {
        self.0.answer.is_settled().then_some(Shortest { answer: self.0.answer, first: Side::White })
    }

    /// No line is shorter than this. `None` if there is no line at all.
    pub fn least_plies(&self) -> Option<u32> {
        self.0.answer.plies().min()
    }

    /// The length of the shortest line that has been found.
    pub fn most_plies(&self) -> Option<u32> {
        self.0.answer.plies().max()
    }

    /// The configurations that can be reached.
    pub fn reachable(&self) -> Option<u128> {
        self.0.facts.reachable.as_ref()?.try_into().ok()
    }

    /// The ply of the farthest configurations.
    pub fn max_ply(&self) -> Option<u32> {
        self.0.facts.max_ply
    }

    /// How many of those there are.
    pub fn antipodes(&self) -> Option<u128> {
        self.0.facts.antipodes.as_ref()?.try_into().ok()
    }

    /// The number of shortest lines in decimal digits, since it can outgrow any integer type.
    pub fn solutions(&self) -> Option<String> {
        self.0.facts.solutions.as_ref().map(ToString::to_string)
    }
}
