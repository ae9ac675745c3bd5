//! Fills a table of distances, ply by ply.
//!
//! A line may end with either side's move, so two searches go back from the goal in step: one of the puzzle, and one of
//! the puzzle as black sees it. One will do if those are the same, and under the free rule.

use std::path::Path;
use std::time::Instant;

use bytesize::ByteSize;
use rayon::prelude::*;

use super::array::Array;
use super::journal::Journal;
use super::{DistanceIndex, Distances};
use crate::error::{Error, Result};
use crate::puzzle::{Puzzle, Rule};
use crate::search::bfs::{Backward, BackwardPlan, BfsSolver};
use crate::search::solver::Cost;
use crate::system::control::{Context, Level, Silent};
use crate::system::storage::work_dir;

/// For an entry that tiles rank, and for each sort where there are more. Fitted to the benchmark's boards.
const SECONDS_PER_ENTRY: f64 = 10e-9;
const SECONDS_PER_SORT: f64 = 6e-9;

/// What is to be done, and where.
pub(super) struct Filling<'a> {
    solver: &'a BfsSolver<'a>,
    context: &'a Context<'a>,
    /// Each at its goal. None if that breaks the safe rule.
    puzzles: Vec<Puzzle>,
    /// That of each search.
    share: Context<'a>,
    entries: u64,
    /// Those that are searched for. The others are a copy.
    searched: u64,
    /// Where the table is, if it is not in memory.
    folder: Option<&'a Path>,
    pub(super) cost: Cost,
}

impl<'a> Filling<'a> {
    pub(super) fn new(solver: &'a BfsSolver, index: &DistanceIndex, context: &'a Context) -> Result<Self> {
        let (puzzle, bytes) = (&index.puzzle, index.len());
        let goal = puzzle.goal().position();
        let ours = goal.map_or(Ok(puzzle.clone()), |goal| puzzle.clone().with_start(goal.clone()))?;
        let theirs = ours.for_the_other_side();
        let is_alike = (ours.goal(), ours.topology()) == (theirs.goal(), theirs.topology())
            && ours.start().sorted_pieces() == theirs.start().sorted_pieces();
        let mut puzzles = if is_alike || puzzle.rule() == Rule::Free { vec![ours] } else { vec![ours, theirs] };
        let (searches, searched) = (puzzles.len() as u64, puzzles.len() as u64 * index.positions);
        puzzles.retain(|_| goal.is_none_or(|goal| puzzle.allows(goal)));

        let room = work_dir::room(context, 0);
        let with_table_in = |folder: Option<&'a Path>| {
            let (held, filed) = if folder.is_some() { (0, bytes) } else { (searched, 0) };
            let memory = context.memory.saturating_sub(held) / searches;
            let disk = context.disk.map(|_| room.saturating_sub(filed) / searches);
            let share = Context { memory, disk, default_dir: None, progress: &Silent, ..context.clone() };
            let sorts = index.halves[0].frame.sorts.len().saturating_sub(2) as f64;
            let seconds = searched as f64 * (SECONDS_PER_ENTRY + sorts * SECONDS_PER_SORT);
            let mut cost =
                Cost { memory: held, disk: filed, on_disk: filed > 0, is_packed: true, core_seconds: Some(seconds) };
            for puzzle in &puzzles {
                let search = BackwardPlan::new(solver, puzzle, &share)?.cost();
                if search.memory > memory && context.work_dir.is_none() {
                    return Err(Error::over_budget(bytes.max(held + searches * search.memory), context.memory));
                }
                cost.memory += search.memory.min(memory);
                cost.disk += if search.memory > memory { search.disk + search.memory - memory } else { 0 };
                cost.core_seconds = cost.core_seconds.zip(search.core_seconds).map(|(a, b)| a + b);
            }
            cost.memory = cost.memory.max(bytes - filed);
            Ok((share, folder, cost))
        };
        let in_memory = (bytes <= context.memory).then(|| with_table_in(None));
        let (share, folder, cost) = match (in_memory, context.work_dir.as_deref()) {
            (Some(Ok(chosen)), _) => chosen,
            (_, Some(folder)) if bytes > room => return Err(Error::no_space(bytes, folder, room)),
            (_, Some(folder)) => with_table_in(Some(folder))?,
            (_, None) => {
                let (bytes, budget) = (ByteSize(bytes), ByteSize(context.memory));
                return Err(Error::TooLarge(format!(
                    "needs {bytes} of memory for its distances and more to search, or a work folder; the budget is {budget}"
                )));
            }
        };
        Ok(Self { solver, context, puzzles, share, entries: bytes, searched, folder, cost })
    }

    /// A stop is no error: the table then has the plies that were finished.
    pub(super) fn run(&self, index: DistanceIndex, last_ply: u32, recompute: bool) -> Result<Distances> {
        let (context, (array, counts)) = (self.context, (Array::new(0, 1, None)?, Vec::new()));
        let mut table = Distances { index, array, searched: self.searched, counts, is_complete: false, stop: None };
        let mut journal = Journal::open(&table, context);
        let outcome = self.begin(&mut table, journal.as_ref(), recompute).and_then(|()| {
            let outcome = self.fill(&mut table, last_ply, &mut journal);
            context.progress.end();
            journal.iter_mut().for_each(|journal| journal.close(&table, outcome.as_ref().err(), context));
            outcome
        });
        let is_halved = table.is_complete && table.searched < table.index.len();
        match outcome.and_then(|()| if is_halved { table.array.copy_first_half(&context.stop) } else { Ok(()) }) {
            Err(Error::Stopped(reason)) => Ok(Distances { stop: Some(reason), is_complete: false, ..table }),
            outcome => outcome.map(|()| table),
        }
    }

    /// Takes up what is saved, or starts with no lines.
    fn begin(&self, table: &mut Distances, journal: Option<&Journal>, recompute: bool) -> Result<()> {
        let (context, title) = (self.context, table.index.puzzle.title());
        let allocate = |width| self.allocate(width, |folder| Array::new(table.index.len() as usize, width, folder));
        if let Some(saved) = journal.map_or(Ok(None), |journal| journal.load(allocate, recompute, context))? {
            (table.array, table.counts, table.is_complete) = saved;
            context.progress.note(&format!("{title}: the work folder has {} plies of distances", table.counts.len()));
            return Ok(());
        }
        let mut array = allocate(1)?;
        array.clear(self.searched as usize, &context.stop).map(|()| table.array = array)
    }

    /// Has `make` make an array of this width where it fits.
    fn allocate(&self, width: usize, make: impl FnOnce(Option<&Path>) -> Result<Array>) -> Result<Array> {
        // The narrow one is there until the wide one is filled.
        let (context, bytes) = (self.context, width as u64 * self.entries);
        match context.work_dir.as_deref() {
            _ if width == 1 || self.folder.is_none() && self.cost.memory + bytes <= context.memory => make(self.folder),
            Some(folder) => make(Some(folder)),
            None => Err(Error::over_budget(self.cost.memory + bytes, context.memory)),
        }
    }

    fn fill(&self, table: &mut Distances, last_ply: u32, journal: &mut Option<Journal>) -> Result<()> {
        let (context, is_done) =
            (self.context, |table: &Distances| table.is_complete || table.counts.len() > last_ply as usize);
        if is_done(table) {
            return Ok(());
        }
        let plans = self.puzzles.iter().map(|puzzle| BackwardPlan::new(self.solver, puzzle, &self.share));
        let plans = plans.collect::<Result<Vec<_>>>()?;
        let expected = plans.iter().map(|plan| plan.last_ply().min(last_ply)).max();
        context.progress.begin(&format!("{} distances", table.index.puzzle.title()), expected);
        context.progress.set_resumable(journal.is_some());
        let searches = plans.iter().enumerate().map(|(number, plan)| Backward::new(plan, number));
        let mut searches = searches.collect::<Result<Vec<_>>>()?;
        while !is_done(table) {
            let (ply, started) = (table.counts.len() as u32, Instant::now());
            let mut count = self.enter(table, &mut searches, ply)?;
            if count > 0 && ply == table.array.none() {
                if table.array.width > 1 {
                    return Err(Error::Unsupported(format!("has lines of {ply} plies, which is past the limit")));
                }
                table.array = self.allocate(2, |folder| table.array.widened(self.searched as usize, folder))?;
                count = self.enter(table, &mut searches, ply)?;
            }
            table.is_complete = count == 0;
            table.counts.extend((count > 0).then_some(count));
            context.progress.end_level(Level { ply, count, ..Level::default() });
            if let Some(journal) = journal
                && journal.is_due(started.elapsed(), context)
                && !is_done(table)
            {
                journal.save(table, context, &context.stop);
            }
        }
        Ok(())
    }

    /// Enters the configurations of one ply, and counts them.
    fn enter(&self, table: &mut Distances, searches: &mut [Backward], ply: u32) -> Result<u64> {
        let (Distances { index, array, .. }, context) = (table, self.context);
        let levels = searches.iter_mut().map(|search| search.level(ply)).collect::<Result<Vec<_>>>()?;
        let parts: Vec<_> =
            levels.iter().map(|level| level.iter().flat_map(|it| it.parts()).collect::<Vec<_>>()).collect();
        context.progress.begin_level(ply, parts.iter().map(|parts| parts.len() as u64).sum());
        let mut count = 0;
        for (number, (level, parts)) in levels.iter().zip(parts).enumerate() {
            let Some(level) = level else { continue };
            // In its own search, white has the last move, and so is to play an odd number of plies before the end.
            let half = (ply as usize + 1 + number) % index.halves.len();
            let frame = &index.halves[half].frame;
            let frame = if number == 0 { frame.clone() } else { frame.for_the_other_side(index.puzzle.board()) };
            let ranker = level.ranker(&frame);
            let entries = array.shared((half as u64 * index.positions % self.searched) as usize);
            let enter = |parts: &[usize]| {
                let mut count = 0;
                for &part in parts {
                    context.stop.check()?;
                    count += level.sum(part, &ranker, move |rank| entries.lower(rank as usize, ply).into())?;
                }
                context.progress.advance(parts.len() as u64);
                Ok(count)
            };
            count += parts.par_chunks(16).map(enter).sum::<Result<u64>>()?;
        }
        Ok(count * (index.len() / self.searched))
    }
}
