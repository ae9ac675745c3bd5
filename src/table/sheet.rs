//! The header and the cells of a table or census, whatever program saved it.

use std::path::Path;

use encoding_rs::{Encoding, UTF_8};

use super::cell;
use super::dialect::{RawLine, Separator};
use super::keys::{find_header, keys_of};
use super::notes::Note;
use crate::error::{Error, Result};
use crate::puzzle::Board;
use crate::system::files::text;

/// The largest file that is read. A table of every board under both rules takes 2 MiB for each piece.
pub(crate) const MAX_BYTES: u64 = 64 << 20;
const MAX_COLUMNS: usize = 1000;

pub(super) struct Sheet {
    pub(super) name: String,
    /// As written.
    pub(super) header: Vec<String>,
    /// The header in its canonical spelling.
    pub(super) keys: Vec<String>,
    /// None is longer than the header.
    pub(super) records: Vec<RawLine>,
    pub(super) warnings: Vec<String>,
    pub(super) dialect: Separator,
    /// Titles, captions and comments.
    pub(super) lines_of_text: usize,
    has_open_end: bool,
    encoding: &'static Encoding,
}

impl Sheet {
    pub(super) fn read(path: &Path) -> Result<Self> {
        Self::decode(&text::read_bytes(path, MAX_BYTES)?, path)
    }

    pub(super) fn decode(bytes: &[u8], path: &Path) -> Result<Self> {
        // A byte order mark does not keep another program from adding notes that are not UTF-8.
        let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
        let sheet = Self::parse(&text::decode_file(bytes, path)?, &text::name(path))?;
        Ok(Self { encoding: text::encoding_of(bytes), ..sheet })
    }

    pub(super) fn parse(text: &str, name: &str) -> Result<Self> {
        let Some((titles, start, dialect)) = find_header(text) else {
            let what = if text.trim().is_empty() { "is empty" } else { "is not a table" };
            return Err(Error::input(format!("{name} {what}: no line names the columns rows and cols (or size)")));
        };
        let lines_of_text = text[..start].lines().filter(|line| line.contains(char::is_alphanumeric)).count();
        let mut sheet = Self {
            name: name.to_owned(),
            header: vec![],
            keys: vec![],
            records: vec![],
            warnings: vec![],
            dialect,
            lines_of_text,
            has_open_end: false,
            encoding: UTF_8,
        };
        let mut records = dialect.split(&text[start..], titles + 1).map_err(|(line, error)| sheet.at(line, error))?;
        sheet.header = records.remove(0).cells;
        sheet.keys = keys_of(&sheet.header);
        if sheet.keys.len() > MAX_COLUMNS {
            return Err(Error::input(format!("{name} has more than the limit of {MAX_COLUMNS} columns")));
        }
        let last_line = records.last().map(|record| record.line);
        records.retain(|record| sheet.is_data(record));
        sheet.has_open_end =
            text.ends_with(char::is_alphanumeric) && records.last().map(|record| record.line) == last_line;
        // R's write.table and a printed data frame put a row name before each row, and nothing above them.
        // Without quotes they are known by the first, since no swap has one row.
        let is_labelled = dialect == Separator::Aligned
            || text[start..].lines().nth(1).is_some_and(|line| line.starts_with('"'))
            || records.first().is_some_and(|record| record.cells[0] == "1");
        let is_one_longer = |record: &RawLine| record.cells.len() == sheet.keys.len() + 1;
        let ends_filled = |record: &RawLine| record.cells.last().is_some_and(|last| !last.is_empty());
        if is_labelled && records.iter().all(is_one_longer) && records.iter().any(ends_filled) {
            records.iter_mut().for_each(|record| drop(record.cells.remove(0)));
        }
        for record in &mut records {
            sheet.check_quotes(record)?;
            if record.cells.iter().skip(sheet.keys.len()).any(|cell| !cell.trim().is_empty()) {
                return Err(sheet.wrong_length(record));
            }
            record.cells.truncate(sheet.keys.len());
        }
        sheet.records = records;
        Ok(sheet)
    }

    /// Passes over blank lines, rules, comments, captions, and the header of a second file that was appended.
    fn is_data(&mut self, record: &RawLine) -> bool {
        let filled: Vec<_> = record.cells.iter().map(|cell| cell.trim()).filter(|cell| !cell.is_empty()).collect();
        let is_rule = |cell: &&str| cell.chars().all(|c| "=-:+_`".contains(c));
        if filled.iter().all(is_rule) || keys_of(&record.cells) == self.keys {
            return false;
        }
        let is_formula_error = filled[0].ends_with(['!', '?', '#']) || filled[0] == "#N/A";
        let is_comment = filled[0].starts_with('#') && !is_formula_error;
        let is_text = is_comment || (filled.len() == 1 && !filled[0].starts_with(char::is_numeric));
        // A note in a first column may start with `#` too.
        if is_text && self.board(record).is_err() {
            self.lines_of_text += 1;
            self.warnings.push(format!("{}, line {}: passed over a line of text", self.name, record.line));
            return false;
        }
        true
    }

    /// Refuses a cell that holds whole rows: two stray quotes make one long note of all that stands between them.
    fn check_quotes(&self, record: &RawLine) -> Result<()> {
        let Separator::Delimited(delimiter) = self.dialect else { return Ok(()) };
        for (at, cell) in record.cells.iter().enumerate().filter(|(_, cell)| cell.contains('\n')) {
            for (number, piece) in cell.lines().enumerate() {
                let before = vec![""; if number == 0 { at } else { 0 }];
                let cells: Vec<_> =
                    before.into_iter().chain(piece.split(delimiter as char)).map(str::to_owned).collect();
                if cells.len() > at.max(2) && self.board(&RawLine { line: 0, cells }).is_ok() {
                    let cause = "a quote opens here and swallows the rows below; remove it, or close it on this line";
                    return Err(self.at(record.line, Error::input(cause)));
                }
            }
        }
        Ok(())
    }

    /// The place of the last record's last cell, if the file stops there with no line end or quote to show it whole.
    pub(super) fn open_end(&self) -> Option<usize> {
        self.records.last().filter(|_| self.has_open_end).map(|record| record.cells.len() - 1)
    }

    /// A cell or a name with the bytes that it had in the file.
    pub(super) fn note(&self, cell: &str) -> Note {
        Note(self.encoding.encode(cell).0.into_owned())
    }

    pub(super) fn filled_cells(&self, at: usize) -> impl Iterator<Item = &str> + Clone {
        self.records.iter().filter_map(move |record| cell::content(record.cells.get(at)?))
    }

    pub(super) fn has(&self, key: &str) -> bool {
        self.keys.iter().any(|known| known == key)
    }

    pub(super) fn wrong_length(&self, record: &RawLine) -> Error {
        let (found, expected) = (record.cells.len(), self.keys.len());
        self.at(record.line, Error::input(format!("the line has {found} cells, and the header has {expected}")))
    }

    /// The cell under `key`, unless the column or the value is missing.
    pub(super) fn text<'a>(&self, record: &'a RawLine, key: &str) -> Option<&'a str> {
        cell::content(record.cells.get(self.keys.iter().position(|known| known == key)?)?)
    }

    /// Whether the board is written as `rows` and `cols`, and not as one cell.
    pub(super) fn has_sides(&self) -> bool {
        self.has("rows") && self.has("cols")
    }

    pub(super) fn board(&self, record: &RawLine) -> Result<Board> {
        if !self.has_sides() {
            return self.text(record, "board").unwrap_or_default().parse();
        }
        let side = |key| {
            let text = self.text(record, key).ok_or_else(|| cell::missing(key))?;
            cell::whole(text).ok_or_else(|| cell::malformed(key, text, "a whole number"))
        };
        Board::new(side("rows")?, side("cols")?)
    }

    /// Names the first of the `rounded` cells, given with their lines, and counts the rest.
    pub(super) fn rounding_warning(&self, key: &str, rounded: Vec<(usize, String)>) -> Option<String> {
        let (line, text) = rounded.first()?;
        let others = if rounded.len() > 1 { format!(" (one of {} such cells)", rounded.len()) } else { String::new() };
        let place = format!("{}, line {line}", self.name);
        Some(format!("{place}: {key} was rounded to {text}{others}, as spreadsheets do; it is not taken as exact"))
    }

    /// Names the place of an error, and keeps its kind.
    pub(super) fn at(&self, line: usize, error: Error) -> Error {
        let message = format!("{}, line {line}: {error}", self.name);
        if matches!(error, Error::Contradiction(_)) { Error::Contradiction(message) } else { Error::Input(message) }
    }
}
