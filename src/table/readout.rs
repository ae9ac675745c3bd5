//! From a sheet's text to the values of its cells, for tables and censuses alike.

use std::collections::BTreeMap;

use super::cell;
use super::column::{Cells, Column};
use super::count::Doubt;
use super::heading::Heading;
use super::notes::{Margin, Note};
use super::record::Record;
use super::rounding::RoundedCells;
use super::schema::Schema;
use super::sheet::Sheet;
use crate::error::{Error, Result};
use crate::puzzle::{Board, Rule};

/// Each note takes some 100 bytes, however short it is.
const MAX_NOTES: usize = 4_000_000;
/// Joining a note takes as long as reading all those before it.
const MAX_NOTED_LINES_OF_A_ROW: usize = 1000;

/// A line whose cells are well formed, but may be false or at odds with each other.
pub(super) struct ReadLine {
    pub(super) number: usize,
    pub(super) board: Board,
    pub(super) rule: Rule,
    pub(super) cells: Cells,
}

pub(super) struct Readout {
    /// Those of ours that the file has.
    pub(super) columns: Vec<Column>,
    pub(super) margin: Margin,
    /// Whether the file may have been cut inside its last number.
    pub(super) is_cut: bool,
}

impl Readout {
    /// Hands each line to `take`, with the columns, and keeps none. Fails unless the sheet is of this kind.
    pub(super) fn new(
        sheet: &Sheet,
        schema: Schema,
        mut take: impl FnMut(&ReadLine, &[Column]) -> Result<()>,
    ) -> Result<Self> {
        let found = Schema::of(sheet)?;
        if found != schema {
            return Err(Error::input(format!("{} is {found}, not {schema}", sheet.name)));
        }
        let heading = Heading::read(sheet, schema)?;
        check_number_of_notes(sheet, &heading)?;
        let mut reading = Self {
            columns: heading.ours.iter().map(|&(_, column)| column).collect(),
            margin: Margin::new([&sheet.warnings[..], &heading.warnings].concat(), sheet.mark),
            is_cut: false,
        };
        reading.margin.add_columns(heading.own.iter().map(|(_, name)| name));
        let last_needed = heading.ours.iter().rfind(|(_, column)| schema.needs(*column)).map_or(0, |&(at, _)| at);
        let (mut rounded, mut noted) = (vec![RoundedCells::default(); heading.ours.len()], BTreeMap::new());
        for (count, record) in (1..).zip(sheet.records()) {
            if record.width() <= last_needed {
                return Err(sheet.wrong_length(record));
            }
            let placed = |error| sheet.at(record.line(), error);
            let mut line = read_line(sheet, &heading, record).map_err(placed)?;
            // A table that was typed by hand often lacks its last line end.
            if count == sheet.records().len() && (heading.is_full || schema != Schema::Table) {
                reading.doubt_last_cell(&mut line, sheet, &heading, schema);
            }
            for (&(at, column), rounded) in heading.ours.iter().zip(&mut rounded) {
                if line.cells.count_mut(column).and_then(|count| count.doubt).is_some_and(|doubt| doubt != Doubt::Cut) {
                    rounded.add(line.number, record.cell(at).trim());
                }
            }
            if !line.cells.notes.0.is_empty() {
                let row = (line.board, line.rule, line.cells.army(), line.cells.puzzle.clone(), line.cells.ply);
                if *noted.entry(row).and_modify(|lines| *lines += 1).or_insert(1) > MAX_NOTED_LINES_OF_A_ROW {
                    let limit = format!("the limit of {MAX_NOTED_LINES_OF_A_ROW} different lines with notes");
                    return Err(placed(Error::input(format!("one row of {} has more than {limit}", line.board))));
                }
            }
            take(&line, &reading.columns).map_err(placed)?;
        }
        let warnings = reading.columns.iter().zip(rounded).map(|(column, cells)| cells.warning(&sheet.name, column));
        reading.margin.warnings.extend(warnings.flatten());
        Ok(reading)
    }

    fn doubt_last_cell(&mut self, line: &mut ReadLine, sheet: &Sheet, heading: &Heading, schema: Schema) {
        let Some(&(_, column)) = heading.ours.iter().find(|&&(at, _)| Some(at) == sheet.open_end()) else { return };
        let is_max_ply = column == Column::MaxPly && line.cells.max_ply.is_some();
        match line.cells.count_mut(column) {
            Some(count) => count.doubt = count.doubt.or(Some(Doubt::Cut)),
            // The census's other lines have it too.
            None if column == Column::GoalPly => return line.cells.goal_ply = None,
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
}

fn notes_of<'a>(heading: &'a Heading, record: Record<'a>) -> impl Iterator<Item = &'a (usize, Note)> {
    heading
        .own
        .iter()
        .take_while(move |(at, _)| *at < record.width())
        .filter(move |(at, _)| !record.cell(*at).is_empty())
}

fn check_number_of_notes(sheet: &Sheet, heading: &Heading) -> Result<()> {
    match sheet.records().flat_map(|record| notes_of(heading, record)).nth(MAX_NOTES) {
        Some(_) => Err(Error::input(format!("{} has more than the limit of {MAX_NOTES} notes", sheet.name))),
        None => Ok(()),
    }
}

fn read_line(sheet: &Sheet, heading: &Heading, record: Record) -> Result<ReadLine> {
    let board = sheet.board(|at| record.cell(at))?;
    let mut cells = Cells::default();
    for &(at, column) in heading.ours.iter().filter(|(_, column)| *column != Column::Puzzle) {
        if let Some(text) = cell::content(record.cell(at)) {
            column.read(text, &mut cells).ok_or_else(|| cell::malformed(column.name(), text, column.expected()))?;
        }
    }
    // A puzzle may be called `NA` or `none`. Its line has `safe` and no piece.
    let is_puzzle = cells.piece.is_none() && cells.safe.is_some();
    let name = heading.ours.iter().find(|(_, column)| *column == Column::Puzzle).map(|&(at, _)| record.cell(at).trim());
    if let Some(name) = name.filter(|name| cell::content(name).is_some() || (is_puzzle && !name.is_empty())) {
        Column::Puzzle.read(name, &mut cells);
    }
    cells.notes.0.extend(notes_of(heading, record).map(|(at, name)| (name.clone(), record.note(*at))));
    let rule =
        if heading.has(Column::Rule) { cells.rule.ok_or_else(|| cell::missing("rule"))? } else { Rule::default() };
    cells.weigh_counts();
    Ok(ReadLine { number: record.line(), board, rule, cells })
}
