//! `rookswap solve`.

use std::io::{self, Write};
use std::path::PathBuf;

use super::exit::Exit;
use super::output::{Output, extension};
use super::puzzle_args::PuzzleArgs;
use super::reporter::Reporter;
use super::search_args::SearchArgs;
use crate::error::{Error, IoContext, Result};
use crate::notation::{self, Format, LineWriter, Solutions};
use crate::puzzle::{Board, Puzzle, Rule, Side};
use crate::solvers::lines::Solution;
use crate::system::control::{Context, Progress, StopReason};

/// `--all` hands its text on in pieces of about this size, not line by line.
const CHUNK_BYTES: usize = 32 << 10;

/// Print a shortest line, or count or list them all
#[derive(clap::Args)]
#[command(after_help = "Example:\n  rookswap solve 4x4 --format diagram\n  \
    rookswap solve --puzzle puzzles/guarini.toml --count --format json")]
pub(super) struct Args {
    /// The board of a rook swap, such as 4x4
    board: Option<Board>,

    #[command(flatten)]
    puzzle: PuzzleArgs,

    /// The side to play after the line [default: whichever gives the shorter line]
    #[arg(long, value_name = "w|b", value_parser = parse_side)]
    to_play: Option<Side>,

    /// Count the shortest lines. With --format moves, the count goes to standard error
    #[arg(long)]
    count: bool,

    /// Print every shortest line
    #[arg(long)]
    all: bool,

    /// How to write the line [default: moves]
    #[arg(long, value_enum, ignore_case = true)]
    format: Option<Format>,

    /// Write to this file instead of standard output. FILE.svg draws the line
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,

    #[command(flatten)]
    search: SearchArgs,
}

fn parse_side(text: &str) -> Result<Side, String> {
    match text.trim().to_ascii_lowercase().as_str() {
        "w" | "white" => Ok(Side::White),
        "b" | "black" => Ok(Side::Black),
        _ => Err("write w or b".to_owned()),
    }
}

impl Args {
    fn out_is(&self, wanted: &str) -> bool {
        self.out.as_deref().is_some_and(|path| extension(path) == wanted)
    }

    fn check(&self, puzzle: &Puzzle) -> Result<()> {
        let refusal = if self.to_play.is_some() && puzzle.rule() == Rule::Free {
            "--to-play means nothing under the free rule, which has no turns"
        } else if self.out_is("svg") && (self.all || self.format.is_some()) {
            "an .svg file is a picture of one line: leave out --all and --format, or name a text file"
        } else if self.out_is("png") {
            "solve draws only SVG: name the file FILE.svg"
        } else {
            return Ok(());
        };
        Err(Error::input(refusal))
    }
}

pub(super) fn run(args: &Args, reporter: &Reporter) -> Result<Exit> {
    let puzzle = args.puzzle.load(args.board, None, &Default::default())?;
    args.check(&puzzle)?;
    let mut output = Output::open_sparing(args.out.as_deref(), args.puzzle.puzzle.as_slice())?;
    args.search.run(reporter, |context| {
        let mut solution = Solution::find(&puzzle, args.to_play, context)?;
        let count = if args.count { count(solution.as_mut(), context)? } else { Solutions::NotAsked };
        let format = args.format.unwrap_or_default();
        if solution.is_none() && format == Format::Moves {
            let turn = args.to_play.map(|side| format!(" with {side} to play")).unwrap_or_default();
            reporter.warn(&format!("the goal is unreachable{turn}, so there is no line"));
        }
        if args.out_is("svg") {
            output.print(notation::svg(&puzzle, solution.as_ref().map(Solution::line)))?;
        } else {
            write_text(&mut output, LineWriter::new(&puzzle, format, args.all), solution, &count, context)?;
        }
        output.finish()?;
        // This format holds nothing but moves. The count was asked for, so --quiet does not hide it.
        if let (Format::Moves, Solutions::Exactly(count)) = (format, &count) {
            writeln!(io::stderr(), "shortest lines: {count}").doing("write the count")?;
        }
        Ok(if matches!(count, Solutions::Unknown) { Exit::Incomplete } else { Exit::Answered })
    })
}

fn count(solution: Option<&mut Solution>, context: &Context) -> Result<Solutions> {
    match solution.map_or(Ok(0u8.into()), |solution| solution.count(context)) {
        Err(error @ (Error::TooLarge(_) | Error::Stopped(StopReason::TimeLimit))) => {
            context.progress.warn(&format!("the shortest lines were not counted: {error}"));
            Ok(Solutions::Unknown)
        }
        count => count.map(Solutions::Exactly),
    }
}

fn write_text(
    output: &mut Output,
    mut writer: LineWriter,
    solution: Option<Solution>,
    count: &Solutions,
    context: &Context,
) -> Result<()> {
    let mut text = writer.begin(solution.as_ref().map(Solution::line), count);
    match solution {
        Some(mut solution) if writer.lists_all() => solution.for_each(context, |line| {
            text += &writer.line(line);
            if text.len() < CHUNK_BYTES { Ok(()) } else { output.print(std::mem::take(&mut text)) }
        })?,
        Some(solution) => text += &writer.line(solution.line()),
        None => {}
    }
    output.print(text + writer.end())
}
