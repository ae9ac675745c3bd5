//! `rookswap sweep`.

mod destination;

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::board_args::BoardArgs;
use super::engine_args::EngineArgs;
use super::exit::{self, Exit};
use super::plan;
use super::reporter::Reporter;
use super::search_args::parse_time;
use crate::batch::{Choice, Job, Outcome, Sweep, cheapest_first};
use crate::error::{Error, IoContext, Result};
use crate::puzzle::Puzzle;
use crate::solvers::bfs::{Engine, Question};
use crate::system::control::Context;
use crate::table::{Format, Method, Table};
use destination::Destination;

const EXAMPLES: &str = "Example:
  rookswap sweep --published --out table.csv
  rookswap sweep --rows 3-8 --cols 2-8 --proofs proofs --work-dir work --out table.csv";

/// Find the fewest plies on each board, and write one row for each
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct SweepArgs {
    #[command(flatten)]
    boards: BoardArgs,

    /// Let either side move at any ply
    #[arg(long)]
    free: bool,

    /// How to search
    #[arg(long, value_enum, default_value_t = Choice::Auto)]
    method: Choice,

    /// A CSV table to add the rows to, each as soon as it is known. Boards that it settles are not computed again
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,

    /// How to print the table [default: text on a terminal, otherwise csv]
    #[arg(long, value_enum)]
    format: Option<Format>,

    /// Compute boards again even if --out or --work-dir has their answers
    #[arg(long)]
    recompute: bool,

    /// Write a proof for each board to this folder. Proofs come from the bound method, which then runs too
    #[arg(long, value_name = "DIR")]
    proofs: Option<PathBuf>,

    /// Leave a board bounded after this long, and move on
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    board_time_limit: Option<Duration>,

    #[command(flatten)]
    engine: EngineArgs,
}

pub(super) fn run(args: &SweepArgs, reporter: &Reporter) -> Result<Exit> {
    let mut puzzles = args.boards.puzzles(args.free)?;
    args.engine.run(reporter, |engine, context| {
        if let Some(shard) = args.boards.shard {
            puzzles = shard.take(puzzles, args.method, Question::Shortest);
        }
        // A dry run does not create the work folder, which may be where the table is to go.
        let awaits_folder =
            |out: &Path| context.work_dir.as_ref().is_some_and(|folder| out.starts_with(folder) && !folder.exists());
        let table = args.out.as_deref().filter(|out| engine.team.is_leader() && !awaits_folder(out));
        let known = table.map(Destination::known).transpose()?.unwrap_or_default();
        known.warnings().iter().for_each(|warning| context.progress.warn(warning));
        let plan = |puzzle: Puzzle| {
            let row = puzzle.swap().and_then(|swap| known.get(swap)).filter(|_| !args.recompute);
            Job::sweep(puzzle, (args.method, args.proofs.as_deref()), row, engine, context)
        };
        let jobs = puzzles.into_iter().map(plan).collect::<Result<Vec<_>>>()?;
        if args.engine.dry_run {
            return plan::print(&jobs, args.format, engine, context);
        }
        sweep(args, &jobs, engine, context)
    })
}

fn sweep(args: &SweepArgs, jobs: &[Job], engine: &Engine, context: &Context) -> Result<Exit> {
    // Even if it is stopped before its first search.
    context.progress.mark_resumable();
    let mut destination = Destination::Nowhere;
    if engine.team.is_leader() {
        args.proofs.iter().try_for_each(|folder| fs::create_dir_all(folder).on("create the folder", folder))?;
        destination = Destination::open(args.out.as_deref(), args.format)?;
    }
    let has_work = |job: &Job| job.methods().is_some() || job.refusal.is_some();
    if let settled @ 1.. = jobs.iter().filter(|job| !has_work(job)).count() {
        context.progress.note(&format!("{settled} of {} boards are already settled in the table", jobs.len()));
    }

    let (proofs, board_time_limit) = (args.proofs.as_deref(), args.board_time_limit);
    let sweep = Sweep { engine, context, proofs, board_time_limit, recompute: args.recompute };
    let mut exit = Exit::Answered;
    for (number, job) in cheapest_first(jobs, engine).into_iter().filter(|(_, job)| has_work(job)) {
        let is_stopped = engine.team.check(&context.stop).is_err();
        let Outcome { rows, troubles } = if is_stopped { Outcome::not_started(job) } else { sweep.run(job)? };
        if is_stopped || !troubles.is_empty() {
            exit = exit.or_graver(Exit::Incomplete);
        }
        for (method, trouble) in &troubles {
            exit = exit.or_graver(tell(&job.puzzle, *method, trouble, context));
        }
        let mut found = Table::default();
        let saved = rows.into_iter().try_for_each(|row| found.merge_row(row)).and_then(|()| {
            if let Some(row) = found.rows().next().filter(|row| row.seconds.is_some()) {
                let method = row.method.map(|method| format!(" by {method}")).unwrap_or_default();
                context.progress.note(&format!("{}: {}{method}", job.puzzle.title(), row.answer));
            }
            destination.add(number, found, !is_stopped, context)
        });
        match saved {
            Err(error @ Error::Contradiction(_)) => exit = exit.or_graver(exit::report(&error)),
            other => other?,
        }
    }
    let stopped = engine.team.check(&context.stop);
    destination.finish(context)?;
    if exit == Exit::Incomplete { stopped.map(|()| exit) } else { Ok(exit) }
}

fn tell(puzzle: &Puzzle, method: Method, trouble: &Error, context: &Context) -> Exit {
    let what = match trouble {
        Error::TooLarge(_) if method == Method::Bfs => "skipped",
        Error::TooLarge(_) | Error::Stopped(_) => "left bounded",
        _ => "failed",
    };
    context.progress.warn(&format!("{} {method} {what}: {trouble}", puzzle.title()));
    if matches!(trouble, Error::Contradiction(_)) { Exit::Refuted } else { Exit::Incomplete }
}
