//! A file that gets each board as soon as it is done.

use std::path::Path;

use super::night::Ending;
use crate::error::{Error, Result};
use crate::system::control::Context;
use crate::table::{Censuses, Format, Table};

/// Rows of a table, or censuses.
pub(super) trait Results: Clone {
    fn is_empty(&self) -> bool;
    fn merge_agreeing_into(&self, path: &Path) -> Result<Vec<Error>>;
    fn csv(&self) -> Vec<u8>;
}

impl Results for Table {
    fn is_empty(&self) -> bool {
        self.rows().len() == 0
    }

    fn merge_agreeing_into(&self, path: &Path) -> Result<Vec<Error>> {
        if self.is_empty() { self.clone().merge_into(path).map(|_| Vec::new()) } else { self.merge_agreeing_into(path) }
    }

    fn csv(&self) -> Vec<u8> {
        self.render(Format::Csv)
    }
}

impl Results for Censuses {
    fn is_empty(&self) -> bool {
        self.is_empty()
    }

    fn merge_agreeing_into(&self, path: &Path) -> Result<Vec<Error>> {
        if self.is_empty() { self.merge_into(path).map(|_| Vec::new()) } else { self.merge_agreeing_into(path) }
    }

    fn csv(&self) -> Vec<u8> {
        self.render(Format::Csv)
    }
}

pub(super) struct GrowingFile<'a, T> {
    path: &'a Path,
    /// With the columns that the file is to have.
    none: T,
    /// What could not be written yet is tried again with the next.
    pub(super) unsaved: T,
}

impl<'a, T: Results> GrowingFile<'a, T> {
    pub(super) fn new(path: &'a Path, none: T) -> Self {
        Self { path, unsaved: none.clone(), none }
    }

    /// Says whether all is in the file now. A result that contradicts it is reported and dropped, so that it cannot
    /// hold back the others.
    pub(super) fn save(&mut self, context: &Context) -> Result<bool> {
        match self.unsaved.merge_agreeing_into(self.path) {
            Ok(clashes) => {
                self.unsaved = self.none.clone();
                contradiction(&clashes).map_or(Ok(true), Err)
            }
            Err(error) => {
                context.progress.warn(&format!("{error}; trying again after the next board"));
                Ok(false)
            }
        }
    }

    pub(super) fn close(self, ending: &mut Ending) {
        // An empty shard, too, leaves a file to merge.
        if self.unsaved.is_empty() && self.path.exists() {
            return;
        }
        let failure = self.unsaved.merge_agreeing_into(self.path).map_or_else(Some, |clashes| contradiction(&clashes));
        if failure.is_some() {
            ending.lose(self.unsaved.csv(), failure);
        }
    }
}

fn contradiction(clashes: &[Error]) -> Option<Error> {
    let causes: Vec<String> = clashes.iter().map(Error::to_string).collect();
    (!causes.is_empty()).then(|| Error::Contradiction(causes.join("; ")))
}
