//! What a work folder holds of this method's work.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::{pieces, rooks};
use crate::error::Result;
use crate::proof::Claims;
use crate::puzzle::Puzzle;
use crate::puzzle::answer::Answer;
use crate::system::control::Context;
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
        let (title, answer) = match read(&entry.path())? {
            Ok((title, claims)) => (title, Ok(claims.answer())),
            Err(error) => (entry.file_name().to_string_lossy().into_owned(), Err(error)),
        };
        Some(SavedBound { title, answer, age: entry.metadata().ok().as_ref().and_then(files::age) })
    };
    let mut journals: Vec<_> = fs::read_dir(folder).into_iter().flatten().flatten().filter_map(describe).collect();
    journals.sort_by(|a, b| a.title.cmp(&b.title));
    journals
}

/// The title and the claims in a journal. `None` if the file is none.
pub(super) fn read(path: &Path) -> Option<Result<(String, Claims)>> {
    match path.extension()?.to_str()? {
        rooks::EXTENSION => rooks::read(path).transpose(),
        pieces::EXTENSION => pieces::read(path).transpose(),
        _ => None,
    }
}

/// Those of a puzzle in a named work folder, the journal last.
pub(crate) fn files(puzzle: &Puzzle, context: &Context) -> Vec<PathBuf> {
    match (puzzle.plain_rooks(), &context.work_dir) {
        (None, Some(folder)) => pieces::files(puzzle, folder),
        (swap, _) => swap.and_then(|swap| rooks::path(swap, context)).into_iter().collect(),
    }
}
