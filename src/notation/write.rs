//! Lines as text. `Transcript` reads all of it back.

use serde_json::Value;

use super::fen::{fen, goal_fen};
use super::outcome::{LineOutcome, Solutions};
use super::san::san;
use crate::puzzle::{Move, Position, Puzzle, Rule};
use crate::search::Method;

/// Diagrams are set side by side up to this width.
const PAGE_WIDTH: usize = 80;
const GUTTER: usize = 3;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub(crate) enum LineFormat {
    /// One a1-a3 on each row
    #[default]
    Moves,
    /// Standard algebraic notation, numbered
    San,
    /// The position after each ply, side by side
    Diagram,
    /// One object, with status, plies and moves
    Json,
}

/// Writes one answer: `begin`, then `line` for each line, then `end`.
pub(crate) struct LineWriter<'a> {
    puzzle: &'a Puzzle,
    format: LineFormat,
    outcome: LineOutcome<'a>,
    /// Every shortest line is to follow, not only one.
    all: bool,
    has_written: bool,
}

impl<'a> LineWriter<'a> {
    pub(crate) fn new(puzzle: &'a Puzzle, outcome: LineOutcome<'a>, format: LineFormat, all: bool) -> Self {
        let all = all && !matches!(outcome, LineOutcome::Bounded { .. });
        Self { puzzle, format, outcome, all, has_written: false }
    }

    /// Whether `line` is to be given every shortest line, or only the outcome's own. A bounded one has no such list.
    pub(crate) fn lists_all(&self) -> bool {
        self.all
    }

    pub(crate) fn begin(&self, method: Option<Method>, count: &Solutions) -> String {
        match (self.format, self.outcome, count) {
            (LineFormat::Json, ..) => self.begin_json(method, count),
            (LineFormat::Moves, ..) => String::new(),
            (_, LineOutcome::Exact(_), Solutions::Exactly(count)) => format!("{{shortest lines: {count}}}\n"),
            (_, LineOutcome::Exact(_), _) => String::new(),
            (_, outcome, _) => format!("{{{outcome}}}\n"),
        }
    }

    /// Key by key, so that they keep their order and `lines` can be streamed.
    fn begin_json(&self, method: Option<Method>, count: &Solutions) -> String {
        let (puzzle, line) = (self.puzzle, self.outcome.line());
        let (status, plies, more): (_, _, Vec<(_, Value)>) = match self.outcome {
            LineOutcome::Exact(line) => ("exact", Some(line.len()), Vec::new()),
            LineOutcome::Unreachable(reason) => ("unreachable", None, vec![("reason", reason.into())]),
            LineOutcome::Bounded { min, line } => {
                ("bounded", None, vec![("plies_min", min.into()), ("plies_max", line.map(<[_]>::len).into())])
            }
        };
        let mut fields =
            vec![("status", status.into()), ("plies", plies.into()), ("moves", json_list(line.unwrap_or_default()))];
        match count {
            Solutions::NotAsked => {}
            Solutions::Unknown => fields.push(("solutions", Value::Null)),
            Solutions::Exactly(count) => fields.push(("solutions", count.to_string().into())),
        }
        fields.extend(more);
        fields.extend([
            ("method", method.map(|method| method.to_string()).into()),
            ("start", fen(puzzle.start(), puzzle).into()),
            ("goal", goal_fen(puzzle).into()),
            ("first", (puzzle.rule() == Rule::Alternating).then(|| puzzle.first().to_string()).into()),
        ]);
        let fields: Vec<String> = fields.iter().map(|(key, value)| format!("\"{key}\":{value}")).collect();
        format!("{{{}{}", fields.join(","), if self.all { r#","lines":["# } else { "" })
    }

    pub(crate) fn line(&mut self, line: &[Move]) -> String {
        let follows = std::mem::replace(&mut self.has_written, true);
        let parting = |sign: &str| if follows { sign.to_owned() } else { String::new() };
        match self.format {
            LineFormat::Moves => line.iter().fold(parting("\n"), |text, step| text + &step.to_string() + "\n"),
            LineFormat::San => san(self.puzzle, line) + "\n",
            LineFormat::Diagram => parting("\n\n") + &diagrams(self.puzzle, line),
            LineFormat::Json if self.all => format!("{}\n{}", parting(","), json_list(line)),
            LineFormat::Json => String::new(),
        }
    }

    pub(crate) fn end(self) -> &'static str {
        match (self.format, self.all) {
            (LineFormat::Json, true) => "]}\n",
            (LineFormat::Json, false) => "}\n",
            _ => "",
        }
    }
}

fn json_list(line: &[Move]) -> Value {
    line.iter().map(Move::to_string).collect()
}

/// The start, and the position after each ply, each with its caption.
pub(crate) fn frames(puzzle: &Puzzle, line: &[Move]) -> Vec<(String, Position)> {
    let mut frames = vec![("start".to_owned(), puzzle.start().clone())];
    for (ply, &step) in line.iter().enumerate() {
        frames.push((format!("{}. {step}", ply + 1), frames[ply].1.after(step)));
    }
    frames
}

fn diagrams(puzzle: &Puzzle, line: &[Move]) -> String {
    let columns: Vec<String> = frames(puzzle, line).iter().map(|(caption, at)| format!("{caption}\n{at}")).collect();
    let width = GUTTER + columns.iter().flat_map(|column| column.lines()).map(str::len).max().unwrap_or(0);
    let band = |band: &[String]| -> String {
        let row = |row| {
            let parts = band.iter().map(|column| format!("{:width$}", column.lines().nth(row).unwrap_or_default()));
            parts.collect::<String>().trim_end().to_owned() + "\n"
        };
        (0..=puzzle.board().rows()).map(row).collect()
    };
    columns.chunks(((PAGE_WIDTH + GUTTER) / width).max(1)).map(band).collect::<Vec<_>>().join("\n")
}
