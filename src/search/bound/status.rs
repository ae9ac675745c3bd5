//! What a work folder holds of this method's work.

use std::fs;
use std::path::Path;
use std::time::Duration;

use super::{pieces, rooks};
use crate::error::Result;
use crate::puzzle::answer::Answer;
use crate::system::files;

/// One puzzle's journal.
pub(crate) struct SavedBound {
    /// The puzzle's title, or the file's name if it cannot be read.
    pub(crate) title: String,
    /// What is proved so far.
    pub(crate) answer: Result<Answer>,
    pub(crate) age: Option<Duration>,
}

/// The journals in a folder, by title.
pub(crate) fn saved(folder: &Path) -> Vec<SavedBound> {
    let describe = |entry: fs::DirEntry| {
        let path = entry.path();
        let read = match path.extension()?.to_str()? {
            rooks::EXTENSION => rooks::read(&path),
            pieces::EXTENSION => pieces::read(&path),
            _ => return None,
        };
        let (title, answer) = match read.transpose()? {
            Ok((title, claims)) => (title, Ok(claims.answer())),
            Err(error) => (entry.file_name().to_string_lossy().into_owned(), Err(error)),
        };
        Some(SavedBound { title, answer, age: entry.metadata().ok().as_ref().and_then(files::age) })
    };
    let mut journals: Vec<_> = fs::read_dir(folder).into_iter().flatten().flatten().filter_map(describe).collect();
    journals.sort_by(|a, b| a.title.cmp(&b.title));
    journals
}
