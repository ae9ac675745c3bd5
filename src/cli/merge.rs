//! `rookswap merge`.

use std::path::PathBuf;

use super::destination::{self, Content, NO_INPUTS};
use super::exit::Exit;
use super::output::Output;
use super::reporter::Reporter;
use super::stream;
use crate::error::Result;
use crate::system::control::Progress;
use crate::system::files::place::is_stream;
use crate::table::{Format, Schema, Table};

/// Join tables, or censuses, swap by swap, keeping all that each proves
#[derive(clap::Args)]
#[command(after_help = "Example:\n  rookswap merge laptop.csv server.csv --out table.csv")]
pub(super) struct MergeArgs {
    /// Tables, censuses or summaries, all of one kind; - reads standard input
    #[arg(value_name = "CSV", required = true)]
    files: Vec<PathBuf>,

    /// Merge into this file instead of printing. The rows that it holds stay
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

pub(super) fn run(args: &MergeArgs, reporter: &Reporter) -> Result<Exit> {
    let waiter = reporter.waiter();
    let mut merged = stream::reading(&args.files, &waiter, || Table::read(&args.files))?;
    merged.check_theorem()?;
    let content = Content::Results(merged.schema());
    if let Some(path) = args.out.as_deref().filter(|path| !is_stream(path)) {
        destination::check(path, content, NO_INPUTS)?;
        merged = merged.merge_into(path, &waiter)?;
        let what = if merged.schema() == Schema::SwapTable { "rows" } else { "censuses" };
        reporter.note(&format!("{what} in {}: {}", path.display(), merged.len()));
    } else {
        let mut output = Output::open(args.out.as_deref(), content, NO_INPUTS, waiter)?;
        output.print(if output.is_terminal() { merged.render(Format::Text) } else { merged.csv()? })?;
        output.finish()?;
    }
    merged.warnings().iter().for_each(|warning| reporter.warn(warning));
    Ok(Exit::Answered)
}
