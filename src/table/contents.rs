//! Tables and censuses as programs see them: several files read as one.

use std::path::{Path, PathBuf};

use super::{
    Cells, Census, Censuses, ExtraColumns, Extras, Format, Origin, Row, RowTable, Schema, Sheet, Stored, Subject,
    published, schema,
};
use crate::error::{Error, Result};
use crate::output::destination;
use crate::puzzle::{Puzzle, Swap};
use crate::search::{Method, Search, Shortest};
use crate::system::control::Waiter;

/// The rows of any swaps and puzzles, or censuses of one kind, with the user's own columns. A [`Sweep`](crate::Sweep) grows one.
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
    pub(crate) contents: TableContents,
    /// What it was read from.
    pub(crate) files: Vec<PathBuf>,
}

impl From<TableContents> for Table {
    fn from(contents: TableContents) -> Self {
        Self { contents, files: Vec::new() }
    }
}

impl Table {
    /// Reads files as people save them, and merges them in order. `-` is standard input.
    ///
    /// # Errors
    /// If a file cannot be read, they are of several kinds, or they contradict each other.
    pub fn read(paths: &[PathBuf]) -> Result<Self> {
        Ok(Self { contents: TableContents::read(paths)?, files: paths.to_vec() })
    }

    /// The 24 boards of the published table. No search sees them.
    pub fn published() -> Self {
        TableContents::Rows(published()).into()
    }

    /// The rows of its swaps, in their order. Censuses have none.
    pub fn rows(&self) -> Vec<SweptRow> {
        self.rows_of(Subject::as_swap)
    }

    /// The rows of its puzzles, by name. [`Sweep::of_puzzles`](crate::Sweep::of_puzzles) has an example.
    pub fn puzzle_rows(&self) -> Vec<SweptRow<String>> {
        self.rows_of(
            |subject| if let Origin::Puzzle { name, .. } = &subject.origin { Some(name.clone()) } else { None },
        )
    }

    fn rows_of<Of>(&self, of: impl Fn(&Subject) -> Option<Of>) -> Vec<SweptRow<Of>> {
        let TableContents::Rows(table) = &self.contents else { return Vec::new() };
        table.rows().filter_map(|row| of(&row.subject).map(|of| SweptRow(row.clone(), of))).collect()
    }

    /// What the reader passed over, and the rows that the rook theorem refutes.
    pub fn warnings(&self) -> Vec<String> {
        [self.contents.warnings(), &self.contents.extras().refuted].concat()
    }

    /// All of it as CSV, in which the user's notes have the bytes that they had.
    ///
    /// # Errors
    /// If the rook theorem refutes a row, or that could not be read again.
    pub fn csv(&self) -> Result<Vec<u8>> {
        self.contents.extras().check_theorem().and_then(|()| self.contents.csv())
    }

    /// Merges it into a file, which other processes may be adding to, and gives all that the file then holds.
    ///
    /// # Errors
    /// If the file holds something else, contradicts it or cannot be written, or if the rook theorem refutes a row.
    pub fn merge_into(self, path: &Path, search: &Search) -> Result<Self> {
        self.contents.extras().check_theorem()?;
        destination::check(path, self.contents.schema().into(), &[])?;
        let contents = self.contents.merge_into(path, &search.waiter())?;
        let what = if contents.schema() == Schema::Table { "rows" } else { "censuses" };
        search.waiter().progress.note(&format!("{what} in {}: {}", path.display(), contents.len()));
        Ok(Self { contents, files: vec![path.to_owned()] })
    }
}

/// What a table has for one swap, or for the puzzle of one name. `None` is a fact that is not known.
#[derive(Clone, Debug)]
pub struct SweptRow<Of = Swap>(Row, Of);

impl SweptRow {
    /// What the row is about.
    pub fn swap(&self) -> Swap {
        self.1
    }
}

impl SweptRow<String> {
    /// The name of its puzzle.
    pub fn name(&self) -> &str {
        &self.1
    }

    /// Whether it is about this puzzle, under whatever name, and not about what its file held at another time.
    pub fn is_of(&self, puzzle: &Puzzle) -> bool {
        self.0.subject.fingerprint == Some(puzzle.fingerprint())
    }
}

impl<Of> SweptRow<Of> {
    /// Its lengths, if they are all settled.
    pub fn shortest(&self) -> Option<Shortest> {
        self.0.answer.is_settled().then_some(Shortest { answer: self.0.answer, first: self.0.first })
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

/// Tables, or censuses of one kind. Their headers say which.
#[derive(Clone)]
pub(crate) enum TableContents {
    Rows(RowTable),
    Censuses(Censuses),
}

impl TableContents {
    /// Merges the files in order. A contradiction names both.
    pub(crate) fn read(paths: &[PathBuf]) -> Result<Self> {
        Self::of_sheets(&paths.iter().map(|path| Sheet::read(path)).collect::<Result<Vec<_>>>()?)
    }

    #[cfg(any(test, fuzzing))]
    pub(crate) fn decode(bytes: &[u8]) -> Result<Self> {
        Self::of_sheets(&[Sheet::decode(bytes, Path::new("file"))?])
    }

    fn of_sheets(sheets: &[Sheet]) -> Result<Self> {
        let kinds = sheets.iter().map(Schema::of).collect::<Result<Vec<_>>>()?;
        if let Some(at) = kinds.iter().position(|&kind| kind != kinds[0]) {
            let [first, other] = [0, at].map(|at| format!("{} is {}", sheets[at].name, kinds[at]));
            return Err(Error::input(format!("{first} and {other}: give one kind at a time")));
        }
        match kinds.first() {
            None | Some(Schema::Table) => merge(RowTable::default(), sheets).map(Self::Rows),
            Some(&schema) => merge(Censuses::new(schema), sheets).map(Self::Censuses),
        }
    }

    pub(crate) fn schema(&self) -> Schema {
        match self {
            Self::Rows(_) => Schema::Table,
            Self::Censuses(censuses) => censuses.schema(),
        }
    }

    /// Its rows, or its censuses.
    pub(crate) fn len(&self) -> usize {
        match self {
            Self::Rows(table) => table.len(),
            Self::Censuses(censuses) => censuses.len(),
        }
    }

    pub(crate) fn warnings(&self) -> &[String] {
        &self.extras().warnings
    }

    pub(super) fn extras(&self) -> &Extras {
        match self {
            Self::Rows(table) => &table.extras,
            Self::Censuses(censuses) => &censuses.extras,
        }
    }

    /// What its rows, or its censuses, are of.
    pub(crate) fn subjects(&self) -> Vec<Subject> {
        match self {
            Self::Rows(table) => table.rows().map(|row| row.subject.clone()).collect(),
            Self::Censuses(censuses) => censuses.all.iter().map(|census| census.subject.clone()).collect(),
        }
    }

    pub(crate) fn retain(&mut self, is_wanted: impl Fn(&Subject) -> bool) {
        match self {
            Self::Rows(table) => table.rows.retain(|_, row| is_wanted(&row.subject)),
            Self::Censuses(censuses) => censuses.all.retain(|census| is_wanted(&census.subject)),
        }
    }

    /// In CSV the user's notes have the bytes that they had. All else is UTF-8.
    pub(crate) fn render(&self, format: Format) -> Vec<u8> {
        if format.is_for_papers() {
            return self.paper_list(&[], format);
        }
        let lines = self.lines();
        let columns = self.schema().columns_for(self.with(), &lines, format);
        schema::render(&columns, &self.extras().own_columns, &lines, format)
    }

    /// Its censuses, if they are by ply.
    pub(crate) fn by_ply(&self) -> Option<&[Census]> {
        let Self::Censuses(censuses) = self else { return None };
        (censuses.schema() == Schema::ByPly).then_some(&censuses.all)
    }

    /// For a stream, so without a byte order mark. Fails if it could not be read again.
    pub(crate) fn csv(&self) -> Result<Vec<u8>> {
        match self {
            Self::Rows(table) => table.readable_csv("the result"),
            Self::Censuses(censuses) => censuses.readable_csv("the result"),
        }
    }

    pub(super) fn lines(&self) -> Vec<Cells> {
        match self {
            Self::Rows(table) => table.rows().map(Row::cells).collect(),
            Self::Censuses(censuses) => censuses.lines(),
        }
    }

    pub(super) fn with(&self) -> ExtraColumns {
        if let Self::Rows(table) = self { table.with } else { ExtraColumns::default() }
    }

    /// Whether it has every result that the file at `path` has. Notes do not count.
    pub(crate) fn has_results_of(&self, path: &Path) -> bool {
        match self {
            Self::Rows(table) => table.has_results_of(path),
            Self::Censuses(censuses) => censuses.has_results_of(path),
        }
    }

    /// If the file at `path` holds anything that this lacks, copies it and names the copy.
    pub(crate) fn back_up_what_it_lacks(&self, path: &Path) -> Result<Option<PathBuf>> {
        match self {
            Self::Rows(table) => table.back_up_what_it_lacks(path),
            Self::Censuses(censuses) => censuses.back_up_what_it_lacks(path),
        }
    }

    /// Merges it into the file at `path`, and gives all that the file then holds.
    pub(crate) fn merge_into(self, path: &Path, waiter: &Waiter) -> Result<Self> {
        match self {
            Self::Rows(table) => table.merge_into(path, waiter).map(Self::Rows),
            Self::Censuses(censuses) => censuses.merge_into(path, waiter).map(Self::Censuses),
        }
    }
}

fn merge<T: Stored>(mut merged: T, sheets: &[Sheet]) -> Result<T> {
    let files = sheets.iter().map(|sheet| merged.like(Some(sheet))).collect::<Result<Vec<_>>>()?;
    for (sheet, file) in sheets.iter().zip(&files) {
        if let Some(error) = merged.absorb(file).first() {
            let clash = sheets.iter().zip(&files).find_map(|(earlier_sheet, earlier)| {
                Some(format!("{} in {}", earlier.clone().absorb(file).first()?, earlier_sheet.name))
            });
            let cause = clash.unwrap_or_else(|| error.to_string());
            return Err(Error::Contradiction(format!("{}: {cause}", sheet.name)));
        }
    }
    Ok(merged)
}

impl From<RowTable> for TableContents {
    fn from(table: RowTable) -> Self {
        Self::Rows(table)
    }
}

impl From<Censuses> for TableContents {
    fn from(censuses: Censuses) -> Self {
        Self::Censuses(censuses)
    }
}
