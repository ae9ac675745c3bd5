//! Splits bytes into lines of cells.

use std::borrow::Cow;

use super::record::{CellPool, Extent};
use crate::error::{Error, Result};

pub(super) const STRAY_QUOTE: &str =
    "a quote opens here and swallows the rows below; remove it, or close it on this line";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Separator {
    Delimited(u8),
    Markdown,
    /// Columns set apart by spaces, as in the published post.
    Aligned,
}

impl Separator {
    /// Adds the first line of `input` to the pool. Also gives its bytes, which a quote may carry past a line end.
    pub(super) fn split<'a>(self, input: &'a [u8], line: u32, pool: &mut CellPool) -> Result<(Extent, &'a [u8])> {
        let mut extent = pool.open(line);
        let push = |cell: &[u8]| pool.push(&mut extent, cell);
        let bytes = match self {
            Self::Delimited(delimiter) => split_delimited(input, delimiter, push)?,
            Self::Markdown => split_markdown(first_line(input), push),
            Self::Aligned => split_aligned(first_line(input), push),
        };
        Ok((extent, bytes))
    }
}

fn is_line_end(byte: &u8) -> bool {
    matches!(byte, b'\n' | b'\r')
}

/// Without its end.
pub(super) fn first_line(input: &[u8]) -> &[u8] {
    input.split(is_line_end).next().unwrap_or_default()
}

/// What follows the line end that `input` starts with.
pub(super) fn after_line_end(input: &[u8]) -> &[u8] {
    input.strip_prefix(b"\r\n").or(input.get(1..)).unwrap_or_default()
}

pub(super) fn count_line_ends(bytes: &[u8]) -> u32 {
    let (mut count, mut last) = (0, 0);
    for &byte in bytes {
        count += u32::from(byte == b'\r' || (byte == b'\n' && last != b'\r'));
        last = byte;
    }
    count
}

/// Unlike the `csv` crate, it tells of a quote that stays open, and leaves `"5" tall` as it is.
fn split_delimited(input: &[u8], delimiter: u8, mut push: impl FnMut(&[u8])) -> Result<&[u8]> {
    let mut start = 0;
    loop {
        let rest = &input[start..];
        let quoted = if rest.starts_with(b"\"") { quoted_length(rest)? } else { 0 };
        let after = rest[quoted..].split(|byte| *byte == delimiter || is_line_end(byte)).next().unwrap_or_default();
        let cell = &rest[..quoted + after.len()];
        if quoted > 0 && after.trim_ascii().is_empty() {
            push(&unescaped(&cell[1..quoted - 1], b'"', |&next| next == b'"'));
        } else if cell[..quoted].iter().any(is_line_end) {
            return Err(Error::input(STRAY_QUOTE));
        } else {
            push(cell);
        }
        start += cell.len() + 1;
        if rest.get(cell.len()) != Some(&delimiter) {
            return Ok(&input[..start - 1]);
        }
    }
}

/// From the opening quote to the closing one. A doubled quote closes nothing.
fn quoted_length(input: &[u8]) -> Result<usize> {
    let mut length = 0;
    while input.get(length) == Some(&b'"') {
        let inside = input[length + 1..].iter().position(|&byte| byte == b'"');
        length += inside.ok_or_else(|| Error::input("a quote is never closed"))? + 2;
    }
    Ok(length)
}

/// Drops each `escape` that stands before a byte that `is_escaped`.
fn unescaped(cell: &[u8], escape: u8, is_escaped: fn(&u8) -> bool) -> Cow<'_, [u8]> {
    if !cell.contains(&escape) {
        return cell.into();
    }
    let mut bytes = cell.iter().copied().peekable();
    let next = || bytes.next().map(|byte| bytes.next_if(|next| byte == escape && is_escaped(next)).unwrap_or(byte));
    std::iter::from_fn(next).collect()
}

/// Splits at each byte that `is_separator`, unless a backslash stands before it.
fn split_unescaped(line: &[u8], mut is_separator: impl FnMut(u8) -> bool) -> impl Iterator<Item = &[u8]> {
    let mut is_escaped = false;
    line.split(move |&byte| {
        let was_escaped = is_escaped;
        is_escaped = !was_escaped && byte == b'\\';
        !was_escaped && is_separator(byte)
    })
}

fn split_markdown(line: &[u8], mut push: impl FnMut(&[u8])) -> &[u8] {
    let row = line.trim_ascii();
    let mut cells = split_unescaped(row.strip_prefix(b"|").unwrap_or(row), |byte| byte == b'|').peekable();
    while let Some(cell) = cells.next().filter(|cell| !cell.is_empty() || cells.peek().is_some()) {
        push(&unescaped(cell.trim_ascii(), b'\\', u8::is_ascii_punctuation));
    }
    line
}

/// Splits at spaces, but for those in `3 x 2`, in `# configs`, and in the quotes that R writes.
fn split_aligned(line: &[u8], mut push: impl FnMut(&[u8])) -> &[u8] {
    const TIMES: [&[u8]; 4] = [b"x", b"X", "×".as_bytes(), b"\xd7"];
    let is_side = |text: &[u8]| (1..10).contains(&text.len()) && text.iter().all(u8::is_ascii_digit);
    let mut cell = Vec::new();
    for word in (Words { rest: line, is_utf8: str::from_utf8(line).is_ok(), may_quote: true }) {
        let continues = |times: &&[u8]| {
            cell.strip_suffix(*times).is_some_and(is_side)
                || is_side(&cell) && word.strip_prefix(*times).is_some_and(|rest| rest.is_empty() || is_side(rest))
        };
        if !(cell.is_empty() || cell == b"#" || TIMES.iter().any(continues)) {
            push(&unquoted(&cell));
            cell.clear();
        }
        cell.extend(word);
    }
    push(&unquoted(&cell));
    line
}

fn unquoted(word: &[u8]) -> Cow<'_, [u8]> {
    match word {
        [b'"', inside @ .., b'"'] => unescaped(inside, b'\\', |&next| next == b'"'),
        _ => word.into(),
    }
}

struct Words<'a> {
    rest: &'a [u8],
    is_utf8: bool,
    /// False once a quote was left open, so that the line is not searched again.
    may_quote: bool,
}

impl Words<'_> {
    /// The bytes of the letter at `at`, and whether it is a space. Web pages align with spaces that do not break.
    fn letter(&self, at: usize) -> Option<(usize, bool)> {
        let &byte = self.rest.get(at)?;
        let length = if self.is_utf8 { byte.leading_ones().max(1) as usize } else { 1 };
        let is_space = match length {
            1 => byte.is_ascii_whitespace() || byte == 0xa0,
            _ => str::from_utf8(&self.rest[at..at + length]).is_ok_and(|letter| letter.trim().is_empty()),
        };
        Some((length, is_space))
    }

    /// The first place from `at` on whose letter is not as `is_space` says.
    fn skip_while_space_is(&self, is_space: bool, mut at: usize) -> usize {
        while let Some((length, _)) = self.letter(at).filter(|letter| letter.1 == is_space) {
            at += length;
        }
        at
    }
}

impl<'a> Iterator for Words<'a> {
    type Item = &'a [u8];

    fn next(&mut self) -> Option<&'a [u8]> {
        self.rest = &self.rest[self.skip_while_space_is(true, 0)..];
        let mut quoted = 0;
        if let Some(opened) = self.rest.strip_prefix(b"\"").filter(|_| self.may_quote) {
            let inside = split_unescaped(opened, |byte| byte == b'"').next().unwrap_or_default();
            self.may_quote = inside.len() < opened.len();
            quoted = if self.may_quote { inside.len() + 2 } else { 0 };
        }
        let word;
        (word, self.rest) = self.rest.split_at(self.skip_while_space_is(false, quoted));
        Some(word).filter(|word| !word.is_empty())
    }
}
