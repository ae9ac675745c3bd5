//! Working on several small boards at once, since each alone would leave most threads idle.

use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use super::job::Job;
use crate::error::{Error, Result};
use crate::search::{Conclusion, Planner};
use crate::system::control::{Context, Progress, WorkLoop};

/// A board is small if all threads together would be done with it in this many seconds.
const SMALL_SECONDS: f64 = 0.02;
/// Rows are entered once a whole batch is done, so a batch takes at most this many times that for each thread.
const BOARDS_PER_THREAD: usize = 2;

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

/// The conclusions of as many of the next jobs as are small, each within an equal share of the memory. `None` stands
/// for one that is to be done alone after all.
pub(super) fn conclude_small(
    jobs: &[&Job],
    planner: &Planner,
    (context, board_time_limit): (&Context, Option<Duration>),
) -> Vec<Option<Result<Vec<Conclusion>>>> {
    let threads = WorkLoop::workers();
    // A board that has a checkpoint there is taken alone, so that this goes once its row is safe.
    if context.default_dir.as_ref().is_some_and(|default| default.path.exists()) {
        return Vec::new();
    }
    let (memory, progress) = (context.memory / threads as u64, &MessagesOnly(context.progress));
    let context = &Context { memory, progress, default_dir: None, ..context.clone() };
    let is_small = |job: &&&Job| {
        let cost = job.cost();
        // A list is printed as it is found, and searches for lines share their files' names.
        let keeps_to_itself = job
            .tasks
            .iter()
            .all(|task| task.question.listing.is_none() && !(task.counts_lines && context.work_dir.is_some()));
        let is_quick = job.sure_seconds().is_some_and(|seconds| seconds <= SMALL_SECONDS * threads as f64);
        is_quick && keeps_to_itself && job.method().is_some() && cost.memory <= context.memory && !cost.on_disk
    };
    let count = jobs.iter().take(BOARDS_PER_THREAD * threads).take_while(is_small).count();
    let Some(planner) = planner.for_threads().filter(|_| count.min(threads) > 1 && context.disk.is_none()) else {
        return Vec::new();
    };
    let outcomes: Vec<_> = (0..count).map(|_| Mutex::new(None)).collect();
    let go_on = || context.stop.reason().is_none();
    let Ok(_) =
        WorkLoop::default().run::<_, std::convert::Infallible>(&mut vec![(); threads], count, &go_on, |(), index| {
            let outcome = jobs[index].conclude(&planner(), &context.within(board_time_limit));
            let mut troubles = outcome.iter().flatten().flat_map(|conclusion| &conclusion.troubles);
            if !troubles.any(|(_, trouble)| matches!(trouble, Error::TooLarge(_))) {
                *outcomes[index].lock().unwrap_or_else(PoisonError::into_inner) = Some(outcome);
            }
            Ok(())
        });
    outcomes.into_iter().map(|outcome| outcome.into_inner().unwrap_or_else(PoisonError::into_inner)).collect()
}
