//! `rookswap verify`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::exit::Exit;
use super::output::Output;
use super::puzzle_args::PuzzleArgs;
use super::reporter::Reporter;
use super::search_args::SearchArgs;
use crate::error::{Error, Result};
use crate::notation::{self, Transcript, Verdict};
use crate::puzzle::{Board, Puzzle, Square};
use crate::solvers::lines::Solution;
use crate::system::control::{Context, Silent, StopReason};

/// How long the optimum may take, unless `--time-limit` says otherwise.
const PATIENCE: Duration = Duration::from_secs(5);

/// Replay somebody's line, and say whether it is right and how far from the shortest
#[derive(clap::Args)]
#[command(
    override_usage = "rookswap verify [OPTIONS] <BOARD | --puzzle <FILE>> <LINE-FILE>",
    after_help = "The optimum is worked out for 5 s, or for as long as --time-limit says.\n\n\
        Example:\n  rookswap verify 4x4 line.txt\n  rookswap verify 4x4 --origin e1 game.pgn"
)]
pub(super) struct Args {
    /// The board of a rook swap, such as 4x4
    board: Option<String>,

    /// Moves such as a1-a3, SAN or diagrams; - reads standard input
    #[arg(value_name = "LINE-FILE")]
    line: Option<PathBuf>,

    #[command(flatten)]
    puzzle: PuzzleArgs,

    /// What the line calls the bottom left square
    #[arg(long, value_name = "SQUARE", default_value = "a1")]
    origin: Square,

    /// How to write the verdict
    #[arg(long, value_enum, ignore_case = true, default_value = "text")]
    format: Format,

    /// Write to this file instead of standard output
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,

    #[command(flatten)]
    search: SearchArgs,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    Text,
    Json,
}

impl Args {
    /// With `--puzzle` the first word is the line's file. clap cannot tell, once a flag stands between the two.
    fn board_and_line(&self) -> Result<(Option<Board>, &Path)> {
        match (&self.board, &self.line) {
            (Some(board), Some(line)) => Ok((Some(board.parse()?), line)),
            (Some(line), None) if self.puzzle.puzzle.is_some() || line.parse::<Board>().is_err() => {
                Ok((None, Path::new(line)))
            }
            _ => Err(Error::input("name the file that holds the line, or - for standard input")),
        }
    }
}

pub(super) fn run(args: &Args, reporter: &Reporter) -> Result<Exit> {
    let (board, path) = args.board_and_line()?;
    if args.origin.row().max(args.origin.col()) >= Board::MAX_SIDE {
        return Err(Error::input(format!("--origin {} is past row or column {}", args.origin, Board::MAX_SIDE)));
    }
    let puzzle = args.puzzle.load(board, None, &Default::default())?;
    let inputs: Vec<&Path> = args.puzzle.puzzle.as_deref().into_iter().chain([path]).collect();
    let mut output = Output::open_sparing(args.out.as_deref(), &inputs)?;
    let verdict = notation::judge(&puzzle, &Transcript::read(path, &puzzle, args.origin)?, args.origin)?;
    let is_valid = verdict.failure.is_none();
    let optimum = if is_valid || args.format == Format::Json {
        args.search.run(reporter, |context| optimum(&puzzle, &verdict, context))?
    } else {
        None
    };
    output.print(match args.format {
        Format::Text => text(&verdict, optimum, args.origin),
        Format::Json => json(&verdict, optimum),
    })?;
    output.finish()?;
    Ok(if is_valid { Exit::Answered } else { Exit::Refuted })
}

/// `None` if it is not quickly worked out, or if there is none.
fn optimum(puzzle: &Puzzle, verdict: &Verdict, context: &Context) -> Result<Option<usize>> {
    let stop = context.stop.within(context.stop.time_left().is_none().then_some(PATIENCE));
    let solution = Solution::find(puzzle, None, &Context { stop, progress: &Silent, ..context.clone() });
    match solution.map(|found| found.map(|solution| solution.line().len())) {
        Err(Error::TooLarge(_) | Error::Stopped(StopReason::TimeLimit)) => Ok(None),
        Ok(optimum) if verdict.failure.is_none() && optimum.is_none_or(|optimum| optimum > verdict.plies) => {
            let plies = verdict.plies;
            Err(Error::Contradiction(format!("the line is right in {plies} plies, but the search found none so short")))
        }
        other => other,
    }
}

fn text(verdict: &Verdict, optimum: Option<usize>, origin: Square) -> String {
    let &Verdict { lines, plies, .. } = verdict;
    let mut rows = match &verdict.failure {
        Some(failure) => {
            let which = if lines > 1 { format!(" of line number {lines}") } else { String::new() };
            let position = notation::labelled_diagram(&failure.position, origin);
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
    rows.extend(verdict.notes.iter().chain(&verdict.hint).cloned());
    rows.join("\n") + "\n"
}

fn json(verdict: &Verdict, optimum: Option<usize>) -> String {
    let mut object = serde_json::json!({
        "valid": verdict.failure.is_none(),
        "plies": verdict.plies,
        "optimum": optimum,
        "lines": verdict.lines,
        "notes": verdict.notes,
    });
    if let Some(failure) = &verdict.failure {
        object["failed_ply"] = failure.ply.into();
        object["reason"] = failure.reason.as_str().into();
        object["position"] = failure.position.to_string().lines().collect();
        object["hint"] = verdict.hint.clone().into();
    }
    format!("{object}\n")
}
