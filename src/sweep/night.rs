//! The loop over boards.

use std::collections::VecDeque;
use std::path::Path;
use std::time::Duration;

use super::abreast::conclude_small;
use super::job::Job;
use super::queue_status::QueueStatusWriter;
use crate::error::{Error, Result};
use crate::puzzle::Puzzle;
use crate::search::{Conclusion, Method, Planner, Task};
use crate::system::control::{BoardStart, Context};
use crate::system::storage::work_dir;

pub(crate) struct Night<'a> {
    pub(crate) puzzles: &'a [Puzzle],
    pub(crate) planner: &'a Planner<'a>,
    pub(crate) context: &'a Context<'a>,
    pub(crate) board_time_limit: Option<Duration>,
}

/// How a night went.
#[derive(Default)]
pub(crate) struct Ending {
    /// The boards that still lack something.
    pub(crate) unfinished: usize,
    /// Some search was refused, or gave up, for its size.
    pub(crate) was_cramped: bool,
    /// A stop, if only at a board's time limit, has left some board unfinished.
    pub(super) was_stopped: bool,
    /// What the run should end with: contradictions, or else a file that could not be written, or else the stop.
    pub(crate) error: Option<Error>,
    /// Results that are not in the file that they were meant for, as CSV.
    pub(crate) unsaved: Option<Vec<u8>>,
}

impl<'a> Night<'a> {
    /// Has the leader do `work`, with the rest of its team at hand. They get `None`.
    pub(crate) fn lead<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<Option<T>> {
        self.planner.coordinator.lead(self.puzzles, self.board_time_limit, self.context, work)
    }

    /// A job for each puzzle, with the tasks that `lacks` gives it.
    pub(super) fn plan(&self, lacks: impl Fn(&Puzzle) -> Result<Vec<Task<'a>>>) -> Result<Vec<Job<'a>>> {
        let job = |(number, puzzle)| Job::new(number, puzzle, lacks(puzzle)?, self.planner, self.context);
        self.puzzles.iter().enumerate().map(job).collect()
    }

    /// Whether a file is to go into the work folder, which a dry run has not created.
    pub(super) fn awaits_folder(&self, file: &Path) -> bool {
        self.context.work_dir.as_ref().is_some_and(|folder| file.starts_with(folder) && !folder.exists())
    }

    /// The space that the work folder has, or would have.
    pub(crate) fn free_space(&self) -> u64 {
        work_dir::room(self.context, 0)
    }

    /// The wall time of so much processor time.
    pub(crate) fn wall_seconds(&self, core_seconds: f64) -> f64 {
        let cores = std::thread::available_parallelism().map_or(1, usize::from).min(rayon::current_num_threads());
        core_seconds / (cores * self.planner.processes()) as f64
    }

    /// Does the jobs, cheapest first. `enter` gets a conclusion for each task, or none for a job that a stop came
    /// before. It says whether the board now has all that was asked.
    pub(super) fn work(
        &self,
        jobs: &[Job],
        mut enter: impl FnMut(&Job, &mut [Conclusion]) -> Result<bool>,
    ) -> Result<Ending> {
        let Self { planner, context, .. } = *self;
        // Even if it is stopped before its first search.
        let keeps_checkpoints = jobs.iter().any(|job| job.method() != Some(Method::Hashed));
        context.progress.set_resumable(keeps_checkpoints && context.checkpoint_dir().is_some());
        let mut queue: Vec<(f64, &Job)> =
            jobs.iter().filter(|job| !job.tasks.is_empty()).map(|job| (job.weight(), job)).collect();
        queue.sort_by(|a, b| a.0.total_cmp(&b.0));
        let seconds: Vec<_> =
            queue.iter().map(|(_, job)| job.sure_seconds().map(|seconds| self.wall_seconds(seconds))).collect();
        let titles = queue.iter().map(|(_, job)| job.puzzle.title());
        let mut queue_status = QueueStatusWriter::new(titles.zip(seconds.iter().copied()).collect(), context);

        let (mut ending, mut contradictions) = (Ending::default(), Vec::new());
        let mut later_seconds: f64 = seconds.iter().flatten().sum();
        let mut later_unknown = seconds.iter().filter(|seconds| seconds.is_none()).count();
        let (order, mut ready) = (queue.iter().map(|&(_, job)| job).collect::<Vec<_>>(), VecDeque::new());
        for (at, &job) in order.iter().enumerate() {
            if ready.is_empty() && !context.progress.follows_every_search() {
                ready = conclude_small(&order[at..], planner, (context, self.board_time_limit)).into();
            }
            let early = ready.pop_front().flatten();
            later_seconds = (later_seconds - seconds[at].unwrap_or(0.0)).max(0.0);
            later_unknown -= usize::from(seconds[at].is_none());
            let mut conclusions = Ok(Vec::new());
            if early.is_some() || planner.coordinator.check_stop(context).is_ok() {
                let start = BoardStart {
                    number: at + 1,
                    total: queue.len(),
                    seconds: seconds[at],
                    later_seconds,
                    later_unknown,
                };
                context.progress.begin_board(job.puzzle, start);
                queue_status.take_up(at);
                conclusions = early.unwrap_or_else(|| self.conclude(job));
            }
            let entered = conclusions.and_then(|mut conclusions| {
                let mut troubles = conclusions.iter().flat_map(|conclusion| &conclusion.troubles);
                let is_cramped = troubles.any(|(_, trouble)| matches!(trouble, Error::TooLarge(_)));
                let is_stopped = conclusions.iter().any(Conclusion::is_stopped);
                let is_finished = enter(job, &mut conclusions)?;
                ending.was_stopped |= is_stopped && !is_finished;
                ending.was_cramped |= is_cramped && !is_finished;
                Ok(is_finished)
            });
            // The searches of an unfinished board keep their checkpoints.
            context.default_dir.as_ref().map(|default| default.take_searches());
            match entered {
                Ok(true) => queue_status.strike_off(at),
                Ok(false) => ending.unfinished += 1,
                // The other boards are still worth their night.
                Err(Error::Contradiction(cause)) => {
                    context.progress.warn(&format!("{} is left out: {cause}", job.puzzle.title()));
                    contradictions.push(job.puzzle.title());
                }
                Err(error) => return Err(error),
            }
        }
        queue_status.close();
        let stop = planner.coordinator.check_stop(context).err().filter(|_| ending.unfinished > 0);
        let contradiction = (!contradictions.is_empty())
            .then(|| Error::Contradiction(format!("results contradict each other on {}", contradictions.join(", "))));
        Ok(Ending { was_stopped: ending.was_stopped || stop.is_some(), error: contradiction.or(stop), ..ending })
    }

    /// For a task that a job turns out to need as well. It has a board's time limit of its own.
    pub(super) fn conclude_more(&self, job: &Job, task: &Task) -> Result<Conclusion> {
        self.planner.coordinator.turn_to(job.number);
        self.planner.answer(job.puzzle, task, &self.context.within(self.board_time_limit))
    }

    fn conclude(&self, job: &Job) -> Result<Vec<Conclusion>> {
        self.planner.coordinator.turn_to(job.number);
        job.conclude(self.planner, &self.context.within(self.board_time_limit))
    }
}

impl Ending {
    /// Records that results did not reach their file. That is graver than a stop.
    pub(super) fn lose(&mut self, unsaved: Vec<u8>, error: Option<Error>) {
        self.unsaved = Some(unsaved);
        if !matches!(self.error, Some(Error::Contradiction(_))) {
            self.error = error.or(self.error.take());
        }
    }
}
