//! `rookswap solve`.

use std::io::{self, Write};
use std::path::PathBuf;

use super::destination::{self, Content};
use super::exit::Exit;
use super::output::Output;
use super::puzzle_args::PositionArgs;
use super::reporter::Reporter;
use super::search_args::{SearchArgs, advise_room};
use super::stream;
use crate::error::{Error, IoContext, Result};
use crate::notation::{self, LineFormat, LineOutcome, LineWriter, Solutions};
use crate::plot::{self, Image};
use crate::puzzle::{Board, Puzzle, Rule, Side};
use crate::search::{BfsSolver, Choice, Inquiry, Lines, Planner, Solution};
use crate::system::control::{Context, Progress};
use crate::system::files::place;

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

    /// How to search
    #[arg(long, value_enum, default_value_t = Choice::Auto)]
    method: Choice,

    /// How to write the line [default: moves]
    #[arg(long, value_enum, ignore_case = true)]
    format: Option<LineFormat>,

    /// Write to this file instead of standard output. FILE.svg, FILE.png and FILE.pdf draw the line
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,

    #[command(flatten)]
    search: SearchArgs,
}

impl SolveArgs {
    fn image(&self) -> Option<Image> {
        self.out.as_deref().and_then(destination::image)
    }

    fn check(&self, puzzle: &Puzzle) -> Result<()> {
        let refusal = if self.to_play.is_some() && puzzle.rule() == Rule::Free {
            "--to-play means nothing under the free rule, which has no turns"
        } else if self.image().is_some() && (self.all || self.format.is_some()) {
            "a picture shows one line: leave out --all and --format, or name a text file"
        } else {
            return Ok(());
        };
        Err(Error::input(refusal))
    }
}

pub(super) fn run(args: &SolveArgs, reporter: &Reporter) -> Result<Exit> {
    let inputs = args.puzzle.source.puzzle.as_slice();
    let puzzle = stream::reading(inputs, &reporter.waiter(), || args.puzzle.load(args.board))?;
    args.check(&puzzle)?;
    let content =
        if args.image().is_some() { Content::Picture } else { Content::json_if(args.format == Some(LineFormat::Json)) };
    let output = Output::open(args.out.as_deref(), content, inputs, reporter.waiter())?;
    let is_plain_swap = args.puzzle.source.puzzle.is_none() && puzzle.swap().is_some();
    if !is_plain_swap && args.format != Some(LineFormat::Json) {
        reporter.note(&format!("solving for the goal {}", notation::goal_fen(&puzzle)));
    }
    args.search.run(args.search.default_dir(args.out.as_deref()), reporter, |context| {
        let lines = if args.all { Lines::All } else { Lines::One };
        let inquiry = Inquiry { choice: args.method, to_play: args.to_play, lines, counts_lines: args.count };
        let mut solution = Solution::find(&puzzle, inquiry, &Planner::new(BfsSolver::default(), false), context)?;
        let trouble = solution.trouble.take();
        if matches!(trouble, Some(Error::TooLarge(_))) {
            advise_room(context);
        }
        if solution.span.value().is_some() && (!solution.line_is_shortest() || args.all && !solution.has_all_lines()) {
            context.progress.warn(&format!("the shortest lines have {} plies, but could not be traced", solution.span));
        } else {
            print(args, &puzzle, &solution, output, context)?;
        }
        trouble.map_or(Ok(Exit::Answered), Err)
    })
}

fn print<'a>(
    args: &SolveArgs,
    puzzle: &Puzzle,
    solution: &Solution,
    mut output: Output<'a>,
    context: &Context<'a>,
) -> Result<()> {
    let (format, progress, line) = (args.format.unwrap_or_default(), context.progress, solution.line.as_deref());
    let outcome = match (&solution.reason, line) {
        (Some(reason), _) => LineOutcome::Unreachable(reason),
        (None, Some(line)) if solution.line_is_shortest() => LineOutcome::Exact(line),
        _ => LineOutcome::Bounded { min: solution.span.min().unwrap_or(0), line },
    };
    let turn = args.to_play.map(|side| format!(" with {side} to play")).unwrap_or_default();
    let mut image = args.image();
    match (outcome, solution.method) {
        (LineOutcome::Unreachable(reason), _) if format != LineFormat::Json => {
            progress.warn(&format!("the goal is unreachable{turn}, so there is no line: {reason}"));
        }
        (LineOutcome::Bounded { .. }, _) => {
            progress.warn(&format!("the shortest line{turn} is only {outcome}"));
            if let Some(old) = args.out.as_deref().filter(|path| path.is_file() && !place::is_stream(path)) {
                progress
                    .warn(&format!("{} is left as it was; what is known follows on standard output", old.display()));
                (output, image) = (Output::standard(context.waiter())?, None);
            }
        }
        (LineOutcome::Exact(line), method) => {
            let method = method.map_or("two methods together".to_owned(), |method| method.to_string());
            progress.note(&format!("{}: {} plies by {method}", puzzle.title(), line.len()))
        }
        _ => {}
    }
    let count = match &solution.count {
        Some(count) => Solutions::Exactly(count.clone()),
        None if args.count => {
            progress.warn("the shortest lines were not counted");
            Solutions::Unknown
        }
        None => Solutions::NotAsked,
    };
    if let Some(image) = image {
        output.print(image.encode(plot::line(puzzle, outcome))?)?;
    } else {
        write_text(&mut output, LineWriter::new(puzzle, outcome, format, args.all), solution, &count, context)?;
    }
    match outcome {
        // JSON says that there is no line. The other formats would leave next to nothing in the place of one.
        LineOutcome::Unreachable(_) if format != LineFormat::Json => {
            output.finish_losing_nothing("the answer to another question", context.waiter())?
        }
        _ => output.finish()?,
    }
    // This format holds nothing but moves. The count was asked for, so --quiet does not hide it.
    if let (LineFormat::Moves, Solutions::Exactly(count)) = (format, &count) {
        writeln!(io::stderr(), "shortest lines: {count}").doing("write the count")?;
    }
    Ok(())
}

fn write_text(
    output: &mut Output,
    mut writer: LineWriter,
    solution: &Solution,
    count: &Solutions,
    context: &Context,
) -> Result<()> {
    let mut text = writer.begin(solution.method, count);
    match &solution.line {
        Some(_) if writer.lists_all() => solution.for_each(context, |line| {
            text += &writer.line(line);
            if text.len() < CHUNK_BYTES { Ok(()) } else { output.print(std::mem::take(&mut text)) }
        })?,
        Some(line) => text += &writer.line(line),
        None => {}
    }
    output.print(text + writer.end())
}
