//! A sweep from its plan to its file.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use xxhash_rust::xxh3::xxh3_64;

use super::agenda::AgendaFile;
use super::autosave::{Autosave, Files};
use super::builder::{Sweep, SweepReport};
use super::dispatch::{Dispatcher, Sink};
use super::list;
use super::queue::{Job, Queue};
use crate::error::{Error, Result};
use crate::output::{Content, Output, destination};
use crate::puzzle::{ListedPosition, Puzzle};
use crate::search::{Estimate, Lengths, Report, Request, SpentFiles};
use crate::system::control::Context;
use crate::system::files::place;
use crate::system::storage::work_dir;
use crate::table::{Format, Stored, TableContents};

/// What a sweep fills: a table, or censuses.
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
        let journal = context.checkpoint_dir().filter(|_| needs_journal);
        let journal = journal.map(|folder| folder.join(self.journal_name(puzzles, out, is_afresh)));
        let known = journal.as_ref().and_then(|path| none.read_like(path).ok()).unwrap_or_else(|| none.clone());
        let resumes = known.len() > 0;
        // A dry run has not created the work folder.
        let awaits_folder =
            |path: &&Path| context.work_dir.as_ref().is_some_and(|it| path.starts_with(it) && !it.exists());
        let replaces = self.replaces && !resumes;
        let file = out.filter(|path| !replaces && !awaits_folder(path));
        let file = file.map(|path| none.read_to_extend(path, &context.waiter())).transpose()?;
        let known = file.as_ref().filter(|_| !is_afresh && self.request.list.is_none()).unwrap_or(&known);
        let mut own = none;
        for puzzle in puzzles {
            own.absorb(&known.of(self, puzzle)?);
        }
        file.into_iter().for_each(|file| file.into().warnings().iter().for_each(|it| context.progress.warn(it)));
        let requests = puzzles.iter().map(|puzzle| own.lacks(self, puzzle, context)).collect::<Result<_>>()?;
        Ok((Files { out: out.map(Path::to_owned), replaces, journal, resumes }, own, requests))
    }

    /// Two runs share a journal only if they ask the same of the same puzzles, for the same files.
    fn journal_name(&self, puzzles: &[Puzzle], out: Option<&Path>, is_afresh: bool) -> String {
        let Request { method, census, count, .. } = self.request;
        let text = |path: Option<&Path>| path.map(|path| path.to_string_lossy().into_owned());
        let paths = [self.proofs.as_deref(), out.and_then(Path::file_name).map(Path::new)];
        let key = serde_json::json!([
            [method.to_string(), census, count],
            [self.request.lengths == Lengths::None, self.is_summary, is_afresh, self.replaces],
            paths.map(text),
            puzzles.iter().map(Puzzle::title).collect::<Vec<_>>(),
        ]);
        format!("finished-{:016x}.csv", xxh3_64(key.to_string().as_bytes()))
    }

    pub(super) fn estimates<R: Results>(&self, queue: &Queue, out: Option<&Path>) -> Result<Vec<Estimate>> {
        let (.., requests) = self.plan::<R>(queue, out)?;
        requests.into_iter().enumerate().map(|(number, request)| Ok(queue.job(number, request)?.estimate)).collect()
    }

    /// Opens `out` if it is a stream, and otherwise fails unless it may be written.
    fn printer<'a>(&self, out: Option<&Path>, content: Content, context: &Context<'a>) -> Result<InOrder<'a>> {
        let inputs = &self.inputs;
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
        let is_text = output.as_ref().is_some_and(Output::is_terminal) && content == Content::Table;
        let format = self.format.unwrap_or(if is_text { Format::Text } else { Format::Csv });
        Ok(InOrder { output, format, next: 0, waiting: BTreeMap::new() })
    }

    pub(super) fn fill_with<R: Results>(&self, queue: &Queue, out: Option<&Path>) -> Result<SweepReport> {
        // Every output is opened first, so that a bad path costs no night.
        let context = queue.context;
        let printer = self.printer(out, R::none(self).into().schema().into(), context)?;
        let list = list::open(self, queue, out)?;
        let take =
            |listed: &ListedPosition| list.as_ref().map_or_else(|| (context.list)(listed), |list| list.add(listed));
        let queue = &Queue { context: &Context { list: &take, ..context.clone() }, ..*queue };

        let mut agenda = AgendaFile::open(queue, &self.command);
        let outcome = self.work::<R>(queue, out, printer, &mut agenda);
        agenda.close(&outcome, context);
        let outcome = outcome?;
        let list_error = list.filter(|_| outcome.unfinished == 0).and_then(|list| list.finish(self.replaces).err());
        context.advise(outcome.lacked_room, matches!(outcome.error, Some(Error::Stopped(_))));
        if let Some(folder) = leftovers(context).filter(|_| outcome.unfinished == 0) {
            context
                .progress
                .note(&format!("{} holds the work of other runs; delete it to free the space", folder.display()));
        }
        Ok(SweepReport { error: outcome.error.or(list_error), ..outcome })
    }

    /// Prints the boards that lack nothing, and does the jobs of the others.
    fn work<R: Results>(
        &self,
        queue: &Queue,
        out: Option<&Path>,
        mut printer: InOrder,
        agenda: &mut AgendaFile,
    ) -> Result<SweepReport> {
        let (files, known, requests) = self.plan::<R>(queue, out)?;
        let jobs = requests.into_iter().enumerate().map(|(number, request)| queue.jobs(number, request));
        let jobs = jobs.collect::<Result<Vec<_>>>()?;
        self.prepare_proofs(jobs.iter().flatten())?;
        let settled: Vec<_> = queue.puzzles.iter().enumerate().filter(|&(number, _)| jobs[number].is_empty()).collect();
        if !settled.is_empty() {
            let place = match self.request.lengths {
                _ if files.journal.is_some() => "in the work folder",
                Lengths::None => "in the file",
                _ => "settled in the table",
            };
            queue.context.progress.note(&format!("{} of {} boards are already {place}", settled.len(), jobs.len()));
        }
        printer.print(&R::csv_header(self))?;
        settled.iter().try_for_each(|&(number, puzzle)| printer.add(number, known.csv_lines(self, puzzle)))?;

        Autosave::during(&files, known.clone(), queue.context, |file| {
            let checked = settled.iter().map(|&(_, puzzle)| puzzle).filter(|_| files.out.is_some() && !files.resumes);
            R::spot_checks(self, checked.collect(), queue).into_iter().for_each(|result| file.add(result, None));
            let mut sink = Collector { sweep: self, queue, known, has_file: files.out.is_some(), file, printer };
            let outcome = Dispatcher::new(*queue, jobs, agenda).work(&mut sink)?;
            let contents = sink.known.into();
            // Before the work folder is cleared.
            sink.printer.finish(&contents)?;
            Ok(SweepReport { table: Some(contents.into()), ..outcome })
        })
    }
}

/// Puts what the jobs find into the file, or prints it.
struct Collector<'a, 'f, 'p, R> {
    sweep: &'a Sweep,
    queue: &'a Queue<'a>,
    known: R,
    has_file: bool,
    file: &'a mut Autosave<'f, R>,
    printer: InOrder<'p>,
}

impl<R: Results> Sink for Collector<'_, '_, '_, R> {
    type Found = R;

    fn read(&mut self, job: &Job, report: Option<&mut Report>) -> Result<R> {
        let found = self.known.found(self.sweep, job, report, self.queue.context)?;
        // A file has the clashes of its own rows to report.
        self.known.absorb(&found).into_iter().next().filter(|_| !self.has_file).map_or(Ok(found), Err)
    }

    fn save(&mut self, found: R, spent_files: Option<Vec<SpentFiles>>) {
        self.file.add(found, spent_files);
    }

    fn close(&mut self, number: usize) -> Result<()> {
        self.printer.add(number, self.known.csv_lines(self.sweep, &self.queue.puzzles[number]))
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
    /// In CSV each board goes out as soon as all before it have. Other formats need all rows first.
    format: Format,
    next: usize,
    waiting: BTreeMap<usize, String>,
}

impl InOrder<'_> {
    fn print(&mut self, text: &str) -> Result<()> {
        self.output.iter_mut().filter(|_| self.format == Format::Csv).try_for_each(|output| output.print(text))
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
    fn finish(self, whole: &TableContents) -> Result<()> {
        let Some(mut output) = self.output else { return Ok(()) };
        output.print(match self.format {
            Format::Csv => self.waiting.into_values().collect::<String>().into(),
            format => whole.render(format),
        })?;
        output.finish()
    }
}
