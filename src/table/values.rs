//! A table as typed columns, for data frames.

use std::path::Path;

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::{Cells, Column, Format, Measure, Number, Schema, Sheet, Table, TableContents};
use crate::error::Result;
use crate::system::files::text;

/// The cells of one column. `None` is a value that is not known exactly.
#[derive(Clone, Debug, PartialEq)]
pub enum Values {
    /// Sizes, lengths and the like.
    Integers(Vec<Option<i64>>),
    /// Numbers that may outgrow any integer type.
    Counts(Vec<Option<BigUint>>),
    /// Times and logarithms.
    Reals(Vec<Option<f64>>),
    /// True or false.
    Flags(Vec<Option<bool>>),
    /// Words and names.
    Texts(Vec<Option<String>>),
}

/// What a file of results holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TableKind {
    /// A row for each swap or puzzle.
    Rows,
    /// Censuses, with a row for each ply.
    Censuses,
    /// Censuses, with a row for each.
    Summaries,
}

impl Table {
    /// What a file's header says that it is. `None` if it is no file of results, or cannot be read.
    pub fn kind_of(path: &Path) -> Option<TableKind> {
        Some(match Schema::of(&Sheet::parse_header(text::head(path)?, "").ok()?).ok()? {
            Schema::Table => TableKind::Rows,
            Schema::ByPly => TableKind::Censuses,
            Schema::Summary => TableKind::Summaries,
        })
    }

    /// The columns that its CSV has, each under its name. One of the user's own is numbers if all its cells are.
    ///
    /// ```
    /// use rookswap::{Table, Values};
    ///
    /// let columns = Table::published().columns()?;
    /// assert!(matches!(&columns[3], (name, Values::Integers(w)) if name == "w" && w[0] == Some(12)));
    /// # Ok::<(), rookswap::Error>(())
    /// ```
    ///
    /// # Errors
    /// If it has two censuses that no column tells apart.
    pub fn columns(&self) -> Result<Vec<(String, Values)>> {
        let (contents, lines) = (&self.contents, &self.contents.lines());
        if let TableContents::Censuses(censuses) = contents {
            censuses.check_distinct()?;
        }
        let ours = contents.schema().columns_for(contents.with(), lines, Format::Csv).into_iter();
        let own = contents.extras().own_columns.iter().map(|name| {
            let measure = contents
                .measure(&name.text(), false)
                .ok()
                .filter(|it| matches!(it, Measure::Own(own, _) if own == name));
            let values = match measure {
                Some(measure) => of_numbers(lines.iter().map(|cells| measure.of_cells(cells)).collect()),
                None => Values::Texts(lines.iter().map(|cells| Some(cells.notes.0.get(name)?.text())).collect()),
            };
            (name.text(), values)
        });
        Ok(ours.map(|column| (column.name().to_owned(), values(column, lines))).chain(own).collect())
    }
}

fn values(column: Column, lines: &[Cells]) -> Values {
    use Column::*;
    let texts = lines.iter().map(|cells| Some(column.write(cells, Format::Csv)).filter(|text| !text.is_empty()));
    fn parsed<T: std::str::FromStr>(texts: impl Iterator<Item = Option<String>>) -> Vec<Option<T>> {
        texts.map(|text| text?.parse().ok()).collect()
    }
    let numbers = || lines.iter().map(|cells| column.number(cells));
    match column {
        Configs | Reachable | Antipodes | Solutions => Values::Counts(numbers().map(whole).collect()),
        Count => of_numbers(numbers().collect()),
        Log10Configs | Seconds | CensusSeconds | SolutionsSeconds => Values::Reals(parsed(texts)),
        Safe | Complete => Values::Flags(parsed(texts)),
        Puzzle => Values::Texts(lines.iter().map(|cells| cells.puzzle.clone()).collect()),
        _ if column.is_numeric() || matches!(column, SolutionsCheck | CensusCheck) => Values::Integers(parsed(texts)),
        _ => Values::Texts(texts.collect()),
    }
}

fn whole(number: Number) -> Option<BigUint> {
    if let Number::Whole(value) = number { Some(value) } else { None }
}

/// In the narrowest type that holds them all.
fn of_numbers(numbers: Vec<Number>) -> Values {
    if numbers.iter().any(|number| matches!(number, Number::Real(..))) {
        let real = |number| if let Number::Real(value, _) = number { Some(value) } else { whole(number)?.to_f64() };
        return Values::Reals(numbers.into_iter().map(real).collect());
    }
    let counts: Vec<_> = numbers.into_iter().map(whole).collect();
    let small = counts.iter().map(|count| count.as_ref().map_or(Some(None), |count| count.to_i64().map(Some)));
    small.collect::<Option<_>>().map_or(Values::Counts(counts), Values::Integers)
}
