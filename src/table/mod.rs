//! Tables of answers and censuses: reading them as people save them, merging, comparing and printing them.

mod cell;
mod census;
mod compare;
mod count;
mod data;
mod dialect;
mod entry;
mod evidence;
mod row;
mod sheet;
mod store;
mod style;
#[cfg(test)]
mod tests;
mod views;
mod write;

use std::collections::BTreeMap;
use std::path::Path;

pub(crate) use census::{Census, Curve, census_header};
pub(crate) use compare::Comparison;
pub(crate) use data::{Data, read_tables};
pub(crate) use evidence::Evidence;
pub(crate) use row::{Method, Row, Status};
pub(crate) use style::Format;
pub(crate) use views::{Along, Column};
pub(crate) use write::csv_header;

use crate::error::Result;
use crate::puzzle::{Board, Rule};
use crate::system::files::text;
use count::configs;
use entry::Entries;
use sheet::Sheet;

/// The largest file that is read. A table of every board under both rules takes 2 MiB.
pub(crate) const MAX_BYTES: u64 = 64 << 20;

/// At most one row for each board and rule.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Table {
    rows: BTreeMap<(Board, Rule), Row>,
    /// The columns that users added, in the order in which they were met.
    own_columns: Vec<String>,
    warnings: Vec<String>,
}

impl Table {
    pub(crate) fn read(path: &Path) -> Result<Self> {
        Self::parse(&text::read(path, MAX_BYTES)?, &text::name(path))
    }

    /// `name` is the file's, for messages. A table that contradicts itself is an `Error::Contradiction`.
    pub(crate) fn parse(text: &str, name: &str) -> Result<Self> {
        Self::from_sheet(&Sheet::parse(text, name)?)
    }

    fn from_sheet(sheet: &Sheet) -> Result<Self> {
        let Entries { entries, own_columns, warnings } = Entries::read(sheet)?;
        let mut table = Self { rows: BTreeMap::new(), own_columns, warnings };
        for entry in entries {
            entry.to_row().and_then(|row| table.merge_row(row)).map_err(|error| sheet.at(entry.line, error))?;
        }
        Ok(table)
    }

    pub(crate) fn get(&self, board: Board, rule: Rule) -> Option<&Row> {
        self.rows.get(&(board, rule))
    }

    /// By rows, then columns, then rule.
    pub(crate) fn rows(&self) -> impl ExactSizeIterator<Item = &Row> + Clone {
        self.rows.values()
    }

    /// What the reader passed over or mended, for the user to hear of.
    pub(crate) fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Adds what `row` proves. After an `Error::Contradiction` the table is as it was.
    pub(crate) fn merge_row(&mut self, row: Row) -> Result<()> {
        let key = row.key();
        let merged = match self.rows.get(&key) {
            Some(older) => older.merged_with(row)?,
            None => row,
        };
        self.add_own_columns(merged.own_cells.keys());
        self.rows.insert(key, merged);
        Ok(())
    }

    pub(crate) fn merge(&mut self, other: Self) -> Result<()> {
        self.add_own_columns(&other.own_columns);
        self.warnings.retain(|warning| !other.warnings.contains(warning));
        self.warnings.extend(other.warnings);
        other.rows.into_values().try_for_each(|row| self.merge_row(row))
    }

    fn add_own_columns<'a>(&mut self, names: impl IntoIterator<Item = &'a String>) {
        for name in names {
            if !self.own_columns.contains(name) {
                self.own_columns.push(name.clone());
            }
        }
    }
}

/// The published table, for comparison and for naming its boards. No solver may call this.
pub(crate) fn published() -> Table {
    Table::parse(include_str!("../../data/published.csv"), "the published table").expect("a test reads it")
}
