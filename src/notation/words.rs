//! Splits a row into runs of letters and digits, and tells the arrows between them.

/// Words that stand for an arrow: in English, TeX and HTML.
const ARROW_WORDS: [&str; 7] = ["to", "rightarrow", "longrightarrow", "mapsto", "rarr", "ndash", "mdash"];

pub(super) struct Word<'a> {
    /// What parts it from the word before.
    pub(super) gap: &'a str,
    pub(super) text: &'a str,
}

pub(super) fn words(row: &str) -> Vec<Word<'_>> {
    let mut words = Vec::new();
    let (mut gap_start, mut at) = (0, 0);
    while let Some(skipped) = row[at..].find(char::is_alphanumeric) {
        let start = at + skipped;
        at = row[start..].find(|letter: char| !letter.is_alphanumeric()).map_or(row.len(), |length| start + length);
        let text = &row[start..at];
        if !is_arrow_word(text) {
            words.push(Word { gap: &row[gap_start..start], text });
            gap_start = at;
        }
    }
    words
}

fn is_arrow_word(word: &str) -> bool {
    ARROW_WORDS.iter().any(|arrow| word.eq_ignore_ascii_case(arrow))
}

pub(super) fn is_arrow(gap: &str) -> bool {
    gap.contains(|letter: char| is_arrow_sign(letter) || letter.is_alphabetic())
}

pub(super) fn is_arrow_sign(letter: char) -> bool {
    matches!(letter, '-' | '>' | '←'..='⇿' | '➔'..='➾' | '⟰'..='⟿' | '⤀'..='⥿' | '⬀'..='⬑')
}
