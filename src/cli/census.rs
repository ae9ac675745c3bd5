//! `rookswap census`.

use std::path::{Path, PathBuf};

use super::board_args::BoardArgs;
use super::engine_args::EngineArgs;
use super::exit::Exit;
use super::in_order::InOrder;
use super::output::{Output, is_stream};
use super::plan;
use super::puzzle_args::PuzzleArgs;
use super::reporter::Reporter;
use crate::batch::{Choice, Job, cheapest_first};
use crate::error::{Error, Result};
use crate::solvers::bfs::{self, Engine, Question, Report};
use crate::solvers::hashed;
use crate::system::control::Context;
use crate::table::{Census, Schema, Subject, census_header};

/// Count the configurations first reached at each ply, until there are none
#[derive(clap::Args)]
#[command(after_help = "Example:\n  rookswap census 4x5 --out 4x5.csv\n  rookswap census --published --summary")]
pub(super) struct CensusArgs {
    #[command(flatten)]
    boards: BoardArgs,

    #[command(flatten)]
    puzzle: PuzzleArgs,

    /// One row for each board, with its totals
    #[arg(long)]
    summary: bool,

    /// How to search [default: bfs, or hashed for a puzzle with several kinds of piece]
    #[arg(long, value_enum)]
    method: Option<Method>,

    /// Write the CSV to this file. One that exists is replaced only if every board is finished
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,

    /// Compute boards again even if --work-dir has their counts
    #[arg(long)]
    recompute: bool,

    #[command(flatten)]
    engine: EngineArgs,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Method {
    /// The bit-array search
    Bfs,
    /// A hash set of configurations: far slower, and independent
    Hashed,
}

pub(super) fn run(args: &CensusArgs, reporter: &Reporter) -> Result<Exit> {
    let mut puzzles = match (&args.puzzle.puzzle, args.boards.is_empty()) {
        (Some(_), true) => vec![args.puzzle.load(None, None, &Default::default())?],
        (Some(_), false) => return Err(Error::input("name boards or give --puzzle FILE, not both")),
        (None, _) => args.boards.puzzles(args.puzzle.free)?,
    };
    let needs_hashing = args.puzzle.puzzle.is_some() && !puzzles.iter().all(bfs::supports);
    let method = args.method.unwrap_or(if needs_hashing { Method::Hashed } else { Method::Bfs });
    args.engine.run(reporter, |engine, context| {
        if method == Method::Hashed && (args.engine.dry_run || engine.team.size() > 1) {
            return Err(Error::input(
                "--dry-run and --mpi are for the bit-array search, and this census is by hash set",
            ));
        }
        if let Some(shard) = args.boards.shard {
            puzzles = shard.take(puzzles, Choice::Bfs, Question::Census);
        }
        let jobs = puzzles.into_iter().map(|puzzle| Job::bfs(puzzle, Question::Census, engine, context));
        let jobs = jobs.collect::<Result<Vec<_>>>()?;
        if args.engine.dry_run {
            plan::print(&jobs, None, engine, context)
        } else {
            count_all(args, method, &jobs, engine, context)
        }
    })
}

fn count_all(args: &CensusArgs, method: Method, jobs: &[Job], engine: &Engine, context: &Context) -> Result<Exit> {
    let (team, header) = (engine.team, census_header(Schema::of_census(args.summary)));
    let file = args.out.as_deref().filter(|path| !is_stream(path));
    // Opened now so that a bad path costs no night. Whether a file is replaced is decided at the end.
    let open = || Output::open_sparing(args.out.as_deref(), args.puzzle.puzzle.as_slice());
    let output = team.is_leader().then(open).transpose()?;
    let mut stream = output.filter(|_| file.is_none()).map(|output| InOrder::new(output, &header)).transpose()?;

    if method == Method::Bfs {
        context.progress.mark_resumable();
    }
    let mut texts = vec![String::new(); jobs.len()];
    for (number, Job { puzzle, .. }) in cheapest_first(jobs, engine) {
        if team.check(&context.stop).is_err() {
            break;
        }
        let counts = match method {
            Method::Hashed => hashed::census(puzzle, context),
            Method::Bfs => {
                let forgotten =
                    if args.recompute { engine.forget_answer(puzzle, Question::Census, context) } else { Ok(()) };
                let report = forgotten.and_then(|()| engine.run(puzzle, Question::Census, context));
                report.and_then(Report::completed).map(|report| report.counts)
            }
        };
        match counts {
            Ok(counts) => {
                let name =
                    args.puzzle.puzzle.as_deref().and_then(Path::file_stem).unwrap_or_default().to_string_lossy();
                let swap = puzzle.swap().filter(|_| name.is_empty());
                let subject = swap.map_or_else(|| Subject::puzzle(&name, puzzle), Subject::swap);
                let census = Census::new(subject, &crate::solvers::Counts { by_ply: counts, complete: true });
                texts[number] = census.csv_lines(Schema::of_census(args.summary));
            }
            Err(error @ Error::Input(_)) => return Err(error),
            Err(error) if !team.survives(&error) => return Err(error),
            Err(error @ Error::TooLarge(_)) => context.progress.warn(&format!("{} skipped: {error}", puzzle.title())),
            Err(error) => context.progress.warn(&format!("{} is unfinished: {error}", puzzle.title())),
        }
        stream.iter_mut().try_for_each(|stream| stream.print(number, texts[number].clone()))?;
    }

    let (stopped, is_complete) = (team.check(&context.stop), !texts.iter().any(String::is_empty));
    stream.map(InOrder::finish).transpose()?;
    if let Some(path) = file.filter(|_| team.is_leader()) {
        save(path, &header, &texts.concat(), is_complete, context)?;
    }
    if is_complete { Ok(Exit::Answered) } else { stopped.map(|()| Exit::Incomplete) }
}

/// Whatever does not go to the file goes to standard output, so that no finished board is lost.
fn save(path: &Path, header: &str, rows: &str, is_complete: bool, context: &Context) -> Result<()> {
    let write = |path| {
        Output::open(path).and_then(|mut output| output.print([header, rows].concat()).and_then(|()| output.finish()))
    };
    if !is_complete && rows.is_empty() {
        return Ok(());
    }
    let written = (is_complete || !path.exists()).then(|| write(Some(path)));
    if !matches!(written, Some(Ok(()))) {
        context
            .progress
            .warn(&format!("{} is left as it was; the finished boards follow on standard output", path.display()));
        write(None)?;
    }
    written.unwrap_or(Ok(()))
}
