//! A sweep: a row for each swap, with whatever the table does not have yet.

use std::collections::{BTreeMap, VecDeque};
use std::path::Path;

use super::growing::{Autosave, SaveMode};
use super::job::Job;
use super::night::{Ending, Night};
use super::proofs::ProofFolder;
use super::rows::{row_for, swap_of};
use crate::error::Result;
use crate::puzzle::Puzzle;
use crate::search::{Choice, Conclusion, Question, Task};
use crate::table::{ExtraColumns, Row, SwapTable};

/// Past this many configurations the other facts come first, so that a census that takes all night cannot hold them up.
const QUICK_CENSUS: u64 = 100_000_000;

/// Its night's puzzles must all be swaps.
#[derive(Clone, Copy, Default)]
pub(crate) struct SweepRun<'a> {
    pub(crate) choice: Choice,
    pub(crate) with: ExtraColumns,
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

    fn save_mode(&self, night: &Night) -> SaveMode {
        let journal = || SaveMode::journal(night, (self.choice, self.with, self.proofs));
        self.table.map_or_else(journal, |path| SaveMode::Merged(path.to_owned()))
    }

    /// A table with no rows, and the columns that are asked for.
    fn none(&self) -> SwapTable {
        let mut none = SwapTable::default();
        none.require(self.with);
        none
    }

    /// Reads what is known, and fails if rows could not be added to it. It writes nothing.
    pub(crate) fn plan<'n>(&self, night: &Night<'n>) -> Result<(Vec<Job<'n>>, SwapTable)> {
        let (context, table) = (night.context, self.save_mode(night).read(&self.none(), night)?);
        table.warnings().iter().for_each(|warning| context.progress.warn(warning));
        let jobs = night.plan(|puzzle| {
            let known = table.get(swap_of(puzzle)?).filter(|_| !self.recompute || self.table.is_none());
            let has_proof =
                self.proofs.zip(known).is_some_and(|(folder, row)| ProofFolder(folder).proves(row, context));
            Ok(self.tasks(puzzle, known, has_proof))
        })?;
        Ok((jobs, table))
    }

    /// `show` gets each job's number and what was found for it.
    pub(crate) fn run(
        &self,
        night: &Night,
        (jobs, known): (&[Job], &SwapTable),
        mut show: impl FnMut(usize, &Row) -> Result<()>,
    ) -> Result<Ending> {
        let context = night.context;
        if let Some(folder) = self.proofs {
            let unproved = jobs.iter().filter(|job| job.tasks.iter().any(|task| task.question.proof));
            ProofFolder(folder).prepare(&unproved.map(|job| swap_of(job.puzzle)).collect::<Result<Vec<_>>>()?)?;
        }
        if let settled @ 1.. = jobs.iter().filter(|job| job.tasks.is_empty()).count() {
            let place = if self.table.is_some() { "the table" } else { "the work folder" };
            context.progress.note(&format!("{settled} of {} boards are already settled in {place}", jobs.len()));
        }
        let known_of = |job: &Job| known.get(job.puzzle.swap()?).cloned();
        // What is printed is all that is known. A table's file has that itself.
        let mut show = |number: usize, row: &Row| match known_of(&jobs[number]).filter(|_| self.table.is_none()) {
            Some(known) => show(number, &known.merged_with(row.clone())?),
            None => show(number, row),
        };
        for job in jobs.iter().filter(|job| job.tasks.is_empty()) {
            known_of(job).map(|row| show(job.number, &row)).transpose()?;
        }
        let table_of = |rows: &mut dyn Iterator<Item = Row>| {
            let mut table = self.none();
            for row in rows {
                table.merge_row(row)?;
            }
            Ok(table)
        };
        let parts = split_off_censuses(jobs, night)?;
        let mut halves: BTreeMap<usize, Row> = BTreeMap::new();
        let mut leftovers = Leftovers { night, jobs, waiting: VecDeque::new() };
        let work = |file: &mut Autosave<SwapTable>| {
            night.work(&parts, |job, conclusions| {
                let (row, is_finished) = row_for(job, self.proofs, self.with, conclusions, context)?;
                match halves.remove(&job.number) {
                    Some(earlier) => show(job.number, &earlier.merged_with(row.clone())?)?,
                    None if job.tasks.len() < jobs[job.number].tasks.len() => {
                        drop(halves.insert(job.number, row.clone()))
                    }
                    None => show(job.number, &row)?,
                }
                let (place, safe) = (file.add(table_of(&mut [row].into_iter())?, is_finished), file.safe());
                let whole = conclusions.iter().filter(|conclusion| conclusion.troubles.is_empty());
                leftovers.waiting.extend(whole.map(|conclusion| (place, job.number, conclusion.outline())));
                leftovers.tidy(safe);
                Ok(is_finished)
            })
        };
        let own = table_of(&mut jobs.iter().filter_map(known_of))?;
        let (ending, safe) = Autosave::during(&self.save_mode(night), own, context, work)?;
        leftovers.tidy(safe);
        Ok(ending)
    }
}

/// What searches have left in the work folder. It stays until their rows are in the table.
struct Leftovers<'a> {
    night: &'a Night<'a>,
    jobs: &'a [Job<'a>],
    /// The row's place among those to be saved, the job's number, and what was concluded.
    waiting: VecDeque<(usize, usize, Conclusion)>,
}

impl Leftovers<'_> {
    fn tidy(&mut self, safe: usize) {
        let Night { planner, context, .. } = self.night;
        while let Some((_, number, conclusion)) = self.waiting.pop_front_if(|(place, ..)| *place <= safe) {
            let outcome = planner.tidy(self.jobs[number].puzzle, &conclusion, context);
            outcome.unwrap_or_else(|error| context.progress.warn(&error.to_string()));
        }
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
