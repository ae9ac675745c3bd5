//! `rookswap check`.

use std::path::PathBuf;

use super::exit::{self, Exit};
use super::output::Output;
use super::reporter::Reporter;
use super::search_args::SearchArgs;
use super::stream;
use crate::error::Result;
use crate::sweep::check::{CheckResult, Checker, Grade};

/// Check proofs, tables and censuses: against themselves, each other and the published table
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  rookswap check table.csv --complete\n  rookswap check table.csv census.csv proofs/*.proof",
    mut_args = hide_if_unused
)]
pub(super) struct CheckArgs {
    /// Tables, censuses, and files of one or many proofs; - reads standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,

    /// Compare with this table instead of the published one
    #[arg(long, value_name = "TABLE")]
    against: Option<PathBuf>,

    /// Exit 3 unless each table confirms every board of the one that it is compared with, each census is whole, and each proof settles its board
    #[arg(long)]
    complete: bool,

    #[command(flatten)]
    search: SearchArgs,
}

/// A check keeps nothing in a work folder, but scripts pass the same flags to every command.
fn hide_if_unused(arg: clap::Arg) -> clap::Arg {
    if matches!(arg.get_long(), Some("work-dir" | "no-work-dir" | "checkpoint-every" | "disk")) {
        arg.hide(true)
    } else {
        arg
    }
}

pub(super) fn run(args: &CheckArgs, reporter: &Reporter) -> Result<Exit> {
    let waiter = reporter.waiter();
    let checker =
        stream::reading(args.against.as_slice(), &waiter, || Checker::new(args.against.as_deref(), args.complete))?;
    // Read before signals are caught, so that Ctrl-C still ends a wait for standard input.
    let inputs = args.files.iter().map(|path| stream::reading(&[path], &waiter, || checker.read(path))).collect();
    let (mut output, mut exit) = (Output::standard(reporter.waiter())?, Exit::Answered);
    let tell = |result: Result<CheckResult>| {
        exit = exit.or_graver(match result {
            Ok(CheckResult { lines, grade }) => {
                lines.iter().try_for_each(|line| output.print(format!("{line}\n")))?;
                match grade {
                    Grade::Holds => Exit::Answered,
                    Grade::Incomplete => Exit::Incomplete,
                    Grade::Refuted => Exit::Refuted,
                }
            }
            Err(error) => exit::report(&error),
        });
        Ok(())
    };
    args.search.run(None, reporter, |context| checker.run(inputs, context, tell))?;
    output.finish().map(|()| exit)
}
