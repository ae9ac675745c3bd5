//! Finds the line that names the columns, and spells those names one way.

use csv::ByteRecord;

use super::dialect::{Dialect, is_line_end};

/// Title lines that may stand above the header.
const MAX_TITLE_LINES: usize = 100;
pub(super) const MAX_HEADER_BYTES: usize = 256 << 10;

/// Other names for a column. Each counts only where no column has the proper name.
const ALIASES: [(&str, &str); 4] =
    [("columns", "cols"), ("size", "board"), ("configurations", "configs"), ("x_configs", "configs")];

/// Where the header starts, and its dialect.
pub(super) fn find(text: &[u8]) -> Option<(usize, Dialect)> {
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

pub(super) fn keys(header: &ByteRecord) -> Vec<String> {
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
