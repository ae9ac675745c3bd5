//! The cells of a file, packed end to end: a string for each would take many times the file's size.

use super::notes::Note;
use crate::system::files::text;

pub(super) const MAX_COLUMNS: usize = 1000;

#[derive(Default)]
pub(super) struct CellPool {
    text: String,
    /// Where each cell ends in `text`.
    ends: Vec<u32>,
    /// The cells that were not UTF-8, in order.
    recoded: Vec<u32>,
}

/// Where one line's cells are in their pool.
#[derive(Clone, Copy)]
pub(super) struct Extent {
    /// From 1.
    pub(super) line: u32,
    first: u32,
    /// The empty cells that end a line are only counted.
    stored: u32,
    width: u32,
}

impl Extent {
    pub(super) fn drop_first(&mut self) {
        (self.first, self.stored, self.width) = (self.first + 1, self.stored.saturating_sub(1), self.width - 1);
    }

    pub(super) fn truncate(&mut self, width: usize) {
        (self.stored, self.width) = (self.stored.min(width as u32), self.width.min(width as u32));
    }
}

impl CellPool {
    /// A line with no cells yet.
    pub(super) fn open(&self, line: u32) -> Extent {
        Extent { line, first: self.ends.len() as u32, stored: 0, width: 0 }
    }

    /// Adds a cell to the newest line. Past the widest header and a row name, one filled cell stands for all.
    pub(super) fn push(&mut self, extent: &mut Extent, cell: &[u8]) {
        const LAST: u32 = MAX_COLUMNS as u32 + 1;
        let at = extent.width.min(LAST);
        extent.width += 1;
        if cell.is_empty() || (at == LAST && (extent.stored > LAST || cell.trim_ascii().is_empty())) {
            return;
        }
        self.ends.resize((extent.first + at) as usize, self.text.len() as u32);
        self.recoded.extend(str::from_utf8(cell).is_err().then_some(extent.first + at));
        self.text += &text::letters(cell);
        self.ends.push(self.text.len() as u32);
        extent.stored = at + 1;
    }

    /// Frees the newest line.
    pub(super) fn forget(&mut self, extent: Extent) {
        self.ends.truncate(extent.first as usize);
        self.text.truncate(self.ends.last().map_or(0, |&end| end as usize));
        self.recoded.truncate(self.recoded.partition_point(|&cell| cell < extent.first));
    }

    pub(super) fn record(&self, extent: Extent) -> Record<'_> {
        Record { pool: self, extent }
    }
}

/// The cells of one line.
#[derive(Clone, Copy)]
pub(super) struct Record<'a> {
    pool: &'a CellPool,
    extent: Extent,
}

impl<'a> Record<'a> {
    pub(super) fn line(self) -> usize {
        self.extent.line as usize
    }

    pub(super) fn width(self) -> usize {
        self.extent.width as usize
    }

    /// Empty past the line's end.
    pub(super) fn cell(self, at: usize) -> &'a str {
        if at >= self.extent.stored as usize {
            return "";
        }
        let (CellPool { text, ends, .. }, index) = (self.pool, self.extent.first as usize + at);
        &text[index.checked_sub(1).map_or(0, |before| ends[before] as usize)..ends[index] as usize]
    }

    /// Up to the last that is not empty.
    pub(super) fn cells(self) -> impl Iterator<Item = &'a str> + Clone {
        (0..self.extent.stored as usize).map(move |at| self.cell(at))
    }

    /// A cell with the bytes that it had in the file.
    pub(super) fn note(self, at: usize) -> Note {
        match self.pool.recoded.binary_search(&(self.extent.first + at as u32)) {
            Ok(_) => Note::new(&text::one_byte_each(self.cell(at))),
            Err(_) => Note::new(self.cell(at).as_bytes()),
        }
    }
}
