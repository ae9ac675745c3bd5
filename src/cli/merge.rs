//! `rookswap merge`.

use std::path::PathBuf;

use super::exit::Exit;
use super::output::{Output, is_stream};
use super::reporter::Reporter;
use crate::error::Result;
use crate::system::control::Progress;
use crate::table::{Data, Format};

/// Join tables by board and rule, keeping all that each proves
#[derive(clap::Args)]
#[command(after_help = "Example:\n  rookswap merge laptop.csv server.csv --out table.csv")]
pub(super) struct Args {
    /// The tables; - reads standard input
    #[arg(value_name = "TABLE", required = true)]
    tables: Vec<PathBuf>,

    /// Merge into this file instead of printing. The rows that it holds stay
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

pub(super) fn run(args: &Args, reporter: &Reporter) -> Result<Exit> {
    let mut merged = Data::read(&args.tables)?;
    if let Some(path) = args.out.as_deref().filter(|path| !is_stream(path)) {
        merged = merged.merge_into(path)?;
        reporter.note(&format!("rows in {}: {}", path.display(), merged.len()));
    } else {
        let mut output = Output::open(args.out.as_deref())?;
        output.print(merged.render(if output.is_terminal() { Format::Text } else { Format::Csv }))?;
        output.finish()?;
    }
    merged.warnings().iter().for_each(|warning| reporter.warn(warning));
    Ok(Exit::Answered)
}
