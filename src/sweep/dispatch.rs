//! Runs a sweep's jobs in the time slices that their [`Schedule`] gives them.
//!
//! Under MPI only the leader is here, and its clock ends a slice for all, as any one process's stop does.

use std::collections::VecDeque;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use indicatif::HumanDuration;

use super::agenda::{AgendaFile, Remaining};
use super::builder::SweepReport;
use super::queue::{Job, QUICK_SECONDS, Queue};
use super::schedule::{LEAST_SLICE, Priority, Schedule};
use crate::error::{Error, Result, StopReason};
use crate::search::{Lengths, Method, Part, Report, SpentFiles};
use crate::system::control::{BoardStart, Context, Progress, WorkLoop};

/// A board is small if all threads together would be done with it in this many seconds.
const SMALL_SECONDS: f64 = 0.02;
/// Rows are entered once a whole batch is done, so a batch takes at most this many times that for each thread.
const BOARDS_PER_THREAD: usize = 2;

/// Takes what the jobs find.
pub(super) trait Sink {
    type Found;

    /// After each time slice of a job, or with no report if a stop came before one.
    fn read(&mut self, job: &Job, report: Option<&mut Report>) -> Result<Self::Found>;

    /// A job that is finished has `spent_files`, which go once its result is safe.
    fn save(&mut self, found: Self::Found, spent_files: Option<Vec<SpentFiles>>);

    /// This run has no more to say of that board.
    fn close(&mut self, number: usize) -> Result<()>;
}

/// A job, and what its slices have come to.
struct Task {
    job: Job,
    /// The job's `wall_seconds` and `expected`, which are slow to work out.
    estimate: (Option<f64>, Duration),
    /// Its time in earlier runs, and in this one.
    earlier: Duration,
    used: Duration,
    files: Vec<SpentFiles>,
    /// The board's jobs that wait for these lengths.
    later: Vec<Task>,
}

impl Task {
    fn priority(&self) -> Priority {
        let (seeks_lengths, expected) = (self.job.request.seeks_lengths(), self.estimate.1);
        Priority { seeks_lengths, expected, taken: self.earlier.saturating_add(self.used) }
    }

    fn with_later(&self) -> impl Iterator<Item = &Self> + Clone {
        [self].into_iter().chain(&self.later)
    }

    /// What is left of its estimate. There is none once that is overrun.
    fn seconds_left(&self) -> Option<f64> {
        Some(self.estimate.0? - self.priority().taken.as_secs_f64()).filter(|&left| left >= 0.0)
    }

    fn is_whole(&self) -> bool {
        self.job.request.part == Part::Whole && self.job.request.lengths == Lengths::Each
    }

    fn remaining(&self) -> Remaining<'_> {
        Remaining { job: &self.job, taken: self.priority().taken, seconds: self.seconds_left() }
    }
}

/// What came of one time slice.
struct Attempt {
    report: Result<Report>,
    took: Duration,
    /// Whether only the end of its slice has stopped it.
    yields: bool,
}

/// The jobs that wait, in sum.
#[derive(Clone, Copy, Default)]
struct Backlog {
    jobs: isize,
    seconds: f64,
    unknown: isize,
}

impl Backlog {
    fn add(&mut self, task: &Task, times: isize) {
        for seconds in task.with_later().map(Task::seconds_left) {
            self.jobs += times;
            self.seconds = (self.seconds + times as f64 * seconds.unwrap_or(0.0)).max(0.0);
            self.unknown += times * isize::from(seconds.is_none());
        }
    }
}

pub(super) struct Dispatcher<'a> {
    queue: Queue<'a>,
    agenda: &'a mut AgendaFile,
    schedule: Schedule<Task>,
    /// Small jobs that were taken out together. One with no attempt is to be done alone after all.
    batch: VecDeque<(Task, Option<Attempt>)>,
    backlog: Backlog,
    /// For each board, its jobs that are still to end. One that ends in a contradiction stays, and so leaves it out.
    open_jobs: Vec<usize>,
    ended: usize,
    unfinished: Vec<Task>,
    is_unfinished: Vec<bool>,
    contradictions: Vec<String>,
    outcome: SweepReport,
}

impl<'a> Dispatcher<'a> {
    /// `jobs` has those of each board.
    pub(super) fn new(queue: Queue<'a>, jobs: Vec<Vec<Job>>, agenda: &'a mut AgendaFile) -> Self {
        // Even if it is stopped before its first search.
        queue.context.progress.set_resumable(jobs.iter().flatten().any(Job::may_resume));
        let (batch, backlog, ended, unfinished, contradictions, outcome) = Default::default();
        let (schedule, open_jobs, is_unfinished) = (Schedule::new(), vec![0; jobs.len()], vec![false; jobs.len()]);
        let mut this = Self {
            queue,
            agenda,
            schedule,
            batch,
            backlog,
            open_jobs,
            ended,
            unfinished,
            is_unfinished,
            contradictions,
            outcome,
        };
        jobs.into_iter().for_each(|jobs| this.admit(jobs, Duration::ZERO, Vec::new()));
        this
    }

    /// Takes the jobs of one board. The first inherits the time and the files of the job that they replace.
    fn admit(&mut self, jobs: Vec<Job>, mut used: Duration, mut files: Vec<SpentFiles>) {
        jobs.iter().for_each(|job| self.open_jobs[job.number] += 1);
        let task = |job: Job| {
            let estimate = (job.wall_seconds(), job.expected());
            let (used, files) = (std::mem::take(&mut used), std::mem::take(&mut files));
            Task { earlier: self.agenda.taken_by(&job), job, estimate, used, files, later: Vec::new() }
        };
        let mut tasks: Vec<_> = jobs.into_iter().map(task).collect();
        if tasks.first().is_some_and(|first| first.job.request.part == Part::Lengths) {
            tasks[0].later = tasks.split_off(1);
        }
        tasks.into_iter().for_each(|task| self.push(task));
    }

    fn push(&mut self, task: Task) {
        self.backlog.add(&task, 1);
        self.schedule.push(task.priority(), task);
    }

    pub(super) fn work(mut self, sink: &mut impl Sink) -> Result<SweepReport> {
        let Queue { planner, context, .. } = self.queue;
        while let Some((task, mut attempt)) = self.next() {
            self.backlog.add(&task, -1);
            if attempt.is_some() || planner.coordinator.check_stop(context).is_ok() {
                self.announce(&task);
                attempt = attempt.or_else(|| Some(self.queue.attempt(&task, self.schedule.slice(task.priority()))));
            }
            self.settle(task, attempt, sink)?;
        }
        self.agenda.update(self.unfinished.iter().map(Task::remaining));
        // Whatever the last search keeps, the next run starts with another job.
        if self.unfinished.len() > 1 {
            context.progress.set_resumable(self.unfinished.iter().any(|task| task.job.may_resume()));
        }
        let Self { is_unfinished, contradictions, outcome, .. } = self;
        let unfinished = is_unfinished.into_iter().filter(|&is_so| is_so).count();
        let stop = planner.coordinator.check_stop(context).err().filter(|_| unfinished > 0);
        let contradiction = (!contradictions.is_empty())
            .then(|| Error::Contradiction(format!("results contradict each other on {}", contradictions.join(", "))));
        let was_stopped = outcome.was_stopped || stop.is_some();
        Ok(SweepReport { unfinished, was_stopped, error: contradiction.or(stop), ..outcome })
    }

    fn next(&mut self) -> Option<(Task, Option<Attempt>)> {
        if self.batch.is_empty() {
            self.run_side_by_side();
        }
        self.batch.pop_front().or_else(|| Some((self.schedule.pop_if(|_| true)?, None)))
    }

    fn announce(&mut self, task: &Task) {
        let mut later = self.backlog;
        task.later.iter().for_each(|task| later.add(task, 1));
        let start = BoardStart {
            number: self.ended + 1,
            total: self.ended + 1 + later.jobs as usize,
            seconds: task.seconds_left(),
            later_seconds: later.seconds,
            later_unknown: later.unknown as usize,
        };
        self.queue.context.progress.begin_board(task.job.puzzle(), start);
        if self.agenda.is_due(task.seconds_left(), self.queue.context) {
            let waiting = [task].into_iter().chain(self.batch.iter().map(|(task, _)| task)).chain(self.schedule.iter());
            self.agenda.update(waiting.flat_map(Task::with_later).chain(&self.unfinished).map(Task::remaining));
            self.agenda.save(self.queue.context);
        }
        self.queue.planner.coordinator.turn_to(task.job.number);
    }

    /// Enters what came of a slice, and decides what becomes of the job.
    fn settle(&mut self, mut task: Task, attempt: Option<Attempt>, sink: &mut impl Sink) -> Result<()> {
        let (took, yields) = attempt.as_ref().map_or((Duration::ZERO, false), |it| (it.took, it.yields));
        let (number, progress) = (task.job.number, self.queue.context.progress);
        let was_misjudged = task.is_whole() && took.as_secs_f64() > QUICK_SECONDS;
        self.schedule.charge(task.priority(), took);
        task.used += took;
        let entered = self.enter(&mut task, attempt.map(|attempt| attempt.report), yields, sink);
        if yields && entered.is_ok() {
            progress.note(&format!(
                "{}: put off after {} in all",
                task.job.name(),
                HumanDuration(task.priority().taken)
            ));
            self.push(task);
        } else {
            self.ended += 1;
            std::mem::take(&mut task.later).into_iter().for_each(|later| self.push(later));
            self.open_jobs[number] -= usize::from(entered.is_ok());
            match entered {
                Ok(true) => {}
                Ok(false) => self.unfinished.push(task),
                // The other boards are still worth doing.
                Err(Error::Contradiction(cause)) => {
                    progress.warn(&format!("{} is left out: {cause}", task.job.puzzle().title()));
                    self.contradictions.push(task.job.puzzle().title());
                }
                Err(error) => return Err(error),
            }
            if self.open_jobs[number] == 0 {
                sink.close(number)?;
            }
        }
        if was_misjudged { self.split_whole_jobs() } else { Ok(()) }
    }

    /// Hands a report to the sink, and cuts the board's requests down to what it leaves. Says whether the job is done.
    fn enter(
        &mut self,
        task: &mut Task,
        report: Option<Result<Report>>,
        yields: bool,
        sink: &mut impl Sink,
    ) -> Result<bool> {
        let Some(mut report) = report.transpose()? else {
            self.is_unfinished[task.job.number] = true;
            return sink.read(&task.job, None).map(|found| sink.save(found, None)).map(|()| false);
        };
        let rest = task.job.request.after(&report);
        if yields {
            // The next slice tries all that again, and the last one tells of it.
            report.unfinished.clear();
        }
        let found = sink.read(&task.job, Some(&mut report))?;
        self.outcome.was_stopped |= report.is_stopped();
        self.outcome.lacked_room |= report.lacked_room();
        self.is_unfinished[task.job.number] |= !report.unfinished.is_empty();
        task.job.request = rest;
        task.files.push(std::mem::take(&mut report.spent_files));
        let is_finished = !yields && report.unfinished.is_empty();
        for later in task.later.iter_mut().filter(|_| !yields) {
            later.job.request = later.job.request.after(&report);
            // It would settle the lengths again before it counts.
            if is_finished && later.job.request.count && report.method() == Some(Method::Bound) {
                later.files.append(&mut task.files);
            }
        }
        sink.save(found, is_finished.then(|| std::mem::take(&mut task.files)));
        Ok(is_finished)
    }

    /// Once a job that was to be quick is not, the others that were to be may also hold up lengths for their facts.
    fn split_whole_jobs(&mut self) -> Result<()> {
        for task in self.schedule.extract(Task::is_whole) {
            self.backlog.add(&task, -1);
            let Task { job, used, files, .. } = task;
            self.open_jobs[job.number] -= 1;
            let parts = self.queue.parts(job.number, job.request)?;
            self.admit(if parts.is_empty() { vec![job] } else { parts }, used, files);
        }
        Ok(())
    }

    /// Fills the batch with as many of the next jobs as are small, and runs each within an equal share of the memory,
    /// since each alone would leave most threads idle.
    fn run_side_by_side(&mut self) {
        let (Queue { planner, context, board_time_limit, .. }, threads) = (self.queue, WorkLoop::workers());
        // A board that has a checkpoint in the default folder is taken alone, so that this goes once its row is safe.
        let has_checkpoints = || context.default_dir.as_ref().is_some_and(|default| default.path.exists());
        let is_watched = context.progress.follows_every_search();
        if threads < 2 || !planner.is_alone() || context.disk.is_some() || is_watched || has_checkpoints() {
            return;
        }
        let (memory, mut turn) = (context.memory / threads as u64, None);
        let mut is_small = |task: &Task| {
            let (job @ Job { request, estimate, .. }, is_fresh) = (&task.job, task.priority().taken.is_zero());
            // A list is printed as it is found, and searches for lines share their files' names.
            let keeps_to_itself = request.list.is_none() && !(request.count && context.work_dir.is_some());
            job.sure_seconds().is_some_and(|seconds| seconds <= SMALL_SECONDS * threads as f64)
                && is_fresh
                && *turn.get_or_insert(request.seeks_lengths()) == request.seeks_lengths()
                && keeps_to_itself
                && estimate.method().is_some()
                && estimate.memory() <= memory
                && !estimate.cost.on_disk
        };
        let tasks = std::iter::from_fn(|| self.schedule.pop_if(&mut is_small)).take(BOARDS_PER_THREAD * threads);
        let tasks: Vec<_> = tasks.collect();
        let attempts: Vec<_> = tasks.iter().map(|_| Mutex::new(None)).collect();
        let context =
            &Context { memory, progress: &MessagesOnly(context.progress), default_dir: None, ..context.clone() };
        let (planner, count) = (planner.for_threads(), if tasks.len() > 1 { tasks.len() } else { 0 });
        let go_on = || context.stop.reason().is_none();
        let Ok(_) =
            WorkLoop::default().run::<_, std::convert::Infallible>(&mut vec![(); threads], count, &go_on, |(), at| {
                let queue = Queue { puzzles: &[], planner: &planner(), context, board_time_limit };
                let attempt = queue.attempt(&tasks[at], Some(LEAST_SLICE));
                if !attempt.report.as_ref().is_ok_and(Report::lacked_room) {
                    *attempts[at].lock().unwrap_or_else(PoisonError::into_inner) = Some(attempt);
                }
                Ok(())
            });
        let attempts = attempts.into_iter().map(|it| it.into_inner().unwrap_or_else(PoisonError::into_inner));
        self.batch = tasks.into_iter().zip(attempts).collect();
    }
}

impl Queue<'_> {
    fn attempt(&self, task: &Task, slice: Option<Duration>) -> Attempt {
        let (job, started) = (&task.job, Instant::now());
        let context = self.context.within(self.board_time_limit.map(|limit| limit.saturating_sub(task.used)));
        // A list cannot be taken back, and arrays that stayed on disk would take the room of the next.
        let can_yield = job.request.list.is_none() && !(job.estimate.cost.on_disk && job.sure_seconds().is_some());
        let slice = slice.filter(|&slice| can_yield && context.stop.time_left().is_none_or(|left| slice < left));
        let report = self.planner.run(job.puzzle(), &job.request, &context.within(slice)).map(Report::without_levels);
        let took = started.elapsed();
        let is_out_of_time = |report: &Report| {
            report.unfinished.iter().any(|(.., error)| matches!(error, Error::Stopped(StopReason::TimeLimit)))
        };
        // A search with much to save stops early, by up to half its time. Any sooner, another process's limit did it.
        let yields = slice.is_some_and(|slice| took >= slice / 2)
            && report.as_ref().is_ok_and(is_out_of_time)
            && context.stop.reason().is_none();
        Attempt { report, took, yields }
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
