//! The verdict on a written line, and how far that is from the shortest.

use std::fmt;
use std::path::Path;
use std::time::Duration;

use super::judge::{Convention, judge};
use super::replay::Failure;
use crate::error::{Error, Result, StopReason};
use crate::notation::naming::Naming;
use crate::notation::transcript::Transcript;
use crate::puzzle::{Puzzle, Side};
use crate::search::{Request, Search};

/// How long the optimum may take, unless the search has a time limit.
const PATIENCE: Duration = Duration::from_secs(5);

/// Whether somebody's line is right. It displays as `rookswap verify` prints it.
///
/// ```
/// use rookswap::{Naming, Puzzle, Search, Verdict};
///
/// let puzzle: Puzzle = "start = '3/3/R2'\ngoal = 'R2/3/3'\nrule = 'free'".parse()?;
/// let verdict = Verdict::of_text(&puzzle, "a1-a2 a2-a3", Naming::default())?.with_optimum(&Search::new())?;
/// assert_eq!(verdict.to_string(), "valid: 2 plies, 1 over the optimum of 1\n");
/// assert_eq!(Verdict::of_text(&puzzle, "a1-b2", Naming::default())?.failure().unwrap().0, 1);
/// # Ok::<(), rookswap::Error>(())
/// ```
pub struct Verdict {
    pub(super) puzzle: Puzzle,
    pub(super) naming: Naming,
    pub(super) optimum: Option<usize>,
    /// How many lines the text holds, up to the first wrong one. `solve --all` writes many.
    pub(crate) lines: usize,
    /// The length of the wrong line, or else of the longest.
    pub(crate) plies: usize,
    pub(crate) failure: Option<Failure>,
    /// How the text was read, where it left a choice.
    pub(crate) notes: Vec<String>,
    /// The ways to make a wrong line right, each a list of conventions to be changed together.
    pub(crate) hints: Vec<Vec<Convention>>,
}

impl Verdict {
    /// Replays moves such as `a1-a3`, SAN or diagrams by the rule book.
    ///
    /// # Errors
    /// If the text cannot be read as a line. A wrong line is no error.
    pub fn of_text(puzzle: &Puzzle, text: &str, naming: Naming) -> Result<Self> {
        judge(puzzle, &Transcript::parse(text, "the line", puzzle, naming.checked()?)?, naming)
    }

    /// The same for a file, or with `-` for standard input.
    ///
    /// # Errors
    /// Also if the file cannot be read.
    pub fn of_file(puzzle: &Puzzle, path: &Path, naming: Naming) -> Result<Self> {
        judge(puzzle, &Transcript::read(path, puzzle, naming.checked()?)?, naming)
    }

    /// Works out the fewest plies, for five seconds unless `search` has a time limit.
    ///
    /// # Errors
    /// If the search fails, is cancelled, or finds no line as short as a right one.
    pub fn with_optimum(self, search: &Search) -> Result<Self> {
        let mut report = search.briefly(PATIENCE).run(&self.puzzle, &Request::shortest())?;
        report.remove_checkpoints();
        let (least, plies, is_valid) =
            (report.least_plies().map(|least| least as usize), self.plies, self.failure.is_none());
        match report.take_error() {
            _ if is_valid && least.is_none_or(|least| least > plies) => Err(Error::Contradiction(format!(
                "the line is right in {plies} plies, but the search found none so short"
            ))),
            Some(error) if !error.is_refusal() && !matches!(error, Error::Stopped(StopReason::TimeLimit)) => Err(error),
            // The line itself may be the upper bound that the search lacks.
            _ => Ok(Self {
                optimum: least.filter(|&least| report.plies().is_some() || is_valid && least == plies),
                ..self
            }),
        }
    }

    /// The length of the line.
    pub fn plies(&self) -> usize {
        self.plies
    }

    /// The fewest plies, if they were worked out.
    pub fn optimum(&self) -> Option<usize> {
        self.optimum
    }

    /// The first wrong ply, from 1, and what is wrong with it. `None` if the line is right.
    pub fn failure(&self) -> Option<(usize, &str)> {
        self.failure.as_ref().map(|failure| (failure.ply, failure.reason.as_str()))
    }

    /// As one JSON object.
    pub fn json(&self) -> String {
        let mut object = serde_json::json!({
            "valid": self.failure.is_none(),
            "plies": self.plies,
            "optimum": self.optimum,
            "lines": self.lines,
            "notes": self.notes,
        });
        if let Some(failure) = &self.failure {
            object["failed_ply"] = failure.ply.into();
            object["reason"] = failure.reason.as_str().into();
            object["position"] = failure.position.to_string().lines().collect();
            object["hint"] = self.hint().into();
        }
        format!("{object}\n")
    }

    /// The flags that would make a wrong line right.
    fn hint(&self) -> Option<String> {
        let change = |convention: &Convention| match convention {
            Convention::Origin(origin) => format!("with --origin {origin}"),
            Convention::RowsFromTop(true) => "with the rows numbered from the top (--rows-from-top)".to_owned(),
            Convention::RowsFromTop(false) => "without --rows-from-top".to_owned(),
            Convention::DiagramsUpsideDown => "with its diagrams turned upside down".to_owned(),
            Convention::FreeRule => "under --free".to_owned(),
            Convention::First(side) => format!("with --first {}", if *side == Side::White { 'w' } else { 'b' }),
        };
        let way = |changes: &Vec<Convention>| changes.iter().map(change).collect::<Vec<_>>().join(" and ");
        let ways: Vec<String> = self.hints.iter().map(way).collect();
        (!ways.is_empty()).then(|| format!("The line would be right {}.", ways.join(", or ")))
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let &Self { lines, plies, optimum, naming, .. } = self;
        let mut rows = match &self.failure {
            Some(failure) => {
                let which = if lines > 1 { format!(" of line number {lines}") } else { String::new() };
                let position = naming.diagram(&failure.position);
                vec![format!("wrong at ply {}{which}: {}\n\n{position}", failure.ply, failure.reason)]
            }
            None => {
                let many = if lines > 1 { format!("{lines} lines of at most ") } else { String::new() };
                let rating = match optimum {
                    Some(optimum) if optimum == plies => "optimal".to_owned(),
                    Some(optimum) => format!("{} over the optimum of {optimum}", plies - optimum),
                    None => "the optimum was not worked out within --time-limit and --memory".to_owned(),
                };
                vec![format!("valid: {many}{plies} {}, {rating}", if plies == 1 { "ply" } else { "plies" })]
            }
        };
        rows.extend(self.notes.iter().cloned().chain(self.hint()));
        writeln!(f, "{}", rows.join("\n"))
    }
}
