//! The bit-array search as a solver: one search for all that it can give, and a second for what that one missed.

use std::time::{Duration, Instant};

use super::BfsSolver;
use super::checkpoint::{self, CheckpointData, Checkpoints};
use super::layers::{BfsLayers, check_room};
use super::level_loop::{Bfs, BfsState, Mode, StopAt};
use super::listing::Lister;
use super::plan::{Plan, PlanInputs};
use crate::error::{Error, Result};
use crate::puzzle::Puzzle;
use crate::puzzle::answer::Length;
use crate::search::lines::{AllLines, NoMoves};
use crate::search::solver::{Cost, Solver};
use crate::search::{Counts, Lines, ListKind, Method, Report, Request};
use crate::system::control::{Context, Provenance};
use crate::system::storage::FilePrefix;

/// Names the files of a search that keeps no checkpoints.
pub(super) const SCRATCH: &str = "rookswap-scratch";

/// Lines and lists are for a single process.
impl Solver for BfsSolver<'_> {
    fn estimate(&self, puzzle: &Puzzle, request: &Request, context: &Context) -> Result<Cost> {
        if needs_no_arrays(puzzle, request) {
            return Ok(Cost::NOTHING);
        }
        let stop_at = stop_at(puzzle, request);
        let plan =
            |own_bytes| Plan::new(self, puzzle, stop_at, context, &PlanInputs { own_bytes, ..PlanInputs::default() });
        // The room that it lacks may be taken by its own checkpoint.
        let saved_bytes = || checkpoint::prefix(puzzle, stop_at, "", context).map_or(0, |prefix| prefix.bytes());
        let mut cost = plan(0).or_else(|_| plan(saved_bytes()))?.cost;
        if request.lines != Lines::None && request.census.is_none() {
            let least = request.hint.and_then(|hint| request.length_of_lines().of(hint)?.min()).unwrap_or(0);
            let tracing = Plan::new(self, puzzle, StopAt::Ply(u32::MAX), context, &PlanInputs::default())?;
            check_room(&tracing, least, context)?;
            cost.core_seconds = cost.core_seconds.zip(tracing.cost.core_seconds).map(|(first, second)| first + second);
        }
        Ok(cost)
    }

    fn run(&self, puzzle: &Puzzle, request: &Request, context: &Context) -> Result<Report> {
        let lister = request.list.map(|kind| Lister::new(puzzle, kind, context));
        let traced = (request.lines != Lines::None).then(|| request.length_of_lines());
        let mut run =
            BfsRun { solver: self, puzzle, request, context, started: Instant::now(), lister, traced, lines: None };
        let (state, mut report) = if needs_no_arrays(puzzle, request) {
            run.report(BfsState { exhausted: true, ..BfsState::at_start(puzzle) }, 0.0, None)
        } else {
            run.bfs(stop_at(puzzle, request), self.checkpoints(puzzle, request, context)?)?
        };
        if report.unfinished.is_empty() {
            report.counts = request.census.map(|last_ply| Counts {
                by_ply: state.counts.iter().copied().take((last_ply as usize).saturating_add(1)).collect(),
                complete: state.exhausted && state.ply() <= last_ply,
            });
            let started = Instant::now();
            let outcome = run.second_pass(&state, &mut report);
            report.cut_short_by(outcome.err());
            report.seconds += started.elapsed().as_secs_f64();
        }
        Ok(report)
    }

    /// An unfinished search keeps its checkpoint. So does all in the default folder, which is of an unfinished run.
    fn forget(&self, puzzle: &Puzzle, request: &Request, context: &Context) -> Result<()> {
        let context = &Context { default_dir: None, ..context.clone() };
        self.checkpoints(puzzle, request, context)?.iter().try_for_each(Checkpoints::forget_answer)
    }
}

impl BfsSolver<'_> {
    /// Whether the work folder has a manifest for the request.
    pub(crate) fn has_begun(&self, puzzle: &Puzzle, request: &Request, context: &Context) -> bool {
        checkpoint::prefix(puzzle, stop_at(puzzle, request), "", context)
            .is_some_and(|prefix| checkpoint::manifest_path(&prefix).exists())
    }

    fn checkpoints(&self, puzzle: &Puzzle, request: &Request, context: &Context) -> Result<Option<Checkpoints<'_>>> {
        Checkpoints::open(puzzle, stop_at(puzzle, request), "", context, self.comm)
    }
}

fn stop_at(puzzle: &Puzzle, request: &Request) -> StopAt {
    request.census.map_or(StopAt::Lengths(request.wanted(puzzle.rule())), StopAt::Ply)
}

/// A start with no move is all there is, however large its board.
fn needs_no_arrays(puzzle: &Puzzle, request: &Request) -> bool {
    let lists_the_rest = request.list == Some(ListKind::Unreachable);
    puzzle.is_stuck() && !lists_the_rest
}

struct BfsRun<'a> {
    solver: &'a BfsSolver<'a>,
    puzzle: &'a Puzzle,
    request: &'a Request,
    context: &'a Context<'a>,
    started: Instant,
    lister: Option<Lister<'a>>,
    /// The length whose lines are wanted.
    traced: Option<Length>,
    /// Those lines, or why their levels could not be kept.
    lines: Option<Result<Box<dyn AllLines>>>,
}

impl BfsRun<'_> {
    fn report(&self, state: BfsState, seconds: f64, cut_short: Option<Error>) -> (BfsState, Report) {
        let mut report = Report::empty(self.puzzle, self.request).by(Method::Bfs, state.answer(self.puzzle), seconds);
        report.provenance = Some(Provenance::this_run(self.solver.comm.size()));
        report.cut_short_by(cut_short);
        (state, report)
    }

    /// Runs a second search for a list or for lines that the first, which ended with `state`, could not give.
    fn second_pass(&mut self, state: &BfsState, report: &mut Report) -> Result<()> {
        let Self { solver, puzzle, request, context, .. } = *self;
        self.lister.iter_mut().try_for_each(|lister| lister.learn(state.ply()))?;
        if let Some(lister) = self.lister.as_ref().filter(|lister| !lister.is_done) {
            let stop_at = StopAt::Ply(lister.last_ply());
            context.progress.note(&format!("{}: searching again for the list", puzzle.title()));
            // Under a name of its own, so that the census keeps its checkpoint.
            let open = || Checkpoints::open(puzzle, stop_at, "-again", context, solver.comm);
            let is_too_far = |saved: &CheckpointData| {
                let is_within_level = saved.arrays.passes.as_ref().is_some_and(|passes| passes.is_within_level);
                saved.arrays.are_gone() || lister.is_too_late(saved.state.ply(), is_within_level)
            };
            if let Some(found) = open()?.filter(|found| found.saved.as_ref().is_some_and(is_too_far)) {
                found.discard()?;
            }
            self.bfs(stop_at, open()?)?.1.completed()?;
            open()?.map(Checkpoints::discard).transpose()?;
        }
        let Some(plies) = request.plies_of_lines(report.answer).filter(|_| self.traced.is_some()) else {
            return Ok(());
        };
        if self.lines.is_none() && plies > 0 {
            if request.census.is_some() {
                // The census has missed them, and another solver may be quicker than a second search.
                return Ok(());
            }
            let plan = Plan::new(solver, puzzle, StopAt::Ply(plies), context, &PlanInputs::default())?;
            check_room(&plan, plies, context)?;
            self.bfs(StopAt::Ply(plies), None)?.1.completed()?;
        }
        report.take_lines(self.lines.take().unwrap_or_else(|| Ok(Box::new(NoMoves)))?, context)
    }

    /// An error means that the search could not start. One that comes later is in the report.
    fn bfs(&mut self, stop_at: StopAt, mut checkpoints: Option<Checkpoints>) -> Result<(BfsState, Report)> {
        let Self { solver, puzzle, context, started, .. } = *self;
        let (title, mut state, mut earlier_seconds) = (puzzle.title(), BfsState::at_start(puzzle), 0.0);
        let mut given = PlanInputs {
            needs_all: self.lister.as_ref().is_some_and(Lister::wants_the_unreachable),
            keeps_levels: self.lister.is_some() || self.traced.is_some(),
            ..PlanInputs::default()
        };
        if let Some((saved, checkpoints)) = checkpoints.as_mut().and_then(|all| Some((all.saved.clone()?, all))) {
            if saved.state.meets(stop_at, puzzle) {
                // Lines take another search, and may be asked for by the very run that found their length.
                if self.traced.is_none() {
                    context.progress.note(&format!("{title}: finished by an earlier run in this work folder"));
                }
                checkpoints.release()?;
                let (state, report) = self.report(saved.state, saved.seconds, None);
                return Ok((state, Report { provenance: Some(saved.provenance), ..report }));
            }
            if saved.arrays.are_gone() {
                // It ended at another length than the one that is wanted now.
                checkpoints.saved = None;
            } else {
                context.progress.note(&format!("{title}: resuming from the checkpoint at ply {}", saved.state.ply()));
                (state, earlier_seconds, given.arrays) = (saved.state, saved.seconds, saved.arrays);
            }
        }
        let seconds = || earlier_seconds + started.elapsed().as_secs_f64();
        let scratch =
            || context.work_dir.clone().map(|folder| FilePrefix { folder, name: SCRATCH.to_owned(), is_copy: false });
        let prefix = checkpoints.as_ref().map(|checkpoints| checkpoints.prefix.clone()).or_else(scratch);
        given.own_bytes = prefix.as_ref().map_or(0, FilePrefix::bytes);
        let plan = Plan::new(solver, puzzle, stop_at, context, &given)?;
        plan.check_disk()?;
        context.progress.begin(&format!("{title} bfs"), Some(plan.last_ply));
        context.progress.set_resumable(checkpoints.is_some());

        let bfs = checkpoints.iter_mut().try_for_each(|checkpoints| checkpoints.start(context));
        let bfs = bfs.and_then(|()| Bfs::new(&plan, stop_at, prefix, (&given.arrays, state.clone()))).and_then(|bfs| {
            match &checkpoints {
                Some(checkpoints) if !bfs.is_consistent => Err(checkpoints.inconsistent()),
                _ => Ok(bfs),
            }
        });
        let bfs = match (bfs, &mut checkpoints) {
            (Err(error), Some(saved)) if !given.arrays.are_gone() => match saved.start_afresh(error, context) {
                Ok(()) => return self.bfs(stop_at, checkpoints),
                Err(error) => Err(error),
            },
            (bfs, _) => bfs,
        };
        let mut outcome = bfs.and_then(|mut bfs| {
            let sees_every_level = stop_at.mode() == Mode::Census && given.arrays.are_gone();
            let mut layers =
                self.traced.filter(|_| sees_every_level && self.lines.is_none()).map(|_| BfsLayers::new(&bfs));
            let outcome = self.drive(&mut bfs, &plan, checkpoints.as_mut(), &mut layers, &seconds);
            if let Some(layers) = layers.filter(|_| self.has_found_lines(&bfs.state)) {
                self.lines = Some(Ok(Box::new(layers)));
            }
            state = bfs.state;
            outcome
        });
        context.progress.end();
        if let Some(checkpoints) = checkpoints.filter(|_| outcome.is_err()) {
            // The first error is the one to report.
            let _ = checkpoints.release();
            outcome = outcome.map_err(|error| checkpoints.advise(error));
        }
        match outcome {
            // A state whose array turned out to be damaged is not worth repeating.
            Err(error @ Error::Damaged { .. }) => Err(error),
            _ => Ok(self.report(state, seconds(), outcome.err())),
        }
    }

    fn has_found_lines(&self, state: &BfsState) -> bool {
        self.traced.and_then(|length| length.of(state.answer(self.puzzle))).is_some_and(|span| span.is_settled())
    }

    /// Shows the last finished level to those who watch. Levels for lines may go to the work folder of `room`.
    fn observe(&mut self, bfs: &Bfs, plan: &Plan, layers: &mut Option<BfsLayers>, room: &Context) -> Result<()> {
        let bounds = self.traced.and_then(|length| length.of(bfs.state.answer(self.puzzle)));
        let kept = match (layers.as_mut(), bounds) {
            (Some(layers), Some(bounds)) if bounds.value().is_some() => layers.end(bfs, plan, room),
            (Some(layers), _) if !bfs.is_done() && !self.has_found_lines(&bfs.state) => layers.keep(bfs, plan, room),
            _ => Ok(()),
        };
        if let Err(error) = kept {
            // A census is worth finishing without them.
            (*layers, self.lines) = (None, Some(Err(error)));
        }
        self.lister.iter_mut().try_for_each(|lister| lister.observe(bfs, plan))
    }

    /// Whether a run that resumed from here could no longer give the list.
    fn is_too_late_to_save(&self, bfs: &Bfs) -> bool {
        let (ply, is_within_level) = (bfs.state.ply(), !bfs.passes.is_between_levels());
        self.lister.as_ref().is_some_and(|lister| lister.is_too_late(ply, is_within_level) && ply < lister.last_ply())
    }

    /// Whether that would be so within the next level.
    fn will_be_too_late(&self, bfs: &Bfs) -> bool {
        self.lister.as_ref().is_some_and(|lister| lister.is_too_late(bfs.state.ply(), true))
    }

    /// Steps a search to its end, shows each level to those who watch, and saves it on the way.
    fn drive(
        &mut self,
        bfs: &mut Bfs,
        plan: &Plan,
        mut checkpoints: Option<&mut Checkpoints>,
        layers: &mut Option<BfsLayers>,
        seconds: &dyn Fn() -> f64,
    ) -> Result<()> {
        let (context, comm) = (self.context, self.solver.comm);
        // Levels are not worth the disk if they are only kept on the way.
        let room = Context { work_dir: context.work_dir.clone().filter(|_| checkpoints.is_none()), ..context.clone() };
        if bfs.passes.is_between_levels() {
            self.observe(bfs, plan, layers, &room)?;
        }
        while !bfs.is_done() {
            let stop = checkpoints.as_ref().map_or(context.stop.clone(), |checkpoints| checkpoints.stop(bfs, context));
            let pause_at = checkpoints.as_ref().and_then(|checkpoints| checkpoints.pause_at(bfs, context));
            let pauses = context.checkpoint_every != Some(Duration::ZERO) && !self.will_be_too_late(bfs);
            let has_ended_level = bfs.step(&stop, pause_at.filter(|_| pauses))?;
            if has_ended_level {
                self.observe(bfs, plan, layers, &room)?;
            }
            if bfs.is_done() {
                break;
            }
            let stopped = comm.check(&stop);
            if let Some(checkpoints) = &mut checkpoints {
                checkpoints.lock_if_due(context)?;
                let is_last_chance = has_ended_level && self.will_be_too_late(bfs) && stop.time_left().is_some();
                let is_due = is_last_chance || (has_ended_level || pauses) && checkpoints.is_due(bfs, context);
                if bfs.passes.exchange.check_room().is_err()
                    || (is_due || stopped.is_err()) && !self.is_too_late_to_save(bfs)
                {
                    checkpoints.save(bfs, context, seconds())?;
                }
            }
            stopped.and_then(|()| bfs.passes.exchange.check_room())?;
        }
        match checkpoints.map_or(Ok(()), |checkpoints| checkpoints.finish(bfs, context, seconds())) {
            Err(error) if comm.survives(&error) => {
                context
                    .progress
                    .warn(&format!("the search is finished, but that is not recorded in the work folder: {error}"));
                Ok(())
            }
            outcome => outcome,
        }
    }
}
