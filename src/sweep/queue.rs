//! The order in which a sweep's jobs are done.

use std::collections::VecDeque;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use num_traits::ToPrimitive;

use super::builder::SweepReport;
use super::status::QueueStatusWriter;
use crate::error::{Error, Result};
use crate::puzzle::Puzzle;
use crate::search::{Estimate, Lengths, Method, Part, Planner, Report, Request, WHOLE};
use crate::system::control::{BoardStart, Context, Progress, WorkLoop};

/// A request that is sure to take less processor time is done in one job.
const QUICK_SECONDS: f64 = 1.0;
/// A board is small if all threads together would be done with it in this many seconds.
const SMALL_SECONDS: f64 = 0.02;
/// Rows are entered once a whole batch is done, so a batch takes at most this many times that for each thread.
const BOARDS_PER_THREAD: usize = 2;

#[derive(Clone, Copy)]
pub(super) struct Queue<'a> {
    pub(super) puzzles: &'a [Puzzle],
    pub(super) planner: &'a Planner<'a>,
    pub(super) context: &'a Context<'a>,
    pub(super) board_time_limit: Option<Duration>,
}

/// What is asked of one board at one time.
pub(super) struct Job {
    /// Its board's place in the order asked for.
    pub(super) number: usize,
    pub(super) request: Request,
    pub(super) estimate: Estimate,
}

impl Job {
    pub(super) fn puzzle(&self) -> &Puzzle {
        self.estimate.puzzle()
    }

    /// Processor time, unless only trying will tell. A rival that gets a try may well be quicker than the estimate.
    pub(super) fn sure_seconds(&self) -> Option<f64> {
        let counts_everything = !self.puzzle().is_safe() && self.request.census == Some(WHOLE);
        let is_sure =
            |&seconds: &f64| self.estimate.rivals.is_empty() || seconds <= self.guess().max(1.0) || counts_everything;
        self.estimate.cost.core_seconds.filter(is_sure)
    }

    /// For pieces that do not slide the bound is nearly exact, so their searches grow slowly with the board.
    fn guess(&self) -> f64 {
        let (puzzle, wants_facts) = (self.puzzle(), self.request.count || self.request.census.is_some());
        if wants_facts && self.request.part != Part::Lengths
            || puzzle.start().pieces().any(|(_, piece)| piece.kind.slides())
        {
            puzzle.configurations().to_f64().unwrap_or(f64::MAX).min(1e36).powf(0.25) * 1e-3
        } else {
            puzzle.board().area() as f64 * 2e-3
        }
    }

    fn wall_seconds(&self) -> Option<f64> {
        self.sure_seconds().and(self.estimate.seconds())
    }
}

impl Queue<'_> {
    pub(super) fn job(&self, number: usize, request: Request) -> Result<Job> {
        self.planner.coordinator.turn_to(number);
        Ok(Job { number, request, estimate: self.planner.estimate(&self.puzzles[number], &request, self.context)? })
    }

    /// The jobs for each board's request, in the order to be done: every board's lengths before anything that may take
    /// long, and otherwise the cheapest first. A row is saved after each job.
    pub(super) fn jobs(&self, requests: &[Request]) -> Result<Vec<Job>> {
        let mut jobs = Vec::new();
        for (number, &request) in requests.iter().enumerate() {
            let whole = self.job(number, request)?;
            if request.lengths != Lengths::Each || whole.sure_seconds().is_some_and(|seconds| seconds <= QUICK_SECONDS)
            {
                jobs.push(whole);
                continue;
            }
            let first = self.job(number, Request { part: Part::Lengths, ..request })?;
            let rest =
                Request { part: Part::Rest, settled_by: first.estimate.method().or(request.settled_by), ..request };
            if request.defers_census(whole.puzzle()) {
                let method = if request.method == Method::Both { Method::Auto } else { request.method };
                let census = Request { method, count: false, proof: false, ..rest };
                jobs.extend([first, self.job(number, Request { census: None, ..rest })?, self.job(number, census)?]);
            } else {
                jobs.extend([first, self.job(number, rest)?]);
            }
        }
        // Whether a proof takes a search of its own shows only once the lengths are settled.
        jobs.retain(|job| !job.estimate.is_empty() || job.request.proof && job.request.part == Part::Rest);
        let mut keyed: Vec<_> = jobs
            .into_iter()
            .map(|job| (!job.request.seeks_lengths(), job.sure_seconds().unwrap_or_else(|| job.guess()), job))
            .collect();
        keyed.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
        Ok(keyed.into_iter().map(|(.., job)| job).collect())
    }

    /// Does the jobs. `enter` gets each one's report, or none if a stop came before it.
    pub(super) fn work(
        &self,
        mut jobs: Vec<Job>,
        mut enter: impl FnMut(&Job, Option<&mut Report>) -> Result<()>,
    ) -> Result<SweepReport> {
        let Self { planner, context, .. } = *self;
        // Even if it is stopped before its first search.
        context.progress.set_resumable(jobs.iter().any(|job| job.estimate.method() != Some(Method::Hashed)));
        let seconds: Vec<_> = jobs.iter().map(Job::wall_seconds).collect();
        let titles = jobs.iter().map(|job| job.puzzle().title());
        let mut status = QueueStatusWriter::new(titles.zip(seconds.iter().copied()).collect(), context);

        let (mut outcome, mut contradictions, mut ready) = (SweepReport::default(), Vec::new(), VecDeque::new());
        let mut is_unfinished = vec![false; self.puzzles.len()];
        let mut later_seconds: f64 = seconds.iter().flatten().sum();
        let mut later_unknown = seconds.iter().filter(|seconds| seconds.is_none()).count();
        for at in 0..jobs.len() {
            if ready.is_empty() {
                ready = self.run_side_by_side(&jobs[at..]).into();
            }
            let (done, later) = jobs.split_at_mut(at + 1);
            let (job, mut report) = (&done[at], ready.pop_front().flatten());
            later_seconds = (later_seconds - seconds[at].unwrap_or(0.0)).max(0.0);
            later_unknown -= usize::from(seconds[at].is_none());
            if report.is_some() || planner.coordinator.check_stop(context).is_ok() {
                let start = BoardStart {
                    number: at + 1,
                    total: seconds.len(),
                    seconds: seconds[at],
                    later_seconds,
                    later_unknown,
                };
                context.progress.begin_board(job.puzzle(), start);
                status.take_up(at);
                planner.coordinator.turn_to(job.number);
                report = report.or_else(|| Some(self.run(job)));
            }
            let entered = report.transpose().and_then(|mut report| {
                enter(job, report.as_mut())?;
                let Some(report) = report else { return Ok(false) };
                outcome.was_stopped |= report.is_stopped();
                outcome.lacked_room |= report.lacked_room();
                if job.request.part == Part::Lengths {
                    let rest = later.iter_mut().filter(|later| later.number == job.number);
                    rest.for_each(|later| later.request = later.request.after(&report));
                }
                Ok(report.unfinished.is_empty())
            });
            match entered {
                Ok(true) => status.strike_off(at),
                Ok(false) => is_unfinished[job.number] = true,
                // The other boards are still worth doing.
                Err(Error::Contradiction(cause)) => {
                    context.progress.warn(&format!("{} is left out: {cause}", job.puzzle().title()));
                    contradictions.push(job.puzzle().title());
                }
                Err(error) => return Err(error),
            }
        }
        status.close();
        outcome.unfinished = is_unfinished.into_iter().filter(|&is_so| is_so).count();
        let stop = planner.coordinator.check_stop(context).err().filter(|_| outcome.unfinished > 0);
        let contradiction = (!contradictions.is_empty())
            .then(|| Error::Contradiction(format!("results contradict each other on {}", contradictions.join(", "))));
        Ok(SweepReport { was_stopped: outcome.was_stopped || stop.is_some(), error: contradiction.or(stop), ..outcome })
    }

    fn run(&self, job: &Job) -> Result<Report> {
        self.planner
            .run(job.puzzle(), &job.request, &self.context.within(self.board_time_limit))
            .map(Report::without_levels)
    }

    /// The reports of as many of the next jobs as are small, each within an equal share of the memory, since each alone
    /// would leave most threads idle. `None` stands for one that is to be done alone after all.
    fn run_side_by_side(&self, jobs: &[Job]) -> Vec<Option<Result<Report>>> {
        let (Self { planner, context, board_time_limit, .. }, threads) = (*self, WorkLoop::workers());
        let memory = context.memory / threads as u64;
        let is_small = |job: &&Job| {
            let (Job { request, estimate, .. }, is_in_turn) =
                (job, job.request.seeks_lengths() == jobs[0].request.seeks_lengths());
            // A list is printed as it is found, and searches for lines share their files' names.
            let keeps_to_itself = request.list.is_none() && !(request.count && context.work_dir.is_some());
            let is_quick = job.sure_seconds().is_some_and(|seconds| seconds <= SMALL_SECONDS * threads as f64);
            is_quick
                && is_in_turn
                && keeps_to_itself
                && estimate.method().is_some()
                && estimate.memory() <= memory
                && !estimate.cost.on_disk
        };
        let count = jobs.iter().take(BOARDS_PER_THREAD * threads).take_while(is_small).count();
        // A board that has a checkpoint in the default folder is taken alone, so that this goes once its row is safe.
        let has_checkpoints = || context.default_dir.as_ref().is_some_and(|default| default.path.exists());
        let is_watched = context.progress.follows_every_search();
        if count.min(threads) < 2 || !planner.is_alone() || context.disk.is_some() || is_watched || has_checkpoints() {
            return Vec::new();
        }
        let context =
            &Context { memory, progress: &MessagesOnly(context.progress), default_dir: None, ..context.clone() };
        let (planner, reports) = (planner.for_threads(), (0..count).map(|_| Mutex::new(None)).collect::<Vec<_>>());
        let go_on = || context.stop.reason().is_none();
        let Ok(_) =
            WorkLoop::default().run::<_, std::convert::Infallible>(&mut vec![(); threads], count, &go_on, |(), at| {
                let report = Queue { puzzles: &[], planner: &planner(), context, board_time_limit }.run(&jobs[at]);
                if !report.as_ref().is_ok_and(Report::lacked_room) {
                    *reports[at].lock().unwrap_or_else(PoisonError::into_inner) = Some(report);
                }
                Ok(())
            });
        reports.into_iter().map(|report| report.into_inner().unwrap_or_else(PoisonError::into_inner)).collect()
    }
}

/// Passes on what is said, but not how far each search has got.
struct MessagesOnly<'a>(&'a dyn Progress);

impl Progress for MessagesOnly<'_> {
    fn note(&self, message: &str) {
        self.0.note(message);
    }

    fn warn(&self, message: &str) {
        self.0.warn(message);
    }
}
