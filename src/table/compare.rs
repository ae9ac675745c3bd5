//! Holds a table to a reference, cell by cell.

use super::entry::{Entries, Entry};
use super::row::Row;
use super::rows::Table;
use super::sheet::Sheet;
use crate::error::Result;
use crate::puzzle::Swap;
use crate::puzzle::answer::Length;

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
    pub(crate) warnings: Vec<String>,
    /// The lines that are not at fault.
    pub(crate) table: Table,
}

impl Comparison {
    /// Fails only if `text` cannot be read as a table. Unlike `Table::parse`, it goes on past a false line.
    pub(crate) fn new(text: &str, name: &str, reference: &Table, reference_name: &str) -> Result<Self> {
        let Entries { entries, margin, .. } = Entries::read(&Sheet::parse(text, name)?)?;
        let (mut table, mut differences, mut at_fault, mut rounded) = (Table::default(), vec![], vec![], vec![]);
        for entry in &entries {
            let key = entry.blank.swap;
            let mut faults = false_cells(entry, reference, reference_name);
            if faults.is_empty() {
                let merged = entry.to_row().and_then(|row| table.merge_row(row));
                faults.extend(merged.err().map(|error| error.to_string()));
            }
            if !faults.is_empty() {
                at_fault.push(key);
            }
            rounded.extend(entry.rounded_configs().map(|_| key));
            differences.extend(faults.iter().map(|fault| format!("{name}, line {}: {fault}", entry.line)));
        }
        let is_settled = |row: &&Row| row.answer.is_settled();
        let (confirmed, unconfirmed): (Vec<_>, Vec<_>) =
            reference.rows().filter(is_settled).map(|row| row.swap).partition(|key| {
                !at_fault.contains(key)
                    && table.get(*key).map(|row| row.answer) == reference.get(*key).map(|row| row.answer)
            });
        Ok(Self {
            differences,
            confirmed: confirmed.len(),
            rounded: confirmed.iter().filter(|key| rounded.contains(key)).count(),
            unconfirmed,
            beyond: table.rows().filter(|row| reference.get(row.swap).filter(is_settled).is_none()).count(),
            warnings: margin.warnings,
            table,
        })
    }
}

/// For each length, the first cell that the reference contradicts; and a wrong count.
fn false_cells(entry: &Entry, reference: &Table, reference_name: &str) -> Vec<String> {
    let swap = entry.blank.swap;
    let mut faults: Vec<_> = entry.wrong_configs().into_iter().collect();
    if let Some(theirs) = reference.get(swap) {
        faults.extend(Length::ALL.into_iter().filter_map(|length| {
            let span = length.of(theirs.answer)?;
            let claim =
                entry.claims.iter().find(|claim| claim.length == length && claim.span.intersect(span).is_none())?;
            Some(format!("{}, but {reference_name} has {span}", claim.wording))
        }));
        // Cells that each fit the reference may still not fit it together.
        if let (true, Ok(ours)) = (faults.is_empty(), entry.to_row())
            && ours.answer.intersect(theirs.answer).is_none()
        {
            faults.push(format!("\"{}\", but {reference_name} has \"{}\"", ours.answer, theirs.answer));
        }
    }
    faults.into_iter().map(|fault| format!("{swap}: {fault}")).collect()
}
