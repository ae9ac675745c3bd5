//! Splits text into lines of cells.

use crate::error::{Error, Result};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Separator {
    Delimited(u8),
    Markdown,
    /// Columns set apart by spaces, as in the published post.
    Aligned,
}

pub(super) struct RawLine {
    /// From 1.
    pub(super) line: usize,
    pub(super) cells: Vec<String>,
}

impl Separator {
    /// An error comes with its line.
    pub(super) fn split(self, text: &str, first_line: usize) -> Result<Vec<RawLine>, (usize, Error)> {
        let by_line = |split: fn(&str) -> Vec<String>| {
            text.lines().zip(first_line..).map(|(text, line)| RawLine { line, cells: split(text) }).collect()
        };
        match self {
            Self::Delimited(delimiter) => split_delimited(text, delimiter, first_line),
            Self::Markdown => Ok(by_line(split_markdown)),
            Self::Aligned => Ok(by_line(split_aligned)),
        }
    }
}

fn split_delimited(text: &str, delimiter: u8, first_line: usize) -> Result<Vec<RawLine>, (usize, Error)> {
    // The reader lets an open quote swallow the rest of the file. It then swallows this last line too.
    const LAST_LINE: &str = "end";
    let text = format!("{text}\n{LAST_LINE}");
    let reader =
        csv::ReaderBuilder::new().has_headers(false).flexible(true).delimiter(delimiter).from_reader(text.as_bytes());
    let mut records = Vec::new();
    for record in reader.into_records() {
        let record = record.map_err(|error| (first_line, Error::input(error.to_string())))?;
        let (byte, line) = record.position().map_or((0, 1), |at| (at.byte() as usize, at.line() as usize));
        let blank_lines = text.as_bytes()[byte..].iter().take_while(|&&byte| byte == b'\n').count();
        let cells = record.iter().map(str::to_owned).collect();
        records.push(RawLine { line: first_line + line - 1 + blank_lines, cells });
    }
    match records.pop() {
        Some(last) if last.cells != [LAST_LINE] => Err((last.line, Error::input("a quote is never closed"))),
        _ => Ok(records),
    }
}

fn split_markdown(line: &str) -> Vec<String> {
    let line = line.trim().replace("\\|", "\0");
    let line = line.strip_prefix('|').unwrap_or(&line);
    line.strip_suffix('|').unwrap_or(line).split('|').map(|cell| cell.trim().replace('\0', "|")).collect()
}

/// Splits at spaces, but for those in `3 x 2` and `# configs`.
fn split_aligned(line: &str) -> Vec<String> {
    let is_times = |c: char| matches!(c, 'x' | 'X' | '×');
    let is_side = |text: &str| text.parse::<u32>().is_ok();
    let mut cells: Vec<String> = Vec::new();
    for word in line.split_whitespace() {
        let starts_with_times = word.strip_prefix(is_times).is_some_and(|rest| rest.is_empty() || is_side(rest));
        let continues = |last: &str| {
            last == "#" || last.strip_suffix(is_times).is_some_and(is_side) || (is_side(last) && starts_with_times)
        };
        match cells.last_mut() {
            Some(last) if continues(last) => last.push_str(word),
            _ => cells.push(word.to_owned()),
        }
    }
    cells
}
