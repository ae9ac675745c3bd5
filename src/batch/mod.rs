//! Settling boards one after another, each by the methods that it needs.

mod job;
mod shard;

use std::path::Path;
use std::time::{Duration, Instant};

pub(crate) use job::{Choice, Job, cheapest_first};
pub(crate) use shard::Shard;

use crate::error::{Error, Result};
use crate::puzzle::Puzzle;
use crate::puzzle::answer::Answer;
use crate::solvers::bfs::{Engine, Question, Report};
use crate::solvers::bound;
use crate::system::control::{Context, Producer};
use crate::system::files::durable;
use crate::table::{Method, Row, Status};

pub(crate) struct Sweep<'a> {
    pub(crate) engine: &'a Engine<'a>,
    pub(crate) context: &'a Context<'a>,
    pub(crate) proofs: Option<&'a Path>,
    pub(crate) board_time_limit: Option<Duration>,
    pub(crate) recompute: bool,
}

/// What came of one job.
#[derive(Default)]
pub(crate) struct Outcome {
    /// One for each method, to be merged.
    pub(crate) rows: Vec<Row>,
    /// Whatever kept a method from settling the board.
    pub(crate) troubles: Vec<(Method, Error)>,
}

/// What came of one method.
struct Attempt {
    answer: Answer,
    seconds: f64,
    producer: Producer,
    trouble: Option<Error>,
}

impl Sweep<'_> {
    /// Fails only where a team cannot go on. The leader's outcome is the one that counts.
    pub(crate) fn run(&self, job: &Job) -> Result<Outcome> {
        let context = Context { stop: self.context.stop.within(self.board_time_limit), ..self.context.clone() };
        let team = self.engine.team;
        let mut outcome = Outcome::default();
        if job.bound && team.is_leader() {
            outcome.add(&job.puzzle, Method::Bound, self.by_bound(&job.puzzle, &context));
        }
        if let Some(reason) = &job.refusal {
            outcome.add(&job.puzzle, Method::Bfs, Err(Error::TooLarge(reason.clone())));
        }
        if job.bfs {
            match self.by_bfs(&job.puzzle, &context) {
                Err(error) | Ok(Attempt { trouble: Some(error), .. }) if !team.survives(&error) => return Err(error),
                Err(Error::TooLarge(reason)) if job.falls_back => {
                    context.progress.note(&format!("{} is left to the bound method: bfs {reason}", job.puzzle.title()));
                    if !job.bound && team.is_leader() {
                        outcome.add(&job.puzzle, Method::Bound, self.by_bound(&job.puzzle, &context));
                    }
                }
                attempt => outcome.add(&job.puzzle, Method::Bfs, attempt),
            }
        }
        Ok(outcome)
    }

    fn by_bfs(&self, puzzle: &Puzzle, context: &Context) -> Result<Attempt> {
        if self.recompute {
            self.engine.forget_answer(puzzle, Question::Shortest, context)?;
        }
        let Report { answer, seconds, producer, cut_short, .. } =
            self.engine.run(puzzle, Question::Shortest, context)?;
        Ok(Attempt { answer, seconds, producer, trouble: cut_short })
    }

    fn by_bound(&self, puzzle: &Puzzle, context: &Context) -> Result<Attempt> {
        if self.recompute {
            bound::forget(puzzle.board(), puzzle.rule(), context)?;
        }
        let started = Instant::now();
        let finding = bound::settle(puzzle.board(), puzzle.rule(), context)?;
        let (answer, seconds) = (finding.proof.answer(), finding.earlier_seconds + started.elapsed().as_secs_f64());
        let mut trouble = finding.cut_short;
        if let Some(folder) = self.proofs {
            // A run that was cut short does not replace a proof that says more.
            let is_weaker =
                || job::read_proof(folder, puzzle).is_some_and(|old| old.answer().intersect(answer) != Some(answer));
            if answer.is_settled() || !is_weaker() {
                let written = durable::replace(&job::proof_path(folder, puzzle), finding.proof.to_string().as_bytes());
                trouble = written.err().or(trouble);
            }
        }
        if trouble.is_none() {
            trouble = bound::forget(puzzle.board(), puzzle.rule(), context).err();
        }
        Ok(Attempt { answer, seconds, producer: Producer::this_run(1), trouble })
    }
}

impl Outcome {
    /// For a job that the sweep did not get to.
    pub(crate) fn not_started(job: &Job) -> Self {
        let method = job.methods().or(job.refusal.as_ref().map(|_| Method::Bfs));
        let row = |method| Row::unanswered(job.puzzle.swap().expect("only swaps are swept"), Status::Skipped, method);
        Self { rows: method.map(row).into_iter().collect(), troubles: Vec::new() }
    }

    fn add(&mut self, puzzle: &Puzzle, method: Method, attempt: Result<Attempt>) {
        let swap = puzzle.swap().expect("only swaps are swept");
        let (row, trouble) = match attempt {
            Ok(Attempt { answer, seconds, producer, trouble }) => {
                let mut row = Row::new(swap, answer, method, seconds, producer.threads);
                row.version = Some(producer.version);
                if row.status == Status::Bounded && matches!(trouble, Some(Error::Io { .. })) {
                    row.status = Status::Failed;
                }
                (row, trouble)
            }
            Err(error) => {
                let status = if matches!(error, Error::TooLarge(_)) { Status::Skipped } else { Status::Failed };
                (Row::unanswered(swap, status, method), Some(error))
            }
        };
        self.rows.push(row);
        self.troubles.extend(trouble.map(|trouble| (method, trouble)));
    }
}
