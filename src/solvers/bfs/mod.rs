//! The bit-array search: breadth first, one bit per configuration, a word of configurations at a time.
//!
//! From the bottom up: `geometry`, `shape`, `layout` and `chunk` say where each bit is; `routes`, `reflections` and
//! `kernel` what a move does to the bits; `gather`, `level` and `meeting` make passes of that; `search` is the level
//! loop, and `checkpoint` saves it.

mod checkpoint;
mod chunk;
mod gather;
mod geometry;
mod kernel;
mod layers;
mod layout;
mod level;
mod meeting;
mod plan;
mod reflections;
mod routes;
mod search;
mod shape;
mod tables;
mod tally;
#[cfg(test)]
mod tests;

use std::time::Instant;

use checkpoint::Checkpoints;
pub(crate) use checkpoint::{SavedSearch, saved_searches};
pub use kernel::Workbench;
pub(crate) use kernel::{Kernel, KernelName};
pub(crate) use layers::Layers;
pub(crate) use plan::Cost;
use plan::Plan;
use search::Search;
pub(crate) use tally::Question;
use tally::Tally;

use crate::error::{Error, Result};
use crate::puzzle::Puzzle;
use crate::puzzle::answer::Answer;
use crate::system::control::{Context, Producer};
use crate::system::storage::{Alone, Team};

/// Whether the puzzle has one kind of piece and at most 64 squares.
pub(crate) fn supports(puzzle: &Puzzle) -> bool {
    geometry::Geometry::kind(puzzle).is_some()
}

/// The number of configurations first reached at each ply.
#[cfg(test)]
pub(crate) fn census(puzzle: &Puzzle, context: &Context) -> Result<Vec<u64>> {
    Ok(Engine::default().run(puzzle, Question::Census, context)?.completed()?.counts)
}

/// Overrides for the search's own choices, with which tests reach every path. No result depends on them.
#[derive(Clone, Copy, Debug)]
struct Tuning {
    fold: Option<bool>,
    half_depth: bool,
    low_rows: Option<usize>,
    /// Bit `p` says whether ply `p` sifts.
    sift_plies: Option<u64>,
}

#[derive(Clone, Copy)]
pub(crate) struct Engine<'a> {
    kernel: Kernel,
    pub(crate) team: &'a dyn Team,
    tuning: Tuning,
}

#[derive(Debug)]
pub(crate) struct Report {
    /// Configurations first reached at each ply that was searched.
    pub(crate) counts: Vec<u64>,
    /// What is proved about the goal. A census does not look for it.
    pub(crate) answer: Answer,
    /// Wall time, with that of the runs that this one resumed.
    pub(crate) seconds: f64,
    /// The last run that did any of the work.
    pub(crate) producer: Producer,
    /// Why the question is not answered.
    pub(crate) cut_short: Option<Error>,
}

impl Report {
    pub(crate) fn completed(mut self) -> Result<Self> {
        self.cut_short.take().map_or(Ok(self), Err)
    }
}

impl Default for Engine<'_> {
    fn default() -> Self {
        Self::new(Kernel::best(), &Alone)
    }
}

impl<'a> Engine<'a> {
    pub(crate) fn new(kernel: Kernel, team: &'a dyn Team) -> Self {
        Self { kernel, team, tuning: Tuning { fold: None, half_depth: true, low_rows: None, sift_plies: None } }
    }

    /// What `run` is expected to take, or `TooLarge`.
    pub(crate) fn estimate(&self, puzzle: &Puzzle, question: Question, context: &Context) -> Result<Cost> {
        if is_stuck(puzzle) {
            return Ok(Cost::default());
        }
        Ok(Plan::new(self, puzzle, question, context, None)?.cost)
    }

    /// Answers the question, from the work folder's checkpoint if there is one. An error means that the search
    /// could not start; one that comes later is in the report, beside what was proved until then.
    pub(crate) fn run(&self, puzzle: &Puzzle, question: Question, context: &Context) -> Result<Report> {
        let started = Instant::now();
        let title = puzzle.title();
        let report = |tally: Tally, seconds, cut_short| {
            let answer = if question == Question::Shortest {
                tally.answer(puzzle.rule())
            } else {
                Answer::unknown(puzzle.rule())
            };
            Report { answer, counts: tally.counts, seconds, producer: Producer::this_run(self.team.size()), cut_short }
        };
        if is_stuck(puzzle) {
            return Ok(report(
                Tally { exhausted: true, ..Tally::at_start(puzzle.is_solved_by(puzzle.start())) },
                0.0,
                None,
            ));
        }

        let mut checkpoints = self.checkpoints(puzzle, question, context)?;
        let saved = checkpoints.as_ref().and_then(|checkpoints| checkpoints.saved.clone());
        let earlier_seconds = saved.as_ref().map_or(0.0, |saved| saved.seconds);
        let seconds = || earlier_seconds + started.elapsed().as_secs_f64();
        let mut stored_cut = None;
        if let Some((saved, checkpoints)) = saved.zip(checkpoints.as_ref()) {
            let Some((cut, _)) = saved.array else {
                context.progress.note(&format!("{title}: finished by an earlier run in this work folder"));
                checkpoints.release()?;
                return Ok(Report { producer: saved.producer, ..report(saved.tally, saved.seconds, None) });
            };
            context.progress.note(&format!("{title}: resuming from the checkpoint at ply {}", saved.tally.ply()));
            stored_cut = Some(cut);
        }

        let plan = Plan::new(self, puzzle, question, context, stored_cut)?;
        checkpoints.iter().try_for_each(|checkpoints| checkpoints.check_space(&plan))?;
        let mut search = Search::new(self, puzzle, question, &plan, context)?;
        context.progress.begin(&format!("{title} bfs"), Some(plan.last_ply));
        context.progress.mark_resumable();
        let outcome = drive(&mut search, &plan, checkpoints.as_mut(), context, &seconds);
        if let Some(checkpoints) = checkpoints.filter(|_| outcome.is_err()) {
            // The first error is the one to report.
            let _ = checkpoints.release();
        }
        context.progress.end();
        match outcome {
            // A tally whose array turned out to be damaged is not worth repeating.
            Err(error @ Error::Damaged { .. }) => Err(error),
            _ => Ok(report(search.tally, seconds(), outcome.err())),
        }
    }

    /// Has the next `run` compute an answered question again. An unfinished search keeps its checkpoint.
    pub(crate) fn forget_answer(&self, puzzle: &Puzzle, question: Question, context: &Context) -> Result<()> {
        self.checkpoints(puzzle, question, context)?.iter().try_for_each(Checkpoints::forget_answer)
    }

    fn checkpoints<'b>(
        &'b self,
        puzzle: &Puzzle,
        question: Question,
        context: &'b Context,
    ) -> Result<Option<Checkpoints<'b>>> {
        context.work_dir.as_deref().map(|folder| Checkpoints::open(folder, puzzle, question, self.team)).transpose()
    }
}

/// A start with no move needs no arrays, however large its board.
fn is_stuck(puzzle: &Puzzle) -> bool {
    puzzle.moves(puzzle.start(), 0).is_empty()
}

/// Steps a search to its end, and saves it on the way.
fn drive(
    search: &mut Search,
    plan: &Plan,
    mut checkpoints: Option<&mut Checkpoints>,
    context: &Context,
    seconds: &dyn Fn() -> f64,
) -> Result<()> {
    match &mut checkpoints {
        Some(checkpoints) => checkpoints.start(search, plan)?,
        None => search.begin()?,
    }
    while !search.is_done() {
        let started = Instant::now();
        let stepped = search.step();
        if let Some(checkpoints) = &mut checkpoints {
            let saves = match &stepped {
                Ok(()) => !search.is_done() && checkpoints.is_due(context, started.elapsed()),
                Err(error) => matches!(error, Error::Stopped(_)),
            };
            if saves {
                checkpoints.save(search, context, seconds())?;
            }
        }
        stepped?;
    }
    match checkpoints.map_or(Ok(()), |checkpoints| checkpoints.finish(&search.tally, seconds())) {
        Err(error) if search.engine.team.survives(&error) => {
            context
                .progress
                .warn(&format!("the search is finished, but that is not recorded in the work folder: {error}"));
            Ok(())
        }
        outcome => outcome,
    }
}
