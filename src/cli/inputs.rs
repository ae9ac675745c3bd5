//! The saved tables or censuses that `show` and `plot` work from.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use super::output::{Output, spare_inputs};
use super::range::parse_range;
use super::reporter::Reporter;
use crate::error::{Error, Result};
use crate::puzzle::Rule;
use crate::puzzle::answer::Length;
use crate::system::control::Progress;
use crate::table::{Data, Subject};

#[derive(clap::Args)]
pub(super) struct Inputs {
    /// Tables, which are merged, or censuses; - reads standard input
    #[arg(value_name = "CSV", required = true)]
    files: Vec<PathBuf>,

    /// Keep only this rule: alternating or free
    #[arg(long)]
    rule: Option<Rule>,

    /// The same as --rule free
    #[arg(long, conflicts_with = "rule")]
    free: bool,

    /// Keep only boards with this many rows, such as 3-8
    #[arg(long, value_name = "A-B", value_parser = parse_range)]
    rows: Option<RangeInclusive<usize>>,

    /// Keep only boards with this many columns, such as 2-5
    #[arg(long, value_name = "A-B", value_parser = parse_range)]
    cols: Option<RangeInclusive<usize>>,
}

impl Inputs {
    pub(super) fn rule(&self) -> Option<Rule> {
        self.rule.or(self.free.then_some(Rule::Free))
    }

    pub(super) fn read(&self, reporter: &Reporter) -> Result<Data> {
        let mut data = Data::read(&self.files)?;
        data.warnings().iter().for_each(|warning| reporter.warn(warning));
        let is_in =
            |range: &Option<RangeInclusive<usize>>, side| range.as_ref().is_none_or(|range| range.contains(&side));
        data.retain(|&Subject { board, rule, .. }| {
            self.rule().is_none_or(|wanted| wanted == rule)
                && is_in(&self.rows, board.rows())
                && is_in(&self.cols, board.cols())
        });
        Ok(data)
    }

    /// Refuses to put a view of the data in place of the data. A CSV table may replace another, such as its last copy.
    pub(super) fn open_output(&self, out: Option<&Path>, is_csv_table: bool) -> Result<Output> {
        if is_csv_table {
            spare_inputs(out, &self.files).and_then(|()| Output::open(out))
        } else {
            Output::open_sparing(out, &self.files)
        }
    }

    /// The error for when nothing is left to draw or list.
    pub(super) fn no_rows(&self) -> Error {
        let names: Vec<_> = self.files.iter().map(|file| crate::system::files::text::name(file)).collect();
        let is_narrowed = self.rule().is_some() || self.rows.is_some() || self.cols.is_some();
        let which = if is_narrowed { " of the rule and sizes asked for" } else { "" };
        Error::input(format!("there are no rows{which} in {}", names.join(", ")))
    }
}

pub(super) fn check_length(length: Length, rule: Rule) -> Result<()> {
    if rule == Rule::Free && length != Length::Plies {
        return Err(Error::input(format!("the free rule has no turns, and so no column {}; use plies", length.name())));
    }
    Ok(())
}
