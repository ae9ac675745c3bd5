//! Sorts the lines below the header into data and the rest. Only data takes memory, and a repeated line takes none.

use std::collections::HashSet;

use rustc_hash::FxHashMap;

use super::Sheet;
use crate::error::{Error, Result};
use crate::table::cell;
use crate::table::dialect::{STRAY_QUOTE, Separator, count_line_ends, first_line};
use crate::table::keys::keys_of;
use crate::table::record::{Extent, Record};

/// More than fit into the largest file that we write.
const MAX_DIFFERENT_LINES: usize = 2_000_000;
const MAX_LINES_WARNED_OF: usize = 10;

#[derive(Clone, Copy)]
enum Role {
    /// Its places among the records. A merge depends on the first of equal lines and on the last, but on none between.
    Data { first: u32, last: u32 },
    /// A caption or a comment.
    Text,
    /// A rule, empty cells, or the header of a second file that was appended.
    Layout,
}

impl Sheet {
    /// `rest` starts at the end of the header, in line number `line`.
    pub(super) fn read_body(&mut self, mut rest: &[u8], mut line: u32) -> Result<()> {
        let mut seen: FxHashMap<&[u8], Role> = FxHashMap::default();
        let (mut opens_with_quote, mut passed_over) = (None, 0);
        while let Some(gap) = rest.iter().position(|&byte| byte != b'\n' && byte != b'\r') {
            (line, rest) = (line + count_line_ends(&rest[..gap]), &rest[gap..]);
            let mut written = first_line(rest);
            let (start, mut new) = (line, None);
            if !seen.contains_key(written) {
                let split = self.dialect.split(rest, line, &mut self.pool);
                let (extent, all) = split.map_err(|error| self.at(line as usize, error))?;
                line += count_line_ends(&all[written.len()..]);
                (written, new) = (all, Some(extent));
            }
            let role = match (seen.get_mut(written), new) {
                (None, Some(extent)) => *seen.entry(written).or_insert(self.admit(extent)),
                (role, new) => {
                    new.into_iter().for_each(|extent| self.pool.forget(extent));
                    role.map_or(Role::Layout, |role| self.repeat(role, start))
                }
            };
            if seen.len() > MAX_DIFFERENT_LINES {
                let limit = format!("the limit of {MAX_DIFFERENT_LINES} different lines");
                return Err(Error::input(format!("{} has more than {limit}", self.name)));
            }
            rest = &rest[written.len()..];
            match role {
                Role::Data { .. } => {
                    opens_with_quote.get_or_insert(written[0] == b'"');
                    self.has_open_end = rest.is_empty() && written.last().is_some_and(u8::is_ascii_alphanumeric);
                }
                Role::Text if passed_over < MAX_LINES_WARNED_OF => {
                    self.warnings.push(format!("{}, line {start}: passed over a line of text", self.name));
                }
                Role::Text | Role::Layout => {}
            }
            passed_over += usize::from(matches!(role, Role::Text));
        }
        self.lines_of_text += passed_over;
        if passed_over > MAX_LINES_WARNED_OF {
            self.warnings.push(format!("{}: passed over {passed_over} lines of text in all", self.name));
        }
        drop(seen);
        self.records.sort_by_key(|extent| extent.line);
        self.fit_to_header(opens_with_quote == Some(true))
    }

    /// Keeps the newest line of the pool if it is data.
    fn admit(&mut self, extent: Extent) -> Role {
        let role = self.role_of(self.pool.record(extent));
        match role {
            Role::Data { .. } => self.records.push(extent),
            Role::Text | Role::Layout => self.pool.forget(extent),
        }
        role
    }

    fn repeat(&mut self, role: &mut Role, line: u32) -> Role {
        if let Role::Data { first, last } = role {
            if first == last {
                *last = self.records.len() as u32;
                self.records.push(self.records[*first as usize]);
            }
            self.records[*last as usize].line = line;
        }
        *role
    }

    fn role_of(&self, record: Record) -> Role {
        let data = Role::Data { first: self.records.len() as u32, last: self.records.len() as u32 };
        let mut filled = record.cells().map(str::trim).filter(|cell| !cell.is_empty());
        if filled.clone().all(|cell| cell.chars().all(|c| "=-:+_`".contains(c))) {
            return Role::Layout;
        }
        // A note in a first column may look like a comment.
        if self.board(|at| record.cell(at)).is_ok() {
            return data;
        }
        let first = filled.next().unwrap_or_default();
        let is_formula_error = first.ends_with(['!', '?', '#']) || first == "#N/A";
        let is_comment = first.starts_with('#') && !is_formula_error;
        match () {
            () if record.width() == self.keys.len() && keys_of(record) == self.keys => Role::Layout,
            () if is_comment || (filled.next().is_none() && !first.starts_with(char::is_numeric)) => Role::Text,
            () => data,
        }
    }

    fn fit_to_header(&mut self, opens_with_quote: bool) -> Result<()> {
        let width = self.keys.len();
        if self.has_row_names(opens_with_quote) {
            self.records.iter_mut().for_each(Extent::drop_first);
        }
        for record in self.records() {
            self.check_quotes(record)?;
            if record.cells().skip(width).any(|cell| !cell.trim().is_empty()) {
                return Err(self.wrong_length(record));
            }
        }
        self.records.iter_mut().for_each(|extent| extent.truncate(width));
        Ok(())
    }

    /// R's write.table and a printed data frame put a row name before each row, and nothing above them.
    fn has_row_names(&self, opens_with_quote: bool) -> bool {
        let width = self.keys.len();
        let names = || self.records().map(|record| record.cell(0));
        // What is left of the numbers once rows were sorted or filtered. Between commas, a cell too many is more
        // likely half a note.
        let are_row_numbers = || {
            let mut numbers = HashSet::new();
            names().all(|name| cell::whole::<u64>(name).is_some_and(|number| numbers.insert(number)))
        };
        self.records().all(|record| record.width() == width + 1)
            && self.records().any(|record| !record.cell(width).is_empty())
            && (self.dialect == Separator::Aligned
                || opens_with_quote
                // No swap has one row.
                || names().any(|name| name == "1")
                || self.dialect == Separator::Delimited(b'\t') && are_row_numbers())
    }

    /// Refuses a cell that holds whole rows: two stray quotes make one long note of all that stands between them.
    fn check_quotes(&self, record: Record) -> Result<()> {
        let Separator::Delimited(delimiter) = self.dialect else { return Ok(()) };
        let may_hold_rows = |cell: &str| cell.contains(char::from(delimiter)) && cell.contains(['\n', '\r']);
        for (column, cell) in record.cells().enumerate().filter(|(_, cell)| may_hold_rows(cell)) {
            let is_row = |(number, piece): (usize, &str)| {
                let (before, parts) = (if number == 0 { column } else { 0 }, piece.split(char::from(delimiter)));
                let cell_at = |at: usize| at.checked_sub(before).and_then(|at| parts.clone().nth(at)).unwrap_or("");
                !piece.is_empty() && before + parts.clone().count() > column.max(2) && self.board(cell_at).is_ok()
            };
            if cell.split(['\n', '\r']).enumerate().any(is_row) {
                return Err(self.at(record.line(), Error::input(STRAY_QUOTE)));
            }
        }
        Ok(())
    }
}
