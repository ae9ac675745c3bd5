//! `rookswap verify`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::destination::Content;
use super::exit::Exit;
use super::output::Output;
use super::puzzle_args::PositionArgs;
use super::reporter::Reporter;
use super::search_args::SearchArgs;
use super::stream;
use crate::error::{Error, Result};
use crate::notation::{self, Convention, Naming, Transcript, Verdict};
use crate::puzzle::{Board, Puzzle, Side, Square};
use crate::search::{BfsSolver, Inquiry, Planner, Solution};
use crate::system::control::{Context, Silent, StopReason};

/// How long the optimum may take, unless `--time-limit` says otherwise.
const PATIENCE: Duration = Duration::from_secs(5);

/// Replay somebody's line, and say whether it is right and how far from the shortest
#[derive(clap::Args)]
#[command(
    override_usage = "rookswap verify [OPTIONS] <BOARD | --puzzle <FILE>> <LINE-FILE>",
    after_help = "The optimum is worked out for 5 s, or for as long as --time-limit says.\n\n\
        Example:\n  rookswap verify 4x4 line.txt\n  rookswap verify 4x4 --origin e1 game.pgn\n  \
        rookswap verify 3x3 --piece knight --free --rows-from-top line.txt"
)]
pub(super) struct VerifyArgs {
    /// The board of a swap, such as 4x4
    board: Option<String>,

    /// Moves such as a1-a3, SAN or diagrams; - reads standard input
    #[arg(value_name = "LINE-FILE")]
    line: Option<PathBuf>,

    #[command(flatten)]
    puzzle: PositionArgs,

    /// What the line calls the bottom left square, or with --rows-from-top the top left one
    #[arg(long, value_name = "SQUARE", default_value = "a1")]
    origin: Square,

    /// The line's row 1 is the top one
    #[arg(long)]
    rows_from_top: bool,

    /// How to write the verdict
    #[arg(long, value_enum, ignore_case = true, default_value = "text")]
    format: VerdictFormat,

    /// Write to this file instead of standard output
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,

    #[command(flatten)]
    search: SearchArgs,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum VerdictFormat {
    Text,
    Json,
}

impl VerifyArgs {
    /// With `--puzzle` the first word is the line's file. clap cannot tell, once a flag stands between the two.
    fn board_and_line(&self) -> Result<(Option<Board>, &Path)> {
        match (&self.board, &self.line) {
            (Some(board), Some(line)) => Ok((Some(board.parse()?), line)),
            (Some(line), None) if self.puzzle.source.puzzle.is_some() || line.parse::<Board>().is_err() => {
                Ok((None, Path::new(line)))
            }
            _ => Err(Error::input("name the file that holds the line, or - for standard input")),
        }
    }
}

pub(super) fn run(args: &VerifyArgs, reporter: &Reporter) -> Result<Exit> {
    let (board, path) = args.board_and_line()?;
    if args.origin.row().max(args.origin.col()) >= Board::MAX_SIDE {
        return Err(Error::input(format!("--origin {} is past row or column {}", args.origin, Board::MAX_SIDE)));
    }
    let waiter = reporter.waiter();
    let puzzle = stream::reading(args.puzzle.source.puzzle.as_slice(), &waiter, || args.puzzle.load(board))?;
    let inputs: Vec<&Path> = args.puzzle.source.puzzle.as_deref().into_iter().chain([path]).collect();
    let content = Content::json_if(args.format == VerdictFormat::Json);
    let mut output = Output::open(args.out.as_deref(), content, &inputs, reporter.waiter())?;
    let naming = Naming { origin: args.origin, rows_from_top: args.rows_from_top };
    let transcript = stream::reading(&[path], &waiter, || Transcript::read(path, &puzzle, naming))?;
    let verdict = notation::judge(&puzzle, &transcript, naming)?;
    let is_valid = verdict.failure.is_none();
    let optimum = if is_valid || args.format == VerdictFormat::Json {
        args.search.run(None, reporter, |context| optimum(&puzzle, &verdict, context))?
    } else {
        None
    };
    output.print(match args.format {
        VerdictFormat::Text => text(&verdict, optimum, naming),
        VerdictFormat::Json => json(&verdict, optimum),
    })?;
    output.finish()?;
    Ok(if is_valid { Exit::Answered } else { Exit::Refuted })
}

/// `None` if it is not quickly worked out, or if there is none.
fn optimum(puzzle: &Puzzle, verdict: &Verdict, context: &Context) -> Result<Option<usize>> {
    let stop = context.stop.within(context.stop.time_left().is_none().then_some(PATIENCE));
    let context = Context { stop, progress: &Silent, ..context.clone() };
    let solution = Solution::find(puzzle, Inquiry::default(), &Planner::new(BfsSolver::default(), false), &context)?;
    let (least, plies) = (solution.span.min().map(|least| least as usize), verdict.plies);
    let is_valid = verdict.failure.is_none();
    match solution.trouble {
        _ if is_valid && least.is_none_or(|least| least > plies) => {
            Err(Error::Contradiction(format!("the line is right in {plies} plies, but the search found none so short")))
        }
        // The line itself may be the upper end that the search lacks.
        None | Some(Error::TooLarge(_) | Error::Stopped(StopReason::TimeLimit)) => {
            Ok(least.filter(|&least| solution.span.is_settled() || is_valid && least == plies))
        }
        Some(error) => Err(error),
    }
}

fn text(verdict: &Verdict, optimum: Option<usize>, naming: Naming) -> String {
    let &Verdict { lines, plies, .. } = verdict;
    let mut rows = match &verdict.failure {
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
    rows.extend(verdict.notes.iter().cloned().chain(hint(verdict)));
    rows.join("\n") + "\n"
}

/// The flags that would make a wrong line right.
fn hint(verdict: &Verdict) -> Option<String> {
    let change = |convention: &Convention| match convention {
        Convention::Origin(origin) => format!("with --origin {origin}"),
        Convention::RowsFromTop(true) => "with the rows numbered from the top (--rows-from-top)".to_owned(),
        Convention::RowsFromTop(false) => "without --rows-from-top".to_owned(),
        Convention::DiagramsUpsideDown => "with its diagrams turned upside down".to_owned(),
        Convention::FreeRule => "under --free".to_owned(),
        Convention::First(side) => format!("with --first {}", if *side == Side::White { 'w' } else { 'b' }),
    };
    let way = |changes: &Vec<Convention>| changes.iter().map(change).collect::<Vec<_>>().join(" and ");
    let ways: Vec<String> = verdict.hints.iter().map(way).collect();
    (!ways.is_empty()).then(|| format!("The line would be right {}.", ways.join(", or ")))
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
        object["hint"] = hint(verdict).into();
    }
    format!("{object}\n")
}
