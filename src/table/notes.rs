//! The columns that users add.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use crate::system::files::text;

/// A user's text. It is kept as bytes, since no file says which of the old one-byte encodings it is in.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Note(pub(super) Arc<[u8]>);

impl Note {
    pub(super) fn new(bytes: &[u8]) -> Self {
        Self(bytes.into())
    }

    pub(super) fn text(&self) -> String {
        text::letters(&self.0).replace("\r\n", "\n")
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

/// Whether a file starts with one. Spreadsheets need it to take the file for UTF-8.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum ByteOrderMark {
    #[default]
    Unwanted,
    /// Its text comes from a file that had one, or from UTF-16.
    IfNeeded,
    Kept,
}

impl ByteOrderMark {
    pub(super) fn of(file: &[u8]) -> Self {
        match text::utf_16(file) {
            Some(_) => Self::IfNeeded,
            None if file.starts_with(text::BYTE_ORDER_MARK) => Self::Kept,
            None => Self::Unwanted,
        }
    }
}

/// What a file has beside its results.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Margin {
    /// The names of the user's columns, in the order in which they were met.
    pub(super) own_columns: Vec<Note>,
    /// What the reader passed over or mended, for the user to hear of.
    pub(super) warnings: Vec<String>,
    /// `own_columns` again, to look one up.
    known_columns: BTreeSet<Note>,
    mark: ByteOrderMark,
}

impl Margin {
    pub(super) fn new(warnings: Vec<String>, mark: ByteOrderMark) -> Self {
        Self { warnings, mark, ..Self::default() }
    }

    /// Puts the byte order mark, if it wants one, before the CSV of a file.
    pub(super) fn marked(&self, csv: Vec<u8>) -> Vec<u8> {
        let is_wanted = match self.mark {
            ByteOrderMark::Unwanted => false,
            ByteOrderMark::IfNeeded => !csv.is_ascii() && str::from_utf8(&csv).is_ok(),
            ByteOrderMark::Kept => true,
        };
        if is_wanted { [text::BYTE_ORDER_MARK, &csv].concat() } else { csv }
    }

    pub(super) fn add_columns<'a>(&mut self, names: impl IntoIterator<Item = &'a Note>) {
        for name in names {
            if self.known_columns.insert(name.clone()) {
                self.own_columns.push(name.clone());
            }
        }
    }

    pub(super) fn join(&mut self, other: &Self) {
        self.add_columns(&other.own_columns);
        self.mark = self.mark.max(other.mark.min(ByteOrderMark::IfNeeded));
        self.warnings.retain(|warning| !other.warnings.contains(warning));
        self.warnings.extend_from_slice(&other.warnings);
    }
}
