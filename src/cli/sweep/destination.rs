//! Where a sweep's rows go.

use std::path::{Path, PathBuf};

use crate::cli::in_order::InOrder;
use crate::cli::output::{Output, extension, is_stream};
use crate::error::{Error, Result};
use crate::system::control::Context;
use crate::table::{self, Format, Table, With};

pub(super) enum Destination {
    /// For the processes of a team that are not its leader.
    Nowhere,
    /// A table that grows. Rows that could not be written yet are tried again with the next.
    File { path: PathBuf, unsaved: Table },
    /// CSV, row by row.
    Stream(InOrder),
    /// A layout that needs all rows first.
    Page { output: Output, format: Format, table: Table },
}

impl Destination {
    /// The rows that `--out` has already. Fails if it is not a table, or could not be written.
    pub(super) fn known(out: &Path) -> Result<Table> {
        if is_stream(out) { Ok(Table::default()) } else { Table::read_to_extend(out) }
    }

    pub(super) fn open(out: Option<&Path>, format: Option<Format>) -> Result<Self> {
        if let Some(path) = out.filter(|path| !is_stream(path)) {
            let is_named_otherwise = ["json", "md", "ods", "tex", "xls", "xlsx"].contains(&extension(path).as_str());
            if format.map_or(is_named_otherwise, |format| format != Format::Csv) {
                return Err(Error::input(format!(
                    "--out {} would be a CSV table: name it FILE.csv, and lay it out with: rookswap show FILE.csv --format ...",
                    path.display()
                )));
            }
            return Ok(Self::File { path: path.to_owned(), unsaved: Table::default() });
        }
        let output = Output::open(out)?;
        Ok(match format.unwrap_or(if output.is_terminal() { Format::Text } else { Format::Csv }) {
            Format::Csv => Self::Stream(InOrder::new(output, &table::csv_header(With::default()))?),
            format => Self::Page { output, format, table: Table::default() },
        })
    }

    /// Takes the row of job `number`. Unless it is `urgent`, a file may get it later.
    pub(super) fn add(&mut self, number: usize, found: Table, urgent: bool, context: &Context) -> Result<()> {
        match self {
            Self::Nowhere => Ok(()),
            Self::Stream(stream) => {
                stream.print(number, found.rows().map(|row| row.csv_line(With::default())).collect())
            }
            Self::Page { table, .. } => table.merge(found),
            Self::File { path, unsaved } => {
                unsaved.merge(found)?;
                if urgent { save(unsaved, path, context) } else { Ok(()) }
            }
        }
    }

    pub(super) fn finish(self, context: &Context) -> Result<()> {
        match self {
            Self::Nowhere => Ok(()),
            Self::Stream(stream) => stream.finish(),
            Self::Page { mut output, format, table } => {
                output.print(table.render(format)).and_then(|()| output.finish())
            }
            // An empty shard, too, leaves a table to merge.
            Self::File { path, unsaved } if unsaved.rows().len() == 0 && path.exists() => Ok(()),
            Self::File { path, unsaved } => unsaved.clone().merge_into(&path).map(drop).or_else(|error| {
                context.progress.warn("the rows that could not be saved follow on standard output");
                Output::open(None)?.print(unsaved.render(Format::Csv)).and(Err(error))
            }),
        }
    }
}

/// Moves the rows into the file. One that contradicts it is only reported, so that it cannot hold back the others.
fn save(unsaved: &mut Table, path: &Path, context: &Context) -> Result<()> {
    match unsaved.merge_agreeing_into(path) {
        Ok(clashes) => {
            *unsaved = Table::default();
            let clashes: Vec<String> = clashes.iter().map(Error::to_string).collect();
            if clashes.is_empty() { Ok(()) } else { Err(Error::Contradiction(clashes.join("; "))) }
        }
        Err(error) => {
            context.progress.warn(&format!("{error}; trying again after the next board"));
            Ok(())
        }
    }
}
