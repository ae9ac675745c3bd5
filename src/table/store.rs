//! A table file that several processes add to.

use std::io::Write;
use std::path::Path;

use super::dialect::Dialect;
use super::entry::{filled_cells, is_index};
use super::sheet::Sheet;
use super::{Format, MAX_BYTES, Table};
use crate::error::{Error, IoContext, Result};
use crate::system::files::durable::Replacement;
use crate::system::files::lock::EditLock;
use crate::system::files::text;

impl Table {
    /// The table at `path`, empty if there is none yet. Fails unless rows could be merged into it.
    pub(crate) fn read_to_extend(path: &Path) -> Result<Self> {
        edit(path, |_| Ok(false))
    }

    /// Merges this table into the one at `path`, and gives the whole table.
    pub(crate) fn merge_into(self, path: &Path) -> Result<Self> {
        edit(path, |table| table.merge(self).map(|()| true).map_err(|error| contradiction_in(path, &error)))
    }

    /// Merges each row that agrees with the table at `path`, and says why the others do not. After an error no row
    /// has been judged, even if that error is a contradiction within the file.
    pub(crate) fn merge_agreeing_into(&self, path: &Path) -> Result<Vec<Error>> {
        let mut clashes = Vec::new();
        edit(path, |table| {
            let errors = self.rows().filter_map(|row| table.merge_row(row.clone()).err());
            clashes = errors.map(|error| contradiction_in(path, &error)).collect();
            Ok(clashes.len() < self.rows().len())
        })?;
        Ok(clashes)
    }

    /// Whether the file is a CSV table, such as a sweep keeps.
    pub(crate) fn is_kept_at(path: &Path) -> bool {
        let sheet = text::read(path, MAX_BYTES).and_then(|text| Sheet::parse(&text, ""));
        sheet.is_ok_and(|sheet| matches!(sheet.dialect, Dialect::Delimited(_)) && sheet.has_lengths())
    }
}

fn contradiction_in(path: &Path, error: &Error) -> Error {
    Error::Contradiction(format!("{error} in {}", path.display()))
}

/// `change` says whether the table is to be written.
fn edit(path: &Path, change: impl FnOnce(&mut Table) -> Result<bool>) -> Result<Table> {
    let mut replacement = Replacement::new(path)?;
    let _lock = EditLock::acquire(path).on("lock", path)?;
    let text = if path.try_exists().on("read", path)? { text::read(path, MAX_BYTES)? } else { String::new() };
    let mut table = if text.trim().is_empty() { Table::default() } else { parse_to_rewrite(&text, &text::name(path))? };
    if change(&mut table)? {
        replacement.write_all(table.render(Format::Csv).as_bytes()).on("write", path)?;
        replacement.commit()?;
    }
    Ok(table)
}

/// Only cells are written back, so a document that merely holds a table is refused.
fn parse_to_rewrite(text: &str, name: &str) -> Result<Table> {
    const MAX_LINES_OF_TEXT: usize = 5;
    let sheet = Sheet::parse(text, name)?;
    if sheet.dialect == Dialect::Markdown || sheet.lines_of_text > MAX_LINES_OF_TEXT {
        return Err(Error::input(format!(
            "{name} is a document, not a table, and writing CSV over it would lose its text; choose another --out"
        )));
    }
    let mut table = Table::from_sheet(&sheet)?;
    if sheet.lines_of_text > 0 {
        table.warnings.push(format!("{name}: titles and comments are dropped when the table is written"));
    }
    if (0..sheet.keys.len()).any(|at| is_index(&sheet, at) && filled_cells(&sheet, at).next().is_some()) {
        let advice = "give it a name to keep it";
        table
            .warnings
            .push(format!("{name}: the column of row numbers is dropped when the table is written; {advice}"));
    }
    Ok(table)
}
