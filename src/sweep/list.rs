//! The list of a census.

use std::path::Path;

use super::builder::Sweep;
use super::queue::Queue;
use crate::error::{Error, Result};
use crate::output::Output;
use crate::output::destination::{LIST_HEADER, would_be_lost};
use crate::output::list::{ListWriter, Measured};
use crate::puzzle::{Puzzle, Rule};
use crate::search::ListKind;
use crate::system::files::{place, text};

/// `None` if the sweep writes no list. `out` is where its census goes.
pub(super) fn open<'a>(sweep: &Sweep, queue: &Queue<'a>, out: Option<&Path>) -> Result<Option<ListWriter<'a>>> {
    let (Some((path, limit)), Some(kind), [puzzle]) = (&sweep.list, sweep.request.list, queue.puzzles) else {
        return Ok(None);
    };
    if out.is_some_and(|out| place::is_same(out, path) || Output::is_standard(out) && Output::is_standard(path)) {
        return Err(Error::input("the list and the census would go to one place: choose another --list-out"));
    }
    let writer =
        ListWriter::open((puzzle, Measured::FromStart), (path, *limit), &sweep.inputs, queue.context.waiter())?;
    (!sweep.replaces).then(|| check_alike(path, puzzle, kind)).transpose().map(|_| Some(writer))
}

/// Fails if the file is a list that its first row shows to be of something else. [`ListWriter::finish`] finds the rest.
fn check_alike(path: &Path, puzzle: &Puzzle, which: ListKind) -> Result<()> {
    let head = text::head(path).filter(|head| head.starts_with(LIST_HEADER.as_bytes())).unwrap_or_default();
    let Some(Ok(row)) = csv::Reader::from_reader(&head[..]).into_records().next() else { return Ok(()) };
    let is_alike = row[1].is_empty() == (puzzle.rule() == Rule::Free)
        && puzzle.read_fen(&row[2]).is_ok()
        && match which {
            ListKind::Ply(ply) => row[0] == ply.to_string(),
            _ => row[0].is_empty() == (which == ListKind::Unreachable),
        };
    if is_alike { Ok(()) } else { Err(would_be_lost(path, "a list of something else")) }
}
