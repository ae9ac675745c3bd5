//! The columns that users add.

use std::collections::BTreeMap;

use crate::system::files::text;

/// A user's text. It is kept as bytes, since no file says which of the old one-byte encodings it is in.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Note(pub(super) Vec<u8>);

impl Note {
    pub(super) fn text(&self) -> String {
        text::decode(&self.0).unwrap_or_default()
    }

    /// Whether `part` is one or more of the notes that were joined into this one.
    fn holds(&self, part: &Self) -> bool {
        let [whole, part] = [self, part].map(|note| [b"; ", &note.0[..], b"; "].concat());
        whole.windows(part.len()).any(|window| window == part)
    }
}

/// One line's filled cells, by the name of their column.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Notes(pub(super) BTreeMap<Note, Note>);

impl Notes {
    /// Where two notes differ, both are kept.
    pub(super) fn join(&mut self, newer: &Self) {
        for (column, note) in &newer.0 {
            let cell = self.0.entry(column.clone()).or_insert_with(|| note.clone());
            if note.holds(cell) {
                cell.clone_from(note);
            } else if !cell.holds(note) {
                cell.0.extend(b"; ".iter().chain(&note.0));
            }
        }
    }
}

/// What a file has beside its results.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Margin {
    /// The names of the user's columns, in the order in which they were met.
    pub(super) own_columns: Vec<Note>,
    /// What the reader passed over or mended, for the user to hear of.
    pub(super) warnings: Vec<String>,
}

impl Margin {
    pub(super) fn add_columns<'a>(&mut self, names: impl IntoIterator<Item = &'a Note>) {
        for name in names {
            if !self.own_columns.contains(name) {
                self.own_columns.push(name.clone());
            }
        }
    }

    pub(super) fn join(&mut self, other: &Self) {
        self.add_columns(&other.own_columns);
        self.warnings.retain(|warning| !other.warnings.contains(warning));
        self.warnings.extend_from_slice(&other.warnings);
    }
}
