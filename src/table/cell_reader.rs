//! From a sheet's text to the values of its cells, for tables and censuses alike.

use std::cell::LazyCell;
use std::collections::BTreeMap;

use super::heading::own_column_remedy;
use super::{
    Cells, Column, Decimal, Extras, Heading, Inexact, Line, Note, RoundedCells, Schema, Sheet, SheetRow, cell,
};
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
    /// How its check digits fail to fit.
    pub(super) damage: Option<String>,
}

pub(super) struct CellReader {
    /// Those of ours that the file has.
    pub(super) columns: Vec<Column>,
    pub(super) extras: Extras,
    /// Whether the file may have been cut inside its last number.
    pub(super) is_cut: bool,
}

impl CellReader {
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
        if !heading.own.is_empty() && sheet.rows().map(|it| notes_of(&heading, &it).count()).sum::<usize>() > MAX_NOTES
        {
            return Err(sheet.past_limit(&format!("{MAX_NOTES} notes")));
        }
        let mut extras = Extras::default();
        extras.add_columns(heading.own.iter().map(|(_, name)| name));
        (extras.warnings, extras.comments.titles) = (heading.warnings.clone(), sheet.titles());
        extras.needs_mark = sheet.has_byte_order_mark && !sheet.text.is_ascii();
        let mut reader = Self { columns: heading.ours.iter().map(|it| it.1).collect(), extras, is_cut: false };

        let last_needed = heading.ours.iter().rfind(|(_, column)| schema.needs(*column)).map_or(0, |&(at, _)| at);
        let decimal_mark = LazyCell::new(|| decimal_mark(sheet, &heading));
        let (mut rounded, mut noted) = (vec![RoundedCells::default(); heading.ours.len()], BTreeMap::new());
        let mut first_caption = None;
        for line in sheet.lines() {
            if let Line::Caption(row) = &line {
                first_caption.get_or_insert(row.line);
            }
            let row = match line {
                Line::Row(row) if row.width() <= last_needed => return Err(sheet.wrong_length(&row)),
                Line::Row(row) => row,
                Line::Comment(row) | Line::Caption(row) => {
                    reader.extras.comments.below.extend(sheet.text_of(&row));
                    continue;
                }
            };
            let placed = |error| sheet.at(row.line, error);
            let mut line = read_line(sheet, (&heading, schema), &row, &|| *decimal_mark).map_err(placed)?;
            // A table that was typed by hand often lacks its last line end.
            if heading.is_full || schema != Schema::Table {
                reader.mark_if_cut(&mut line, sheet, &heading, schema).map_err(placed)?;
            }
            for (&(at, column), rounded) in heading.ours.iter().zip(&mut rounded) {
                if line.cells.count_mut(column).is_some_and(|count| count.inexactness == Some(Inexact::Rounded)) {
                    rounded.add(line.number, row.cell(at).trim());
                }
            }
            if !line.cells.notes.0.is_empty()
                && *noted.entry(line.cells.key()).and_modify(|lines| *lines += 1).or_insert(1)
                    > MAX_NOTED_LINES_OF_A_ROW
            {
                let limit = format!("the limit of {MAX_NOTED_LINES_OF_A_ROW} lines with notes");
                return Err(placed(Error::input(format!("one row of {} has more than {limit}", line.board))));
            }
            let comments = &mut reader.extras.comments;
            if !comments.below.is_empty() {
                comments.between.entry(line.cells.key()).or_default().append(&mut comments.below);
            }
            take(&line, &reader.columns).map_err(placed)?;
        }
        let caption = first_caption.map(|line| format!("{}, line {line}: taken for text, not for a row", sheet.name));
        let rounded = reader.columns.iter().zip(rounded).map(|(column, cells)| cells.warning(&sheet.name, column));
        reader.extras.warnings.extend(rounded.flatten().chain(caption));
        Ok(reader)
    }

    fn mark_if_cut(&mut self, line: &mut ReadLine, sheet: &Sheet, heading: &Heading, schema: Schema) -> Result<()> {
        let last = heading.ours.iter().find(|&&(at, _)| Some((line.number, at)) == sheet.open_end);
        let Some(&(_, column)) = last else { return Ok(()) };
        let cause = format!("the file stops without a line end, so {column} may be cut short");
        let remedy = "if it is whole, add the line end";
        let is_max_ply = column == Column::MaxPly && line.cells.max_ply.is_some();
        match line.cells.count_mut(column) {
            Some(count) => count.inexactness = count.inexactness.or(Some(Inexact::Cut)),
            // The census's other lines have these too.
            None if column == Column::GoalPly => {
                line.cells.goal_ply = None;
                return Ok(());
            }
            None if !is_max_ply => return Ok(()),
            None if schema == Schema::ByPly => line.cells.max_ply = None,
            None if schema == Schema::Summary => line.cells.complete = Some(false),
            None => return Err(Error::input(format!("{cause}; {remedy}"))),
        }
        self.is_cut = true;
        let place = format!("{}, line {}", sheet.name, line.number);
        self.extras.warnings.push(format!("{place}: {cause} and is not taken as exact; {remedy}"));
        Ok(())
    }
}

fn notes_of<'a>(heading: &'a Heading, row: &SheetRow) -> impl Iterator<Item = &'a (usize, Note)> {
    heading.own.iter().take_while(|(at, _)| *at < row.width()).filter(|(at, _)| !row.bytes(*at).is_empty())
}

/// The one that the numbers in our columns agree on.
fn decimal_mark(sheet: &Sheet, heading: &Heading) -> Option<char> {
    let numbers = |row: SheetRow| -> Vec<String> {
        heading.ours.iter().filter(|(_, column)| column.is_numeric()).map(|&(at, _)| row.cell(at).into()).collect()
    };
    cell::decimal_mark(sheet.rows().flat_map(numbers))
}

fn read_line(
    sheet: &Sheet,
    (heading, schema): (&Heading, Schema),
    row: &SheetRow,
    decimal_mark: &dyn Fn() -> Option<char>,
) -> Result<ReadLine> {
    let board = sheet.board(row)?;
    let mut cells = Cells { rows: Some(board.rows()), cols: Some(board.cols()), ..Cells::default() };
    for &(at, column) in heading.ours.iter().filter(|(_, column)| *column != Column::Puzzle) {
        let text = row.cell(at);
        let Some(text) = cell::content(&text).filter(|text| column.read(text, &mut cells).is_none()) else { continue };
        let is_ambiguous = cell::has_two_readings(text) && Decimal::only_whole(text).is_none();
        if !is_ambiguous || column.read(&cell::disambiguate(column.name(), text, decimal_mark())?, &mut cells).is_none()
        {
            let error = cell::malformed(column.name(), text, column.expected());
            if schema.first_columns().contains(&column) {
                return Err(error);
            }
            return Err(Error::input(format!("{error}; {}", own_column_remedy(column.name()))));
        }
    }
    // A puzzle may be called `NA` or `none`. Its line has `safe` or a fingerprint, and no piece.
    let is_puzzle = cells.piece.is_none() && (cells.safe.is_some() || cells.fingerprint.is_some());
    let name = heading.ours.iter().find(|(_, column)| *column == Column::Puzzle).map(|&(at, _)| row.cell(at));
    if let Some(name) = name.filter(|name| cell::content(name).is_some() || (is_puzzle && !name.trim().is_empty())) {
        Column::Puzzle.read(name.trim(), &mut cells);
    }
    heading.check_nothing_gone(schema, &cells)?;
    cells.notes.0.extend(notes_of(heading, row).map(|(at, name)| (name.clone(), Note::new(row.bytes(*at)))));
    let rule =
        if heading.has(Column::Rule) { cells.rule.ok_or_else(|| cell::missing("rule"))? } else { Rule::default() };
    cells.rule = Some(rule);
    Ok(ReadLine { number: row.line, board, rule, damage: cells.check_counts(), cells })
}
