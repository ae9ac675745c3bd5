//! `rookswap show`.

use std::path::PathBuf;

use clap::ValueEnum;

use super::exit::Exit;
use super::inputs::{Inputs, check_length};
use super::output::extension;
use super::reporter::Reporter;
use crate::error::{Error, Result};
use crate::puzzle::Rule;
use crate::puzzle::answer::Length;
use crate::system::control::Progress;
use crate::table::{self, Along, Data, Format, Shown, Table};

/// Print a saved table as aligned text, Markdown, LaTeX, a grid or an OEIS b-file
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  rookswap show table.csv --grid --column w,b --format latex\n  rookswap show table.csv --b-file nxn",
    group = clap::ArgGroup::new("view")
)]
pub(super) struct Args {
    #[command(flatten)]
    inputs: Inputs,

    /// The style [default: what the extension of --out says, or else text]
    #[arg(long, value_enum, ignore_case = true, conflicts_with = "b_file")]
    format: Option<Format>,

    /// One cell for each board, rows down and columns across, with published cells in bold
    #[arg(long, group = "view")]
    grid: bool,

    /// An OEIS b-file along nxn, 4xn (four rows) or nx4, up to the first term that is not exact
    #[arg(long, value_name = "BOARDS", group = "view")]
    b_file: Option<Along>,

    /// What a cell or a term holds: plies, w, b or configs. A grid takes several, such as w,b [default: plies]
    #[arg(long, value_delimiter = ',', requires = "view")]
    column: Vec<Shown>,

    /// Write to this file instead of standard output
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

pub(super) fn run(args: &Args, reporter: &Reporter) -> Result<Exit> {
    let by_extension = || Format::from_str(&extension(args.out.as_ref()?), true).ok();
    let format = args.format.or_else(by_extension).unwrap_or(Format::Text);
    let data = args.inputs.read(reporter)?;
    let is_csv_table = matches!((&data, format, args.grid, args.b_file), (Data::Table(_), Format::Csv, false, None));
    let mut output = args.inputs.open_output(args.out.as_deref(), is_csv_table)?;
    let text = match (data, args.grid, args.b_file) {
        (Data::Table(table), false, None) => table.render(format),
        (Data::Censuses(curves), false, None) => curves.render(format),
        (Data::Censuses(_), ..) => return Err(Error::input("--grid and --b-file need a table, and this is a census")),
        (Data::Table(table), _, None) => {
            let (rule, columns) = args.rule_and_columns(&table)?;
            table.grid(rule, &columns, &table::published(), format).into_bytes()
        }
        (Data::Table(table), _, Some(along)) => {
            let (rule, columns) = args.rule_and_columns(&table)?;
            let [column] = columns[..] else { return Err(Error::input("a b-file takes one --column")) };
            let sequence = table.sequence(rule, column, along);
            if sequence.text.is_empty() {
                let reason = sequence.stop.as_deref().unwrap_or("no board on that line has a solution in the table");
                reporter.warn(&format!("the sequence has no exact term: {reason}"));
                return Ok(Exit::Incomplete);
            }
            sequence.stop.iter().for_each(|reason| reporter.note(&format!("the sequence stops early: {reason}")));
            sequence.text.into_bytes()
        }
    };
    output.print(text)?;
    output.finish().map(|()| Exit::Answered)
}

impl Args {
    /// Of a table with both rules, the alternating one.
    fn rule_and_columns(&self, table: &Table) -> Result<(Rule, Vec<Shown>)> {
        let rule = *table.rules().first().ok_or_else(|| self.inputs.no_rows())?;
        for column in &self.column {
            if let Shown::Length(length) = column {
                check_length(*length, rule)?;
            }
        }
        Ok((rule, if self.column.is_empty() { vec![Shown::Length(Length::Plies)] } else { self.column.clone() }))
    }
}
