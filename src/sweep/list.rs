//! A list of configurations, as CSV or drawn.

use std::path::Path;
use std::sync::{Mutex, PoisonError};

use super::builder::Sweep;
use super::queue::Queue;
use crate::error::{Error, IoContext, Result};
use crate::output::destination::{LIST_HEADER, is_list, would_be_lost};
use crate::output::{Content, Image, Output};
use crate::puzzle::{ListedPosition, Puzzle, Rule, Side};
use crate::search::ListKind;
use crate::system::files::{place, text};

const ROWS_AT_A_TIME: u64 = 1024;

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

pub(super) struct ListWriter<'a> {
    puzzle: &'a Puzzle,
    limit: u64,
    page: Mutex<ListPage<'a>>,
}

struct ListPage<'a> {
    output: Output<'a>,
    waiting: Waiting,
    rows: u64,
}

/// What is not written yet.
enum Waiting {
    Csv(Box<csv::Writer<Vec<u8>>>),
    Picture(Image, Vec<ListedPosition>),
}

fn flush(output: &mut Output, waiting: &mut csv::Writer<Vec<u8>>) -> Result<()> {
    let waiting = std::mem::replace(waiting, csv::Writer::from_writer(Vec::new()));
    output.print(waiting.into_inner().map_err(csv::IntoInnerError::into_error).doing("write the list")?)
}

impl<'a> ListWriter<'a> {
    /// `None` if the sweep writes no list. `out` is where its census goes.
    pub(super) fn open(sweep: &Sweep, queue: &Queue<'a>, out: Option<&Path>) -> Result<Option<Self>> {
        let (Some((path, limit)), Some(kind), [puzzle]) = (&sweep.list, sweep.request.list, queue.puzzles) else {
            return Ok(None);
        };
        if out.is_some_and(|out| place::is_same(out, path) || Output::is_standard(out) && Output::is_standard(path)) {
            return Err(Error::input("the list and the census would go to one place: choose another --list-out"));
        }
        let image = Image::of(path).filter(|_| cfg!(feature = "plot"));
        let content = image.map_or(Content::List, |_| Content::Picture);
        let output = Output::open_within(path, content, &sweep.inputs, queue.context.waiter())?;
        if image.is_none() && !sweep.replaces {
            check_alike(path, puzzle, kind)?;
        }
        let (waiting, most) = match image {
            // One more than is drawn shows that the list goes on.
            Some(image) => (Waiting::Picture(image, Vec::new()), most_drawn(puzzle) as u64 + 1),
            None => (Waiting::Csv(Box::new(csv::Writer::from_writer(format!("{LIST_HEADER}\n").into()))), u64::MAX),
        };
        Ok(Some(Self { puzzle, limit: most.min(*limit), page: Mutex::new(ListPage { output, waiting, rows: 0 }) }))
    }

    /// Says whether there is room for more.
    pub(super) fn add(&self, listed @ ListedPosition { ply, to_play, position }: &ListedPosition) -> Result<bool> {
        let ListPage { output, waiting, rows } = &mut *self.page.lock().unwrap_or_else(PoisonError::into_inner);
        if *rows >= self.limit {
            return Ok(false);
        }
        *rows += 1;
        match waiting {
            Waiting::Picture(_, listed_so_far) => listed_so_far.push(listed.clone()),
            Waiting::Csv(waiting) => {
                let ply = ply.map(|ply| ply.to_string()).unwrap_or_default();
                let to_play = to_play.map_or("", |side| if side == Side::White { "w" } else { "b" });
                let cells = [&ply, to_play, &self.puzzle.fen(position)];
                waiting.write_record(cells).map_err(std::io::Error::from).doing("write the list")?;
                if rows.is_multiple_of(ROWS_AT_A_TIME) {
                    flush(output, waiting)?;
                }
            }
        }
        Ok(*rows < self.limit)
    }

    /// Unless it `replaces`, it takes the place of another list only if it has all the rows of that.
    pub(super) fn finish(self, replaces: bool) -> Result<()> {
        let ListPage { mut output, waiting, .. } = self.page.into_inner().unwrap_or_else(PoisonError::into_inner);
        match waiting {
            Waiting::Csv(mut waiting) => {
                flush(&mut output, &mut waiting)?;
                if !replaces && output.replaced().is_some_and(is_list) {
                    return output.finish_losing_nothing("a list with other rows");
                }
            }
            #[cfg(not(feature = "plot"))]
            Waiting::Picture(..) => {}
            #[cfg(feature = "plot")]
            Waiting::Picture(image, listed_so_far) => {
                let drawn = listed_so_far.len().min(most_drawn(self.puzzle));
                let has_more = drawn < listed_so_far.len();
                if has_more {
                    output
                        .waiter
                        .progress
                        .warn(&format!("only the first {drawn} are drawn; a CSV file takes the whole list"));
                }
                output.print(image.encode(crate::plot::list(self.puzzle, &listed_so_far[..drawn], has_more))?)?;
            }
        }
        output.finish()
    }
}

/// So many boards make a picture that can still be opened.
fn most_drawn(puzzle: &Puzzle) -> usize {
    const MOST_BOARDS: usize = 256;
    const MOST_SQUARES: usize = 64 * MOST_BOARDS;
    (MOST_SQUARES / puzzle.board().area()).min(MOST_BOARDS)
}
