//! Finds the line that names the columns, and spells those names one way.

use super::dialect::Separator;

/// Title lines that may stand above the header.
const MAX_TITLE_LINES: usize = 100;

/// Other names for a column. Each counts only where no column has the proper name.
const ALIASES: [(&str, &str); 4] =
    [("columns", "cols"), ("size", "board"), ("configurations", "configs"), ("x_configs", "configs")];

/// The number of lines above the header, the byte at which it starts, and its dialect.
pub(super) fn find_header(text: &str) -> Option<(usize, usize, Separator)> {
    use Separator::{Aligned, Delimited, Markdown};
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

pub(super) fn keys_of(header: &[String]) -> Vec<String> {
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
