//! The column that is shown.

use super::SliceCell;
use crate::error::{Error, Result};
use crate::puzzle::Rule;
use crate::table::{Cells, Column, Count, Format, Note, Number, Schema, TableContents, cell, schema};

/// A numeric column.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Measure {
    Ours(Column),
    /// With the decimal mark that its cells agree on.
    Own(Note, Option<char>),
}

impl Measure {
    pub(crate) fn name(&self) -> String {
        match self {
            Self::Ours(column) => column.name().to_owned(),
            Self::Own(name, _) => name.text(),
        }
    }

    pub(crate) fn heading(&self) -> String {
        if let Self::Ours(column) = self { column.heading().to_owned() } else { self.name() }
    }

    fn is_among(&self, columns: &[Column]) -> bool {
        matches!(self, Self::Ours(column) if columns.contains(column))
    }

    pub(crate) fn is_length(&self) -> bool {
        self.is_among(&[Column::W, Column::B, Column::Plies])
    }

    /// Whether the published table speaks of it.
    pub(crate) fn is_published(&self) -> bool {
        self.is_length() || self.is_among(&[Column::Configs])
    }

    pub(crate) fn check_rule(&self, rule: Rule) -> Result<()> {
        use Column::{B, BMax, BMin, W, WMax, WMin};
        if rule == Rule::Free && self.is_among(&[W, B, WMin, WMax, BMin, BMax]) {
            let name = self.name();
            return Err(Error::input(format!("the free rule has no turns, and so no column {name}; use plies")));
        }
        Ok(())
    }

    pub(crate) fn of(&self, spot: &SliceCell) -> Number {
        self.of_cells(&spot.cells)
    }

    pub(in crate::table) fn of_cells(&self, cells: &Cells) -> Number {
        let number = match self {
            Self::Ours(column) => column.number(cells),
            Self::Own(name, mark) => {
                cells.notes.0.get(name).and_then(|note| own_number(note, *mark)).unwrap_or(Number::Unknown)
            }
        };
        match number {
            // The totals of a partial census are lower bounds.
            Number::Whole(so_far)
                if cells.complete == Some(false) && self.is_among(&[Column::Reachable, Column::MaxPly]) =>
            {
                Number::AtLeast(so_far)
            }
            number => number,
        }
    }
}

/// `None` if it is not numeric. One that is not exactly an integer has a point or an exponent in its text.
fn own_number(note: &Note, mark: Option<char>) -> Option<Number> {
    let text = note.text();
    let Some(text) = cell::content(&text) else { return Some(Number::Unknown) };
    let (sign, size) = text.strip_prefix('-').map_or(("", text), |size| ("-", size));
    let size = if cell::has_two_readings(size) {
        cell::disambiguate("", size, mark.or(Some('.'))).ok()?
    } else {
        size.to_owned()
    };
    let text = match Count::read(&size) {
        Some(Count { value, inexactness: None }) if sign.is_empty() => return Some(Number::Whole(value)),
        Some(count) => count.to_string(),
        None => format!("{:?}", cell::real(&size)?),
    };
    let text = format!("{sign}{text}");
    Some(Number::Real(text.parse().ok().filter(|value: &f64| value.is_finite())?, text))
}

impl TableContents {
    /// The numeric column of this name. With `by_board`, censuses by ply offer their totals, as a summary does.
    pub(crate) fn measure(&self, name: &str, by_board: bool) -> Result<Measure> {
        let schema = if by_board && self.schema() == Schema::ByPly { Schema::Summary } else { self.schema() };
        let lines = self.lines();
        let notes = |name| lines.iter().filter_map(move |cells| cells.notes.0.get::<Note>(name));
        let is_numeric =
            |&name: &_| schema == self.schema() && notes(name).all(|note| own_number(note, None).is_some());
        let own = |name| Measure::Own(Note::clone(name), cell::decimal_mark(notes(name).map(Note::text)));
        let ours = schema.columns(self.with()).into_iter().filter(|column| column.is_numeric()).map(Measure::Ours);
        let all: Vec<_> = ours.chain(self.extras().own_columns.iter().filter(is_numeric).map(own)).collect();
        let found = all.iter().find(|measure| measure.name().trim().eq_ignore_ascii_case(name.trim()));
        if let Some(Measure::Own(column, None)) = found {
            for cells in &lines {
                let text = cells.notes.0.get(column).map(Note::text).unwrap_or_default();
                let size = cell::content(&text).unwrap_or_default().trim_start_matches('-');
                let place = || format!("{} for {}x{}", column.text(), cells.rows.unwrap_or(0), cells.cols.unwrap_or(0));
                cell::has_two_readings(size).then(|| cell::disambiguate(&place(), size, None)).transpose()?;
            }
        }
        found.cloned().ok_or_else(|| {
            let names = all.iter().map(Measure::name).collect::<Vec<_>>().join(", ");
            let is_of_tables = schema != Schema::Table && ["w", "b", "plies"].contains(&name);
            let needs = if is_of_tables { ", which needs a table" } else { "" };
            Error::input(format!("there is no numeric column {name:?}{needs}; the columns here are {names}"))
        })
    }

    /// What a board's cell holds unless another column is asked for.
    pub(crate) fn usual_measure(&self) -> Measure {
        Measure::Ours(if self.schema() == Schema::Table { Column::Plies } else { Column::MaxPly })
    }

    /// The columns that say what each line is about, and then these.
    pub(crate) fn list(&self, measures: &[Measure], format: Format) -> Vec<u8> {
        use Column::{Cols, Complete, Fingerprint, HomeRows, Piece, Ply, Puzzle, Rows, Rule, Safe, Wrap};
        if format.is_for_papers() {
            return self.paper_list(measures, format);
        }
        let lines = self.lines();
        let mut columns = self.schema().columns_for(self.with(), &lines, format);
        columns.retain(|column| match column {
            // A table's rows do not read back without it.
            Fingerprint => schema::has_namesakes(&lines) || self.schema() == Schema::Table,
            _ => matches!(column, Rows | Cols | Rule | Piece | HomeRows | Wrap | Safe | Puzzle | Ply | Complete),
        });
        let mut own_columns = Vec::new();
        for measure in measures {
            match measure {
                Measure::Ours(column) if !columns.contains(column) => columns.push(*column),
                Measure::Own(name, _) if !own_columns.contains(name) => own_columns.push(name.clone()),
                _ => {}
            }
        }
        schema::render(&columns, &own_columns, &lines, format)
    }
}
