//! Undoes what word processors and web pages do to plain text, and points at a mistake in it.

use std::fmt::Display;

use crate::error::Error;

/// The text with plain spaces, quotes, dots and dashes, and nothing invisible. Every line keeps its number.
pub(super) fn plain(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    for letter in text.chars() {
        match letter {
            '\n' | '\t' => plain.push(letter),
            '\r' | '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}' | '\u{feff}' => {}
            '\u{fe0e}' | '\u{fe0f}' => {}
            '“' | '”' | '„' => plain.push('"'),
            '‘' | '’' => plain.push('\''),
            '…' => plain.push_str("..."),
            '·' => plain.push('.'),
            '\u{2010}'..='\u{2015}' | '\u{2212}' | '\u{2e3a}' | '\u{fe58}' | '\u{fe63}' => plain.push('-'),
            // Figurines, in Unicode's order.
            '♔'..='♟' => plain.extend("KQRBNPkqrbnp".chars().nth(letter as usize - '♔' as usize)),
            // Full-width forms lie in ASCII's order.
            '！'..='～' => plain.extend(char::from_u32(letter as u32 - '！' as u32 + '!' as u32)),
            _ if letter.is_whitespace() => plain.push(' '),
            _ => plain.push(letter),
        }
    }
    plain
}

/// The start of a user's text, quoted so that it is safe to print.
pub(super) fn excerpt(text: &str) -> String {
    const MAX_LETTERS: usize = 30;
    match text.char_indices().nth(MAX_LETTERS) {
        Some((cut, _)) => format!("{:?}...", &text[..cut]),
        None => format!("{text:?}"),
    }
}

/// What is wrong, and in which line of a text, from 0.
pub(super) struct Flaw {
    pub(super) line: usize,
    pub(super) cause: String,
}

/// An error at a line of the file called `name`, from 1.
pub(super) fn error_at(name: &str, line: usize, cause: impl Display) -> Error {
    Error::input(format!("{name}, line {line}: {cause}"))
}
