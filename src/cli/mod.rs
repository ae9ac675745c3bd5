//! The command line: the only part that prints. Not part of the library's interface.

mod board_args;
mod census;
mod check;
mod completions;
mod destination;
mod exit;
mod in_order;
mod inputs;
mod list;
mod log;
mod merge;
mod night_args;
mod output;
mod placements;
mod plan;
mod plot;
mod puzzle_args;
mod range;
mod reporter;
mod roll;
mod search_args;
mod show;
mod solve;
mod status;
mod stream;
mod sweep;
mod verify;

use std::process::ExitCode;
use std::sync::LazyLock;
use std::time::Duration;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::error::{IoContext, Result};
use crate::search::CompiledKernel;
use crate::system::control::Cancel;
use crate::system::platform;
use exit::Exit;
use reporter::{Reporter, Verbosity};

static VERSION: LazyLock<String> = LazyLock::new(|| {
    let mpi = if cfg!(feature = "mpi") { ", with MPI" } else { "" };
    format!("{} (kernel {}{mpi})", env!("CARGO_PKG_VERSION"), CompiledKernel::best().name())
});

/// Exact answers to rook-swap puzzles: how few plies does it take two rows of rooks to change places?
#[derive(Parser)]
#[command(name = "rookswap", version = VERSION.as_str(), after_help = "Example:\n  rookswap sweep --published --out table.csv")]
struct Cli {
    /// Print only warnings and errors on standard error
    #[arg(long, short, global = true)]
    quiet: bool,

    /// Tell of every level of a search, however quick
    #[arg(long, global = true, conflicts_with = "quiet")]
    verbose: bool,

    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Sweep(sweep::SweepArgs),
    Census(census::CensusArgs),
    Status(status::StatusArgs),
    Check(check::CheckArgs),
    Merge(merge::MergeArgs),
    Show(show::ShowArgs),
    Plot(plot::PlotArgs),
    Solve(solve::SolveArgs),
    Verify(verify::VerifyArgs),
    Placements(placements::PlacementsArgs),
    Roll(roll::RollArgs),
    Completions(completions::CompletionsArgs),
}

impl Command {
    fn run(self, reporter: &Reporter) -> Result<Exit> {
        platform::survive_file_size_limit().doing("handle signals")?;
        match &self {
            Self::Sweep(args) => sweep::run(args, reporter),
            Self::Census(args) => census::run(args, reporter),
            Self::Status(args) => status::run(args, reporter),
            Self::Check(args) => check::run(args, reporter),
            Self::Merge(args) => merge::run(args, reporter),
            Self::Show(args) => show::run(args, reporter),
            Self::Plot(args) => plot::run(args, reporter),
            Self::Solve(args) => solve::run(args, reporter),
            Self::Verify(args) => verify::run(args, reporter),
            Self::Placements(args) => placements::run(args, reporter),
            Self::Roll(args) => roll::run(args, reporter),
            Self::Completions(args) => completions::run(args, Cli::command(), reporter),
        }
    }
}

/// Runs the command line.
pub fn main() -> ExitCode {
    platform::spare_a_limited_address_space();
    let matches = Cli::command().get_matches();
    let cli = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    // The clock starts here, so that it also ends a wait for an input or an output.
    let time_limit = matches.subcommand().and_then(|(_, args)| args.try_get_one::<Duration>("time_limit").ok()?);
    let reporter = Reporter::new(
        Cancel::default().within(time_limit.copied()),
        match (cli.quiet, cli.verbose) {
            (true, _) => Verbosity::Quiet,
            (_, true) => Verbosity::EveryLevel,
            _ => Verbosity::Usual,
        },
    );
    cli.command.run(&reporter).unwrap_or_else(|error| exit::report(&error)).status().into()
}
