//! The saved tables or censuses that `show` and `plot` work from.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use rookswap::{Filter, Result, Rule, Table, Wrap};

use crate::board_args::{Pieces, parse_pieces};
use crate::range::parse_range;
use crate::run::Run;

#[derive(clap::Args)]
pub(crate) struct FilterArgs {
    /// Tables, censuses or summaries, which are merged; - reads standard input
    #[arg(value_name = "CSV", required = true)]
    pub(crate) files: Vec<PathBuf>,

    /// Keep only these rules: alternating, free, or alternating,free
    #[arg(long, value_name = "RULES", value_delimiter = ',', help_heading = CHOOSING)]
    rule: Vec<Rule>,

    /// The same as --rule free
    #[arg(long, conflicts_with = "rule", help_heading = CHOOSING)]
    free: bool,

    /// Keep only boards with this many rows, such as 3-8 or 3,5-7
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = parse_range, help_heading = CHOOSING)]
    rows: Vec<RangeInclusive<usize>>,

    /// Keep only boards with this many columns, such as 2-5 or 2,4
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = parse_range, help_heading = CHOOSING)]
    cols: Vec<RangeInclusive<usize>>,

    /// Keep only swaps of these pieces, such as knight,camel, or of all five of chess
    #[arg(long, value_delimiter = ',', value_parser = parse_pieces, help_heading = CHOOSING)]
    piece: Vec<Pieces>,

    /// Keep only swaps with this many home rows
    #[arg(long, value_name = "K", value_parser = clap::value_parser!(u16).range(1..), help_heading = CHOOSING)]
    home_rows: Option<u16>,

    /// Keep only safe swaps and puzzles; --safe=false keeps only the others
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    #[arg(hide_possible_values = true, help_heading = CHOOSING)]
    safe: Option<bool>,

    /// Keep only cylinders, tori, or with none plain boards
    #[arg(long, value_name = "cylinder|torus|none", help_heading = CHOOSING)]
    wrap: Option<Wrap>,

    /// Keep only the puzzle of this name or fingerprint
    #[arg(long, value_name = "NAME", conflicts_with_all = ["piece", "home_rows"], help_heading = CHOOSING)]
    puzzle: Option<String>,
}

const CHOOSING: &str = "Choosing rows";

impl FilterArgs {
    pub(crate) fn read(&self, run: &Run) -> Result<Table> {
        let table = run.reading(&self.files, || Table::read(&self.files))?;
        table.warnings().iter().for_each(|warning| run.reporter.warn(warning));
        Ok(table)
    }

    pub(crate) fn filter(&self) -> Filter {
        let mut filter = Filter::default();
        filter.rules = self.rule.iter().copied().chain(self.free.then_some(Rule::Free)).collect();
        (filter.rows, filter.cols) = (self.rows.clone(), self.cols.clone());
        filter.pieces = self.piece.iter().filter(|named| named.0.len() == 1).map(|named| named.0[0]).collect();
        filter.all_pieces = self.piece.iter().any(|named| named.0.len() > 1);
        (filter.home_rows, filter.safe, filter.wrap, filter.puzzle) =
            (self.home_rows.map(usize::from), self.safe, self.wrap, self.puzzle.clone());
        filter
    }
}
