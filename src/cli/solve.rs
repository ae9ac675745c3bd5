//! `rookswap solve`.

use std::io::{self, Write};
use std::path::PathBuf;

use super::exit::Exit;
use super::output::{Output, extension};
use super::puzzle_args::PositionArgs;
use super::reporter::Reporter;
use super::search_args::SearchArgs;
use crate::error::{Error, IoContext, Result};
use crate::notation::{self, LineFormat, LineOutcome, LineWriter, Solutions};
use crate::puzzle::{Board, Move, Puzzle, Rule, Side};
use crate::solvers::lines::Solution;
use crate::solvers::{Method, bfs};
use crate::system::control::{Context, Progress, StopReason};

/// `--all` hands its text on in pieces of about this size, not line by line.
const CHUNK_BYTES: usize = 32 << 10;

/// Print a shortest line, or count or list them all
#[derive(clap::Args)]
#[command(after_help = "Example:\n  rookswap solve 4x4 --format diagram\n  \
    rookswap solve 5x4 --piece bishop --safe\n  \
    rookswap solve 3x3 --from 1rr/r1R/RR1 --first b\n  \
    rookswap solve --puzzle puzzles/guarini.toml --count --format json")]
pub(super) struct SolveArgs {
    /// The board of a swap, such as 4x4
    board: Option<Board>,

    #[command(flatten)]
    puzzle: PositionArgs,

    /// The side to play after the line [default: whichever gives the shorter line]
    #[arg(long, value_name = "w|b")]
    to_play: Option<Side>,

    /// Count the shortest lines. With --format moves, the count goes to standard error
    #[arg(long)]
    count: bool,

    /// Print every shortest line
    #[arg(long)]
    all: bool,

    /// How to write the line [default: moves]
    #[arg(long, value_enum, ignore_case = true)]
    format: Option<LineFormat>,

    /// Write to this file instead of standard output. FILE.svg draws the line
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,

    #[command(flatten)]
    search: SearchArgs,
}

impl SolveArgs {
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

pub(super) fn run(args: &SolveArgs, reporter: &Reporter) -> Result<Exit> {
    let puzzle = args.puzzle.load(args.board)?;
    args.check(&puzzle)?;
    let output = Output::open_sparing(args.out.as_deref(), args.puzzle.source.puzzle.as_slice())?;
    let is_plain_swap = args.puzzle.source.puzzle.is_none() && puzzle.swap().is_some();
    if !is_plain_swap && args.format != Some(LineFormat::Json) {
        reporter.note(&format!("solving for the goal {}", notation::goal_fen(&puzzle)));
    }
    args.search.run(reporter, |context| {
        let may_start = puzzle.allows(puzzle.start());
        let mut solution = if may_start { Solution::find(&puzzle, args.to_play, context)? } else { None };
        let count = if args.count { count(solution.as_mut(), context)? } else { Solutions::NotAsked };
        let line = solution.as_ref().map(|solution| solution.line().to_vec());
        let reason =
            if may_start { "no position that can be reached meets it" } else { "the start breaks the safe rule" };
        let outcome = line.as_deref().map_or(LineOutcome::Unreachable(reason), LineOutcome::Exact);
        let method = match (puzzle.plain_rooks(), bfs::supports(&puzzle)) {
            (Some(_), _) => Method::Bound,
            (None, true) => Method::Bfs,
            (None, false) => Method::Hashed,
        };
        let report = LineReport { puzzle: &puzzle, outcome, method, count };
        report.print(args, output, reporter, |visit| solution.map_or(Ok(()), |mut it| it.for_each(context, visit)))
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

/// All that `solve` has to say.
struct LineReport<'a> {
    puzzle: &'a Puzzle,
    outcome: LineOutcome<'a>,
    method: Method,
    count: Solutions,
}

type LineVisitor<'a> = &'a mut dyn FnMut(&[Move]) -> Result<()>;

impl LineReport<'_> {
    /// `each_line` visits every shortest line. It is called only for `--all`, and not for a bounded outcome.
    fn print(
        &self,
        args: &SolveArgs,
        mut output: Output,
        reporter: &Reporter,
        each_line: impl FnOnce(LineVisitor) -> Result<()>,
    ) -> Result<Exit> {
        let format = args.format.unwrap_or_default();
        let turn = args.to_play.map(|side| format!(" with {side} to play")).unwrap_or_default();
        match self.outcome {
            LineOutcome::Unreachable(reason) if format != LineFormat::Json => {
                reporter.warn(&format!("the goal is unreachable{turn}, so there is no line: {reason}"));
            }
            LineOutcome::Bounded { .. } => reporter.warn(&format!("the shortest line{turn} is only {}", self.outcome)),
            _ => {}
        }
        if args.out_is("svg") {
            output.print(notation::svg(self.puzzle, self.outcome))?;
        } else {
            self.write_text(&mut output, LineWriter::new(self.puzzle, self.outcome, format, args.all), each_line)?;
        }
        output.finish()?;
        // This format holds nothing but moves. The count was asked for, so --quiet does not hide it.
        if let (LineFormat::Moves, Solutions::Exactly(count)) = (format, &self.count) {
            writeln!(io::stderr(), "shortest lines: {count}").doing("write the count")?;
        }
        let is_open = matches!((self.outcome, &self.count), (LineOutcome::Bounded { .. }, _) | (_, Solutions::Unknown));
        Ok(if is_open { Exit::Incomplete } else { Exit::Answered })
    }

    fn write_text(
        &self,
        output: &mut Output,
        mut writer: LineWriter,
        each_line: impl FnOnce(LineVisitor) -> Result<()>,
    ) -> Result<()> {
        let mut text = writer.begin(self.method, &self.count);
        match self.outcome.line() {
            Some(_) if writer.lists_all() => each_line(&mut |line| {
                text += &writer.line(line);
                if text.len() < CHUNK_BYTES { Ok(()) } else { output.print(std::mem::take(&mut text)) }
            })?,
            Some(line) => text += &writer.line(line),
            None => {}
        }
        output.print(text + writer.end())
    }
}
