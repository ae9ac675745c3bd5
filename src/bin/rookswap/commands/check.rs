//! `rookswap check`.

use std::path::PathBuf;

use rookswap::{Check, CheckResult, Error, Grade, Result};

use crate::exit::{self, Exit};
use crate::run::Run;
use crate::search_args::{SearchArgs, hide_folder_flags};

/// Confirm every number of tables, censuses and proofs: by the published table, the theorem, a proof or a new search
#[derive(clap::Args)]
#[command(
    after_help = "Exits 0 if every number is confirmed, 1 on a difference, and 3 if a number is left.\n\nExample:\n  rookswap check table.csv --complete\n  rookswap check table.csv census.csv proofs/*.proof",
    mut_args = hide_folder_flags,
    mut_arg("time_limit", |arg| arg.help("Stop after this long, such as 90s or 8h [default: once every proof is checked, 30s more]"))
)]
pub(crate) struct CheckArgs {
    /// Tables, censuses, and files of one or many proofs; - reads standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,

    /// Trust this table instead of the published one
    #[arg(long, value_name = "TABLE")]
    against: Option<PathBuf>,

    /// A puzzle file whose rows and censuses are to be computed again. With it, each FILE.toml is one too, as in --puzzle *.toml
    #[arg(long, value_name = "FILE")]
    puzzle: Vec<PathBuf>,

    /// Also exit 3 unless each table has every board of the trusted one, each row and proof is settled, and each census is whole
    #[arg(long)]
    complete: bool,

    #[command(flatten)]
    search: SearchArgs,
}

pub(crate) fn run(args: &CheckArgs, run: &Run) -> Result<Exit> {
    let mut check = run.reading(args.against.as_slice(), || Check::new(args.against.as_deref(), args.complete))?;
    // Read before signals are caught, so that Ctrl-C still ends a wait for standard input.
    let is_puzzle = |file: &PathBuf| !args.puzzle.is_empty() && file.extension().is_some_and(|it| it == "toml");
    let (puzzles, files): (Vec<_>, Vec<_>) = args.files.iter().cloned().partition(is_puzzle);
    if files.is_empty() {
        return Err(Error::input("name a table, a census or a proof to check, beside the puzzle files"));
    }
    files.chunks(1).for_each(|file| run.reading(file, || check.read(&file[0])));
    [&args.puzzle[..], &puzzles].concat().chunks(1).for_each(|file| run.reading(file, || check.read_puzzle(&file[0])));
    let (mut output, mut exit) = (run.standard_output()?, Exit::ANSWERED);
    let tell = |result: Result<CheckResult>| {
        exit = exit.or_graver(match result {
            Ok(CheckResult { lines, grade, .. }) => {
                lines.iter().try_for_each(|line| output.print(format!("{line}\n")))?;
                match grade {
                    Grade::Holds => Exit::ANSWERED,
                    Grade::Incomplete => Exit::INCOMPLETE,
                    Grade::Refuted => Exit::REFUTED,
                }
            }
            Err(error) => exit::report(&error),
        });
        Ok(())
    };
    check.run(&args.search.start(run)?, tell)?;
    output.finish().map(|()| exit)
}
