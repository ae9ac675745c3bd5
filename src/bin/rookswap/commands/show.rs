//! `rookswap show`.

use std::path::PathBuf;

use clap::ValueEnum;
use rookswap::{Along, Format, Result, View, ViewKind};

use crate::exit::Exit;
use crate::filter_args::FilterArgs;
use crate::run::{Run, destination};

const EXAMPLES: &str = "Example:
  rookswap show table.csv --format published
  rookswap show table.csv --grid --column w,b --format latex
  rookswap show table.csv --piece knight --column solutions --b-file antidiagonals
  rookswap show census.csv --rows 4 --cols 5 --b-file plies";

/// Print saved tables or censuses as aligned text, Markdown, LaTeX, the published form, a grid or an OEIS b-file
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, group = clap::ArgGroup::new("view"))]
pub(crate) struct ShowArgs {
    #[command(flatten)]
    inputs: FilterArgs,

    /// The style [default: what the extension of --out says, or else text]
    #[arg(long, value_enum, ignore_case = true, conflicts_with = "b_file")]
    format: Option<Format>,

    /// One cell for each board, rows down and columns across, with published cells in bold
    #[arg(long, group = "view")]
    grid: bool,

    /// An OEIS b-file along nxn, 4xn (four rows), nx4, antidiagonals, or the plies of one census, up to the first term that is not exact
    #[arg(long, value_name = "ALONG", group = "view")]
    b_file: Option<Along>,

    /// Any numeric column. A list or a grid takes several, such as w,b [default: all in a list; else plies, or max_ply of censuses]
    #[arg(long, value_delimiter = ',')]
    column: Vec<String>,

    /// Write N for a term or a cell that is proved impossible, such as -1
    #[arg(long, value_name = "N", requires = "view", allow_negative_numbers = true)]
    never: Option<i64>,

    /// Write to this file instead of standard output
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

pub(crate) fn run(args: &ShowArgs, run: &Run) -> Result<Exit> {
    let by_extension = || Format::from_str(args.out.as_ref()?.extension()?.to_str()?, true).ok();
    let kind = args.b_file.map_or(if args.grid { ViewKind::Grid } else { ViewKind::List }, ViewKind::BFile);
    let mut view = View::new(kind, args.format.or_else(by_extension).unwrap_or(Format::Text));
    (view.filter, view.columns, view.never) = (args.inputs.filter(), args.column.clone(), args.never);
    let out = destination(args.out.as_deref());
    Ok(if args.inputs.read(run)?.show(&view, out, &run.search)? { Exit::ANSWERED } else { Exit::INCOMPLETE })
}
