//! Puzzle files. One that names no `version` is of version 1.

use std::ops::Range;
use std::path::Path;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::alphabet::Alphabet;
use super::fen::WrittenGrid;
use super::typography;
use super::typography::error_at;
use crate::error::{Error, Result};
use crate::puzzle::{Cell, Goal, Position, Puzzle, Rule, Side};
use crate::system::files::text;

const MAX_BYTES: u64 = 64 << 10;
const MAX_SQUARES: usize = 256;

impl Puzzle {
    /// Reads a puzzle file, as `docs/puzzles.md` describes it.
    ///
    /// ```
    /// use rookswap::{Puzzle, Search};
    ///
    /// let guarini = Puzzle::load("puzzles/guarini.toml")?;
    /// assert_eq!(Search::new().shortest(&guarini)?.plies(), Some(16));
    /// # Ok::<(), rookswap::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the file cannot be read, or is no puzzle. The message names the line.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        text::parse(path.as_ref(), MAX_BYTES, parse_puzzle)
    }
}

/// Reads the text of a puzzle file.
///
/// ```
/// let puzzle: rookswap::Puzzle = "start = 'n1n/3/N1N'".parse()?;
/// assert_eq!(puzzle.goal_fen(), "N1N/3/n1n");
/// # Ok::<(), rookswap::Error>(())
/// ```
impl std::str::FromStr for Puzzle {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        parse_puzzle(text, "the puzzle")
    }
}

/// `name` is the file's, for messages.
pub(crate) fn parse_puzzle(text: &str, name: &str) -> Result<Puzzle> {
    let file = PuzzleFile { text: &without_fences(typography::plain(text)), name };
    let table = DeTable::parse(file.text).map_err(|error| file.syntax_error(&error))?.into_inner();
    let mut entries: Vec<_> = table.iter().collect();
    // A later version may have keys that this one lacks, so the version speaks first. Positions need the labels.
    entries.sort_by_key(|(key, _)| (key.get_ref() != "version", key.get_ref() != "labels", key.span().start));

    let (mut rule, mut safe, mut alphabet) = (Rule::default(), false, Alphabet::default());
    let (mut first, mut start, mut goal) = (None, None, None);
    for (key, value) in entries {
        let refuse = |cause: &str| file.error(key.span().start, cause);
        let refuse_word = |error: Error| refuse(&error.to_string());
        match (key.get_ref().as_ref(), value.get_ref()) {
            ("version", DeValue::Integer(version)) if version.as_str() == "1" => {}
            ("version", _) => return Err(refuse("this rookswap reads puzzle files of version 1 only")),
            ("rule", DeValue::String(word)) => rule = word.parse().map_err(refuse_word)?,
            ("rule", _) => return Err(refuse("rule is \"alternating\" or \"free\", in quotes")),
            ("first", DeValue::String(word)) => first = Some((key.span().start, word.parse().map_err(refuse_word)?)),
            ("first", _) => return Err(refuse("first is \"white\" or \"black\", in quotes")),
            ("safe", &DeValue::Boolean(flag)) => safe = flag,
            ("safe", _) => return Err(refuse("safe is true or false, without quotes")),
            ("labels", DeValue::Table(lists)) => alphabet = file.labels(lists)?,
            ("labels", _) => return Err(refuse("labels is a table, such as { N = \"AB\", n = \"ab\" }")),
            ("start", _) => start = Some(file.grid("start", value, &alphabet, |letter| alphabet.read(letter))?),
            ("goal", _) => {
                let wanted = |letter| (letter != '?').then(|| alphabet.read(letter)).transpose();
                goal = Some(file.grid("goal", value, &alphabet, wanted)?);
            }
            (unknown, _) => {
                let (unknown, keys) = (typography::excerpt(unknown), "start, goal, rule, safe, first and labels");
                return Err(refuse(&format!("unknown key {unknown}: the keys are {keys}")));
            }
        }
    }

    let grid = start.ok_or_else(|| Error::input(format!("{name} has no start: add start = \"\"\"DIAGRAM\"\"\"")))?;
    let start = Position::from_fn(grid.board, |square| grid.at(square));
    if let Some(attack) = start.attack().filter(|_| safe) {
        let cause = format!("the start breaks safe = true: the piece on {} attacks {}", attack.from, attack.to);
        return Err(error_at(name, grid.row_lines[attack.from.row()], cause));
    }
    let first = file.first_mover(first, grid.to_play, rule)?;
    let goal = match goal {
        Some(goal) => file.checked_goal(&start, &goal)?,
        None => alphabet.exchanged(&start).map_err(|why| file.error_in(&grid, &format!("{why}: add a goal")))?.into(),
    };
    Ok(Puzzle::new(start, goal)?.with_rule(rule).with_safe(safe).with_first(first))
}

/// A puzzle copied from a post may bring its Markdown fence along. Among labels, backticks may be pieces.
fn without_fences(text: String) -> String {
    if DeTable::parse(&text).is_ok_and(|table| table.get_ref().contains_key("labels")) {
        return text;
    }
    text.lines().map(|line| if line.trim().starts_with("```") { "" } else { line }).collect::<Vec<_>>().join("\n")
}

struct PuzzleFile<'a> {
    text: &'a str,
    name: &'a str,
}

impl PuzzleFile<'_> {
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

    fn labels(&self, lists: &DeTable) -> Result<Alphabet> {
        let mut alphabet = Alphabet::default();
        let mut lists: Vec<_> = lists.iter().collect();
        lists.sort_by_key(|(key, _)| key.span().start);
        for (key, symbols) in lists {
            let declared = match (key.get_ref().as_ref(), symbols.get_ref()) {
                (late @ ("start" | "goal" | "rule" | "safe" | "first" | "version"), _) => {
                    Err(format!("{late} has become one of the labels: put it above them"))
                }
                (key, DeValue::String(symbols)) => alphabet.declare(key, symbols),
                _ => Err("the labels of a piece are one string, such as \"123\"".to_owned()),
            };
            declared.map_err(|cause| self.error(key.span().start, &cause))?;
        }
        Ok(alphabet)
    }

    /// Reads a position. Its `row_lines` are lines of the file.
    fn grid<T: Copy>(
        &self,
        key: &str,
        value: &Spanned<DeValue>,
        alphabet: &Alphabet,
        read: impl Fn(char) -> Result<T, String>,
    ) -> Result<WrittenGrid<T>> {
        let Range { start, end } = value.span();
        let DeValue::String(text) = value.get_ref() else {
            return Err(self.error(start, &format!("{key} is a diagram or a FEN board, in quotes")));
        };
        // TOML drops a line break that follows the opening quotes, and rows parted by `\n` share a line.
        let dropped = self.text.get(start + 3..end).is_some_and(|inside| inside.starts_with('\n'));
        let (first, last) = (self.line_of(start) + usize::from(dropped), self.line_of(end));
        let in_file = |line: usize| (first + line).min(last);
        let mut grid = WrittenGrid::parse(text, alphabet, read)
            .map_err(|flaw| error_at(self.name, in_file(flaw.line), format_args!("in the {key}, {}", flaw.cause)))?;
        grid.row_lines.iter_mut().for_each(|line| *line = in_file(*line));
        if grid.board.area() > MAX_SQUARES {
            let limit = format!("the limit is {MAX_SQUARES} squares, holes included");
            return Err(self.error_in(&grid, &format!("the {key} is too large at {}: {limit}", grid.board)));
        }
        Ok(grid)
    }

    /// `key` is the offset and the value of `first`, and `to_play` is what the start's FEN record says.
    fn first_mover(&self, key: Option<(usize, Side)>, to_play: Option<Side>, rule: Rule) -> Result<Side> {
        match (key, to_play) {
            (Some((offset, _)), _) if rule == Rule::Free => {
                Err(self.error(offset, "first means nothing under the free rule, which has no turns"))
            }
            (Some((offset, first)), Some(other)) if first != other => {
                Err(self.error(offset, &format!("first is {first}, but the start's FEN gives {other} the move")))
            }
            _ => Ok(key.map(|(_, first)| first).or(to_play).unwrap_or(Side::White)),
        }
    }

    /// In `grid`, an open square is `None`. One that is a hole in the start stays a hole.
    fn checked_goal(&self, start: &Position, grid: &WrittenGrid<Option<Cell>>) -> Result<Goal> {
        let unnamed = |square| if start.board().contains(square) { start[square] } else { Cell::Empty };
        let named = Position::from_fn(grid.board, |square| grid.at(square).unwrap_or_else(|| unnamed(square)));
        let goal = Goal::with_open(named, grid.board.squares().filter(|&square| grid.at(square).is_none()));
        match goal.mismatch(start).map(|mismatch| (mismatch.square, mismatch.cause)) {
            Some((Some(square), cause)) => Err(error_at(self.name, grid.row_lines[square.row()], cause)),
            Some((None, cause)) => Err(self.error_in(grid, &cause)),
            None => Ok(goal),
        }
    }

    /// An error about a whole position, placed at its top row.
    fn error_in<T>(&self, grid: &WrittenGrid<T>, cause: &str) -> Error {
        error_at(self.name, grid.row_lines.last().copied().unwrap_or(1), cause)
    }
}
