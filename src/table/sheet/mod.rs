//! The header and the cells of a table or census, whatever program saved it.

mod body;

use std::path::Path;

use bytesize::ByteSize;

use super::cell;
use super::dialect::{Separator, count_line_ends};
use super::keys::{MAX_HEADER_BYTES, find_header, keys_of};
use super::notes::ByteOrderMark;
use super::record::{CellPool, Extent, MAX_COLUMNS, Record};
use crate::error::{Error, Result};
use crate::puzzle::Board;
use crate::system::files::text;

/// The largest file that is read. A table of every board under both rules takes 2 MiB for each piece.
pub(crate) const MAX_BYTES: u64 = 64 << 20;

pub(crate) struct Sheet {
    pub(super) name: String,
    /// The header in its canonical spelling.
    pub(super) keys: Vec<String>,
    pub(super) warnings: Vec<String>,
    pub(super) dialect: Separator,
    /// Titles, captions and comments.
    pub(super) lines_of_text: usize,
    pub(super) mark: ByteOrderMark,
    pool: CellPool,
    header: Extent,
    /// None is longer than the header. Of equal lines it has only the first and the last.
    records: Vec<Extent>,
    board_columns: BoardColumns,
    has_open_end: bool,
}

#[derive(Clone, Copy)]
enum BoardColumns {
    Sides { rows: usize, cols: usize },
    Whole(usize),
}

impl Sheet {
    pub(super) fn read(path: &Path) -> Result<Self> {
        Self::decode(&text::read_bytes(path, MAX_BYTES)?, path)
    }

    pub(super) fn decode(bytes: &[u8], path: &Path) -> Result<Self> {
        let plain = text::plain_bytes(bytes).ok_or_else(|| text::not_text(path))?;
        Ok(Self { mark: ByteOrderMark::of(bytes), ..Self::parse(&plain, &text::name(path))? })
    }

    pub(super) fn parse(bytes: impl AsRef<[u8]>, name: &str) -> Result<Self> {
        let bytes = bytes.as_ref();
        let Some((line, table, dialect)) = find_header(bytes) else {
            let what = if bytes.trim_ascii().is_empty() { "is empty" } else { "is not a table" };
            return Err(Error::input(format!("{name} {what}: no line names the columns rows and cols (or size)")));
        };
        let mut pool = CellPool::default();
        let (header, written) =
            dialect.split(table, line, &mut pool).map_err(|error| at(name, line as usize, error))?;
        if pool.record(header).width() > MAX_COLUMNS {
            return Err(Error::input(format!("{name} has more than the limit of {MAX_COLUMNS} columns")));
        }
        if written.len() > MAX_HEADER_BYTES {
            let cause = format!("the header is longer than the limit of {}", ByteSize(MAX_HEADER_BYTES as u64));
            return Err(at(name, line as usize, Error::input(cause)));
        }
        let keys = keys_of(pool.record(header));
        let place = |key| keys.iter().position(|known| known == key);
        let board_columns = match place("rows").zip(place("cols")) {
            Some((rows, cols)) => BoardColumns::Sides { rows, cols },
            None => BoardColumns::Whole(place("board").unwrap_or_default()),
        };
        let titles = bytes[..bytes.len() - table.len()].split(|byte| b"\r\n".contains(byte));
        let mut sheet = Self {
            name: name.to_owned(),
            keys,
            warnings: vec![],
            dialect,
            lines_of_text: titles.filter(|title| text::letters(title).contains(char::is_alphanumeric)).count(),
            mark: ByteOrderMark::Unwanted,
            pool,
            header,
            records: vec![],
            board_columns,
            has_open_end: false,
        };
        sheet.read_body(&table[written.len()..], line + count_line_ends(written))?;
        Ok(sheet)
    }

    /// As written.
    pub(super) fn header(&self) -> Record<'_> {
        self.pool.record(self.header)
    }

    pub(super) fn records(&self) -> impl DoubleEndedIterator<Item = Record<'_>> + ExactSizeIterator + Clone {
        self.records.iter().map(|&extent| self.pool.record(extent))
    }

    /// The place of the last record's last cell, if the file stops there with no line end or quote to show it whole.
    pub(super) fn open_end(&self) -> Option<usize> {
        self.records().next_back().filter(|_| self.has_open_end).map(|record| record.width() - 1)
    }

    pub(super) fn filled_cells(&self, at: usize) -> impl Iterator<Item = &str> + Clone {
        self.records().map(move |record| record.cell(at)).filter(|cell| !cell.is_empty()).filter_map(cell::content)
    }

    pub(super) fn has(&self, key: &str) -> bool {
        self.keys.iter().any(|known| known == key)
    }

    pub(super) fn wrong_length(&self, record: Record) -> Error {
        let (found, expected) = (record.width(), self.keys.len());
        self.at(record.line(), Error::input(format!("the line has {found} cells, and the header has {expected}")))
    }

    /// Whether the board is written as `rows` and `cols`, and not as one cell.
    pub(super) fn has_sides(&self) -> bool {
        matches!(self.board_columns, BoardColumns::Sides { .. })
    }

    /// The board of the line that has these cells.
    pub(super) fn board<'a>(&self, cell_at: impl Fn(usize) -> &'a str) -> Result<Board> {
        let side = |key, at| {
            let text = cell::content(cell_at(at)).ok_or_else(|| cell::missing(key))?;
            cell::whole(text).ok_or_else(|| cell::malformed(key, text, "a whole number"))
        };
        match self.board_columns {
            BoardColumns::Sides { rows, cols } => Board::new(side("rows", rows)?, side("cols", cols)?),
            BoardColumns::Whole(at) => cell::content(cell_at(at)).unwrap_or_default().parse(),
        }
    }

    /// Names the place of an error, and keeps its kind.
    pub(super) fn at(&self, line: usize, error: Error) -> Error {
        at(&self.name, line, error)
    }
}

fn at(name: &str, line: usize, error: Error) -> Error {
    let message = format!("{name}, line {line}: {error}");
    if matches!(error, Error::Contradiction(_)) { Error::Contradiction(message) } else { Error::Input(message) }
}
