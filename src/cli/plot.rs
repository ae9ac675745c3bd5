//! `rookswap plot`.

use std::path::PathBuf;

use super::destination::{self, Content};
use super::exit::Exit;
use super::inputs::{Inputs, advise_choosing};
use super::output::Output;
use super::reporter::Reporter;
use crate::error::{Error, Result};
use crate::plot::{self, Against, Shade};
use crate::table::{self, Schema, Table};

const EXAMPLES: &str = "Example:
  rookswap plot table.csv --out table.svg
  rookswap plot table.csv --column solutions --against cols --out lines.pdf
  rookswap plot census/*.csv --out census.png";

/// Draw a table as grids of boards or as curves, or censuses as curves on a log scale
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct PlotArgs {
    #[command(flatten)]
    inputs: Inputs,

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

pub(super) fn run(args: &PlotArgs, reporter: &Reporter) -> Result<Exit> {
    let image = destination::image(&args.out)
        .ok_or_else(|| Error::input(format!("--out {} must end in .svg, .png or .pdf", args.out.display())))?;
    let mut output = Output::open(Some(&args.out), Content::Picture, &args.inputs.files, reporter.waiter())?;
    let data = args.inputs.narrow(args.inputs.read(reporter)?);
    if data.len() == 0 {
        return Err(args.inputs.no_rows());
    }
    output.print(args.draw(&data).and_then(|svg| image.encode(svg)).map_err(|error| match error {
        Error::TooLarge(reason) => advise_choosing(reason),
        error => error,
    })?)?;
    output.finish().map(|()| Exit::Answered)
}

impl PlotArgs {
    fn draw(&self, data: &Table) -> Result<String> {
        let title = self.title.as_deref();
        let is_by_board = self.shade.is_some() || self.against.is_some();
        if let Table::Censuses(censuses) = data
            && censuses.schema() == Schema::ByPly
            && self.column.as_ref().map_or(!is_by_board, |name| name.trim().eq_ignore_ascii_case("count"))
        {
            if is_by_board {
                return Err(Error::input(
                    "--shade and --against need one number for each board, such as --column max_ply",
                ));
            }
            return plot::svg(&plot::by_ply(censuses.all(), title)?);
        }
        let measure = self.column.as_ref().map_or_else(|| Ok(data.usual_measure()), |name| data.measure(name, true))?;
        let mut slices = data.slices()?;
        slices.iter().map(|slice| slice.rule).min().into_iter().try_for_each(|rule| measure.check_rule(rule))?;
        slices.retain(|slice| measure.check_rule(slice.rule).is_ok());
        match (self.against, self.shade.unwrap_or(Shade::Status)) {
            (Some(against), _) => plot::svg(&plot::against(&slices, &measure, against, title)?),
            (None, shade) => plot::svg(&plot::Grids::new(&slices, &measure, shade, title, &table::published())),
        }
    }
}
