//! From a sheet's text to the values of its cells, for tables and censuses alike.

use super::cell;
use super::column::{Cells, Column};
use super::count::Doubt;
use super::dialect::RawLine;
use super::heading::Heading;
use super::notes::Margin;
use super::schema::Schema;
use super::sheet::Sheet;
use crate::error::{Error, Result};
use crate::puzzle::{Board, Rule};

/// A line whose cells are well formed, but may be false or at odds with each other.
pub(super) struct ReadLine {
    pub(super) number: usize,
    pub(super) board: Board,
    pub(super) rule: Rule,
    pub(super) cells: Cells,
}

pub(super) struct Readout {
    pub(super) lines: Vec<ReadLine>,
    /// Those of ours that the file has.
    pub(super) columns: Vec<Column>,
    pub(super) margin: Margin,
    /// Whether the file may have been cut inside its last number.
    pub(super) is_cut: bool,
}

impl Readout {
    /// Fails unless the sheet is of this kind.
    pub(super) fn new(sheet: &Sheet, schema: Schema) -> Result<Self> {
        let found = Schema::of(sheet)?;
        if found != schema {
            return Err(Error::input(format!("{} is {found}, not {schema}", sheet.name)));
        }
        let heading = Heading::read(sheet, schema)?;
        let last_needed = heading.ours.iter().rfind(|(_, column)| schema.needs(*column)).map_or(0, |&(at, _)| at);
        let read = |record: &RawLine| match record.cells.len() {
            length if length <= last_needed => Err(sheet.wrong_length(record)),
            _ => read_line(sheet, &heading, record).map_err(|error| sheet.at(record.line, error)),
        };
        let mut reading = Self {
            lines: sheet.records.iter().map(read).collect::<Result<_>>()?,
            columns: heading.ours.iter().map(|&(_, column)| column).collect(),
            margin: Margin {
                own_columns: heading.own.iter().map(|(_, name)| name.clone()).collect(),
                warnings: [&sheet.warnings[..], &heading.warnings].concat(),
            },
            is_cut: false,
        };
        // A table that was typed by hand often lacks its last line end.
        if heading.is_full || schema != Schema::Table {
            reading.doubt_last_cell(sheet, &heading, schema);
        }
        heading.ours.iter().for_each(|&(at, column)| reading.warn_of_rounding(sheet, at, column));
        Ok(reading)
    }

    fn doubt_last_cell(&mut self, sheet: &Sheet, heading: &Heading, schema: Schema) {
        let Some((line, end)) = self.lines.last_mut().zip(sheet.open_end()) else { return };
        let Some(&(_, column)) = heading.ours.iter().find(|&&(at, _)| at == end) else { return };
        let is_max_ply = column == Column::MaxPly && line.cells.max_ply.is_some();
        match line.cells.count_mut(column) {
            Some(count) => count.doubt = count.doubt.or(Some(Doubt::Cut)),
            None if !is_max_ply => return,
            None if schema == Schema::Summary => line.cells.complete = Some(false),
            None => line.cells.max_ply = None,
        }
        self.is_cut = true;
        self.margin.warnings.push(format!(
            "{}, line {}: the file stops without a line end, so {column} may be cut short and is not taken as exact; \
             if it is whole, add the line end",
            sheet.name, line.number
        ));
    }

    fn warn_of_rounding(&mut self, sheet: &Sheet, at: usize, column: Column) {
        let rounded = self.lines.iter_mut().zip(&sheet.records).filter_map(|(line, record)| {
            line.cells.count_mut(column)?.doubt.filter(|&doubt| doubt != Doubt::Cut)?;
            Some((line.number, record.cells[at].trim().to_owned()))
        });
        self.margin.warnings.extend(sheet.rounding_warning(column.name(), rounded.collect()));
    }
}

fn read_line(sheet: &Sheet, heading: &Heading, record: &RawLine) -> Result<ReadLine> {
    let board = sheet.board(record)?;
    let mut cells = Cells::default();
    let raw = |at: usize| record.cells.get(at).map(String::as_str).filter(|cell| !cell.is_empty());
    for &(at, column) in heading.ours.iter().filter(|(_, column)| *column != Column::Puzzle) {
        if let Some(text) = raw(at).and_then(cell::content) {
            column.read(text, &mut cells).ok_or_else(|| cell::malformed(column.name(), text, column.expected()))?;
        }
    }
    // A puzzle may be called `NA` or `none`. Its line has `safe` and no piece.
    let is_puzzle = cells.piece.is_none() && cells.safe.is_some();
    let name = heading.ours.iter().find(|(_, column)| *column == Column::Puzzle).and_then(|&(at, _)| raw(at));
    if let Some(name) = name.filter(|name| cell::content(name).is_some() || (is_puzzle && !name.trim().is_empty())) {
        Column::Puzzle.read(sheet.note(name).text().trim(), &mut cells);
    }
    cells.notes.0.extend(heading.own.iter().filter_map(|(at, name)| Some((name.clone(), sheet.note(raw(*at)?)))));
    let rule =
        if heading.has(Column::Rule) { cells.rule.ok_or_else(|| cell::missing("rule"))? } else { Rule::default() };
    weigh_counts(&mut cells);
    Ok(ReadLine { number: record.line, board, rule, cells })
}

/// A spreadsheet that opens `4.99728E+09` may save `4997280000`. One true count in 10,000 of that length looks the same,
/// so the many counts of a census are doubted only from the length at which spreadsheets always round.
fn weigh_counts(cells: &mut Cells) {
    let facts = [&mut cells.reachable, &mut cells.antipodes, &mut cells.solutions];
    facts.into_iter().flatten().for_each(|fact| fact.doubt_if_round(10));
    cells.count.iter_mut().for_each(|count| count.doubt_if_round(12));
    if let Some((solutions, remainder)) = cells.solutions.as_mut().zip(cells.solutions_check) {
        solutions.weigh(remainder);
    }
}
