//! A run of censuses, and where they are kept.

use std::path::Path;
use std::time::Duration;

use super::growing::{Autosave, SaveMode};
use super::job::Job;
use super::night::{Ending, Night};
use crate::error::{Error, Result};
use crate::puzzle::Puzzle;
use crate::puzzle::answer::Length;
use crate::search::{BfsSolver, Choice, Conclusion, Listing, Planner, Question, Task};
use crate::system::control::{Context, Silent};
use crate::table::{Census, Censuses, Schema, Subject};

/// So much processor time goes to counting the smallest of a file's boards again, as a check on it.
const RECOUNT_SECONDS: f64 = 0.5;

#[derive(Clone, Copy)]
pub(crate) struct CensusRun<'a> {
    pub(crate) choice: Choice,
    /// `u32::MAX` for whole censuses.
    pub(crate) max_ply: u32,
    pub(crate) schema: Schema,
    /// The file that grows.
    pub(crate) out: Option<&'a Path>,
    /// Start that file afresh.
    pub(crate) replaces: bool,
    /// The name of the puzzle, if it came from a file. Otherwise the night's puzzles are swaps.
    pub(crate) puzzle_name: Option<&'a str>,
    pub(crate) listing: Option<Listing<'a>>,
    /// Take no notice of the censuses that the file has.
    pub(crate) recompute: bool,
}

impl<'a> CensusRun<'a> {
    pub(crate) fn task(&self) -> Task<'a> {
        let question = Question { census: Some(self.max_ply), listing: self.listing, ..Question::default() };
        Task { choice: self.choice, question, counts_lines: false }
    }

    fn subject(&self, puzzle: &Puzzle) -> Subject {
        match puzzle.swap().filter(|_| self.puzzle_name.is_none()) {
            Some(swap) => Subject::swap(swap),
            None => Subject::puzzle(self.puzzle_name.unwrap_or_default(), puzzle),
        }
    }

    fn save_mode(&self, night: &Night) -> SaveMode {
        match self.out {
            Some(path) if self.replaces => SaveMode::Replacing(path.to_owned()),
            Some(path) => SaveMode::Merged(path.to_owned()),
            None if self.listing.is_some() => SaveMode::Nowhere,
            None => SaveMode::journal(night, (self.schema, self.max_ply, self.choice, self.puzzle_name)),
        }
    }

    /// Reads what is known, and fails if censuses could not be added to it. It writes nothing.
    pub(crate) fn plan(&self, night: &Night<'a>) -> Result<(Vec<Job<'a>>, Censuses)> {
        let none = Censuses::new(self.schema);
        let known = self.save_mode(night).read(&none, night)?;
        known.warnings().iter().for_each(|warning| night.context.progress.warn(warning));
        let known = if self.recompute && self.out.is_some() || self.listing.is_some() { none } else { known };
        let jobs = night.plan(|puzzle| {
            Ok(match known.reaching(&self.subject(puzzle), self.max_ply) {
                None => vec![self.task()],
                Some(census) if self.schema == Schema::Summary || census.knows_goal_of(puzzle) => Vec::new(),
                // A puzzle's shortest line may lie far beyond its first plies.
                Some(census) if self.puzzle_name.is_some() && census.is_partial(self.schema) => {
                    vec![Self { max_ply: census.last_ply(), ..*self }.task()]
                }
                Some(_) => vec![goal_task()],
            })
        })?;
        Ok((jobs, known))
    }

    /// `show` gets each job's number, and its census if that was finished.
    pub(crate) fn run(
        &self,
        night: &Night,
        (jobs, known): (&[Job], &Censuses),
        mut show: impl FnMut(usize, Option<&Census>) -> Result<()>,
    ) -> Result<Ending> {
        let (none, progress) = (Censuses::new(self.schema), night.context.progress);
        let known_of = |job: &Job| {
            let is_counted = job.tasks.iter().all(|task| task.question.census.is_none());
            known.reaching(&self.subject(job.puzzle), self.max_ply).filter(|_| is_counted)
        };
        let (mut own, mut skipped) = (none.clone(), Vec::new());
        for (job, census) in jobs.iter().filter_map(|job| Some((job, known_of(job)?))) {
            job.tasks.is_empty().then(|| show(job.number, Some(census))).transpose()?;
            own.add(census.clone())?;
            skipped.push(job.puzzle);
        }
        if !skipped.is_empty() {
            let place = if self.out.is_some() { "the file" } else { "the work folder" };
            progress.note(&format!("{} of {} boards are already in {place}", skipped.len(), jobs.len()));
        }
        let keep = |file: &mut Autosave<Censuses>, census: &Census, is_finished| {
            let mut one = none.clone();
            one.add(census.clone()).map(|()| file.add(one, is_finished))
        };
        // A journal that stays does no harm.
        let tidy = |job: &Job, of_goal: &Conclusion| _ = night.planner.tidy(job.puzzle, of_goal, night.context);
        let work = |file: &mut Autosave<Censuses>| {
            self.recount(skipped, night.context).iter().try_for_each(|census| keep(file, census, false).map(drop))?;
            night.work(jobs, |job, conclusions| {
                let Some(conclusion) = conclusions.first_mut() else { return show(job.number, None).map(|()| false) };
                let mut trouble = conclusion.take_error();
                tidy(job, conclusion);
                let mut census = self.counted(job, conclusion, night.context).or_else(|| known_of(job).cloned());
                if let Some(found) = &mut census {
                    let is_met = found.meet(job.puzzle, conclusion.answer)?;
                    if !is_met && self.schema == Schema::ByPly && trouble.is_none() {
                        // The bit array does not look out for a goal with open squares. Its counts are saved first.
                        keep(file, found, false)?;
                        let mut of_goal = night.conclude_more(job, &goal_task())?;
                        tidy(job, &of_goal);
                        trouble = if found.meet(job.puzzle, of_goal.answer)? { None } else { of_goal.take_error() };
                    }
                    keep(file, found, trouble.is_none())?;
                }
                let subject = self.subject(job.puzzle);
                match (&trouble, &census) {
                    // Whoever reads the list has seen enough.
                    (Some(error), _) if error.is_broken_pipe() => return trouble.map_or(Ok(false), Err),
                    (Some(error @ Error::TooLarge(_)), None) => progress.warn(&format!("{subject} skipped: {error}")),
                    (Some(error), Some(_)) if self.listing.is_none() => {
                        progress.warn(&format!("{subject} lacks its goal_ply: {error}"))
                    }
                    (Some(error), _) => progress.warn(&format!("{subject} is unfinished: {error}")),
                    (None, _) => {}
                }
                show(job.number, census.as_ref()).map(|()| census.is_some() && trouble.is_none())
            })
        };
        Ok(Autosave::during(&self.save_mode(night), own, night.context, work)?.0)
    }

    fn counted(&self, job: &Job, conclusion: &Conclusion, context: &Context) -> Option<Census> {
        let (subject, counts) = (self.subject(job.puzzle), conclusion.counts.as_ref()?);
        let (reached, last_ply): (u64, _) = (counts.by_ply.iter().sum(), counts.by_ply.len() - 1);
        let rest = if counts.complete { "" } else { ", and the search was ended there" };
        context.progress.end_board(&format!("{subject}: {reached} reachable within {last_ply} plies{rest}"));
        Some(Census::new(subject, counts))
    }

    /// Nothing in a file shows that one count was changed, so those that cost next to nothing are counted again.
    fn recount(&self, mut puzzles: Vec<&Puzzle>, context: &Context) -> Vec<Census> {
        let (planner, task) = (Planner::new(BfsSolver::default(), false), self.task());
        let limit = Some(Duration::from_secs_f64(4.0 * RECOUNT_SECONDS));
        let context = Context { progress: &Silent, ..context.without_folder().within(limit) };
        let mut spent = 0.0;
        puzzles.sort_by_cached_key(|puzzle| puzzle.configurations());
        let count = |puzzle: &Puzzle| {
            spent += Job::new(0, puzzle, vec![task], &planner, &context).ok()?.sure_seconds()?;
            let conclusion = (spent <= RECOUNT_SECONDS).then(|| planner.answer(puzzle, &task, &context))?.ok()?;
            let mut census = Census::new(self.subject(puzzle), conclusion.counts.as_ref()?);
            census.meet(puzzle, conclusion.answer).ok().map(|_| census)
        };
        puzzles.into_iter().filter(|_| self.out.is_some()).map_while(count).collect()
    }
}

fn goal_task() -> Task<'static> {
    let question = Question { lengths: Length::Plies.alone(), ..Question::default() };
    Task { choice: Choice::Quickest, question, counts_lines: false }
}
