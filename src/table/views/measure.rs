//! The column that is shown.

use crate::error::{Error, Result};
use crate::puzzle::Rule;
use crate::table::cell;
use crate::table::column::{Cells, Column};
use crate::table::count::Count;
use crate::table::data::Data;
use crate::table::notes::Note;
use crate::table::number::Number;
use crate::table::schema::{self, Schema};
use crate::table::style::Format;

/// A numeric column.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Measure {
    Ours(Column),
    Own(Note),
}

impl Measure {
    pub(crate) fn name(&self) -> String {
        match self {
            Self::Ours(column) => column.name().to_owned(),
            Self::Own(name) => name.text(),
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
            return Err(Error::input(format!(
                "the free rule has no turns, and so no column {}; use plies",
                self.name()
            )));
        }
        Ok(())
    }

    pub(super) fn of(&self, cells: &Cells) -> Number {
        let number = match self {
            Self::Ours(column) => column.number(cells),
            Self::Own(name) => cells.notes.0.get(name).and_then(own_number).unwrap_or(Number::Unknown),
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

/// `None` if it is not numeric.
fn own_number(note: &Note) -> Option<Number> {
    let text = note.text();
    let Some(text) = cell::content(&text) else { return Some(Number::Unknown) };
    if text.bytes().all(|byte| byte.is_ascii_digit()) {
        return Count::read(text).map(|count| Number::Whole(count.value));
    }
    let value = text.strip_prefix('-').map_or_else(|| cell::real(text), |size| cell::real(size).map(|size| -size))?;
    Some(Number::Real(value, value.to_string()))
}

impl Data {
    /// The numeric column of this name. With `by_board`, censuses by ply offer their totals, as a summary does.
    pub(crate) fn measure(&self, name: &str, by_board: bool) -> Result<Measure> {
        let schema = if by_board && self.schema() == Schema::ByPly { Schema::Summary } else { self.schema() };
        let lines = self.lines();
        let is_numeric = |name: &&Note| {
            schema == self.schema()
                && lines.iter().filter_map(|cells| cells.notes.0.get(name)).all(|note| own_number(note).is_some())
        };
        let ours = schema.columns(self.with()).into_iter().filter(|column| column.is_numeric()).map(Measure::Ours);
        let all: Vec<_> = ours.chain(self.own_columns().iter().filter(is_numeric).cloned().map(Measure::Own)).collect();
        all.iter().find(|measure| measure.name().trim().eq_ignore_ascii_case(name.trim())).cloned().ok_or_else(|| {
            let names = all.iter().map(Measure::name).collect::<Vec<_>>().join(", ");
            let needs = if schema != Schema::Table && ["w", "b", "plies"].contains(&name) {
                ", which needs a table"
            } else {
                ""
            };
            Error::input(format!("there is no numeric column {name:?}{needs}; the columns here are {names}"))
        })
    }

    /// What a board's cell holds unless another column is asked for.
    pub(crate) fn usual_measure(&self) -> Measure {
        Measure::Ours(if self.schema() == Schema::Table { Column::Plies } else { Column::MaxPly })
    }

    /// The columns that say what each line is about, and then these.
    pub(crate) fn list(&self, measures: &[Measure], format: Format) -> Vec<u8> {
        use Column::{Cols, Complete, HomeRows, Piece, Ply, Puzzle, Rows, Rule, Safe};
        let lines = self.lines();
        let mut columns = self.schema().columns_for(self.with(), &lines, format);
        columns
            .retain(|column| matches!(column, Rows | Cols | Rule | Piece | HomeRows | Safe | Puzzle | Ply | Complete));
        let mut own_columns = Vec::new();
        for measure in measures {
            match measure {
                Measure::Ours(column) if !columns.contains(column) => columns.push(*column),
                Measure::Own(name) if !own_columns.contains(name) => own_columns.push(name.clone()),
                _ => {}
            }
        }
        schema::render(&columns, &own_columns, &lines, format)
    }
}
