//! `rookswap sweep`.

use std::path::PathBuf;

use super::board_args::BoardArgs;
use super::destination::{self, Content, NO_INPUTS};
use super::exit::Exit;
use super::in_order::InOrder;
use super::night_args::{self, NightArgs};
use super::output::Output;
use super::plan;
use super::reporter::Reporter;
use crate::error::{Error, Result};
use crate::search::Choice;
use crate::sweep::{Ending, Job, Night, SweepRun};
use crate::system::files::place::is_stream;
use crate::table::{self, ExtraColumns, Format, Schema, SwapTable};

const EXAMPLES: &str = "Example:
  rookswap sweep --published --out table.csv
  rookswap sweep --piece all --rows 3-5 --cols 2-4 --with census,solutions --out table.csv
  rookswap sweep --rows 3-8 --cols 2-8 --proofs proofs --work-dir work --out table.csv";

/// Find the fewest plies of each swap, and write one row for each
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct SweepArgs {
    #[command(flatten)]
    boards: BoardArgs,

    /// Let either side move at any ply
    #[arg(long)]
    free: bool,

    /// More to find out about each swap, such as census,solutions
    #[arg(long, value_name = "FACTS", value_enum, value_delimiter = ',', ignore_case = true)]
    with: Vec<Fact>,

    /// How to search
    #[arg(long, value_enum, default_value_t = Choice::Auto)]
    method: Choice,

    /// A CSV table to add the rows to, each within a second of being known. What it has is not computed again
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,

    /// How to print the table [default: text on a terminal, otherwise csv]
    #[arg(long, value_enum)]
    format: Option<Format>,

    /// Write a proof for each swap to this folder. Proofs come from the bound method, which then runs too
    #[arg(long, value_name = "DIR")]
    proofs: Option<PathBuf>,

    #[command(flatten)]
    night: NightArgs,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Fact {
    /// The columns reachable, max_ply and antipodes
    Census,
    /// The number of shortest lines
    Solutions,
}

pub(super) fn run(args: &SweepArgs, reporter: &Reporter) -> Result<Exit> {
    let sweep = SweepRun {
        choice: args.method,
        with: ExtraColumns {
            census: args.with.contains(&Fact::Census),
            solutions: args.with.contains(&Fact::Solutions),
        },
        table: args.out.as_deref().filter(|path| !is_stream(path)),
        proofs: args.proofs.as_deref(),
        recompute: args.night.recompute,
    };
    let puzzles = args.boards.puzzles(args.free)?;
    let share = || args.boards.share(puzzles, |puzzle| sweep.tasks(puzzle, None, true));
    args.night.run(share, sweep.table, reporter, |night| {
        if let Some(path) = sweep.table.filter(|_| !args.night.dry_run) {
            destination::check(path, table_content(args.format)?, NO_INPUTS)?;
        }
        let (jobs, known) = sweep.plan(night)?;
        if args.night.dry_run {
            return plan::print(&jobs, args.format, night);
        }
        let ending = match sweep.table {
            Some(_) => sweep.run(night, (&jobs, &known), |_, _| Ok(()))?,
            None => print(args, &sweep, night, (&jobs, &known))?,
        };
        night_args::conclude(ending, sweep.table, night)
    })
}

fn table_content(format: Option<Format>) -> Result<Content> {
    match format {
        None => Ok(Content::Results(Schema::SwapTable)),
        Some(Format::Csv) => Ok(Content::TableUnderAnyName),
        Some(_) => Err(Error::input(format!("--out would be {}", destination::NAME_IT_CSV))),
    }
}

/// CSV goes out row by row. The other layouts need all rows first.
fn print(args: &SweepArgs, sweep: &SweepRun, night: &Night, plan: (&[Job], &SwapTable)) -> Result<Ending> {
    let mut output = Output::open(args.out.as_deref(), Content::Text, NO_INPUTS, night.context.waiter())?;
    let format = args.format.unwrap_or(if output.is_terminal() { Format::Text } else { Format::Csv });
    if format == Format::Csv {
        let mut stream = InOrder::new(output, &table::csv_header(sweep.with))?;
        let ending = sweep.run(night, plan, |number, row| stream.print(number, row.csv_line(sweep.with)))?;
        return stream.finish().map(|()| ending);
    }
    let mut table = SwapTable::default();
    table.require(sweep.with);
    let ending = sweep.run(night, plan, |_, row| table.merge_row(row.clone()))?;
    output.print(table.render(format)).and_then(|()| output.finish()).map(|()| ending)
}
