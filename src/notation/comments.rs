//! Blanks out the comments of a line. Every row of text keeps its number.

use super::typography::Flaw;

/// How to read a `;`. In PGN it opens a comment, but people also part their moves with it.
#[derive(Clone, Copy)]
pub(super) enum Semicolons<'a> {
    OpenComments,
    /// It opens one only before what this takes for words.
    PartMoves(&'a dyn Fn(&str) -> bool),
}

#[derive(Default)]
pub(super) struct Uncommented<'a> {
    pub(super) text: String,
    /// With the numbers of their rows.
    pub(super) tags: Vec<(usize, Tag<'a>)>,
}

/// Removes tags, `%` rows, links, `{comments}`, and whatever follows `;`, `#` or `//` in a row. It reads from the left,
/// so a bracket in any of these opens nothing. In a row that `is_drawn`, a `#` is a hole.
pub(super) fn strip<'a>(
    text: &'a str,
    semicolons: Semicolons,
    is_drawn: impl Fn(&str) -> bool,
) -> Result<Uncommented<'a>, Flaw> {
    let mut kept = Uncommented::default();
    // The row of the `{` whose comment is still open.
    let mut opened_in = None;
    let mut row_start = 0;
    for (line, ended_row) in text.split_inclusive('\n').enumerate() {
        let whole_row = ended_row.trim_end_matches('\n');
        let mut row = whole_row;
        while let Some((tag, after)) = Tag::split_off(row).filter(|_| opened_in.is_none()) {
            kept.tags.push((line, tag));
            row = after;
        }
        if opened_in.is_some() || !row.trim_start().starts_with('%') {
            let has_holes = row.contains('#') && row.split('{').next().is_some_and(&is_drawn);
            let row = TextRow { text: row, line, onwards: &text[row_start + whole_row.len() - row.len()..], has_holes };
            row.strip_into(&mut kept.text, &mut opened_in, semicolons);
        }
        kept.text.push('\n');
        row_start += ended_row.len();
    }
    match opened_in {
        Some(line) => Err(Flaw { line, cause: "the comment that opens with { is never closed".to_owned() }),
        None => Ok(kept),
    }
}

struct TextRow<'a> {
    text: &'a str,
    line: usize,
    /// The row, and all the text below it.
    onwards: &'a str,
    has_holes: bool,
}

impl TextRow<'_> {
    fn strip_into(&self, kept: &mut String, opened_in: &mut Option<usize>, semicolons: Semicolons) {
        let (mut parentheses, mut in_link) = (0_usize, false);
        for (at, letter) in self.text.char_indices() {
            let (before, rest) = self.text.split_at(at);
            in_link |= opened_in.is_none() && (rest.starts_with("http://") || rest.starts_with("https://"));
            in_link &= !letter.is_whitespace() && !matches!(letter, ')' | '{');
            match letter {
                '}' if opened_in.take().is_some() => kept.push(' '),
                _ if opened_in.is_some() || in_link => {}
                '{' => *opened_in = Some(self.line),
                // As in `&rarr;`.
                ';' if before.trim_end_matches(char::is_alphabetic).ends_with('&') => kept.push(' '),
                ';' if self.opens_comment(at + 1, semicolons, parentheses) => return,
                // `Ra3#` is a flourish, and `#3` a number.
                '#' if parentheses == 0
                    && !self.has_holes
                    && !before.ends_with(|last: char| !last.is_whitespace())
                    && !rest[1..].starts_with(|next: char| next.is_ascii_digit()) =>
                {
                    return;
                }
                '/' if parentheses == 0 && rest.starts_with("//") => return,
                _ => {
                    parentheses = (parentheses + usize::from(letter == '(')).saturating_sub(usize::from(letter == ')'));
                    kept.push(letter);
                }
            }
        }
    }

    /// Whether the text from `at`, which follows a semicolon, is a comment.
    fn opens_comment(&self, at: usize, semicolons: Semicolons, open_parentheses: usize) -> bool {
        let Semicolons::PartMoves(is_prose) = semicolons else { return true };
        let part = self.text[at..].split(';').next().unwrap_or_default();
        let head = part.split(['{', '(', '#']).next().unwrap_or_default();
        let head = ["//", "http"].iter().fold(head, |head, end| head.split(end).next().unwrap_or_default());
        let next_brace = |open: usize| self.onwards[at + open + 1..].chars().find(|next| matches!(next, '{' | '}'));
        let has_stray_brace = part.find('{').is_some_and(|open| next_brace(open) != Some('}'));
        let is_smiley = !part.contains(char::is_alphanumeric) && part.contains('(') != part.contains(')');
        open_parentheses == 0 && (is_prose(head) || has_stray_brace || is_smiley)
    }
}

/// Removes what stands in matching parentheses: PGN's variations, and people's asides.
pub(super) fn without_parentheses(text: &str) -> String {
    let (mut open, mut outermost) = (Vec::new(), Vec::<(usize, usize)>::new());
    for (at, bracket) in text.match_indices(['(', ')']) {
        if bracket == "(" {
            open.push(at);
        } else if let Some(start) = open.pop() {
            while outermost.pop_if(|(inner, _)| *inner > start).is_some() {}
            outermost.push((start, at + 1));
        }
    }
    let (mut kept, mut done) = (String::with_capacity(text.len()), 0);
    for (start, end) in outermost {
        kept.push_str(&text[done..start]);
        kept.push(' ');
        kept.extend(text[start..end].matches('\n'));
        done = end;
    }
    kept + &text[done..]
}

/// A PGN tag, such as `[Event "Swap"]`.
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
