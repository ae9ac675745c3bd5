//! Finds the line that names the columns, and spells those names one way.

use super::dialect::{Separator, after_line_end, first_line};
use super::record::{CellPool, MAX_COLUMNS, Record};

/// Title lines that may stand above the header.
const MAX_TITLE_LINES: u32 = 100;
pub(super) const MAX_HEADER_BYTES: usize = 256 << 10;

/// Other names for a column. Each counts only where no column has the proper name.
const ALIASES: [(&str, &str); 4] =
    [("columns", "cols"), ("size", "board"), ("configurations", "configs"), ("x_configs", "configs")];

/// The number of the header's line, the bytes from there on, and its dialect.
pub(super) fn find_header(mut rest: &[u8]) -> Option<(u32, &[u8], Separator)> {
    use Separator::{Aligned, Delimited, Markdown};
    // A title may speak of rows and cols too, so a line that also names a result wins.
    let mut fallback = None;
    for line in 1..=MAX_TITLE_LINES + 1 {
        for dialect in [Delimited(b','), Delimited(b';'), Delimited(b'\t'), Markdown, Aligned] {
            let mut pool = CellPool::default();
            let Ok((header, _)) = dialect.split(&rest[..rest.len().min(MAX_HEADER_BYTES)], line, &mut pool) else {
                continue;
            };
            let keys = keys_of(pool.record(header));
            let has = |key: &str| keys.iter().any(|known| known == key);
            if (has("rows") && has("cols")) || has("board") {
                if ["w", "b", "plies", "count", "reachable"].into_iter().any(has) {
                    return Some((line, rest, dialect));
                }
                fallback = fallback.or((dialect != Aligned).then_some((line, rest, dialect)));
            }
        }
        rest = after_line_end(&rest[first_line(rest).len()..]);
    }
    fallback
}

pub(super) fn keys_of(header: Record) -> Vec<String> {
    let key_of = |at| {
        let words = header.cell(at).split(|c: char| c.is_whitespace() || "_-.#\"'*`\\\u{feff}".contains(c));
        words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_").to_lowercase()
    };
    let mut keys: Vec<_> = (0..header.width().min(MAX_COLUMNS + 1)).map(key_of).collect();
    for (alias, proper) in ALIASES {
        if !keys.iter().any(|key| key == proper) {
            keys.iter_mut().filter(|key| *key == alias).for_each(|key| *key = proper.to_owned());
        }
    }
    keys
}
