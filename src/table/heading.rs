//! Tells our columns from those that a user added, even where they bear one of our names.

use super::cell;
use super::column::{Cells, Column};
use super::notes::Note;
use super::schema::{ARMY, Schema, With};
use super::sheet::Sheet;
use crate::error::{Error, Result};

/// The columns of a sheet, each with its place.
#[derive(Default)]
pub(super) struct Heading {
    pub(super) ours: Vec<(usize, Column)>,
    /// With distinct names.
    pub(super) own: Vec<(usize, Note)>,
    pub(super) warnings: Vec<String>,
    /// Whether it has all the columns of the first version, as a file that we wrote does.
    pub(super) is_full: bool,
}

impl Heading {
    pub(super) fn read(sheet: &Sheet, schema: Schema) -> Result<Self> {
        let has_all = |columns: &[Column]| columns.iter().all(|column| sheet.has(column.name()));
        let mut heading = Self { is_full: has_all(schema.first_columns()), ..Self::default() };
        let (known, names_armies) = ([schema.columns(With::ALL), vec![Column::CensusCheck]].concat(), has_all(&ARMY));
        for (at, key) in sheet.keys.iter().enumerate() {
            let name = sheet.header().cell(at).trim();
            let Some(&column) = known.iter().find(|column| column.name() == key) else {
                let is_blank = name.is_empty() && sheet.filled_cells(at).next().is_none();
                if !(is_blank || is_index(sheet, at) || (key == "board" && !sheet.has_sides())) {
                    heading.add_own(at, if name.is_empty() { Note::new(b"column") } else { sheet.header().note(at) });
                }
                continue;
            };
            let reason = match () {
                () if schema.first_columns().contains(&column) => None,
                () if heading.is_full && !names_armies => Some("the file is older than that column".to_owned()),
                () => foreign_cell(sheet, at, column, names_armies && schema.needs(column)),
            };
            match reason {
                Some(reason) => {
                    let kept = heading.add_own(at, Note::new(format!("{name}_note").as_bytes())).text();
                    let file = &sheet.name;
                    heading.warnings.push(format!(
                        "{file}: {column} is taken for a column of your own, and kept as {kept}: {reason}"
                    ));
                }
                None if heading.has(column) => {
                    return Err(Error::input(format!(
                        "{} has two columns named {column}; rename or remove one",
                        sheet.name
                    )));
                }
                None => heading.ours.push((at, column)),
            }
        }
        Ok(heading)
    }

    pub(super) fn has(&self, column: Column) -> bool {
        self.ours.iter().any(|&(_, ours)| ours == column)
    }

    /// Gives the name that it got.
    fn add_own(&mut self, at: usize, mut name: Note) -> Note {
        while self.own.iter().any(|(_, taken)| *taken == name) {
            name = Note::new(&[&name.0[..], format!("_{}", at + 1).as_bytes()].concat());
        }
        self.own.push((at, name.clone()));
        name
    }
}

/// Says which cell shows that the column is not ours. With `is_likely_ours`, bad cells among good ones are left to be
/// errors: one slip must not turn every knight into a rook.
fn foreign_cell(sheet: &Sheet, at: usize, column: Column, is_likely_ours: bool) -> Option<String> {
    let mut scratch = Cells::default();
    let mut is_value = |text: &str| column.read(text, &mut scratch).is_some();
    let foreign = sheet.filled_cells(at).find(|text| !is_value(text))?;
    let is_slip = is_likely_ours && (sheet.filled_cells(at).any(is_value) || sheet.open_end() == Some(at));
    (!is_slip).then(|| cell::malformed("a cell", foreign, column.expected()).to_string())
}

/// Whether a column holds the row numbers that pandas or R put first.
pub(super) fn is_index(sheet: &Sheet, at: usize) -> bool {
    let name = sheet.header().cell(at);
    let is_ours = |key: &String| Schema::Table.first_columns().iter().any(|column| column.name() == key);
    (name.trim().is_empty() || sheet.keys[at].starts_with("unnamed:") || ["X", "...1"].contains(&name))
        && !sheet.keys[..at].iter().any(is_ours)
        && sheet.filled_cells(at).all(|cell| cell::whole::<u64>(cell).is_some())
}
