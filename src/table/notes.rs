//! The columns that users add.

use std::collections::BTreeMap;
use std::sync::Arc;

/// A user's text. It is kept as bytes, since no file says which of the old one-byte encodings it is in.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Note(pub(super) Arc<[u8]>);

impl Note {
    pub(super) fn new(bytes: &[u8]) -> Self {
        Self(bytes.into())
    }

    pub(super) fn text(&self) -> String {
        String::from_utf8_lossy(&self.0).replace("\r\n", "\n")
    }

    /// Whether `part` is one or more of the notes that were joined into this one.
    fn holds(&self, part: &Self) -> bool {
        if self.0.len() <= part.0.len() {
            return self == part;
        }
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
                *cell = Note::new(&[&cell.0[..], b"; ", &note.0].concat());
            }
        }
    }
}
