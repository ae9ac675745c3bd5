//! `rookswap plot`.

use std::path::PathBuf;

use super::exit::Exit;
use super::inputs::{Inputs, check_length};
use super::output::extension;
use super::reporter::Reporter;
use crate::error::{Error, Result};
use crate::plot::{self, Curves, Grids, Image};
use crate::puzzle::Rule;
use crate::puzzle::answer::Length;
use crate::table::{self, Data};

/// Draw a table as a grid of boards, or censuses as curves on a log scale
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  rookswap plot table.csv --out table.svg\n  rookswap plot census/*.csv --out census.png"
)]
pub(super) struct Args {
    #[command(flatten)]
    inputs: Inputs,

    /// What the cells of a table show [default: plies]
    #[arg(long, value_enum, ignore_case = true)]
    column: Option<Length>,

    /// The figure: FILE.svg or FILE.png
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
}

pub(super) fn run(args: &Args, reporter: &Reporter) -> Result<Exit> {
    let image = match extension(&args.out).as_str() {
        "svg" => Image::Svg,
        "png" => Image::Png,
        _ => return Err(Error::input(format!("--out {} must end in .svg or .png", args.out.display()))),
    };
    let mut output = args.inputs.open_output(Some(&args.out), false)?;
    let bytes = match args.inputs.read(reporter)? {
        Data::Table(table) => {
            let (mut rules, length) = (table.rules(), args.column.unwrap_or(Length::Plies));
            check_length(length, *rules.first().ok_or_else(|| args.inputs.no_rows())?)?;
            rules.retain(|&rule| length == Length::Plies || rule != Rule::Free);
            plot::render(&Grids::new(&table, &rules, length, &table::published()), image)?
        }
        Data::Censuses(_) if args.column.is_some() => {
            return Err(Error::input("--column needs a table, and this is a census"));
        }
        Data::Censuses(curves) if curves.is_empty() => return Err(args.inputs.no_rows()),
        Data::Censuses(curves) => plot::render(&Curves::new(curves.all())?, image)?,
    };
    output.print(bytes)?;
    output.finish().map(|()| Exit::Answered)
}
