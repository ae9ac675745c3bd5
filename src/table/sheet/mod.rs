//! The header and the cells of a table or census, whatever program saved it.
//!
//! A sheet holds only the text, and splits it anew for each pass over its lines.

mod body;
mod dialect;

use std::path::Path;

use bytesize::ByteSize;
use csv::ByteRecord;

use super::cell;
use crate::error::{Error, Result};
use crate::puzzle::Board;
use crate::system::files::text;
pub(super) use body::Line;
pub(super) use dialect::{Dialect, SheetRow};
use dialect::{count_line_ends, is_line_end};

/// The largest file that is read. A table of every board under both rules takes 2 MiB for each piece.
pub(crate) const MAX_BYTES: u64 = 64 << 20;
const MAX_COLUMNS: usize = 1000;
/// A spreadsheet may pad each line to its 16,384 columns.
const MAX_SEPARATORS: usize = 1 << 16;
/// Title lines that may stand above the header.
const MAX_TITLE_LINES: usize = 100;
const MAX_HEADER_BYTES: usize = 256 << 10;

/// Other names for a column. Each counts only where no column has the proper name.
const ALIASES: [(&str, &str); 4] =
    [("columns", "cols"), ("size", "board"), ("configurations", "configs"), ("x_configs", "configs")];

#[derive(Default)]
pub(crate) struct Sheet {
    pub(super) name: String,
    pub(super) header: ByteRecord,
    /// The header in its canonical spelling.
    pub(super) keys: Vec<String>,
    /// For each column, whether any cell has text.
    pub(super) is_filled: Vec<bool>,
    /// How many columns at the left hold only the row numbers of pandas or R, and are passed over.
    pub(super) index_columns: usize,
    pub(super) dialect: Dialect,
    pub(super) has_byte_order_mark: bool,
    /// The line and the column of the last cell, if the file stops there with no line end or quote to show it whole.
    pub(super) open_end: Option<(usize, usize)>,
    pub(super) text: Vec<u8>,
    header_start: usize,
    /// The places of `rows` and `cols`, unless the board is written as one cell.
    pub(super) sides: Option<(usize, usize)>,
    /// The place of that cell.
    board_column: usize,
}

impl Sheet {
    pub(super) fn read(path: &Path) -> Result<Self> {
        Self::decode(&text::read_bytes(path, MAX_BYTES)?, path)
    }

    pub(super) fn decode(bytes: &[u8], path: &Path) -> Result<Self> {
        let text = text::transcode(bytes, path)?;
        Ok(Self { has_byte_order_mark: text != bytes, ..Self::parse(text, &text::name(path))? })
    }

    pub(super) fn parse(text: impl Into<Vec<u8>>, name: &str) -> Result<Self> {
        let mut sheet = Self::parse_header(text.into(), name)?;
        sheet.check_body().map(|()| sheet)
    }

    /// It takes no notice of the lines below, so that a damaged file is still known by its header.
    pub(super) fn parse_header(text: Vec<u8>, name: &str) -> Result<Self> {
        let Some((header_start, dialect)) = find_header(&text) else {
            let what = if text.trim_ascii().is_empty() { "is empty" } else { "is not a table" };
            return Err(Error::input(format!("{name} {what}: no line names the columns rows and cols (or size)")));
        };
        let mut sheet = Self { name: name.to_owned(), dialect, text, header_start, ..Self::default() };
        let is_separator = |byte: &&u8| b",;\t| ".contains(byte);
        if sheet.text.split(is_line_end).any(|line| line.iter().filter(is_separator).nth(MAX_SEPARATORS).is_some()) {
            return Err(sheet.past_limit(&format!("{MAX_SEPARATORS} separators in a line")));
        }
        let Some(SheetRow { line, cells, written, .. }) = sheet.all_rows().next() else { return Ok(sheet) };
        if written.len() > MAX_HEADER_BYTES {
            let cause = format!("the header is longer than the limit of {}", ByteSize(MAX_HEADER_BYTES as u64));
            return Err(sheet.at(line, Error::input(cause)));
        }
        sheet.set_header(cells);
        Ok(sheet)
    }

    fn set_header(&mut self, header: ByteRecord) {
        (self.keys, self.header) = (keys(&header), header);
        self.sides = self.place("rows").zip(self.place("cols"));
        self.board_column = self.place("board").unwrap_or_default();
    }

    /// From the header on.
    fn all_rows(&self) -> impl Iterator<Item = SheetRow<'_>> {
        let (titles, rest) = self.text.split_at(self.header_start);
        self.dialect.rows(rest, 1 + count_line_ends(titles))
    }

    /// The lines above the header, each with its end.
    pub(super) fn titles(&self) -> Vec<u8> {
        let titles = self.text[..self.header_start].split(is_line_end).map(|title| self.without_padding(title));
        // `sep=;` tells a spreadsheet of a separator that the file will no longer have.
        let kept = titles.filter(|title| !title.is_empty() && !title.starts_with(b"sep="));
        kept.flat_map(|title| [title, b"\n"].concat()).collect()
    }

    /// Without the separators with which a spreadsheet fills up a line of text.
    fn without_padding<'a>(&self, line: &'a [u8]) -> &'a [u8] {
        &line[..line.iter().rposition(|&byte| self.dialect != Dialect::Delimited(byte)).map_or(0, |last| last + 1)]
    }

    pub(super) fn place(&self, key: &str) -> Option<usize> {
        self.keys.iter().position(|known| known == key)
    }

    pub(super) fn has(&self, key: &str) -> bool {
        self.place(key).is_some()
    }

    pub(super) fn board(&self, row: &SheetRow) -> Result<Board> {
        self.board_among(|at| row.bytes(at))
    }

    fn board_among<'a>(&self, cell_at: impl Fn(usize) -> &'a [u8]) -> Result<Board> {
        let text = |at| String::from_utf8_lossy(cell_at(at));
        let side = |key, text: &str| {
            let text = cell::content(text).ok_or_else(|| cell::missing(key))?;
            cell::whole(text).ok_or_else(|| cell::malformed(key, text, "a whole number"))
        };
        match self.sides {
            Some((rows, cols)) => Board::new(side("rows", &text(rows))?, side("cols", &text(cols))?),
            // Between two sides, a byte that is not UTF-8 can only be some code page's ×.
            None => cell::content(&text(self.board_column).replace('\u{fffd}', "×")).unwrap_or_default().parse(),
        }
    }

    pub(super) fn wrong_length(&self, row: &SheetRow) -> Error {
        let (found, expected) = (row.width(), self.keys.len());
        self.at(row.line, Error::input(format!("the line has {found} cells, and the header has {expected}")))
    }

    pub(super) fn past_limit(&self, limit: &str) -> Error {
        Error::input(format!("{} has more than the limit of {limit}", self.name))
    }

    /// Names the place of an error, and keeps its kind.
    pub(super) fn at(&self, line: usize, error: Error) -> Error {
        let message = format!("{}, line {line}: {error}", self.name);
        if matches!(error, Error::Contradiction(_)) { Error::Contradiction(message) } else { Error::Input(message) }
    }
}

/// Where the line that names the columns starts, and its dialect.
fn find_header(text: &[u8]) -> Option<(usize, Dialect)> {
    use Dialect::{Aligned, Delimited, Markdown};
    let starts = (0..text.len()).filter(|&at| !is_line_end(&text[at]) && (at == 0 || is_line_end(&text[at - 1])));
    // A title may speak of rows and cols too, so a line that also names a result wins.
    let mut fallback = None;
    for start in starts.take(MAX_TITLE_LINES + 1) {
        for dialect in [Delimited(b','), Delimited(b';'), Delimited(b'\t'), Markdown, Aligned] {
            let keys = keys(&dialect.rows(&text[start..text.len().min(start + MAX_HEADER_BYTES)], 1).next()?.cells);
            let has = |key: &str| keys.iter().any(|known| known == key);
            if (has("rows") && has("cols")) || has("board") {
                if ["w", "b", "plies", "count", "reachable"].into_iter().any(has) {
                    return Some((start, dialect));
                }
                fallback = fallback.or((dialect != Aligned).then_some((start, dialect)));
            }
        }
    }
    fallback
}

/// The names of the columns, spelt one way.
fn keys(header: &ByteRecord) -> Vec<String> {
    let key = |name| {
        let name = String::from_utf8_lossy(name);
        let words = name.split(|c: char| c.is_whitespace() || "_-.#\"'*`\\\u{feff}".contains(c));
        words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_").to_lowercase()
    };
    let mut keys: Vec<_> = header.iter().map(key).collect();
    for (alias, proper) in ALIASES {
        if !keys.iter().any(|key| key == proper) {
            keys.iter_mut().filter(|key| *key == alias).for_each(|key| *key = proper.to_owned());
        }
    }
    keys
}
