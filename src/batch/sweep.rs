//! A sweep: a row for each swap, with whatever the table does not have yet.

use std::fs;
use std::path::Path;

use num_bigint::BigUint;

use super::growing::GrowingFile;
use super::job::Job;
use super::night::{Ending, Night};
use super::proofs::ProofFolder;
use crate::error::{Error, IoContext, Result};
use crate::puzzle::answer::Span;
use crate::puzzle::{Puzzle, Swap};
use crate::solvers::{Choice, Conclusion, Method, Question, Task};
use crate::system::control::Context;
use crate::table::{Facts, Row, Status, Table, With};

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
        let mut ending = night.work(jobs, |job, conclusions| {
            let (row, is_finished) = self.row(job, conclusions, context)?;
            show(job.number, &row)?;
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

    /// All that a job has found, and whether that is all that was asked. It writes the proof, and tells of the rest.
    fn row(&self, job: &Job, conclusions: &mut [Conclusion], context: &Context) -> Result<(Row, bool)> {
        let swap = swap_of(job.puzzle)?;
        let mut row = Row::of_facts(swap, Facts::default());
        if conclusions.is_empty() {
            let method = job.method().or(job.prospects.first().map(|prospect| prospect.method));
            let lacks_lengths = job.tasks.iter().any(|task| !task.question.lengths.is_empty());
            return Ok((
                method.filter(|_| lacks_lengths).map_or(row, |method| Row::unanswered(swap, Status::Skipped, method)),
                false,
            ));
        }
        let mut is_finished = true;
        for (task, conclusion) in job.tasks.iter().zip(&mut *conclusions) {
            if let Some((folder, proof)) = self.proofs.zip(conclusion.proof.as_ref()) {
                conclusion.troubles.extend(ProofFolder(folder).put(proof).err().map(|error| (Method::Bound, error)));
            }
            let has_lengths = task.question.lengths_are_settled_by(conclusion.answer);
            for (method, trouble) in &conclusion.troubles {
                let what = match trouble {
                    Error::TooLarge(_) | Error::Stopped(_) if has_lengths => "left a fact unknown",
                    Error::TooLarge(_) if *method == Method::Bfs => "skipped",
                    Error::TooLarge(_) | Error::Stopped(_) => "left bounded",
                    _ => "failed",
                };
                context.progress.warn(&format!("{swap} {method} {what}: {trouble}"));
                is_finished &= what == "left a fact unknown";
            }
            is_finished &= has_lengths;
            row = row.merged_with(row_of(swap, task, conclusion))?;
        }
        if row.answer.plies() == Span::Impossible && self.with.solutions {
            row.facts.solutions = Some(BigUint::ZERO);
        }
        let asked = With {
            census: job.tasks.iter().any(|task| task.question.census.is_some()),
            solutions: job.tasks.iter().any(|task| task.counts_lines),
        };
        if conclusions.iter().any(|conclusion| conclusion.producer.is_some()) {
            context.progress.end_board(&summary(&row, conclusions));
        }
        is_finished &= row.facts.has(asked);
        Ok((row, is_finished))
    }
}

fn swap_of(puzzle: &Puzzle) -> Result<Swap> {
    puzzle.swap().ok_or_else(|| Error::input(format!("{} is no swap, and a table holds only swaps", puzzle.title())))
}

fn row_of(swap: Swap, task: &Task, conclusion: &Conclusion) -> Row {
    let census = conclusion.counts.as_ref().map(Facts::of_census).unwrap_or_default();
    let facts = Facts { solutions: conclusion.solutions.as_ref().map(|(count, _)| count.clone()), ..census };
    let (answer, trouble) = (conclusion.answer, conclusion.troubles.last());
    let has_failed = trouble.is_some_and(|(_, trouble)| !matches!(trouble, Error::TooLarge(_) | Error::Stopped(_)));
    let tried = conclusion.method.or(trouble.map(|&(method, _)| method)).unwrap_or(Method::Bound);
    let row = match &conclusion.producer {
        // The lengths that a search for facts has met are held against the table's, but take no credit.
        _ if task.question.lengths.is_empty() && facts == Facts::default() => return Row::of_facts(swap, facts),
        _ if task.question.lengths.is_empty() => return Row::of_facts(swap, facts).met_with(answer),
        None => Row::unanswered(swap, if has_failed { Status::Failed } else { Status::Skipped }, tried),
        Some(producer) => {
            let mut row = Row::new(swap, answer, tried, conclusion.seconds, producer.threads);
            row.version = Some(producer.version.clone());
            row.method = row.method.filter(|_| conclusion.method.is_some() || !answer.is_settled());
            row.status = if row.status == Status::Bounded && has_failed { Status::Failed } else { row.status };
            row
        }
    };
    row.with_facts(facts)
}

/// As in `4x4 alternating: w 18, b 19 by bfs; 4030 shortest lines by bound`.
fn summary(row: &Row, conclusions: &[Conclusion]) -> String {
    let Facts { reachable, max_ply, solutions, .. } = &row.facts;
    let counters: Vec<String> =
        conclusions.iter().filter_map(|it| Some(it.solutions.as_ref()?.1?.to_string())).collect();
    let by = |methods: String| if methods.is_empty() { methods } else { format!(" by {methods}") };
    let parts = [
        row.seconds.map(|_| format!("{}{}", row.answer, by(row.method.iter().map(Method::to_string).collect()))),
        reachable.as_ref().zip(*max_ply).map(|(reachable, ply)| format!("{reachable} reachable within {ply} plies")),
        solutions.as_ref().map(|count| format!("{count} shortest lines{}", by(counters.join(" and ")))),
    ];
    let parts: Vec<String> = parts.into_iter().flatten().collect();
    format!("{}: {}", row.swap, if parts.is_empty() { "nothing new".to_owned() } else { parts.join("; ") })
}
