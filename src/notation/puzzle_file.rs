//! Puzzle files. One that names no `version` is of version 1.

use std::ops::Range;
use std::path::Path;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::position::{self, Written};
use super::{error_at, typography};
use crate::error::{Error, Result};
use crate::puzzle::{Goal, Position, Puzzle, Rule, Side};
use crate::system::files::text;

const MAX_BYTES: u64 = 64 << 10;

pub(crate) fn read_puzzle(path: &Path) -> Result<Puzzle> {
    parse_puzzle(&text::read(path, MAX_BYTES)?, &text::name(path))
}

/// `name` is the file's, for messages.
pub(crate) fn parse_puzzle(text: &str, name: &str) -> Result<Puzzle> {
    let text = typography::plain(text);
    // A puzzle copied from a post may bring its Markdown fence along.
    let lines: Vec<&str> = text.lines().map(|line| if line.trim().starts_with("```") { "" } else { line }).collect();
    let file = File { text: &lines.join("\n"), name };
    let table = DeTable::parse(file.text).map_err(|error| file.syntax_error(&error))?.into_inner();
    let mut entries: Vec<_> = table.iter().collect();
    // A later version may have keys that this one lacks, so the version speaks first.
    entries.sort_by_key(|(key, _)| (key.get_ref() != "version", key.span().start));

    let (mut rule, mut safe, mut start, mut goal) = (Rule::default(), false, None, None);
    for (key, value) in entries {
        let refuse = |cause: &str| file.error(key.span().start, cause);
        match (key.get_ref().as_ref(), value.get_ref()) {
            ("version", DeValue::Integer(version)) if version.as_str() == "1" => {}
            ("version", _) => return Err(refuse("this rookswap reads puzzle files of version 1 only")),
            ("rule", DeValue::String(word)) => {
                rule = word.parse().map_err(|error: Error| refuse(&error.to_string()))?
            }
            ("rule", _) => return Err(refuse("rule is \"alternating\" or \"free\", in quotes")),
            ("safe", &DeValue::Boolean(flag)) => safe = flag,
            ("safe", _) => return Err(refuse("safe is true or false, without quotes")),
            ("start", _) => start = Some(file.position("start", value)?),
            ("goal", _) => goal = Some(file.position("goal", value)?),
            (unknown, _) => {
                let unknown = typography::excerpt(unknown);
                return Err(refuse(&format!("unknown key {unknown}: the keys are start, goal, rule and safe")));
            }
        }
    }

    let start = start.ok_or_else(|| Error::input(format!("{name} has no start: add start = \"\"\"DIAGRAM\"\"\"")))?;
    file.check_start(&start, rule, safe)?;
    let goal = match goal {
        Some(goal) => file.checked_goal(&start.position, goal)?,
        None => file.default_goal(&start)?,
    };
    Ok(Puzzle::new(start.position, goal)?.with_rule(rule).with_safe(safe))
}

struct File<'a> {
    text: &'a str,
    name: &'a str,
}

impl File<'_> {
    fn line_of(&self, offset: usize) -> usize {
        1 + self.text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
    }

    fn error(&self, offset: usize, cause: &str) -> Error {
        error_at(self.name, self.line_of(offset), cause)
    }

    fn syntax_error(&self, error: &toml::de::Error) -> Error {
        // The end of the file counts as its last line.
        let offset = error.span().map_or(0, |span| span.start).min(self.text.trim_end().len());
        let line = self.text.lines().nth(self.line_of(offset) - 1).unwrap_or_default();
        let value = line.split_once('=').map_or("", |(_, value)| value.trim());
        let word = value.split(|letter: char| !letter.is_alphabetic()).next().unwrap_or_default();
        let has_bare_word = !["", "true", "false"].contains(&word);
        let cause = if has_bare_word { "a value other than true or false needs quotes" } else { error.message() };
        self.error(offset, &format!("this is not TOML: {cause}"))
    }

    /// Reads a position. Its `row_lines` are lines of the file.
    fn position(&self, key: &str, value: &Spanned<DeValue>) -> Result<Written> {
        let Range { start, end } = value.span();
        let DeValue::String(text) = value.get_ref() else {
            return Err(self.error(start, &format!("{key} is a diagram or a FEN board, in quotes")));
        };
        // TOML drops a line break that follows the opening quotes, and rows parted by `\n` share a line.
        let dropped = self.text.get(start + 3..end).is_some_and(|inside| inside.starts_with('\n'));
        let (first, last) = (self.line_of(start) + usize::from(dropped), self.line_of(end));
        let in_file = |line: usize| (first + line).min(last);
        let mut written = position::parse(text)
            .map_err(|flaw| error_at(self.name, in_file(flaw.line), format_args!("in the {key}, {}", flaw.cause)))?;
        written.row_lines.iter_mut().for_each(|line| *line = in_file(*line));
        Ok(written)
    }

    fn check_start(&self, start: &Written, rule: Rule, safe: bool) -> Result<()> {
        if rule == Rule::Alternating && start.to_play == Some(Side::Black) {
            let cause = "the FEN gives black the first move, but white moves first: exchange the colours";
            return Err(self.error_in(start, cause));
        }
        let Some(attack) = start.position.attack().filter(|_| safe) else { return Ok(()) };
        let cause = format!("the start breaks safe = true: the piece on {} attacks {}", attack.from, attack.to);
        Err(error_at(self.name, start.row_lines[attack.from.row()], cause))
    }

    fn checked_goal(&self, start: &Position, goal: Written) -> Result<Position> {
        match Goal::from(goal.position.clone()).mismatch(start).map(|mismatch| (mismatch.square, mismatch.cause)) {
            Some((Some(square), cause)) => Err(error_at(self.name, goal.row_lines[square.row()], cause)),
            Some((None, cause)) => Err(self.error_in(&goal, &cause)),
            None => Ok(goal.position),
        }
    }

    fn default_goal(&self, start: &Written) -> Result<Position> {
        let goal = start.position.colours_exchanged();
        if goal.sorted_pieces() != start.position.sorted_pieces() {
            let cause = "the two sides have different pieces, so they cannot change places: add a goal";
            return Err(self.error_in(start, cause));
        }
        Ok(goal)
    }

    /// An error about a whole position, placed at its top row.
    fn error_in(&self, written: &Written, cause: &str) -> Error {
        error_at(self.name, written.row_lines.last().copied().unwrap_or(1), cause)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const GUARINI: &str = "rule = \"free\"\nstart = \"\"\"\nn.n\n...\nN.N\n\"\"\"\n";

    #[test]
    fn every_spelling_is_the_same_puzzle() {
        let clean = parse_puzzle(GUARINI, "clean").unwrap();
        assert_eq!(
            (clean.start().to_string(), clean.goal().to_string()),
            ("n.n\n...\nN.N".into(), "N.N\n...\nn.n".into())
        );
        for text in [
            "rule = 'Free'\nstart = '''\n\tn\t.\tn\n\n    . . .\n\u{a0}N\u{a0}.\u{a0}N  \n  '''",
            "rule\u{a0}=\u{a0}“free”\nstart = “““\n♞.♞\n…\n♘.♘\n”””",
            "```toml\nrule = 'free'\nstart = 'n1n/3/N1N'\ngoal = 'N1N/3/n1n b - - 0 1'\n```",
            "rule = 'free'\nstart = 'n . n / . . . / N . N'\nsafe = false\nversion = 1",
        ] {
            assert_eq!(parse_puzzle(text, "messy").unwrap(), clean, "{text}");
        }
        assert_eq!(parse_puzzle("start = 'r11/R11'", "wide").unwrap().board().to_string(), "2x12");
    }

    #[test]
    fn mistakes_name_their_line_and_cause() {
        for (text, line, cause) in [
            ("start = '''\nn.n\n\n..\nN.N'''", 4, "row 2 from the top has 2 squares"),
            ("\nstart = '''n.n\n.x.\nN.N'''", 3, "unknown letter 'x'"),
            ("start = \"n.n\\n.p.\\nN.N\"\n\n", 1, "unknown letter 'p'"),
            ("start = 'rR'\ngaol = 'Rr'", 2, "unknown key \"gaol\""),
            ("start = 'r.R'\ngoal = 'R.R'", 2, "other pieces"),
            ("start = 'r./.R'\ngoal = '''\nR.\n#r'''", 4, "other holes"),
            ("start = 'r.R'\ngoal = 'R/./r'", 2, "the goal is 3x1"),
            ("start = 'rr.R'", 1, "add a goal"),
            ("safe = true\nstart = '''\nr\n.\nR'''", 5, "a1 attacks a3"),
            ("start = 'r8/9/9/9/9/9/9/R8'", 1, "64 squares"),
            ("start = 'r99999999999999999999R'", 1, "64 squares"),
            ("start = 'r1/1R b - - 0 1'", 1, "white moves first"),
            ("start = ''", 1, "no squares"),
            ("start = 3", 1, "in quotes"),
            ("start = 'r.R'\nsafe = 'yes'", 2, "true or false"),
            ("start = 'r.R'\nrule = 'fre'", 2, "not a rule"),
            ("start = 'r.R'\nstart = 'R.r'", 2, "duplicate"),
            ("safe = true\nsafe = true # again", 2, "duplicate"),
            ("start = '''\nr.R\n", 2, "not TOML"),
            ("rule=free\nstart = 'r.R'", 1, "needs quotes"),
            ("wrap = true\nversion = 2", 2, "version 1 only"),
        ] {
            let message = parse_puzzle(text, "p.toml").unwrap_err().to_string();
            assert!(message.starts_with(&format!("p.toml, line {line}: ")) && message.contains(cause), "{message}");
        }
        assert!(parse_puzzle("", "p.toml").unwrap_err().to_string().contains("has no start"));
    }

    #[test]
    fn a_stored_file_still_opens() {
        let puzzle = parse_puzzle(include_str!("../../tests/stored/puzzle-1.toml"), "stored").unwrap();
        assert_eq!((puzzle.rule(), puzzle.is_safe()), (Rule::Free, true));
        assert_eq!((puzzle.start().to_string(), puzzle.goal().to_string()), ("k.#.\n...N".into(), "N.#.\n...k".into()));
    }
}
