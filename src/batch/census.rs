//! A run of censuses, and where they are kept.

use std::collections::BTreeSet;
use std::path::Path;
use std::time::Duration;

use super::growing::GrowingFile;
use super::job::Job;
use super::night::{Ending, Night};
use crate::error::{Error, Result};
use crate::puzzle::Puzzle;
use crate::puzzle::answer::{Answer, Length};
use crate::solvers::{Choice, Conclusion, Listing, Question, Task};
use crate::system::control::{Context, Silent};
use crate::table::{Census, Censuses, Format, Schema, Stored, Subject};

#[derive(Clone, Copy)]
pub(crate) enum Keeping<'a> {
    Nowhere,
    /// Merged into the file, board by board. Those that it has as far as asked are skipped.
    Appended(&'a Path),
    /// In place of the file, once every board is finished.
    Replacing(&'a Path),
}

#[derive(Clone, Copy)]
pub(crate) struct CensusRun<'a> {
    pub(crate) choice: Choice,
    /// `u32::MAX` for whole censuses.
    pub(crate) max_ply: u32,
    pub(crate) schema: Schema,
    pub(crate) keeping: Keeping<'a>,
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

    /// Reads the file to be appended to, and fails if censuses could not be added to it. It writes nothing.
    pub(crate) fn plan(&self, night: &Night<'a>) -> Result<Vec<Job<'a>>> {
        let known = match self.keeping {
            Keeping::Appended(path) if !night.awaits_folder(path) => {
                Censuses::new(self.schema).read_to_extend(path, &night.context.waiter())?
            }
            _ => Censuses::new(self.schema),
        };
        known.warnings().iter().for_each(|warning| night.context.progress.warn(warning));
        night.plan(|puzzle| {
            let is_known = known.has(&self.subject(puzzle), self.max_ply)? && !self.recompute && self.listing.is_none();
            Ok(if is_known { Vec::new() } else { vec![self.task()] })
        })
    }

    /// Those that let a job be skipped.
    fn own_among(&self, known: &Censuses, jobs: &[Job]) -> Result<Censuses> {
        let skipped: BTreeSet<_> =
            jobs.iter().filter(|job| job.tasks.is_empty()).filter_map(|job| job.puzzle.swap()).collect();
        let mut own = Censuses::new(self.schema);
        let is_own = |census: &&Census| census.subject.as_swap().is_some_and(|swap| skipped.contains(&swap));
        known.all().iter().filter(is_own).try_for_each(|census| own.add(census.clone())).map(|()| own)
    }

    /// `show` gets each job's number, and its census if that was finished.
    pub(crate) fn run(
        &self,
        night: &Night,
        jobs: &[Job],
        mut show: impl FnMut(usize, Option<&Census>) -> Result<()>,
    ) -> Result<Ending> {
        let (context, progress) = (night.context, night.context.progress);
        if let known @ 1.. = jobs.iter().filter(|job| job.tasks.is_empty()).count() {
            progress.note(&format!("{known} of {} boards are already in the file", jobs.len()));
        }
        let (none, waiter) = (Censuses::new(self.schema), context.waiter());
        let mut all = none.clone();
        let mut work = |mut file: Option<&mut GrowingFile<Censuses>>| {
            night.work(jobs, |job, conclusions| {
                let (subject, mut conclusion) = (self.subject(job.puzzle), conclusions.first_mut());
                let trouble = conclusion.as_mut().and_then(|conclusion| conclusion.take_error());
                let answer = conclusion.as_ref().map_or(Answer::unknown(subject.rule), |it| goal_met(night, job, it));
                let counts = conclusion.and_then(|conclusion| conclusion.counts.as_ref());
                match &trouble {
                    Some(error @ Error::TooLarge(_)) if counts.is_none() => {
                        progress.warn(&format!("{subject} skipped: {error}"))
                    }
                    // Whoever reads the list has seen enough.
                    Some(error) if error.is_broken_pipe() => return trouble.map_or(Ok(false), Err),
                    Some(error) => progress.warn(&format!("{subject} is unfinished: {error}")),
                    None => {}
                }
                let census = counts.map(|counts| Census::new(subject.clone(), counts).meeting(answer));
                show(job.number, census.as_ref())?;
                let Some((census, counts)) = census.zip(counts) else { return Ok(false) };
                let (reached, last_ply): (u64, _) = (counts.by_ply.iter().sum(), counts.by_ply.len() - 1);
                let rest = if counts.complete { "" } else { ", and the search was ended there" };
                progress.end_board(&format!("{subject}: {reached} reachable within {last_ply} plies{rest}"));
                match &mut file {
                    Some(file) => {
                        let mut one = none.clone();
                        one.add(census)?;
                        file.add(one);
                    }
                    None => all.add(census)?,
                }
                Ok(trouble.is_none())
            })
        };
        let mut ending = match self.keeping {
            Keeping::Appended(path) => {
                let own = |known: &Censuses| self.own_among(known, jobs);
                GrowingFile::during(path, &none, own, &waiter, |file| work(Some(file)))?.0
            }
            _ => work(None)?,
        };
        if let Keeping::Replacing(path) = self.keeping {
            let is_whole = all.all().len() == jobs.len();
            if is_whole || !all.is_empty() && !path.exists() {
                match all.replace(path, &waiter) {
                    Ok(None) => {}
                    Ok(Some(backup)) => progress.warn(&format!(
                        "{} had rows that this run lacks, and is kept as {}",
                        path.display(),
                        backup.display()
                    )),
                    Err(error) => ending.lose(all.render(Format::Csv), Some(error)),
                }
            } else if !all.is_empty() {
                ending.lose(all.render(Format::Csv), None);
            }
        }
        Ok(ending)
    }
}

/// What a census shows of the goal. The bit array does not look out for one with open squares, nor did the search of a
/// first-version checkpoint, and then the bound method gets a short try.
fn goal_met(night: &Night, job: &Job, Conclusion { answer, counts, .. }: &Conclusion) -> Answer {
    const PATIENCE: Duration = Duration::from_secs(10);
    let may_hide_goal = |plies: usize| answer.plies().min().is_some_and(|least| (least as usize) < plies);
    if answer.plies().is_settled() || !counts.as_ref().is_some_and(|counts| may_hide_goal(counts.by_ply.len())) {
        return *answer;
    }
    let question = Question { lengths: Length::Plies.alone(), ..Question::default() };
    let task = Task { choice: Choice::Bound, question, counts_lines: false };
    let context = Context { work_dir: None, progress: &Silent, ..night.context.within(Some(PATIENCE)) };
    night.planner.answer(job.puzzle, &task, &context).map_or(*answer, |conclusion| conclusion.answer)
}
