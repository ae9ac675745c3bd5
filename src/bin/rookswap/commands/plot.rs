//! `rookswap plot`.

use std::path::PathBuf;

use rookswap::{Against, Content, Error, Figure, Image, Result, Shade};

use crate::exit::Exit;
use crate::filter_args::FilterArgs;
use crate::run::Run;

const EXAMPLES: &str = "Example:
  rookswap plot table.csv --out table.svg
  rookswap plot table.csv --column w,b --against cols --width 3.3in --out plies.pdf
  rookswap plot census/*.csv --out census.png";

/// Draw a table as grids of boards or as curves, or censuses as curves on a log scale
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct PlotArgs {
    #[command(flatten)]
    inputs: FilterArgs,

    /// Any numeric column, or several, such as w,b [default: plies of a table, count of a census, max_ply of a summary]
    #[arg(long)]
    column: Vec<String>,

    /// What the colour of a cell tells [default: status]
    #[arg(long, value_enum, ignore_case = true, conflicts_with = "against")]
    shade: Option<Shade>,

    /// Draw curves against this side of the board, instead of a grid
    #[arg(long, value_name = "SIDE", value_enum, ignore_case = true)]
    against: Option<Against>,

    /// The figure's title; empty for none
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,

    /// The width of the page, such as 3.3in, 84mm or 240pt. No text gets smaller than 7pt [default: what suits the figure]
    #[arg(long, value_name = "LENGTH", value_parser = parse_points)]
    width: Option<f64>,

    /// The height of the page [default: what suits the figure]
    #[arg(long, value_name = "LENGTH", value_parser = parse_points)]
    height: Option<f64>,

    /// The figure: FILE.svg, FILE.png or FILE.pdf
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
}

fn parse_points(text: &str) -> Result<f64, &'static str> {
    const POINTS: [(&str, f64); 4] = [("in", 72.0), ("cm", 72.0 / 2.54), ("mm", 72.0 / 25.4), ("pt", 1.0)];
    let text = text.trim().to_lowercase();
    let read = |(unit, points): (&str, f64)| Some(text.strip_suffix(unit)?.trim().parse::<f64>().ok()? * points);
    POINTS.into_iter().find_map(read).ok_or("write a number and a unit, such as 3.3in, 8.4cm, 84mm or 240pt")
}

pub(crate) fn run(args: &PlotArgs, run: &Run) -> Result<Exit> {
    let image = Image::of(&args.out)
        .ok_or_else(|| Error::input(format!("--out {} must end in .svg, .png or .pdf", args.out.display())))?;
    let (mut output, mut figure) =
        (run.output(Some(&args.out), Content::Picture, &args.inputs.files)?, Figure::default());
    (figure.filter, figure.title) = (args.inputs.filter(), args.title.clone());
    figure.column = (!args.column.is_empty()).then(|| args.column.join(","));
    (figure.shade, figure.against, figure.width, figure.height) = (args.shade, args.against, args.width, args.height);
    output.print(args.inputs.read(run)?.draw(&figure, image)?)?;
    output.finish().map(|()| Exit::ANSWERED)
}
