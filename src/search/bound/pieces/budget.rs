//! The memory and the effort that the searches of one request share.

use bytesize::ByteSize;

use crate::error::{Error, Result};
use crate::puzzle::Puzzle;
use crate::search::bound::heuristic::Heuristic;
use crate::search::bound::heuristic::columns::Columns;
use crate::system::control::Context;

pub(super) struct Budget<'a> {
    pub(super) context: &'a Context<'a>,
    /// The positions that may still be expanded.
    effort: u64,
    /// Bytes that outlast the search in hand.
    pub(super) held: u64,
}

impl<'a> Budget<'a> {
    /// An effort counts positions of about a microsecond, and one here takes that for every two pieces.
    pub(super) fn new(context: &'a Context<'a>, effort: Option<u64>, pieces: usize) -> Self {
        Self { context, effort: effort.map_or(u64::MAX, |effort| effort / (pieces as u64 / 2).max(1)), held: 0 }
    }

    /// Call it before expanding so many positions.
    pub(super) fn spend(&mut self, positions: usize) -> Result<()> {
        let spent = || Error::TooLarge("the bound method did not settle it within the effort that it was given".into());
        self.effort = self.effort.checked_sub(positions as u64).ok_or_else(spent)?;
        self.context.stop.check()
    }

    /// The bytes that the search in hand may use.
    pub(super) fn room(&self) -> u64 {
        self.context.memory.saturating_sub(self.held)
    }

    /// Runs a search while another holds so many bytes.
    pub(super) fn beside<T>(&mut self, bytes: u64, search: impl FnOnce(&mut Self) -> T) -> T {
        self.held += bytes;
        let outcome = search(self);
        self.held -= bytes;
        outcome
    }

    /// Pays for the table of the column bound and gives it to the heuristic, if it serves the puzzle.
    pub(super) fn add_columns(&mut self, puzzle: &Puzzle, heuristic: &mut Heuristic) -> Result<()> {
        if let Some(home_rows) = heuristic.columns.is_none().then(|| Columns::home_rows_of(puzzle)).flatten() {
            let rows = puzzle.board().rows();
            self.spend(Columns::entries(rows))?;
            self.check_room(Columns::bytes(rows))?;
            self.held += Columns::bytes(rows);
            heuristic.columns = Some(Columns::new(rows, home_rows, &self.context.stop)?);
        }
        Ok(())
    }

    pub(super) fn check_room(&self, bytes: u64) -> Result<()> {
        if bytes <= self.room() { Ok(()) } else { Err(self.out_of_memory()) }
    }

    pub(super) fn out_of_memory(&self) -> Error {
        let memory = ByteSize(self.context.memory);
        Error::TooLarge(format!("the bound method needs more memory than its budget of {memory}"))
    }
}

/// What a hash table holds for so many entries, with its spare room and the old table while it grows.
pub(super) fn table_bytes<Entry>(entries: usize) -> u64 {
    (entries * (size_of::<Entry>() + 1)) as u64 * 7 / 2
}
