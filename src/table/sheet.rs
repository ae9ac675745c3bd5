//! Finds the header and the cells of a table or census, whatever program saved it.

use super::cell;
use super::dialect::{Dialect, Record};
use crate::error::{Error, Result};
use crate::puzzle::answer::Length;
use crate::puzzle::{Board, Rule};

/// Title lines that may stand above the header.
const MAX_TITLE_LINES: usize = 100;
const MAX_COLUMNS: usize = 1000;

/// Other names for a column. Each counts only where no column has the proper name.
const ALIASES: [(&str, &str); 4] =
    [("columns", "cols"), ("size", "board"), ("configurations", "configs"), ("x_configs", "configs")];

pub(super) struct Sheet {
    pub(super) name: String,
    /// As written.
    pub(super) header: Vec<String>,
    /// The header in its canonical spelling.
    pub(super) keys: Vec<String>,
    /// None is longer than the header.
    pub(super) records: Vec<Record>,
    pub(super) warnings: Vec<String>,
    pub(super) dialect: Dialect,
    /// Titles, captions and comments.
    pub(super) lines_of_text: usize,
}

impl Sheet {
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
        };
        let mut records = dialect.split(&text[start..], titles + 1).map_err(|(line, error)| sheet.at(line, error))?;
        sheet.header = records.remove(0).cells;
        sheet.keys = keys_of(&sheet.header);
        if sheet.keys.len() > MAX_COLUMNS {
            return Err(Error::input(format!("{name} has more than the limit of {MAX_COLUMNS} columns")));
        }
        records.retain(|record| sheet.is_data(record));
        // R's write.table and a printed data frame put a row name before each row, and nothing above them.
        let is_labelled =
            dialect == Dialect::Aligned || text[start..].lines().nth(1).is_some_and(|l| l.starts_with('"'));
        let is_one_longer = |record: &Record| record.cells.len() == sheet.keys.len() + 1;
        let ends_filled = |record: &Record| record.cells.last().is_some_and(|last| !last.is_empty());
        if is_labelled && records.iter().all(is_one_longer) && records.iter().any(ends_filled) {
            records.iter_mut().for_each(|record| drop(record.cells.remove(0)));
        }
        for record in &mut records {
            if record.cells.iter().skip(sheet.keys.len()).any(|cell| !cell.trim().is_empty()) {
                return Err(sheet.wrong_length(record));
            }
            record.cells.truncate(sheet.keys.len());
        }
        sheet.records = records;
        Ok(sheet)
    }

    /// Passes over blank lines, rules, comments, captions, and the header of a second file that was appended.
    fn is_data(&mut self, record: &Record) -> bool {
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

    pub(super) fn has(&self, key: &str) -> bool {
        self.keys.iter().any(|known| known == key)
    }

    pub(super) fn has_lengths(&self) -> bool {
        Length::ALL.iter().any(|length| self.has(length.name()))
    }

    /// Refuses a column among `keys` that stands twice, and a line that ends before one among `needed`.
    pub(super) fn check_shape(&self, keys: &[&str], needed: &[&str]) -> Result<()> {
        if let Some(key) = keys.iter().find(|&key| self.keys.iter().filter(|known| known == key).count() > 1) {
            return Err(Error::input(format!("{} has two columns named {key}; rename or remove one", self.name)));
        }
        let last_needed = self.keys.iter().rposition(|key| needed.contains(&key.as_str())).unwrap_or(0);
        let short = self.records.iter().find(|record| record.cells.len() <= last_needed);
        short.map_or(Ok(()), |record| Err(self.wrong_length(record)))
    }

    fn wrong_length(&self, record: &Record) -> Error {
        let (found, expected) = (record.cells.len(), self.keys.len());
        self.at(record.line, Error::input(format!("the line has {found} cells, and the header has {expected}")))
    }

    /// The cell under `key`, unless the column or the value is missing.
    pub(super) fn text<'a>(&self, record: &'a Record, key: &str) -> Option<&'a str> {
        cell::content(record.cells.get(self.keys.iter().position(|known| known == key)?)?)
    }

    /// Reads the cell under `key`. `expected` says what `parse` takes.
    pub(super) fn value<T>(
        &self,
        record: &Record,
        key: &str,
        expected: &str,
        parse: impl FnOnce(&str) -> Option<T>,
    ) -> Result<Option<T>> {
        let Some(text) = self.text(record, key) else { return Ok(None) };
        let shown: String = text.chars().take(40).collect();
        parse(text).map(Some).ok_or_else(|| Error::input(format!("{key} is {shown:?}, which is not {expected}")))
    }

    pub(super) fn required<T>(
        &self,
        record: &Record,
        key: &str,
        expected: &str,
        parse: impl FnOnce(&str) -> Option<T>,
    ) -> Result<T> {
        self.value(record, key, expected, parse)?.ok_or_else(|| Error::input(format!("{key} is empty")))
    }

    /// Whether the board is written as `rows` and `cols`, and not as one cell.
    pub(super) fn has_sides(&self) -> bool {
        self.has("rows") && self.has("cols")
    }

    pub(super) fn board(&self, record: &Record) -> Result<Board> {
        if !self.has_sides() {
            return self.text(record, "board").unwrap_or_default().parse();
        }
        let side = |key| self.required(record, key, "a whole number", cell::whole);
        Board::new(side("rows")?, side("cols")?)
    }

    pub(super) fn rule(&self, record: &Record) -> Result<Rule> {
        if !self.has("rule") {
            return Ok(Rule::default());
        }
        self.required(record, "rule", "alternating or free", |text| text.parse().ok())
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

/// The number of lines above the header, the byte at which it starts, and its dialect.
fn find_header(text: &str) -> Option<(usize, usize, Dialect)> {
    use Dialect::{Aligned, Delimited, Markdown};
    let mut start = 0;
    // A title may speak of rows and cols too, so a line that also names a result wins.
    let mut fallback = None;
    for (titles, line) in text.split_inclusive('\n').take(MAX_TITLE_LINES + 1).enumerate() {
        for dialect in [Delimited(b','), Delimited(b';'), Delimited(b'\t'), Markdown, Aligned] {
            let Some(header) = dialect.split(line, 0).ok().and_then(|mut records| records.pop()) else { continue };
            let keys = keys_of(&header.cells);
            let has = |key: &str| keys.iter().any(|known| known == key);
            if (has("rows") && has("cols")) || has("board") {
                if ["w", "b", "plies", "count", "reachable"].into_iter().any(has) {
                    return Some((titles, start, dialect));
                }
                fallback = fallback.or((dialect != Aligned).then_some((titles, start, dialect)));
            }
        }
        start += line.len();
    }
    fallback
}

fn keys_of(header: &[String]) -> Vec<String> {
    let key_of = |name: &String| {
        let words = name.split(|c: char| c.is_whitespace() || "_-.#\"'*`\\\u{feff}".contains(c));
        words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_").to_lowercase()
    };
    let mut keys: Vec<_> = header.iter().map(key_of).collect();
    for (alias, proper) in ALIASES {
        if !keys.iter().any(|key| key == proper) {
            keys.iter_mut().filter(|key| *key == alias).for_each(|key| *key = proper.to_owned());
        }
    }
    keys
}
