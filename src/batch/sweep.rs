//! A sweep: a row for each swap, with whatever the table does not have yet.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use super::growing::GrowingFile;
use super::job::Job;
use super::night::{Ending, Night};
use super::proofs::ProofFolder;
use super::rows::{row_for, swap_of};
use crate::error::{IoContext, Result};
use crate::puzzle::Puzzle;
use crate::solvers::{Choice, Question, Task};
use crate::table::{Row, Table, With};

/// Past this many configurations the other facts come first, so that a census that takes all night cannot hold them up.
const QUICK_CENSUS: u64 = 100_000_000;

/// Its night's puzzles must all be swaps.
#[derive(Clone, Copy, Default)]
pub(crate) struct SweepRun<'a> {
    pub(crate) choice: Choice,
    pub(crate) with: With,
    /// The table that grows.
    pub(crate) table: Option<&'a Path>,
    pub(crate) proofs: Option<&'a Path>,
    /// Take no notice of the rows that the table has.
    pub(crate) recompute: bool,
}

impl SweepRun<'_> {
    /// What a swap needs, given its row.
    pub(crate) fn tasks(&self, puzzle: &Puzzle, known: Option<&Row>, has_proof: bool) -> Vec<Task<'static>> {
        let (facts, hint) = (known.map(|row| row.facts.clone()).unwrap_or_default(), known.map(|row| row.answer));
        let settled_by = known.filter(|row| row.answer.is_settled()).and_then(|row| row.method);
        let shortest = Question { hint, ..Question::shortest(puzzle.rule()) };
        let needs_proof = self.proofs.is_some() && !has_proof;

        let mut halves = self.choice.halves();
        if needs_proof && halves[0] != Choice::Bound {
            halves.insert(0, Choice::Bound);
        }
        let last = halves.len() - 1;
        let tasks = halves.into_iter().enumerate().flat_map(|(at, choice)| {
            let (proof, is_chosen) = (needs_proof && at == 0, self.choice.halves().contains(&choice));
            let is_free_to_choose = choice == Choice::Auto && !Choice::auto_prefers_arrays(puzzle);
            let is_served =
                settled_by.is_some_and(|method| choice.is_served_by(method)) || is_free_to_choose && needs_proof;
            let lengths = if proof || is_chosen && !is_served { shortest.lengths } else { &[] };
            let census = (self.with.census && !facts.has_census() && at == last).then_some(u32::MAX);
            let counts_lines = self.with.solutions && facts.solutions.is_none() && is_chosen;
            let all = Task { choice, question: Question { lengths, proof, census, ..shortest }, counts_lines };
            if census.is_some() && is_free_to_choose && puzzle.configurations() > QUICK_CENSUS.into() {
                let census_alone =
                    Task { question: Question { lengths: &[], ..all.question }, counts_lines: false, ..all };
                return vec![Task { question: Question { census: None, ..all.question }, ..all }, census_alone];
            }
            vec![all]
        });
        tasks
            .filter(|task| !task.question.lengths.is_empty() || task.question.census.is_some() || task.counts_lines)
            .collect()
    }

    /// Reads the table, and fails if rows could not be added to it. It writes nothing.
    pub(crate) fn plan<'n>(&self, night: &Night<'n>) -> Result<Vec<Job<'n>>> {
        let context = night.context;

        let table = self
            .table
            .filter(|table| !night.awaits_folder(table))
            .map(Table::read_to_extend)
            .transpose()?
            .unwrap_or_default();
        table.warnings().iter().for_each(|warning| context.progress.warn(warning));
        night.plan(|puzzle| {
            let known = table.get(swap_of(puzzle)?).filter(|_| !self.recompute);
            let has_proof =
                self.proofs.zip(known).is_some_and(|(folder, row)| ProofFolder(folder).proves(row, context));
            Ok(self.tasks(puzzle, known, has_proof))
        })
    }

    /// `show` gets each job's number and what was found for it.
    pub(crate) fn run(
        &self,
        night: &Night,
        jobs: &[Job],
        mut show: impl FnMut(usize, &Row) -> Result<()>,
    ) -> Result<Ending> {
        let context = night.context;
        self.proofs.iter().try_for_each(|folder| fs::create_dir_all(folder).on("create the folder", folder))?;
        if let settled @ 1.. = jobs.iter().filter(|job| job.tasks.is_empty()).count() {
            context.progress.note(&format!("{settled} of {} boards are already settled in the table", jobs.len()));
        }
        let mut none = Table::default();
        none.require(self.with);
        let mut file = self.table.map(|path| GrowingFile::new(path, none));
        let parts = split_off_censuses(jobs, night)?;
        let mut halves: BTreeMap<usize, Row> = BTreeMap::new();
        let mut ending = night.work(&parts, |job, conclusions| {
            let (row, is_finished) = row_for(job, self.proofs, self.with, conclusions, context)?;
            match halves.remove(&job.number) {
                Some(earlier) => show(job.number, &earlier.merged_with(row.clone())?)?,
                None if job.tasks.len() < jobs[job.number].tasks.len() => drop(halves.insert(job.number, row.clone())),
                None => show(job.number, &row)?,
            }
            let mut is_safe = true;
            if let Some(file) = &mut file {
                file.unsaved.merge_row(row)?;
                // After a stop, the rows of all the boards that are left are written at once.
                is_safe = !conclusions.is_empty() && file.save(context)?;
            }
            for conclusion in conclusions.iter().filter(|conclusion| is_safe && conclusion.troubles.is_empty()) {
                night
                    .planner
                    .tidy(job.puzzle, conclusion, context)
                    .unwrap_or_else(|error| context.progress.warn(&error.to_string()));
            }
            Ok(is_finished)
        })?;
        file.into_iter().for_each(|file| file.close(&mut ending));
        Ok(ending)
    }
}

/// A census that is a task apart becomes a job apart. The swap's row is then saved without it, and the other swaps get
/// their lengths before it starts.
fn split_off_censuses<'a>(jobs: &[Job<'a>], night: &Night) -> Result<Vec<Job<'a>>> {
    let mut parts = Vec::new();
    for job in jobs {
        match &job.tasks[..] {
            [others @ .., census]
                if !others.is_empty() && census.question.lengths.is_empty() && !census.counts_lines =>
            {
                for tasks in [others, &[*census]] {
                    parts.push(Job::new(job.number, job.puzzle, tasks.to_vec(), night.planner, night.context)?);
                }
            }
            _ => parts.push(job.clone()),
        }
    }
    Ok(parts)
}
