//! Reads a file that is to be checked, and holds a table to a reference, cell by cell.

use std::collections::BTreeSet;
use std::path::Path;

use super::{CellReader, CensusFile, Entry, Row, Schema, Sheet, SwapTable};
use crate::error::Result;
use crate::puzzle::Swap;

/// A file that was read to its end, past any false line.
pub(crate) enum CheckedFile {
    SwapTable(Comparison),
    Censuses(CensusFile),
}

impl CheckedFile {
    /// Fails only if the file is malformed.
    pub(crate) fn decode(bytes: &[u8], path: &Path, reference: &SwapTable, reference_name: &str) -> Result<Self> {
        let sheet = Sheet::decode(bytes, path)?;
        match Schema::of(&sheet)? {
            Schema::SwapTable => Comparison::new(&sheet, reference, reference_name).map(Self::SwapTable),
            schema => CensusFile::read(&sheet, schema).map(Self::Censuses),
        }
    }
}

pub(crate) struct Comparison {
    /// Each false or self-contradictory line, with its place.
    pub(crate) differences: Vec<String>,
    /// The boards that the reference settles and the table settles alike, with no line at fault.
    pub(crate) confirmed: usize,
    /// How many of those have a rounded `configs`, which confirms nothing.
    pub(crate) rounded: usize,
    /// The other boards that the reference settles.
    pub(crate) unconfirmed: Vec<Swap>,
    /// The table's rows that the reference does not settle.
    pub(crate) beyond: usize,
    /// The rows with a fact that was rounded or cut short.
    pub(crate) inexact: usize,
    pub(crate) warnings: Vec<String>,
    /// Whether the file may have been cut inside its last number.
    pub(crate) is_cut: bool,
    /// The lines that are not at fault.
    pub(crate) table: SwapTable,
}

impl Comparison {
    fn new(sheet: &Sheet, reference: &SwapTable, reference_name: &str) -> Result<Self> {
        let (mut table, mut differences) = (SwapTable::default(), vec![]);
        let (mut at_fault, mut rounded) = (BTreeSet::new(), BTreeSet::new());
        let CellReader { extras, is_cut, .. } = Entry::read_all(sheet, |entry| {
            let key = entry.blank.swap;
            let mut faults = false_cells(entry, reference, reference_name);
            if faults.is_empty() {
                let merged = entry.to_row().and_then(|row| table.merge_row(row));
                faults.extend(merged.err().map(|error| error.to_string()));
            }
            if !faults.is_empty() {
                at_fault.insert(key);
            }
            rounded.extend(entry.rounded_configs().map(|_| key));
            differences.extend(faults.iter().map(|fault| format!("{}, line {}: {fault}", sheet.name, entry.line)));
        })?;
        let is_settled = |row: &&Row| row.answer.is_settled();
        let (confirmed, unconfirmed): (Vec<_>, Vec<_>) =
            reference.rows().filter(is_settled).map(|row| row.swap).partition(|key| {
                !at_fault.contains(key)
                    && table.get(*key).map(|row| row.answer) == reference.get(*key).map(|row| row.answer)
            });
        Ok(Self {
            differences,
            confirmed: confirmed.len(),
            rounded: confirmed.iter().filter(|key| rounded.contains(*key)).count(),
            unconfirmed,
            beyond: table.rows().filter(|row| reference.get(row.swap).filter(is_settled).is_none()).count(),
            inexact: table.rows().filter(|row| !row.inexact.is_empty()).count(),
            warnings: extras.warnings,
            is_cut,
            table,
        })
    }
}

/// A wrong `configs`, and the cells that the reference contradicts, or else the theorem.
fn false_cells(entry: &Entry, reference: &SwapTable, reference_name: &str) -> Vec<String> {
    let swap = entry.blank.swap;
    let faults = reference.get(swap).map(|theirs| entry.against(theirs, reference_name));
    let faults = faults.filter(|faults| !faults.is_empty()).unwrap_or_else(|| entry.against_theorem());
    entry.wrong_configs().map(|fault| format!("{swap}: {fault}")).into_iter().chain(faults).collect()
}
