//! `rookswap show`.

use std::path::{Path, PathBuf};

use clap::ValueEnum;

use super::destination::{Content, extension, would_be_lost};
use super::exit::Exit;
use super::inputs::{Inputs, advise_choosing};
use super::output::Output;
use super::reporter::Reporter;
use crate::error::{Error, Result};
use crate::puzzle::Rule;
use crate::system::control::Progress;
use crate::system::files::place;
use crate::table::{self, Along, Census, Column, Format, Measure, Origin, Schema, Sequence, Slice, Table};

const EXAMPLES: &str = "Example:
  rookswap show table.csv --grid --column w,b --format latex
  rookswap show table.csv --piece knight --column solutions --b-file antidiagonals
  rookswap show census.csv --rows 4 --cols 5 --b-file plies";

/// Print saved tables or censuses as aligned text, Markdown, LaTeX, a grid or an OEIS b-file
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, group = clap::ArgGroup::new("view"))]
pub(super) struct ShowArgs {
    #[command(flatten)]
    inputs: Inputs,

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

pub(super) fn run(args: &ShowArgs, reporter: &Reporter) -> Result<Exit> {
    let by_extension = || Format::from_str(&extension(args.out.as_ref()?), true).ok();
    let format = args.format.or_else(by_extension).unwrap_or(Format::Text);
    let all = args.inputs.read(reporter)?;
    let data = args.inputs.narrow(all.clone());
    // A CSV copy may replace its last one. No other view takes the place of results.
    let is_copy = format == Format::Csv && !args.grid && args.b_file.is_none();
    let is_of_its_kind = |out: &&Path| !place::is_stream(out) && table::kind_at(out) == Some(data.schema());
    let last_copy = args.out.as_deref().filter(|_| is_copy).filter(is_of_its_kind);
    let content = if last_copy.is_some() { Content::Results(data.schema()) } else { Content::Text };
    let mut output = Output::open(args.out.as_deref(), content, &args.inputs.files, reporter.waiter())?;
    if let Some(out) = last_copy.filter(|out| !all.has_results_of(out)) {
        return Err(would_be_lost(out, &format!("{} with results that the inputs lack", data.schema())));
    }
    let text = match args.b_file {
        Some(along) => {
            let (title, Sequence { text, stop }) = args.sequence(&data, along, args.only_view(&all, "a b-file")?)?;
            if text.is_empty() {
                let reason = stop.as_deref().unwrap_or("no board on that line has a solution in the table");
                reporter.warn(&format!("the sequence has no exact term: {reason}"));
                return Ok(Exit::Incomplete);
            }
            stop.iter().for_each(|reason| reporter.note(&format!("the sequence stops early: {reason}")));
            format!("# {}\n{text}", Format::Text.escape(&title)).into_bytes()
        }
        None if args.grid => {
            let views = if format == Format::Csv {
                vec![args.only_view(&all, "a CSV grid")?]
            } else {
                args.inputs.views(&all)?
            };
            let grid = |view| {
                let (slice, measures) = args.slice_and_measures(&data, view)?;
                Ok(slice.grid(&measures, args.never, &table::published(), format))
            };
            views.into_iter().map(grid).collect::<Result<Vec<_>>>()?.join("\n").into_bytes()
        }
        None if args.column.is_empty() && format == Format::Csv => data.csv()?,
        None if args.column.is_empty() => data.render(format),
        None => data.list(&args.measures(&data, false)?, format),
    };
    output.print(text)?;
    if let Some(backup) = last_copy.map(|out| all.back_up_what_it_lacks(out)).transpose()?.flatten() {
        reporter.note(&format!(
            "the old file has text of its own that the inputs lack, and is kept as {}",
            backup.display()
        ));
    }
    output.finish().map(|()| Exit::Answered)
}

impl ShowArgs {
    fn measures(&self, data: &Table, by_board: bool) -> Result<Vec<Measure>> {
        self.column.iter().map(|name| data.measure(name, by_board)).collect()
    }

    fn only_view(&self, data: &Table, what: &str) -> Result<(Origin, Rule)> {
        let mut views = self.inputs.views(data)?;
        let pieces = views.len();
        let error = || Error::input(format!("{what} shows one piece, and --piece names {pieces}"));
        views.pop().filter(|_| pieces == 1).ok_or_else(error)
    }

    fn slice_and_measures<'a>(
        &self,
        data: &'a Table,
        (origin, rule): (Origin, Rule),
    ) -> Result<(Slice<'a>, Vec<Measure>)> {
        let slice = data.slices()?.into_iter().find(|slice| (&slice.origin, slice.rule) == (&origin, rule));
        let (slice, mut measures) = (slice.ok_or_else(|| self.inputs.no_rows())?, self.measures(data, true)?);
        if measures.is_empty() {
            measures.push(data.usual_measure());
        }
        measures.iter().try_for_each(|measure| measure.check_rule(slice.rule))?;
        Ok((slice, measures))
    }

    /// With its title.
    fn sequence(&self, data: &Table, along: Along, view: (Origin, Rule)) -> Result<(String, Sequence)> {
        if along != Along::Plies {
            let (slice, measures) = self.slice_and_measures(data, view)?;
            let [measure] = &measures[..] else { return Err(Error::input("a b-file takes one --column")) };
            return Ok((
                format!("{}, along {along}", slice.title(&measures)),
                slice.sequence(measure, along, self.never)?,
            ));
        }
        let censuses = match data {
            Table::Censuses(censuses) if censuses.schema() == Schema::ByPly => censuses.all(),
            _ => {
                return Err(Error::input(format!(
                    "--b-file plies needs a census by ply, and this is {}",
                    data.schema()
                )));
            }
        };
        if self.measures(data, false)?.iter().any(|measure| *measure != Measure::Ours(Column::Count)) {
            return Err(Error::input("--b-file plies writes the column count, and no other"));
        }
        let is_shown = |census: &&Census| (&census.subject.origin, census.subject.rule) == (&view.0, view.1);
        match censuses.iter().filter(is_shown).collect::<Vec<_>>()[..] {
            [census] => {
                let title = format!("count by ply: {} {}, {} rule", census.subject.board, view.0, view.1);
                Ok((title, census.sequence()))
            }
            ref several => {
                Err(advise_choosing(format_args!("a b-file takes one census, and there are {}", several.len())))
            }
        }
    }
}
