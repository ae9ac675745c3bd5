//! Sorts the lines below the header into data and text, and holds the data to the header.

use std::collections::HashSet;

use super::dialect::{Dialect, SheetRow, is_line_end};
use super::{MAX_COLUMNS, Sheet, keys};
use crate::error::{Error, Result};
use crate::table::cell;
use crate::table::style::csv_bytes;

/// More than fit into the largest file that we write.
const MAX_ROWS: usize = 2_000_000;

pub(crate) enum Line<'a> {
    Row(SheetRow<'a>),
    /// A line that starts with `#`.
    Comment(SheetRow<'a>),
    /// Other text that fills one cell.
    Caption(SheetRow<'a>),
}

impl Sheet {
    /// Without rules, lines of empty cells, and the header of a second file that was appended.
    pub(crate) fn lines(&self) -> impl Iterator<Item = Line<'_>> {
        self.all_rows().skip(1).filter_map(|row| {
            // A note in a first column may look like a comment.
            if self.board(&row).is_ok() {
                return Some(Line::Row(row));
            }
            let mut filled = row.cells.iter().map(<[u8]>::trim_ascii).filter(|cell| !cell.is_empty());
            let is_rule = filled.clone().all(|cell| cell.iter().all(|byte| b"=-:+_`\x1a".contains(byte)));
            let first = filled.next()?;
            let is_formula_error = first.len() <= 8 && b"!?#".contains(first.last()?) && !first.contains(&b' ');
            match first[0] {
                _ if is_rule || self.keys[self.row_names(&row)..] == keys(&row.cells) => None,
                b'#' if !(is_formula_error || first == b"#N/A") || filled.clone().next().is_none() => {
                    Some(Line::Comment(row))
                }
                start if filled.next().is_none() && !start.is_ascii_digit() => Some(Line::Caption(row)),
                _ => Some(Line::Row(row)),
            }
        })
    }

    /// 1 if the header has got a cell for row names that this line lacks.
    fn row_names(&self, row: &SheetRow) -> usize {
        usize::from(row.width() + 1 == self.keys.len() && self.keys[0].is_empty())
    }

    pub(crate) fn rows(&self) -> impl Iterator<Item = SheetRow<'_>> {
        self.lines().filter_map(|line| if let Line::Row(row) = line { Some(row) } else { None })
    }

    /// A comment or a caption, with its line end, as it will again be one among commas.
    pub(crate) fn text_of(&self, row: &SheetRow) -> Vec<u8> {
        let written = self.without_padding(row.written);
        let mut filled = row.cells.iter().filter(|cell| !cell.is_empty());
        match (filled.next(), filled.next()) {
            _ if written.starts_with(b"#") && !written.contains(&b'"') => [written, b"\n"].concat(),
            (Some(only), None) => csv_bytes(&[only]),
            _ => csv_bytes(&[written]),
        }
    }

    /// Fails if the lines do not fit the header or the limits. Notes what the readers of cells need to know.
    pub(super) fn check_body(&mut self) -> Result<()> {
        if self.keys.len() > MAX_COLUMNS {
            return Err(self.past_limit(&format!("{MAX_COLUMNS} columns")));
        }
        self.all_rows().try_for_each(|row| self.check_quotes(&row))?;
        if self.has_row_names() {
            self.set_header([&b""[..]].into_iter().chain(&self.header).collect());
        }
        let (mut is_filled, mut open_end) = (vec![false; self.keys.len()], None);
        let is_index_name = |(name, key): &(&[u8], &String)| {
            key.is_empty() || key.starts_with("unnamed:") || [&b"X"[..], b"...1"].contains(name)
        };
        let mut index_columns = self.header.iter().zip(&self.keys).take_while(is_index_name).count();
        for (count, row) in self.rows().enumerate() {
            if count == MAX_ROWS {
                return Err(self.past_limit(&format!("{MAX_ROWS} lines of data")));
            }
            for (at, _) in row.cells.iter().enumerate().filter(|(_, cell)| !cell.trim_ascii().is_empty()) {
                *is_filled.get_mut(at).ok_or_else(|| self.wrong_length(&row))? = true;
            }
            let is_number =
                |&at: &usize| cell::content(&row.cell(at)).is_none_or(|it| cell::whole::<u64>(it).is_some());
            index_columns = (0..index_columns).take_while(is_number).count();
            let is_open = self.header_start + row.end == self.text.len()
                && row.written.last().is_some_and(u8::is_ascii_alphanumeric);
            open_end = is_open.then(|| (row.line, row.width() - 1));
        }
        (self.is_filled, self.open_end, self.index_columns) = (is_filled, open_end, index_columns);
        Ok(())
    }

    /// For a file that is to be written back: its row numbers are a column like any other, unless they have no name and
    /// only count the lines.
    pub(crate) fn keeping_its_index(self) -> Self {
        let counts_lines = |at: usize| {
            let number = |row: SheetRow| cell::whole::<usize>(row.cell(at).trim());
            [0, 1].into_iter().any(|first| self.rows().map(number).zip(first..).all(|(it, due)| it == Some(due)))
        };
        let is_spare = |&at: &usize| self.header[at].trim_ascii().is_empty() && counts_lines(at);
        Self { index_columns: (0..self.index_columns).take_while(is_spare).count(), ..self }
    }

    /// R's write.table and a printed data frame put a row name before each row, and nothing above them.
    fn has_row_names(&self) -> bool {
        let width = self.keys.len();
        let names = || self.rows().map(|row| cell::whole::<u64>(&row.cell(0)));
        // What is left of the numbers once rows were sorted or filtered. Between commas, a cell too many is more
        // likely half a note.
        let are_row_numbers = || {
            let mut numbers = HashSet::new();
            names().all(|name| name.is_some_and(|number| numbers.insert(number)))
        };
        self.rows().all(|row| row.width() == width + 1)
            && self.rows().any(|row| !row.bytes(width).is_empty())
            && (self.dialect == Dialect::Aligned
                || self.rows().all(|row| row.written.starts_with(b"\""))
                // No swap has one row.
                || names().any(|name| name == Some(1))
                || self.dialect == Dialect::Delimited(b'\t') && are_row_numbers())
    }

    /// Refuses a quote that stays open, and two stray ones, which make one long note of all the rows between them.
    fn check_quotes(&self, row: &SheetRow) -> Result<()> {
        let Dialect::Delimited(delimiter) = self.dialect else { return Ok(()) };
        if !row.cells.as_slice().iter().any(is_line_end) {
            return Ok(());
        }
        let holds_a_row = |(column, cell): (usize, &[u8])| {
            cell.split(is_line_end).enumerate().any(|(number, piece)| {
                let (before, parts) = (if number == 0 { column } else { 0 }, piece.split(|&byte| byte == delimiter));
                let cell_at = |at: usize| at.checked_sub(before).and_then(|at| parts.clone().nth(at)).unwrap_or(b"");
                cell.contains(&delimiter)
                    && before + parts.clone().count() > column.max(2)
                    && self.board_among(cell_at).is_ok()
            })
        };
        let is_open = row.written.iter().filter(|&&byte| byte == b'"').count() % 2 == 1;
        if is_open || row.cells.iter().enumerate().any(|cell| cell.1.iter().any(is_line_end) && holds_a_row(cell)) {
            let cause = "a quote opens here and swallows the rows below; remove it, or close it on this line";
            return Err(self.at(row.line, Error::input(cause)));
        }
        Ok(())
    }
}
