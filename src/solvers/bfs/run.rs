//! The bit-array search as a solver: one wave for all that it can give, and a second for what that one missed.

use std::time::{Duration, Instant};

use super::checkpoint::{self, Checkpoints, Manifest};
use super::engine::Engine;
use super::field::Outset;
use super::layers::{Layers, check_room};
use super::listing::Lister;
use super::plan::{Given, Plan};
use super::tally::{Aim, Purpose, Tally};
use super::wave::Wave;
use crate::error::{Error, Result};
use crate::puzzle::Puzzle;
use crate::puzzle::answer::Length;
use crate::solvers::lines::{AllLines, NoMoves};
use crate::solvers::solver::{Cost, Counts, Finding, Lines, Listed, Question, Solver};
use crate::system::control::{Context, Producer};
use crate::system::storage::Stem;

/// Names the files of a wave that keeps no checkpoints.
const SCRATCH: &str = "rookswap-scratch";

/// Lines and lists are for an engine without a team.
impl Solver for Engine<'_> {
    fn estimate(&self, puzzle: &Puzzle, question: &Question, context: &Context) -> Result<Cost> {
        if needs_no_arrays(puzzle, question) {
            return Ok(Cost::NOTHING);
        }
        let plan =
            |own_bytes| Plan::new(self, puzzle, aim(question), context, &Given { own_bytes, ..Given::default() });
        // The room that it lacks may be taken by its own checkpoint.
        let saved_bytes = || checkpoint::stem(puzzle, aim(question), "", context).map_or(0, |stem| stem.bytes());
        let mut cost = plan(0).or_else(|_| plan(saved_bytes()))?.cost;
        if question.lines != Lines::None && question.census.is_none() {
            let least = question.hint.and_then(|hint| question.length_of_lines().of(hint)?.min()).unwrap_or(0);
            let tracing = Plan::new(self, puzzle, Aim::Ply(u32::MAX), context, &Given::default())?;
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

    /// An unfinished search keeps its checkpoint. So does all in the default folder, which is of an unfinished run.
    fn forget(&self, puzzle: &Puzzle, question: &Question, context: &Context) -> Result<()> {
        let context = &Context { default_dir: None, ..context.clone() };
        self.checkpoints(puzzle, question, context)?.iter().try_for_each(Checkpoints::forget_answer)
    }
}

impl Engine<'_> {
    /// Whether the work folder has a manifest for the question.
    pub(crate) fn has_begun(&self, puzzle: &Puzzle, question: &Question, context: &Context) -> bool {
        checkpoint::stem(puzzle, aim(question), "", context)
            .is_some_and(|stem| checkpoint::manifest_path(&stem).exists())
    }

    fn checkpoints(&self, puzzle: &Puzzle, question: &Question, context: &Context) -> Result<Option<Checkpoints<'_>>> {
        Checkpoints::open(puzzle, aim(question), "", context, self.team)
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
            let aim = Aim::Ply(lister.last_ply());
            context.progress.note(&format!("{}: searching again for the list", puzzle.title()));
            // Under a name of its own, so that the census keeps its checkpoint.
            let open = || Checkpoints::open(puzzle, aim, "-again", context, engine.team);
            let is_too_far = |saved: &Manifest| {
                let is_within_level = saved.arrays.tiles.as_ref().is_some_and(|tiles| tiles.is_within_level);
                saved.arrays.are_gone() || lister.is_too_late(saved.tally.ply(), is_within_level)
            };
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
            check_room(&Plan::new(engine, puzzle, Aim::Ply(plies), context, &Given::default())?, plies, context)?;
            self.wave(Aim::Ply(plies), None)?.1.completed()?;
        }
        finding.take_lines(self.lines.take().unwrap_or_else(|| Ok(Box::new(NoMoves)))?, context)
    }

    /// An error means that the wave could not start. One that comes later is in the finding.
    fn wave(&mut self, aim: Aim, mut checkpoints: Option<Checkpoints>) -> Result<(Tally, Finding)> {
        let Self { engine, puzzle, context, started, .. } = *self;
        let (title, mut tally, mut earlier_seconds) = (puzzle.title(), Tally::at_start(puzzle), 0.0);
        let mut given = Given {
            needs_all: self.lister.as_ref().is_some_and(Lister::wants_the_unreachable),
            keeps_levels: self.lister.is_some() || self.traced.is_some(),
            ..Given::default()
        };
        if let Some((saved, checkpoints)) = checkpoints.as_mut().and_then(|all| Some((all.saved.clone()?, all))) {
            if saved.tally.meets(aim, puzzle) {
                // Lines take another wave, and may be asked for by the very run that found their length.
                if self.traced.is_none() {
                    context.progress.note(&format!("{title}: finished by an earlier run in this work folder"));
                }
                checkpoints.release()?;
                let (tally, finding) = self.finding(saved.tally, saved.seconds, None);
                return Ok((tally, Finding { producer: saved.producer, ..finding }));
            }
            if saved.arrays.are_gone() {
                // It ended at another length than the one that is wanted now.
                checkpoints.saved = None;
            } else {
                context.progress.note(&format!("{title}: resuming from the checkpoint at ply {}", saved.tally.ply()));
                (tally, earlier_seconds, given.arrays) = (saved.tally, saved.seconds, saved.arrays);
            }
        }
        let seconds = || earlier_seconds + started.elapsed().as_secs_f64();
        let scratch =
            || context.work_dir.clone().map(|folder| Stem { folder, name: SCRATCH.to_owned(), is_copy: false });
        let stem = checkpoints.as_ref().map(|checkpoints| checkpoints.stem.clone()).or_else(scratch);
        given.own_bytes = stem.as_ref().map_or(0, Stem::bytes);
        let plan = Plan::new(engine, puzzle, aim, context, &given)?;
        plan.check_disk()?;
        context.progress.begin(&format!("{title} bfs"), Some(plan.last_ply));
        context.progress.set_resumable(checkpoints.is_some());

        let outset = Outset { stem, is_kept: checkpoints.is_some(), arrays: &given.arrays, tally: &tally };
        let wave = checkpoints.iter_mut().try_for_each(|checkpoints| checkpoints.start(context));
        let wave = wave.and_then(|()| Wave::new(&plan, aim, outset)).and_then(|wave| match &checkpoints {
            Some(checkpoints) if !wave.is_consistent => Err(checkpoints.inconsistent()),
            _ => Ok(wave),
        });
        let wave = match (wave, &mut checkpoints) {
            (Err(error), Some(saved)) if !given.arrays.are_gone() => match saved.start_afresh(error, context) {
                Ok(()) => return self.wave(aim, checkpoints),
                Err(error) => Err(error),
            },
            (wave, _) => wave,
        };
        let mut outcome = wave.and_then(|mut wave| {
            let sees_every_level = aim.purpose() == Purpose::Census && given.arrays.are_gone();
            let mut layers =
                self.traced.filter(|_| sees_every_level && self.lines.is_none()).map(|_| Layers::new(&wave));
            let outcome = self.drive(&mut wave, &plan, checkpoints.as_mut(), &mut layers, &seconds);
            if let Some(layers) = layers.filter(|_| self.has_found_lines(&wave.tally)) {
                self.lines = Some(Ok(Box::new(layers)));
            }
            tally = wave.tally;
            outcome
        });
        context.progress.end();
        if let Some(checkpoints) = checkpoints.filter(|_| outcome.is_err()) {
            // The first error is the one to report.
            let _ = checkpoints.release();
            outcome = outcome.map_err(|error| checkpoints.advise(error));
        }
        match outcome {
            // A tally whose array turned out to be damaged is not worth repeating.
            Err(error @ Error::Damaged { .. }) => Err(error),
            _ => Ok(self.finding(tally, seconds(), outcome.err())),
        }
    }

    fn has_found_lines(&self, tally: &Tally) -> bool {
        self.traced.and_then(|length| length.of(tally.answer(self.puzzle))).is_some_and(|span| span.is_settled())
    }

    /// Shows the last finished level to those who watch. Levels for lines may go to the work folder of `room`.
    fn observe(&mut self, wave: &Wave, plan: &Plan, layers: &mut Option<Layers>, room: &Context) -> Result<()> {
        let wanted = layers.as_mut().filter(|_| !wave.is_done() && !self.has_found_lines(&wave.tally));
        if let Some(Err(error)) = wanted.map(|layers| layers.keep(wave, plan, room)) {
            // A census is worth finishing without them.
            (*layers, self.lines) = (None, Some(Err(error)));
        }
        self.lister.iter_mut().try_for_each(|lister| lister.observe(wave, plan))
    }

    /// Whether a run that resumed from here could no longer give the list.
    fn is_too_late_to_save(&self, wave: &Wave) -> bool {
        let (ply, is_within_level) = (wave.tally.ply(), !wave.field.is_between_levels());
        self.lister.as_ref().is_some_and(|lister| lister.is_too_late(ply, is_within_level) && ply < lister.last_ply())
    }

    /// Whether that would be so within the next level.
    fn will_be_too_late(&self, wave: &Wave) -> bool {
        self.lister.as_ref().is_some_and(|lister| lister.is_too_late(wave.tally.ply(), true))
    }

    /// Steps a wave to its end, shows each level to those who watch, and saves it on the way.
    fn drive(
        &mut self,
        wave: &mut Wave,
        plan: &Plan,
        mut checkpoints: Option<&mut Checkpoints>,
        layers: &mut Option<Layers>,
        seconds: &dyn Fn() -> f64,
    ) -> Result<()> {
        let (context, team) = (self.context, self.engine.team);
        // Levels are not worth the disk if they are only kept on the way.
        let room = Context { work_dir: context.work_dir.clone().filter(|_| checkpoints.is_none()), ..context.clone() };
        if wave.field.is_between_levels() {
            self.observe(wave, plan, layers, &room)?;
        }
        while !wave.is_done() {
            let stop = checkpoints.as_ref().map_or(context.stop.clone(), |checkpoints| checkpoints.stop(wave, context));
            let pause_at = checkpoints.as_ref().and_then(|checkpoints| checkpoints.pause_at(wave, context));
            let pauses = context.checkpoint_every != Some(Duration::ZERO) && !self.will_be_too_late(wave);
            let has_ended_level = wave.step(&stop, pause_at.filter(|_| pauses))?;
            if has_ended_level {
                self.observe(wave, plan, layers, &room)?;
            }
            if wave.is_done() {
                break;
            }
            let stopped = team.check(&stop);
            if let Some(checkpoints) = &mut checkpoints {
                checkpoints.lock_if_due(context)?;
                let is_last_chance = has_ended_level && self.will_be_too_late(wave) && stop.time_left().is_some();
                let is_due = is_last_chance || (has_ended_level || pauses) && checkpoints.is_due(wave, context);
                if wave.field.check_room().is_err() || (is_due || stopped.is_err()) && !self.is_too_late_to_save(wave) {
                    checkpoints.save(wave, context, seconds())?;
                }
            }
            stopped.and_then(|()| wave.field.check_room())?;
        }
        match checkpoints.map_or(Ok(()), |checkpoints| checkpoints.finish(wave, context, seconds())) {
            Err(error) if team.survives(&error) => {
                context
                    .progress
                    .warn(&format!("the search is finished, but that is not recorded in the work folder: {error}"));
                Ok(())
            }
            outcome => outcome,
        }
    }
}
