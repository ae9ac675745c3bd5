//! Splits text into rows: by the `csv` crate, or line by line for Markdown and the published form.

use std::borrow::Cow;

use csv::ByteRecord;

#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Dialect {
    Delimited(u8),
    Markdown,
    /// Columns set apart by spaces, as in the published post.
    #[default]
    Aligned,
}

/// The cells of one line, or of several if a quoted cell has line ends.
pub(crate) struct SheetRow<'a> {
    /// From 1.
    pub(crate) line: usize,
    pub(super) cells: ByteRecord,
    /// As it stands in the text, without its line end.
    pub(super) written: &'a [u8],
    /// Where that ends in the text.
    pub(super) end: usize,
}

impl SheetRow<'_> {
    pub(crate) fn width(&self) -> usize {
        self.cells.len()
    }

    /// Empty past the line's end.
    pub(crate) fn bytes(&self, at: usize) -> &[u8] {
        self.cells.get(at).unwrap_or_default()
    }

    pub(crate) fn cell(&self, at: usize) -> Cow<'_, str> {
        String::from_utf8_lossy(self.bytes(at))
    }
}

impl Dialect {
    /// The rows of `text`, which starts in line number `line`. Empty lines are none.
    pub(super) fn rows(self, text: &[u8], mut line: usize) -> impl Iterator<Item = SheetRow<'_>> {
        let mut builder = csv::ReaderBuilder::new();
        match self {
            Self::Delimited(delimiter) => builder.delimiter(delimiter),
            // No text has a NUL, so each line is one cell.
            Self::Markdown | Self::Aligned => builder.delimiter(0).quoting(false),
        };
        let (mut reader, mut start) = (builder.has_headers(false).flexible(true).from_reader(text), 0);
        std::iter::from_fn(move || {
            let (mut cells, from) = (ByteRecord::new(), reader.position().byte() as usize);
            // A flexible reader of bytes in memory has no errors.
            reader.read_byte_record(&mut cells).ok().filter(|&has_read| has_read)?;
            let read = &text[from..reader.position().byte() as usize];
            let first = read.iter().position(|byte| !is_line_end(byte)).unwrap_or(0);
            let last = read.iter().rposition(|byte| !is_line_end(byte)).map_or(0, |last| last + 1);
            // The reader's own count knows only `\n`.
            line += count_line_ends(&text[std::mem::replace(&mut start, from + first)..start]);
            let written = &read[first..last];
            let cells = match self {
                Self::Delimited(_) => cells,
                Self::Markdown => markdown_cells(written),
                Self::Aligned => aligned_cells(written),
            };
            Some(SheetRow { line, cells, written, end: from + last })
        })
    }
}

pub(super) fn is_line_end(byte: &u8) -> bool {
    matches!(byte, b'\n' | b'\r')
}

pub(super) fn count_line_ends(text: &[u8]) -> usize {
    text.iter().filter(|byte| is_line_end(byte)).count() - text.array_windows().filter(|pair| *pair == b"\r\n").count()
}

fn markdown_cells(line: &[u8]) -> ByteRecord {
    let line = line.trim_ascii();
    let mut bytes = line.strip_prefix(b"|").unwrap_or(line).iter().copied().peekable();
    let (mut cells, mut cell) = (ByteRecord::new(), Vec::new());
    while let Some(byte) = bytes.next() {
        match byte {
            b'|' => cells.push_field(std::mem::take(&mut cell).trim_ascii()),
            b'\\' => cell.push(bytes.next_if(u8::is_ascii_punctuation).unwrap_or(byte)),
            _ => cell.push(byte),
        }
    }
    cells.extend((!cell.is_empty()).then_some(cell.trim_ascii()));
    cells
}

/// Splits at spaces, but for those in `3 x 2`, in `# configs`, and in the quotes that R writes.
fn aligned_cells(line: &[u8]) -> ByteRecord {
    const TIMES: [&[u8]; 4] = [b"x", b"X", "×".as_bytes(), b"\xd7"];
    let is_side = |text: &[u8]| (1..10).contains(&text.len()) && text.iter().all(u8::is_ascii_digit);
    let mut cells: Vec<Vec<u8>> = Vec::new();
    for word in words(line) {
        let goes_on = |cell: &&mut Vec<u8>| {
            let joins = |times: &&[u8]| {
                cell.strip_suffix(*times).is_some_and(is_side)
                    || is_side(cell) && word.strip_prefix(*times).is_some_and(|rest| rest.is_empty() || is_side(rest))
            };
            **cell == b"#" || TIMES.iter().any(joins)
        };
        match cells.last_mut().filter(goes_on) {
            Some(cell) => cell.extend(word),
            None => cells.push(word),
        }
    }
    cells.into()
}

fn words(line: &[u8]) -> Vec<Vec<u8>> {
    // Web pages align with spaces that do not break.
    let spaced = str::from_utf8(line).map_or(line.to_vec(), |line| line.replace(char::is_whitespace, " ").into());
    let (mut words, mut word, mut is_quoted) = (Vec::new(), None::<Vec<u8>>, false);
    let mut bytes = spaced.into_iter().peekable();
    while let Some(byte) = bytes.next() {
        match byte {
            b'"' if is_quoted => is_quoted = false,
            b'"' if word.is_none() => (word, is_quoted) = (Some(Vec::new()), true),
            b'\\' if is_quoted => word.get_or_insert_default().push(bytes.next_if_eq(&b'"').unwrap_or(byte)),
            b' ' | b'\t' if !is_quoted => words.extend(word.take()),
            _ => word.get_or_insert_default().push(byte),
        }
    }
    words.into_iter().chain(word).collect()
}
