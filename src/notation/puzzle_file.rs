//! Puzzle files. One that names no `version` is of version 1.

use std::ops::Range;
use std::path::Path;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::alphabet::Alphabet;
use super::fen::WrittenGrid;
use super::typography::error_at;
use super::{numbered_tiles, typography};
use crate::error::{Error, Result};
use crate::puzzle::{Cell, Goal, Move, Position, Puzzle, Rule, Side, Topology, Wrap};
use crate::system::files::text;

const MAX_BYTES: u64 = 64 << 10;
const MAX_SQUARES: usize = 256;
/// The first three are read first: a later version may have keys that this one lacks, and positions need the letters.
const KEYS: [&str; 10] = ["version", "pieces", "labels", "wrap", "edges", "rule", "safe", "first", "start", "goal"];

impl Puzzle {
    /// Reads a puzzle file, as `docs/puzzles.md` describes it. The puzzle gets the file's name without its extension.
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
        let name = path.as_ref().file_stem().filter(|name| *name != "-").map(|name| name.to_string_lossy());
        let name = name.filter(|name| !name.trim().is_empty()).unwrap_or("puzzle".into());
        text::parse(path.as_ref(), MAX_BYTES, parse_puzzle).map(|puzzle| puzzle.with_name(&name))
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
    let rank = |key: &str| KEYS[..3].iter().position(|early| *early == key).unwrap_or(KEYS.len());
    entries.sort_by_key(|(key, _)| (rank(key.get_ref()), key.span().start));

    let (mut rule, mut safe, mut alphabet) = (Rule::default(), false, Alphabet::default());
    let (mut first, mut start, mut goal) = (None, None, None);
    let (mut wrap, mut edges) = (Wrap::Plain, None);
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
            ("labels", DeValue::Table(lists)) => {
                file.letters("labels", lists, |key, text| alphabet.declare(key, text))?
            }
            ("labels", _) => return Err(refuse("labels is a table, such as { N = \"AB\", n = \"ab\" }")),
            ("pieces", DeValue::Table(kinds)) => {
                file.letters("pieces", kinds, |key, text| alphabet.define(key, text))?
            }
            ("pieces", _) => return Err(refuse("pieces is a table, such as { C = \"camel\", X = \"WjD\" }")),
            ("wrap", DeValue::String(word)) => wrap = word.parse().map_err(refuse_word)?,
            ("wrap", _) => return Err(refuse("wrap is \"cylinder\" or \"torus\", in quotes")),
            ("edges", DeValue::String(_)) => edges = Some(value),
            ("edges", _) => return Err(refuse("edges is one string, such as \"1-2 2-3 3-1\"")),
            ("start", _) => {
                let advice =
                    |letter: char| if letter.is_alphabetic() { "; or define it in pieces or labels" } else { "" };
                let read = |letter| alphabet.read(letter).map_err(|cause| cause + advice(letter));
                start = Some(file.grid("start", value, &alphabet, read)?);
            }
            ("goal", _) => {
                let wanted = |letter| (letter != '?').then(|| alphabet.read(letter)).transpose();
                goal = Some(file.grid("goal", value, &alphabet, wanted)?);
            }
            (unknown, _) => {
                let (unknown, keys) =
                    (typography::excerpt(unknown), "start, goal, rule, safe, first, labels, pieces, wrap and edges");
                return Err(refuse(&format!("unknown key {unknown}: the keys are {keys}")));
            }
        }
    }

    let grid = start.ok_or_else(|| Error::input(format!("{name} has no start: add start = \"\"\"DIAGRAM\"\"\"")))?;
    let start = Position::from_fn(grid.board, |square| grid.at(square));
    let topology = match edges {
        Some(edges) if wrap != Wrap::Plain || table.contains_key("pieces") => {
            let other = if wrap == Wrap::Plain { "pieces" } else { "wrap" };
            let cause =
                format!("with edges every piece steps along one edge, so {other} means nothing: remove one of them");
            return Err(file.error(edges.span().start, &cause));
        }
        Some(edges) => file.graph(edges, &start)?,
        None => Topology::Grid(wrap),
    };
    if let Some(attack) = topology.attack(&start).filter(|_| safe) {
        let cause = format!("the start breaks safe = true: the piece on {} attacks {}", attack.from, attack.to);
        return Err(error_at(name, grid.row_lines[attack.from.row()], cause));
    }
    let first = file.first_mover(first, grid.to_play, rule)?;
    let goal = match goal {
        Some(goal) => file.checked_goal(&start, &goal)?,
        None => alphabet.exchanged(&start).map_err(|why| file.error_in(&grid, &format!("{why}: add a goal")))?.into(),
    };
    Ok(Puzzle::new(start, goal)?.with_rule(rule).with_safe(safe).with_first(first).with_topology(topology))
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

    /// Hands each key of the table called `name` to `add`, with its text.
    fn letters(
        &self,
        name: &str,
        table: &DeTable,
        mut add: impl FnMut(&str, &str) -> Result<(), String>,
    ) -> Result<()> {
        let mut entries: Vec<_> = table.iter().collect();
        entries.sort_by_key(|(key, _)| key.span().start);
        entries.into_iter().try_for_each(|(key, value)| {
            let added = match (key.get_ref().as_ref(), value.get_ref()) {
                (late, _) if KEYS.contains(&late) => {
                    Err(format!("{late} has become one of the {name}: put it above them"))
                }
                (key, DeValue::String(text)) => add(key, text),
                _ if name == "labels" => Err("the labels of a piece are one string, such as \"123\"".to_owned()),
                _ => Err("the moves of a piece are one string, such as \"camel\" or \"WD\"".to_owned()),
            };
            added.map_err(|cause| self.error(key.span().start, &cause))
        })
    }

    /// The line of the file that holds a line of a string, counted from 0.
    fn line_within(&self, value: &Spanned<DeValue>, line: usize) -> usize {
        let Range { start, end } = value.span();
        // TOML drops a line break that follows the opening quotes, and lines parted by `\n` share one.
        let dropped = self.text.get(start + 3..end).is_some_and(|inside| inside.starts_with('\n'));
        (self.line_of(start) + usize::from(dropped) + line).min(self.line_of(end))
    }

    /// Vertices are the squares, from 1 in reading order.
    fn graph(&self, value: &Spanned<DeValue>, start: &Position) -> Result<Topology> {
        let (board, mut edges) = (start.board(), Vec::new());
        let vertex = |number: &str| {
            let square = number.parse::<usize>().ok().filter(|number| (1..=board.area()).contains(number));
            match square.map(|number| board.flipped(board.square(number - 1))) {
                Some(square) if start[square] == Cell::Hole => {
                    Err(format!("ends in the hole that has the number {number}"))
                }
                Some(square) => Ok(square),
                None => Err(format!("leads nowhere: the squares run from 1 to {}, in reading order", board.area())),
            }
        };
        let edge = |word: &str| {
            let is_number = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
            let ends = word.split_once('-').filter(|(from, to)| is_number(from) && is_number(to));
            let (from, to) = ends.ok_or("is not two numbers and a hyphen, as in edges = \"1-2 2-3 3-1\"")?;
            let edge = Move { from: vertex(from)?, to: vertex(to)? };
            if edge.from == edge.to { Err("ends where it begins, and no move does".to_owned()) } else { Ok(edge) }
        };
        for (line, row) in value.get_ref().as_str().unwrap_or_default().lines().enumerate() {
            let row = row.split(['-', '–']).map(str::trim).collect::<Vec<_>>().join("-");
            for word in row.split([' ', '\t', ',', ';']).filter(|word| !word.is_empty()) {
                let fault = |cause| format!("the edge {} {cause}", typography::excerpt(word));
                edges.push(
                    edge(word).map_err(|cause| error_at(self.name, self.line_within(value, line), fault(cause)))?,
                );
            }
        }
        if edges.is_empty() {
            return Err(
                self.error(value.span().start, "edges is empty, so no piece has a move: write them as \"1-2 2-3\"")
            );
        }
        Ok(Topology::graph(edges))
    }

    /// Reads a position. Its `row_lines` are lines of the file.
    fn grid<T: Copy>(
        &self,
        key: &str,
        value: &Spanned<DeValue>,
        alphabet: &Alphabet,
        read: impl Fn(char) -> Result<T, String>,
    ) -> Result<WrittenGrid<T>> {
        let (start, in_file) = (value.span().start, |line| self.line_within(value, line));
        let advice = || numbered_tiles::advice(key, &self.text[value.span()]).map(|advice| self.error(start, &advice));
        let DeValue::String(text) = value.get_ref() else {
            return Err(advice().unwrap_or(self.error(start, &format!("{key} is a diagram or a FEN board, in quotes"))));
        };
        let mut grid = WrittenGrid::parse(text, alphabet, read).map_err(|flaw| {
            advice().unwrap_or(error_at(self.name, in_file(flaw.line), format_args!("in the {key}, {}", flaw.cause)))
        })?;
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
