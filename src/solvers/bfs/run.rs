//! The bit-array search as a solver: one wave for all that it can give, and a second for what that one missed.

use std::time::Instant;

use super::checkpoint::{Checkpoints, Manifest};
use super::engine::Engine;
use super::layers::{Shelves, check_room};
use super::listing::Lister;
use super::plan::Plan;
use super::tally::{Aim, Purpose, Tally};
use super::wave::Wave;
use crate::error::{Error, Result};
use crate::puzzle::Puzzle;
use crate::puzzle::answer::Length;
use crate::solvers::lines::{AllLines, NoMoves};
use crate::solvers::solver::{Cost, Counts, Finding, Lines, Listed, Question, Solver};
use crate::system::control::{Context, Producer};

/// Lines and lists are for an engine without a team.
impl Solver for Engine<'_> {
    fn estimate(&self, puzzle: &Puzzle, question: &Question, context: &Context) -> Result<Cost> {
        if needs_no_arrays(puzzle, question) {
            return Ok(Cost::NOTHING);
        }
        let mut cost = Plan::new(self, puzzle, aim(question), context, None)?.cost;
        if question.lines != Lines::None && question.census.is_none() {
            let least = question.hint.and_then(|hint| question.length_of_lines().of(hint)?.min()).unwrap_or(0);
            let tracing = Plan::new(self, puzzle, Aim::Ply(u32::MAX), context, None)?;
            check_room(&tracing, least, context)?;
            cost.core_seconds = cost.core_seconds.zip(tracing.cost.core_seconds).map(|(first, second)| first + second);
        }
        Ok(cost)
    }

    fn run(&self, puzzle: &Puzzle, question: &Question, context: &Context) -> Result<Finding> {
        let lister = question.listing.map(|listing| Lister::new(puzzle, listing, context));
        let traced = (question.lines != Lines::None).then(|| question.length_of_lines());
        let mut run = Pursuit { engine: self, puzzle, context, started: Instant::now(), lister, traced, lines: None };
        let (tally, mut finding) = if needs_no_arrays(puzzle, question) {
            run.finding(Tally { exhausted: true, ..Tally::at_start(puzzle) }, 0.0, None)
        } else {
            run.wave(aim(question), self.checkpoints(puzzle, question, context)?)?
        };
        if finding.cut_short.is_none() {
            finding.counts = question.census.map(|last_ply| Counts {
                by_ply: tally.counts.iter().copied().take((last_ply as usize).saturating_add(1)).collect(),
                complete: tally.exhausted && tally.ply() <= last_ply,
            });
            let started = Instant::now();
            finding.cut_short = run.make_up(question, &tally, &mut finding).err();
            finding.seconds += started.elapsed().as_secs_f64();
        }
        Ok(finding)
    }

    /// An unfinished search keeps its checkpoint.
    fn forget(&self, puzzle: &Puzzle, question: &Question, context: &Context) -> Result<()> {
        self.checkpoints(puzzle, question, context)?.iter().try_for_each(Checkpoints::forget_answer)
    }
}

impl Engine<'_> {
    /// Whether the work folder has a manifest for the question.
    pub(crate) fn has_begun(&self, puzzle: &Puzzle, question: &Question, context: &Context) -> bool {
        let alone = self.alone();
        !alone.checkpoints(puzzle, question, context).is_ok_and(|all| all.is_none_or(|found| found.saved.is_none()))
    }

    fn checkpoints<'a>(
        &'a self,
        puzzle: &Puzzle,
        question: &Question,
        context: &'a Context,
    ) -> Result<Option<Checkpoints<'a>>> {
        let open = |folder| Checkpoints::open(folder, puzzle, aim(question).purpose(), "", self.team);
        context.work_dir.as_deref().map(open).transpose()
    }
}

fn aim(question: &Question) -> Aim {
    question.census.map_or(Aim::Lengths(question.lengths), Aim::Ply)
}

/// A start with no move is all there is, however large its board.
fn needs_no_arrays(puzzle: &Puzzle, question: &Question) -> bool {
    let lists_the_rest = question.listing.is_some_and(|listing| listing.which == Listed::Unreachable);
    puzzle.is_stuck() && puzzle.goal().position().is_some() && !lists_the_rest
}

struct Pursuit<'a> {
    engine: &'a Engine<'a>,
    puzzle: &'a Puzzle,
    context: &'a Context<'a>,
    started: Instant,
    lister: Option<Lister<'a>>,
    /// The length whose lines are wanted.
    traced: Option<Length>,
    /// Those lines, or why their levels could not be kept.
    lines: Option<Result<Box<dyn AllLines>>>,
}

impl Pursuit<'_> {
    fn finding(&self, tally: Tally, seconds: f64, cut_short: Option<Error>) -> (Tally, Finding) {
        let producer = Producer::this_run(self.engine.team.size());
        let finding = Finding { producer, cut_short, ..Finding::new(tally.answer(self.puzzle), seconds) };
        (tally, finding)
    }

    /// Sends a second wave for a list or for lines that the first, which ended with `tally`, could not give.
    fn make_up(&mut self, question: &Question, tally: &Tally, finding: &mut Finding) -> Result<()> {
        let Self { engine, puzzle, context, .. } = *self;
        self.lister.iter_mut().try_for_each(|lister| lister.learn(tally.ply()))?;
        if let Some(lister) = self.lister.as_ref().filter(|lister| !lister.is_done()) {
            let (aim, latest_start) = (Aim::Ply(lister.last_ply()), lister.latest_start());
            context.progress.note(&format!("{}: searching again for the list", puzzle.title()));
            // Under a name of its own, so that the census keeps its checkpoint.
            let open = || {
                let open = |folder| Checkpoints::open(folder, puzzle, Purpose::Census, "-again", engine.team);
                context.work_dir.as_deref().map(open).transpose()
            };
            let is_too_far = |saved: &Manifest| saved.array.is_none() || saved.tally.ply() > latest_start;
            open()?
                .filter(|found| found.saved.as_ref().is_some_and(is_too_far))
                .map(Checkpoints::discard)
                .transpose()?;
            self.wave(aim, open()?)?.1.completed()?;
            open()?.map(Checkpoints::discard).transpose()?;
        }
        let Some(plies) = question.plies_of_lines(finding.answer).filter(|_| self.traced.is_some()) else {
            return Ok(());
        };
        if self.lines.is_none() && plies > 0 {
            if question.census.is_some() {
                // The census has missed them, and another solver may be quicker than a second wave.
                return Ok(());
            }
            check_room(&Plan::new(engine, puzzle, Aim::Ply(plies), context, None)?, plies, context)?;
            self.wave(Aim::Ply(plies), None)?.1.completed()?;
        }
        finding.take_lines(self.lines.take().unwrap_or_else(|| Ok(Box::new(NoMoves)))?, context)
    }

    /// An error means that the wave could not start. One that comes later is in the finding.
    fn wave(&mut self, aim: Aim, mut checkpoints: Option<Checkpoints>) -> Result<(Tally, Finding)> {
        let Self { engine, puzzle, context, started, .. } = *self;
        let title = puzzle.title();
        let (mut earlier_seconds, mut stored_cut) = (0.0, None);
        if let Some((saved, checkpoints)) = checkpoints.as_mut().and_then(|all| Some((all.saved.clone()?, all))) {
            if saved.tally.meets(aim, puzzle) {
                context.progress.note(&format!("{title}: finished by an earlier run in this work folder"));
                checkpoints.release()?;
                let (tally, finding) = self.finding(saved.tally, saved.seconds, None);
                return Ok((tally, Finding { producer: saved.producer, ..finding }));
            }
            match saved.array {
                Some((cut, _)) => {
                    context
                        .progress
                        .note(&format!("{title}: resuming from the checkpoint at ply {}", saved.tally.ply()));
                    (earlier_seconds, stored_cut) = (saved.seconds, Some(cut));
                }
                // It ended at another length than the one that is wanted now.
                None => checkpoints.saved = None,
            }
        }
        let seconds = || earlier_seconds + started.elapsed().as_secs_f64();
        let plan = Plan::new(engine, puzzle, aim, context, stored_cut)?;
        checkpoints.iter().try_for_each(|checkpoints| checkpoints.check_space(&plan))?;
        let mut wave = Wave::new(engine, puzzle, aim, &plan, context)?;

        context.progress.begin(&format!("{title} bfs"), Some(plan.last_ply));
        context.progress.mark_resumable();
        let sees_every_level = aim.purpose() == Purpose::Census && stored_cut.is_none();
        let mut shelves = self.traced.filter(|_| sees_every_level && self.lines.is_none()).map(|_| Shelves::default());
        let outcome = self.drive(&mut wave, &plan, checkpoints.as_mut(), &mut shelves, &seconds);
        if let Some(checkpoints) = checkpoints.filter(|_| outcome.is_err()) {
            // The first error is the one to report.
            let _ = checkpoints.release();
        }
        context.progress.end();
        if let Some(shelves) = shelves.filter(|_| self.has_found_lines(&wave.tally)) {
            self.lines = Some(Ok(Box::new(shelves.into_layers(wave.tables.layout, puzzle.rule()))));
        }
        match outcome {
            // A tally whose array turned out to be damaged is not worth repeating.
            Err(error @ Error::Damaged { .. }) => Err(error),
            _ => Ok(self.finding(wave.tally, seconds(), outcome.err())),
        }
    }

    fn has_found_lines(&self, tally: &Tally) -> bool {
        self.traced.and_then(|length| length.of(tally.answer(self.puzzle))).is_some_and(|span| span.is_settled())
    }

    /// Steps a wave to its end, shows each level to those who watch, and saves it on the way.
    fn drive(
        &mut self,
        wave: &mut Wave,
        plan: &Plan,
        mut checkpoints: Option<&mut Checkpoints>,
        shelves: &mut Option<Shelves>,
        seconds: &dyn Fn() -> f64,
    ) -> Result<()> {
        let context = self.context;
        // Levels are not worth the disk if they are only kept on the way.
        let room = Context { work_dir: context.work_dir.clone().filter(|_| checkpoints.is_none()), ..context.clone() };
        match &mut checkpoints {
            Some(checkpoints) => checkpoints.start(wave, plan)?,
            None => wave.begin()?,
        }
        while !wave.is_done() {
            let kept =
                shelves.as_mut().filter(|_| !self.has_found_lines(&wave.tally)).map(|all| all.keep(wave, plan, &room));
            if let Some(Err(error)) = kept {
                // A census is worth finishing without them.
                (*shelves, self.lines) = (None, Some(Err(error)));
            }
            let started = Instant::now();
            self.lister.iter().for_each(|lister| lister.before_level(wave, plan));
            let stepped =
                wave.step().and_then(|()| self.lister.iter_mut().try_for_each(|lister| lister.after_level(wave)));
            if let Some(checkpoints) = &mut checkpoints {
                let saves = match &stepped {
                    Ok(()) => !wave.is_done() && checkpoints.is_due(context, started.elapsed()),
                    Err(error) => matches!(error, Error::Stopped(_)),
                };
                // From here a list's ply could not be listed again.
                let is_too_late = |lister: &Lister| {
                    !lister.is_done() && (lister.latest_start() + 1..lister.last_ply()).contains(&wave.tally.ply())
                };
                if saves && !self.lister.as_ref().is_some_and(is_too_late) {
                    checkpoints.save(wave, context, seconds())?;
                }
            }
            stepped?;
        }
        match checkpoints.map_or(Ok(()), |checkpoints| checkpoints.finish(wave, context, seconds())) {
            Err(error) if self.engine.team.survives(&error) => {
                context
                    .progress
                    .warn(&format!("the search is finished, but that is not recorded in the work folder: {error}"));
                Ok(())
            }
            outcome => outcome,
        }
    }
}
