//! What `census --list` prints.

use std::sync::{Mutex, PoisonError};

use super::output::Output;
use crate::error::{IoContext, Result};
use crate::notation;
use crate::puzzle::{Puzzle, Side};
use crate::solvers::{Listed, Sighting};

const HEADER: &str = "ply,to_play,position\n";
const ROWS_AT_A_TIME: u64 = 1024;

pub(super) fn parse_listed(text: &str) -> Result<Listed, &'static str> {
    match text.trim().to_ascii_lowercase().as_str() {
        "farthest" | "furthest" => Ok(Listed::Farthest),
        "unreachable" => Ok(Listed::Unreachable),
        ply => ply
            .parse()
            .ok()
            .filter(|&ply| ply < 1_000_000)
            .map(Listed::Ply)
            .ok_or("write farthest, unreachable or a ply, such as 4"),
    }
}

pub(super) struct ListWriter<'a> {
    puzzle: &'a Puzzle,
    limit: u64,
    page: Mutex<ListPage<'a>>,
}

struct ListPage<'a> {
    output: Output<'a>,
    waiting: csv::Writer<Vec<u8>>,
    rows: u64,
}

impl ListPage<'_> {
    fn flush(&mut self) -> Result<()> {
        let waiting = std::mem::replace(&mut self.waiting, csv::Writer::from_writer(Vec::new()));
        self.output.print(waiting.into_inner().map_err(csv::IntoInnerError::into_error).doing("write the list")?)
    }
}

impl<'a> ListWriter<'a> {
    pub(super) fn new(output: Output<'a>, puzzle: &'a Puzzle, limit: Option<u64>) -> Result<Self> {
        let page = ListPage { output, waiting: csv::Writer::from_writer(HEADER.into()), rows: 0 };
        Ok(Self { puzzle, limit: limit.unwrap_or(u64::MAX), page: Mutex::new(page) })
    }

    /// Says whether there is room for more.
    pub(super) fn add(&self, Sighting { ply, to_play, position }: &Sighting) -> Result<bool> {
        let mut page = self.page.lock().unwrap_or_else(PoisonError::into_inner);
        if page.rows < self.limit {
            let to_play = to_play.map_or("", |side| if side == Side::White { "w" } else { "b" });
            let cells =
                [&ply.map(|ply| ply.to_string()).unwrap_or_default(), to_play, &notation::fen(position, self.puzzle)];
            page.waiting.write_record(cells).map_err(std::io::Error::from).doing("write the list")?;
            page.rows += 1;
            if page.rows.is_multiple_of(ROWS_AT_A_TIME) {
                page.flush()?;
            }
        }
        Ok(page.rows < self.limit)
    }

    pub(super) fn finish(self) -> Result<()> {
        let mut page = self.page.into_inner().unwrap_or_else(PoisonError::into_inner);
        page.flush().and_then(|()| page.output.finish())
    }
}
