//! From a puzzle to a file of distances.

use std::path::{Path, PathBuf};

use super::list::{ListWriter, Measured};
use super::{Content, Output};
use crate::error::{Error, Result};
use crate::notation::position_list;
use crate::puzzle::Puzzle;
use crate::search::{DistanceIndex, Distances, Sample, Search, Selection};
use crate::system::control::Cancel;

/// What to write of a puzzle's [`Distances`]: by default `plies,to_play,position` for all that have a line.
///
/// ```
/// use rookswap::{DistanceList, Puzzle, Search, Selection};
///
/// # let folder = tempfile::tempdir().unwrap();
/// # let path = folder.path().join("goal.csv");
/// let mut list = DistanceList::new(Puzzle::load("puzzles/guarini.toml")?);
/// list.selection = Selection::At(0);
/// list.write(&path, &Search::new())?;
/// assert_eq!(std::fs::read_to_string(&path).unwrap(), "plies,to_play,position\n0,,N1N/3/n1n\n");
/// # Ok::<(), rookswap::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct DistanceList {
    puzzle: Puzzle,
    /// The indexes of a file's positions.
    positions: Option<Vec<u64>>,
    /// Which configurations.
    pub selection: Selection,
    /// Only a sample of those.
    pub sample: Option<Sample>,
    /// Only the first so many.
    pub limit: Option<u64>,
    /// Instead of a list, `plies,count` as far as the selection goes.
    pub is_summary: bool,
    /// Whether it may take the place of a list with other rows.
    pub replaces: bool,
    /// Files that it must not take the place of.
    pub inputs: Vec<PathBuf>,
}

impl DistanceList {
    /// Of all configurations that have a line.
    pub fn new(puzzle: Puzzle) -> Self {
        let (positions, selection, sample, limit, is_summary, replaces, inputs) = Default::default();
        Self { puzzle, positions, selection, sample, limit, is_summary, replaces, inputs }
    }

    /// Lists a file's positions instead, in its order: a FEN on each line, or CSV with `position` and perhaps `to_play`.
    ///
    /// # Errors
    /// If a line is no position of the puzzle, the puzzle can have no table, or `cancel` is used.
    pub fn read_positions(&mut self, path: &Path, cancel: &Cancel) -> Result<()> {
        let index = DistanceIndex::new(&self.puzzle).map_err(|error| error.about(&self.puzzle.title()))?;
        self.positions = Some(position_list::read(path, cancel, |text, to_play| index.of_fen(text, to_play))?);
        self.inputs.push(path.to_owned());
        Ok(())
    }

    /// Searches as far as it needs, and writes to an [`Output`]. An SVG, PNG or PDF draws the list.
    ///
    /// # Errors
    /// As for [`Output::open`] and [`Search::distances`].
    pub fn write(&self, out: &Path, search: &Search) -> Result<()> {
        let (Self { puzzle, inputs, .. }, waiter) = (self, search.waiter());
        let table = |last_ply| {
            let table = search.distances_to(puzzle, last_ply)?;
            table.stop().map_or(Ok(table), |reason| Err(Error::Stopped(reason)))
        };
        if self.is_summary {
            let (mut output, last_ply) = (Output::open(out, Content::Text, inputs, search)?, self.selection.last_ply());
            let line = |(count, plies)| format!("{plies},{count}\n");
            let lines: String = table(last_ply)?.counts().iter().zip(0..=last_ply).map(line).collect();
            return output.print(format!("plies,count\n{lines}")).and_then(|()| output.finish());
        }
        let limit = self.limit.unwrap_or(u64::MAX);
        let writer = ListWriter::open((puzzle, Measured::ToGoal), (out, limit), inputs, waiter.clone())?;
        if let Some(indexes) = &self.positions {
            let table: Distances = table(u32::MAX)?;
            for &index in indexes {
                waiter.stop.check()?;
                if !writer.add(&table.listed(index, table.plies(index)?))? {
                    break;
                }
            }
        } else {
            let table = table(self.selection.last_ply())?;
            let count = table.count(self.selection)?;
            waiter.progress.note(&format!("{}: there are {count} such configurations", puzzle.title()));
            table.list(self.selection, self.sample, &waiter.stop, |listed| writer.add(listed))?;
        }
        writer.finish(self.replaces)
    }
}
