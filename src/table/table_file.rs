//! Tables and censuses as programs see them.

use std::path::{Path, PathBuf};

use super::contents::Contents;
use super::row::Row;
use super::rows::published;
use super::schema::Schema;
use crate::error::Result;
use crate::output::destination;
use crate::puzzle::{Side, Swap};
use crate::search::{Method, Search, Shortest};

/// The rows of any swaps, or censuses of one kind, with the user's own columns. A [`Sweep`](crate::Sweep) grows one.
///
/// ```
/// use rookswap::{Search, Table};
///
/// # let folder = tempfile::tempdir().unwrap();
/// # let path = folder.path().join("table.csv");
/// Table::published().merge_into(&path, &Search::new())?;
/// let rows = Table::read(&[path])?.rows();
/// assert_eq!(rows.iter().filter(|row| row.shortest().is_some()).count(), 24);
/// # Ok::<(), rookswap::Error>(())
/// ```
#[derive(Clone)]
pub struct Table {
    pub(crate) contents: Contents,
    /// What it was read from.
    pub(crate) files: Vec<PathBuf>,
}

impl From<Contents> for Table {
    fn from(contents: Contents) -> Self {
        Self { contents, files: Vec::new() }
    }
}

impl Table {
    /// Reads files as people save them, and merges them in order. `-` is standard input.
    ///
    /// # Errors
    /// If a file cannot be read, they are of several kinds, or they contradict each other.
    pub fn read(paths: &[PathBuf]) -> Result<Self> {
        Ok(Self { contents: Contents::read(paths)?, files: paths.to_vec() })
    }

    /// The 24 boards of the published table. No search sees them.
    pub fn published() -> Self {
        Contents::SwapTable(published()).into()
    }

    /// Its rows, in the order of their swaps. Censuses have none.
    pub fn rows(&self) -> Vec<SweptRow> {
        match &self.contents {
            Contents::SwapTable(table) => table.rows().cloned().map(SweptRow).collect(),
            Contents::Censuses(_) => Vec::new(),
        }
    }

    /// What the reader passed over, and the rows that the rook theorem refutes.
    pub fn warnings(&self) -> Vec<String> {
        [self.contents.warnings(), self.contents.refuted()].concat()
    }

    /// All of it as CSV, in which the user's notes have the bytes that they had.
    ///
    /// # Errors
    /// If the rook theorem refutes a row, or that could not be read again.
    pub fn csv(&self) -> Result<Vec<u8>> {
        self.contents.check_theorem().and_then(|()| self.contents.csv())
    }

    /// Merges it into a file, which other processes may be adding to, and gives all that the file then holds.
    ///
    /// # Errors
    /// If the file holds something else, contradicts it or cannot be written, or if the rook theorem refutes a row.
    pub fn merge_into(self, path: &Path, search: &Search) -> Result<Self> {
        self.contents.check_theorem()?;
        destination::check(path, self.contents.schema().into(), &[])?;
        let contents = self.contents.merge_into(path, &search.waiter())?;
        let what = if contents.schema() == Schema::SwapTable { "rows" } else { "censuses" };
        search.waiter().progress.note(&format!("{what} in {}: {}", path.display(), contents.len()));
        Ok(Self { contents, files: vec![path.to_owned()] })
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

    /// What settled its lengths.
    pub fn method(&self) -> Option<Method> {
        self.0.method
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
