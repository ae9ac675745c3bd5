//! PGN's tags, such as `[Event "Swap"]`.

pub(super) struct Tag<'a> {
    pub(super) name: &'a str,
    /// With its escapes.
    pub(super) value: &'a str,
}

impl<'a> Tag<'a> {
    /// The tag that a row starts with, and the rest of the row. One that is never closed takes all of it.
    pub(super) fn split_off(row: &'a str) -> Option<(Self, &'a str)> {
        let (name, quoted) = row.trim_start().strip_prefix('[')?.split_once('"')?;
        let name = Some(name.trim()).filter(|name| name.starts_with(char::is_alphabetic) && !name.contains(']'))?;
        let mut is_escaped = false;
        for (at, letter) in quoted.char_indices() {
            if letter == '"'
                && !is_escaped
                && let Some(after) = quoted[at + 1..].trim_start().strip_prefix(']')
            {
                return Some((Self { name, value: &quoted[..at] }, after));
            }
            is_escaped = letter == '\\' && !is_escaped;
        }
        Some((Self { name, value: quoted.split('"').next().unwrap_or_default() }, ""))
    }

    /// As against an aside such as `[see "this"]`.
    pub(super) fn is_pgn(&self) -> bool {
        self.name.starts_with(char::is_uppercase) && !self.name.contains(' ')
    }
}
