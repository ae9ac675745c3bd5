//! `rookswap plot`.

use std::path::PathBuf;

use rookswap::{Against, Content, Error, Figure, Image, Result, Shade};

use crate::exit::Exit;
use crate::filter_args::FilterArgs;
use crate::run::Run;

const EXAMPLES: &str = "Example:
  rookswap plot table.csv --out table.svg
  rookswap plot table.csv --column solutions --against cols --out lines.pdf
  rookswap plot census/*.csv --out census.png";

/// Draw a table as grids of boards or as curves, or censuses as curves on a log scale
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct PlotArgs {
    #[command(flatten)]
    inputs: FilterArgs,

    /// Any numeric column [default: plies of a table, count of a census, max_ply of a summary]
    #[arg(long)]
    column: Option<String>,

    /// What the colour of a cell tells [default: status]
    #[arg(long, value_enum, ignore_case = true, conflicts_with = "against")]
    shade: Option<Shade>,

    /// Draw curves against this side of the board, instead of a grid
    #[arg(long, value_name = "SIDE", value_enum, ignore_case = true)]
    against: Option<Against>,

    /// The figure's title; empty for none
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,

    /// The figure: FILE.svg, FILE.png or FILE.pdf
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
}

pub(crate) fn run(args: &PlotArgs, run: &Run) -> Result<Exit> {
    let image = Image::of(&args.out)
        .ok_or_else(|| Error::input(format!("--out {} must end in .svg, .png or .pdf", args.out.display())))?;
    let (mut output, mut figure) =
        (run.output(Some(&args.out), Content::Picture, &args.inputs.files)?, Figure::default());
    (figure.filter, figure.column, figure.title) = (args.inputs.filter(), args.column.clone(), args.title.clone());
    (figure.shade, figure.against) = (args.shade, args.against);
    output.print(args.inputs.read(run)?.draw(&figure, image)?)?;
    output.finish().map(|()| Exit::ANSWERED)
}
