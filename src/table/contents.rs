//! Several files read as one.

use std::path::{Path, PathBuf};

use super::census::{Censuses, Subject};
use super::column::Cells;
use super::extras::Extras;
use super::notes::Note;
use super::row::Row;
use super::rows::SwapTable;
use super::schema::{ExtraColumns, Schema};
use super::sheet::Sheet;
use super::store::Stored;
use super::style::Format;
use crate::error::{Error, Result};
use crate::system::control::Waiter;

/// Tables, or censuses of one kind. Their headers say which.
#[derive(Clone)]
pub(crate) enum Contents {
    SwapTable(SwapTable),
    Censuses(Censuses),
}

impl Contents {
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
            return Err(Error::input(format!(
                "{} is {} and {} is {}: give one kind at a time",
                sheets[0].name, kinds[0], sheets[at].name, kinds[at]
            )));
        }
        match kinds.first() {
            None | Some(Schema::SwapTable) => merge(SwapTable::default(), sheets).map(Self::SwapTable),
            Some(&schema) => merge(Censuses::new(schema), sheets).map(Self::Censuses),
        }
    }

    pub(crate) fn schema(&self) -> Schema {
        match self {
            Self::SwapTable(_) => Schema::SwapTable,
            Self::Censuses(censuses) => censuses.schema(),
        }
    }

    /// Its rows, or its censuses.
    pub(crate) fn len(&self) -> usize {
        match self {
            Self::SwapTable(table) => table.len(),
            Self::Censuses(censuses) => censuses.len(),
        }
    }

    pub(crate) fn warnings(&self) -> &[String] {
        &self.extras().warnings
    }

    /// The lines that the rook theorem refutes.
    pub(crate) fn refuted(&self) -> &[String] {
        &self.extras().refuted
    }

    /// Fails if there is such a line.
    pub(crate) fn check_theorem(&self) -> Result<()> {
        self.extras().check_theorem()
    }

    fn extras(&self) -> &Extras {
        match self {
            Self::SwapTable(table) => &table.extras,
            Self::Censuses(censuses) => &censuses.extras,
        }
    }

    /// What its rows, or its censuses, are of.
    pub(crate) fn subjects(&self) -> Vec<Subject> {
        match self {
            Self::SwapTable(table) => table.rows().map(|row| Subject::naming(row.swap)).collect(),
            Self::Censuses(censuses) => censuses.all().iter().map(|census| census.subject.clone()).collect(),
        }
    }

    pub(crate) fn retain(&mut self, is_wanted: impl Fn(&Subject) -> bool) {
        match self {
            Self::SwapTable(table) => table.retain(|swap| is_wanted(&Subject::naming(swap))),
            Self::Censuses(censuses) => censuses.retain(is_wanted),
        }
    }

    pub(crate) fn render(&self, format: Format) -> Vec<u8> {
        match self {
            Self::SwapTable(table) => table.render(format),
            Self::Censuses(censuses) => censuses.render(format),
        }
    }

    /// For a stream, so without a byte order mark. Fails if it could not be read again.
    pub(crate) fn csv(&self) -> Result<Vec<u8>> {
        match self {
            Self::SwapTable(table) => table.readable_csv("the result"),
            Self::Censuses(censuses) => censuses.readable_csv("the result"),
        }
    }

    pub(super) fn lines(&self) -> Vec<Cells> {
        match self {
            Self::SwapTable(table) => table.rows().map(Row::cells).collect(),
            Self::Censuses(censuses) => censuses.lines(),
        }
    }

    pub(super) fn with(&self) -> ExtraColumns {
        if let Self::SwapTable(table) = self { table.with } else { ExtraColumns::default() }
    }

    pub(super) fn own_columns(&self) -> &[Note] {
        &self.extras().own_columns
    }

    /// Whether it has every result that the file at `path` has. Notes do not count.
    pub(crate) fn has_results_of(&self, path: &Path) -> bool {
        match self {
            Self::SwapTable(table) => table.has_results_of(path),
            Self::Censuses(censuses) => censuses.has_results_of(path),
        }
    }

    /// If the file at `path` holds anything that this lacks, copies it and names the copy.
    pub(crate) fn back_up_what_it_lacks(&self, path: &Path) -> Result<Option<PathBuf>> {
        match self {
            Self::SwapTable(table) => table.back_up_what_it_lacks(path),
            Self::Censuses(censuses) => censuses.back_up_what_it_lacks(path),
        }
    }

    /// Merges it into the file at `path`, and gives all that the file then holds.
    pub(crate) fn merge_into(self, path: &Path, waiter: &Waiter) -> Result<Self> {
        match self {
            Self::SwapTable(table) => table.merge_into(path, waiter).map(Self::SwapTable),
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
            return Err(Error::Contradiction(format!(
                "{}: {}",
                sheet.name,
                clash.unwrap_or_else(|| error.to_string())
            )));
        }
    }
    Ok(merged)
}

impl From<SwapTable> for Contents {
    fn from(table: SwapTable) -> Self {
        Self::SwapTable(table)
    }
}

impl From<Censuses> for Contents {
    fn from(censuses: Censuses) -> Self {
        Self::Censuses(censuses)
    }
}
