//! Several files read as one.

use std::path::PathBuf;

use super::sheet::Sheet;
use super::{Curve, MAX_BYTES, Table};
use crate::error::{Error, Result};
use crate::puzzle::{Board, Rule};
use crate::system::files::text;

/// Tables, merged, or censuses. Their headers say which.
pub(crate) enum Data {
    Table(Table),
    Censuses(Vec<Curve>),
}

impl Data {
    /// Also gives the warnings.
    pub(crate) fn read(paths: &[PathBuf]) -> Result<(Self, Vec<String>)> {
        let sheets = read_sheets(paths)?;
        let (censuses, tables): (Vec<_>, Vec<_>) =
            sheets.into_iter().partition(|sheet| sheet.has("ply") && sheet.has("count") && !sheet.has("plies"));
        if censuses.is_empty() {
            let table = merge(&tables)?;
            let warnings = table.warnings.clone();
            return Ok((Self::Table(table), warnings));
        }
        if let Some(table) = tables.first() {
            let (census, table) = (&censuses[0].name, &table.name);
            return Err(Error::input(format!(
                "{census} is a census by ply and {table} is not: give one kind at a time"
            )));
        }
        let (mut curves, mut warnings) = (Vec::new(), Vec::new());
        for sheet in &censuses {
            let (more_curves, more_warnings) = Curve::read(sheet)?;
            curves.extend(more_curves);
            warnings.extend(more_warnings);
        }
        curves.sort_by_key(|curve| (curve.board, curve.rule));
        curves.dedup_by(|a, b| a.repeats(b));
        Ok((Self::Censuses(curves), warnings))
    }

    pub(crate) fn retain(&mut self, is_wanted: impl Fn(Board, Rule) -> bool) {
        match self {
            Self::Table(table) => table.rows.retain(|&(board, rule), _| is_wanted(board, rule)),
            Self::Censuses(curves) => curves.retain(|curve| is_wanted(curve.board, curve.rule)),
        }
    }
}

/// Merges tables in order. A contradiction names both files.
pub(crate) fn read_tables(paths: &[PathBuf]) -> Result<Table> {
    merge(&read_sheets(paths)?)
}

fn read_sheets(paths: &[PathBuf]) -> Result<Vec<Sheet>> {
    paths.iter().map(|path| Sheet::parse(&text::read(path, MAX_BYTES)?, &text::name(path))).collect()
}

fn merge(sheets: &[Sheet]) -> Result<Table> {
    let tables = sheets.iter().map(Table::from_sheet).collect::<Result<Vec<_>>>()?;
    let mut merged = Table::default();
    for (sheet, table) in sheets.iter().zip(&tables) {
        merged.merge(table.clone()).map_err(|error| {
            let mut clashes = sheets.iter().zip(&tables).filter_map(|(earlier_sheet, earlier)| {
                Some(format!("{} in {}", earlier.clone().merge(table.clone()).err()?, earlier_sheet.name))
            });
            Error::Contradiction(format!("{}: {}", sheet.name, clashes.next().unwrap_or_else(|| error.to_string())))
        })?;
    }
    Ok(merged)
}
