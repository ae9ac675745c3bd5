//! `rookswap merge`.

use std::path::PathBuf;

use rookswap::{Content, Error, Format, Output, Result, Table, View, ViewKind};

use crate::exit::Exit;
use crate::run::Run;

/// Join tables, or censuses, swap by swap, keeping all that each proves
#[derive(clap::Args)]
#[command(after_help = "Example:\n  rookswap merge laptop.csv server.csv --out table.csv")]
pub(crate) struct MergeArgs {
    /// Tables, censuses or summaries, all of one kind; - reads standard input
    #[arg(value_name = "CSV", required = true)]
    files: Vec<PathBuf>,

    /// Merge into this file instead of printing. The rows that it holds stay
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,

    /// How to print the result [default: text on a terminal, otherwise csv]
    #[arg(long, value_enum, ignore_case = true)]
    format: Option<Format>,
}

pub(crate) fn run(args: &MergeArgs, run: &Run) -> Result<Exit> {
    let mut merged = run.reading(&args.files, || Table::read(&args.files))?;
    if let Some(path) = args.out.as_deref().filter(|path| !Output::is_stream(path)) {
        if args.format.is_some_and(|format| format != Format::Csv) {
            return Err(Error::input("--out merges into a CSV file; for another --format leave it out, or use show"));
        }
        merged = merged.merge_into(path, &run.search)?;
    } else {
        let (csv, mut output) = (merged.csv()?, run.output(args.out.as_deref(), Content::Table, &[])?);
        output.print(match args.format.unwrap_or(if output.is_terminal() { Format::Text } else { Format::Csv }) {
            Format::Csv => csv,
            format => merged.view(&View::new(ViewKind::List, format))?.into(),
        })?;
        output.finish()?;
    }
    merged.warnings().iter().for_each(|warning| run.reporter.warn(warning));
    Ok(Exit::ANSWERED)
}
