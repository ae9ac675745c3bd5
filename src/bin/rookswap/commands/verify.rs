//! `rookswap verify`.

use std::path::{Path, PathBuf};

use rookswap::{Board, Content, Error, Naming, Result, Square, Verdict};

use crate::exit::Exit;
use crate::puzzle_args::PositionArgs;
use crate::run::Run;
use crate::search_args::SearchArgs;

/// Replay somebody's line, and say whether it is right and how far from the shortest
#[derive(clap::Args)]
#[command(
    override_usage = "rookswap verify [OPTIONS] <BOARD | --puzzle <FILE>> <LINE-FILE>",
    after_help = "The optimum is worked out for 5 s, or for as long as --time-limit says.\n\n\
        Example:\n  rookswap verify 4x4 line.txt\n  rookswap verify 4x4 --origin e1 game.pgn\n  \
        rookswap verify 3x3 --piece knight --free --rows-from-top line.txt"
)]
pub(crate) struct VerifyArgs {
    /// The board of a swap, such as 4x4
    board: Option<String>,

    /// Moves such as a1-a3, SAN, diagrams, or the labels that move; - reads standard input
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
            (Some(line), None) if self.puzzle.puzzle.is_some() || line.parse::<Board>().is_err() => {
                Ok((None, Path::new(line)))
            }
            _ => Err(Error::input("name the file that holds the line, or - for standard input")),
        }
    }
}

pub(crate) fn run(args: &VerifyArgs, run: &Run) -> Result<Exit> {
    let ((board, path), is_json) = (args.board_and_line()?, args.format == VerdictFormat::Json);
    let puzzle = run.reading(args.puzzle.puzzle.as_slice(), || args.puzzle.load(board))?;
    let inputs: Vec<PathBuf> = args.puzzle.puzzle.iter().cloned().chain([path.to_owned()]).collect();
    let mut output = run.output(args.out.as_deref(), if is_json { Content::Json } else { Content::Text }, &inputs)?;
    let naming = Naming { origin: args.origin, rows_from_top: args.rows_from_top };
    let mut verdict = run.reading(&[path.to_owned()], || Verdict::of_file(&puzzle, path, naming))?;
    let is_valid = verdict.failure().is_none();
    if is_valid || is_json {
        verdict = verdict.with_optimum(&args.search.start(run)?)?;
    }
    output.print(if is_json { verdict.json() } else { verdict.to_string() })?;
    output.finish().map(|()| if is_valid { Exit::ANSWERED } else { Exit::REFUTED })
}
