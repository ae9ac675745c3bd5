//! A sweep from its plan to its file.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use xxhash_rust::xxh3::xxh3_64;

use super::autosave::{Autosave, Files};
use super::builder::{Sweep, SweepReport};
use super::list::ListWriter;
use super::queue::{Job, Queue};
use crate::error::{Error, Result};
use crate::output::{Content, Output, destination};
use crate::puzzle::{ListedPosition, Puzzle};
use crate::search::{Estimate, Report, Request};
use crate::system::control::Context;
use crate::system::files::place;
use crate::system::storage::work_dir;
use crate::table::{Format, Stored, TableContents};

/// What a sweep fills: a table of swaps, or censuses.
pub(super) trait Results: Stored + Send + Into<TableContents> {
    /// With nothing in it, but the columns that are asked for.
    fn none(sweep: &Sweep) -> Self;

    fn csv_header(sweep: &Sweep) -> String;

    /// What it has of one puzzle.
    fn of(&self, sweep: &Sweep, puzzle: &Puzzle) -> Result<Self>;

    /// That, as lines under the header.
    fn csv_lines(&self, sweep: &Sweep, puzzle: &Puzzle) -> String;

    /// What is still to be asked about a puzzle.
    fn lacks(&self, sweep: &Sweep, puzzle: &Puzzle, context: &Context) -> Result<Request>;

    /// What a job has found, given its report, or none if a stop came before it. It tells of what is unfinished.
    fn found(&self, sweep: &Sweep, job: &Job, report: Option<&mut Report>, context: &Context) -> Result<Self>;

    /// Results to hold against those that a file has of these puzzles.
    fn spot_checks(_sweep: &Sweep, _puzzles: Vec<&Puzzle>, _queue: &Queue) -> Vec<Self> {
        Vec::new()
    }
}

impl Sweep {
    /// Where the results are kept, what is known of the queue's puzzles, and what each lacks. It writes nothing.
    fn plan<R: Results>(&self, queue: &Queue, out: Option<&Path>) -> Result<(Files, R, Vec<Request>)> {
        let (Queue { puzzles, planner, context, .. }, none) = (*queue, R::none(self));
        let out = out.filter(|path| !place::is_stream(path));
        let is_afresh = planner.recompute || self.replaces;
        let needs_journal = self.request.list.is_none() && if out.is_some() { is_afresh } else { puzzles.len() > 1 };
        let journal = context.checkpoint_dir().filter(|_| needs_journal).map(|folder| {
            let titles: Vec<_> = puzzles.iter().map(Puzzle::title).collect();
            let key = (self.request, self.is_summary, &self.puzzle_file, &self.proofs, is_afresh, self.replaces);
            let hash = xxh3_64(format!("{key:?} {:?} {titles:?}", out.and_then(Path::file_name)).as_bytes());
            folder.join(format!("finished-{hash:016x}.csv"))
        });
        let mut known = journal.as_ref().and_then(|path| none.read_like(path).ok()).unwrap_or_else(|| none.clone());
        let resumes = known.len() > 0;
        // A dry run has not created the work folder.
        let awaits_folder =
            |path: &&Path| context.work_dir.as_ref().is_some_and(|it| path.starts_with(it) && !it.exists());
        let replaces = self.replaces && !resumes;
        if let Some(path) = out.filter(|path| !replaces && !awaits_folder(path)) {
            let file = none.read_to_extend(path, &context.waiter())?;
            file.clone().into().warnings().iter().for_each(|warning| context.progress.warn(warning));
            known = if is_afresh || self.request.list.is_some() { known } else { file };
        }
        let mut own = none;
        for puzzle in puzzles {
            own.absorb(&known.of(self, puzzle)?);
        }
        let requests = puzzles.iter().map(|puzzle| own.lacks(self, puzzle, context)).collect::<Result<_>>()?;
        Ok((Files { out: out.map(Path::to_owned), replaces, journal, resumes }, own, requests))
    }

    pub(super) fn estimates<R: Results>(&self, queue: &Queue, out: Option<&Path>) -> Result<Vec<Estimate>> {
        let (.., requests) = self.plan::<R>(queue, out)?;
        requests.into_iter().enumerate().map(|(number, request)| Ok(queue.job(number, request)?.estimate)).collect()
    }

    pub(super) fn fill_with<R: Results>(&self, queue: &Queue, out: Option<&Path>) -> Result<SweepReport> {
        // Every output is opened first, so that a bad path costs no night.
        let (context, inputs) = (queue.context, self.puzzle_file.as_slice());
        let content = R::none(self).into().schema().into();
        let output = match (out, self.format) {
            (Some(path), _) if place::is_stream(path) => {
                Some(Output::open_within(path, content, inputs, context.waiter())?)
            }
            (Some(path), None) => destination::check(path, content, inputs).map(|()| None)?,
            (Some(path), Some(Format::Csv)) => {
                destination::check(path, Content::TableUnderAnyName, inputs).map(|()| None)?
            }
            (Some(_), Some(_)) => return Err(Error::input(format!("--out would be {}", destination::NAME_IT_CSV))),
            (None, _) => None,
        };
        let list = ListWriter::open(self, queue, out)?;
        let take =
            |listed: &ListedPosition| list.as_ref().map_or_else(|| (context.list)(listed), |list| list.add(listed));
        let queue = &Queue { context: &Context { list: &take, ..context.clone() }, ..*queue };

        let (files, mut known, requests) = self.plan::<R>(queue, out)?;
        let jobs = queue.jobs(&requests)?;
        self.prepare_proofs(&jobs)?;
        let mut jobs_left = vec![0; queue.puzzles.len()];
        jobs.iter().for_each(|job| jobs_left[job.number] += 1);
        let settled: Vec<_> = queue.puzzles.iter().enumerate().filter(|&(number, _)| jobs_left[number] == 0).collect();
        if !settled.is_empty() {
            let place = match content {
                _ if files.journal.is_some() => "in the work folder",
                Content::Table => "settled in the table",
                _ => "in the file",
            };
            context.progress.note(&format!("{} of {} boards are already {place}", settled.len(), jobs_left.len()));
        }
        let is_text = |output: &Output| output.is_terminal() && content == Content::Table;
        let format =
            self.format.unwrap_or(if output.as_ref().is_some_and(is_text) { Format::Text } else { Format::Csv });
        let mut printer = InOrder { output, is_live: format == Format::Csv, next: 0, waiting: BTreeMap::new() };
        printer.print(&R::csv_header(self))?;
        settled.iter().try_for_each(|&(number, puzzle)| printer.add(number, known.csv_lines(self, puzzle)))?;

        let mut outcome = Autosave::during(&files, known.clone(), context, |file| {
            let checked = settled.iter().map(|&(_, puzzle)| puzzle).filter(|_| files.out.is_some() && !files.resumes);
            R::spot_checks(self, checked.collect(), queue).into_iter().for_each(|result| file.add(result, None));
            let outcome = queue.work(jobs, |job, mut report| {
                let found = known.found(self, job, report.as_deref_mut(), context)?;
                // A file has the clashes of its own rows to report.
                known.absorb(&found).into_iter().next().filter(|_| files.out.is_none()).map_or(Ok(()), Err)?;
                let finished = report.filter(|report| report.unfinished.is_empty());
                file.add(found, finished.map(|report| std::mem::take(&mut report.spent_files)));
                jobs_left[job.number] -= 1;
                if jobs_left[job.number] > 0 {
                    Ok(())
                } else {
                    printer.add(job.number, known.csv_lines(self, job.puzzle()))
                }
            })?;
            // Before the work folder is cleared.
            printer.finish(|| known.clone().into().render(format)).map(|()| outcome)
        })?;
        let list_error = list.filter(|_| outcome.unfinished == 0).and_then(|list| list.finish(self.replaces).err());
        context.advise(outcome.lacked_room, matches!(outcome.error, Some(Error::Stopped(_))));
        if let Some(folder) = leftovers(context).filter(|_| outcome.unfinished == 0) {
            context
                .progress
                .note(&format!("{} holds the work of other runs; delete it to free the space", folder.display()));
        }
        (outcome.table, outcome.error) = (Some(known.into().into()), outcome.error.or(list_error));
        Ok(outcome)
    }
}

/// The default folder, if it is there though no run is at it. A stopped run with another request may want it.
fn leftovers<'a>(context: &'a Context) -> Option<&'a PathBuf> {
    let folder = &context.default_dir.as_ref()?.path;
    (folder.read_dir().ok()?.next().is_some() && work_dir::holders(folder).is_empty()).then_some(folder)
}

/// Prints in the order asked for, while the work goes cheapest first.
struct InOrder<'a> {
    output: Option<Output<'a>>,
    /// Each board goes out as soon as all before it have. Formats other than CSV need all rows first.
    is_live: bool,
    next: usize,
    waiting: BTreeMap<usize, String>,
}

impl InOrder<'_> {
    fn print(&mut self, text: &str) -> Result<()> {
        self.output.iter_mut().filter(|_| self.is_live).try_for_each(|output| output.print(text))
    }

    fn add(&mut self, number: usize, text: String) -> Result<()> {
        self.waiting.insert(number, text);
        while let Some(text) = self.waiting.remove(&self.next) {
            self.print(&text)?;
            self.next += 1;
        }
        Ok(())
    }

    /// Prints what still waits, whatever is missing before it, or else the `whole`.
    fn finish(self, whole: impl FnOnce() -> Vec<u8>) -> Result<()> {
        let Some(mut output) = self.output else { return Ok(()) };
        output.print(if self.is_live { self.waiting.into_values().collect::<String>().into() } else { whole() })?;
        output.finish()
    }
}
