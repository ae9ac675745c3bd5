//! A table of swaps.

use std::collections::BTreeMap;
use std::path::Path;

use super::entry::Entries;
use super::extras::Extras;
use super::row::Row;
use super::schema::{self, ExtraColumns, Schema};
use super::sheet::Sheet;
use super::store::Stored;
use super::style::Format;
use crate::error::{Error, Result};
use crate::puzzle::Swap;

/// At most one row for each swap.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct SwapTable {
    rows: BTreeMap<Swap, Row>,
    pub(super) with: ExtraColumns,
    pub(super) extras: Extras,
}

impl SwapTable {
    pub(crate) fn read(path: &Path) -> Result<Self> {
        Self::from_sheet(&Sheet::read(path)?)
    }

    /// `name` is the file's, for messages. A table that contradicts itself is an `Error::Contradiction`.
    pub(crate) fn parse(text: &str, name: &str) -> Result<Self> {
        Self::from_sheet(&Sheet::parse(text, name)?)
    }

    pub(super) fn from_sheet(sheet: &Sheet) -> Result<Self> {
        let (mut table, mut merged) = (Self::default(), Ok(()));
        // A malformed line is named before any contradiction.
        let Entries { with, extras, .. } = Entries::read(sheet, |entry| {
            if merged.is_ok() {
                merged =
                    entry.to_row().and_then(|row| table.merge_row(row)).map_err(|error| sheet.at(entry.line, error));
            }
        })?;
        merged.map(|()| Self { with, extras, ..table })
    }

    pub(crate) fn get(&self, swap: Swap) -> Option<&Row> {
        self.rows.get(&swap)
    }

    /// In the order of their swaps.
    pub(crate) fn rows(&self) -> impl ExactSizeIterator<Item = &Row> + Clone {
        self.rows.values()
    }

    /// What the reader passed over or mended, for the user to hear of.
    pub(crate) fn warnings(&self) -> &[String] {
        &self.extras.warnings
    }

    /// Gives it the columns of these facts, even while they are empty.
    pub(crate) fn require(&mut self, with: ExtraColumns) {
        self.with = self.with.or(with);
    }

    pub(super) fn retain(&mut self, is_wanted: impl Fn(Swap) -> bool) {
        self.rows.retain(|&swap, _| is_wanted(swap));
    }

    /// Adds what `row` proves. After an `Error::Contradiction` the table is as it was.
    pub(crate) fn merge_row(&mut self, row: Row) -> Result<()> {
        let merged = match self.rows.get(&row.swap) {
            Some(older) => older.merged_with(row)?,
            None => row.checked()?,
        };
        self.extras.add_columns(merged.notes.0.keys());
        self.require(merged.facts.columns());
        self.rows.insert(merged.swap, merged);
        Ok(())
    }

    /// In CSV the user's notes have the bytes that they had. All else is UTF-8.
    pub(crate) fn render(&self, format: Format) -> Vec<u8> {
        let lines: Vec<_> = self.rows().map(Row::cells).collect();
        schema::render(
            &Schema::SwapTable.columns_for(self.with, &lines, format),
            &self.extras.own_columns,
            &lines,
            format,
        )
    }
}

impl Stored for SwapTable {
    fn like(&self, sheet: Option<&Sheet>) -> Result<Self> {
        sheet.map_or_else(|| Ok(Self::default()), Self::from_sheet)
    }

    fn absorb(&mut self, other: &Self) -> Vec<Error> {
        self.extras.join(&other.extras);
        self.require(other.with);
        other.rows().filter_map(|row| self.merge_row(row.clone()).err()).collect()
    }

    fn len(&self) -> usize {
        self.rows.len()
    }

    fn extras(&mut self) -> &mut Extras {
        &mut self.extras
    }

    fn csv(&self) -> Result<Vec<u8>> {
        let lines: Vec<_> = self.rows().map(Row::cells).collect();
        Ok(self.extras.csv(&Schema::SwapTable.columns_for(self.with, &lines, Format::Csv), &lines))
    }
}

/// The published table, for comparison and for naming its boards. No solver may call this.
pub(crate) fn published() -> SwapTable {
    SwapTable::parse(include_str!("../../data/published.csv"), "the published table").expect("a test reads it")
}
