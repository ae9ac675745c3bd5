//! A file that gets each board within a second of its being done.
//!
//! A save rewrites the whole file, so quick boards share one. It runs on a thread of its own, since the next board may
//! take all night. Each save merges all that the run has, which mends a file that an older copy was saved over.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};
use std::{fs, thread};

use super::builder::SweepReport;
use crate::error::{Error, IoContext, Result};
use crate::search::SpentFiles;
use crate::system::control::{Context, DefaultDir, WORTH_SAVING, Waiter};
use crate::system::files::durable;
use crate::table::{LastSave, Stored};

const BETWEEN_SAVES: Duration = Duration::from_secs(1);
/// The first boards are each saved before the next starts, unless the run relies on so many that this would be slow.
const PROMPT_SAVES: usize = 16;
const FEW_ROWS: usize = 100;

/// Where a run's results are kept.
#[derive(Default)]
pub(super) struct Files {
    pub(super) out: Option<PathBuf>,
    /// The first result takes the place of that file, and the others are merged into it.
    pub(super) replaces: bool,
    /// If `out` cannot tell which boards are done, they stay in the work folder until all are, so that a run that is
    /// stopped and started again need not do them again. No failure of this file fails the run.
    pub(super) journal: Option<PathBuf>,
    /// Whether the journal had any.
    pub(super) resumes: bool,
}

/// A result, as it goes to the thread that saves it.
struct PendingResult<T> {
    result: T,
    /// If its job is finished.
    spent_files: Option<Vec<SpentFiles>>,
    /// Whether the run waits for the save.
    is_prompt: bool,
}

/// The end at which a run hands in its results.
pub(super) struct Autosave<'a, T> {
    results: Sender<PendingResult<T>>,
    /// After each save, how many results it has taken.
    receipts: Receiver<usize>,
    context: &'a Context<'a>,
    prompt_saves: usize,
}

impl<T: Stored + Send> Autosave<'_, T> {
    /// Runs `work`, and then saves what is left. `own` are the file's results that the run relies on.
    pub(super) fn during(
        files: &Files,
        own: T,
        context: &Context,
        work: impl FnOnce(&mut Autosave<T>) -> Result<SweepReport>,
    ) -> Result<SweepReport> {
        let prompt_saves = if files.out.is_some() { PROMPT_SAVES / (1 + own.len() / FEW_ROWS) } else { 0 };
        let saver = Saver {
            files,
            waiter: &context.waiter(),
            default_dir: context.default_dir.as_deref(),
            // Notes stay the user's to change.
            all: own.without_notes()?,
            last: None,
            taken: 0,
            has_news: files.resumes,
            has_finished_a_job: false,
            journal_from: Instant::now() + WORTH_SAVING,
            spent_files: Vec::new(),
            backup: None,
            clashes: Vec::new(),
            failure: None,
        };
        let ((results, inbox), (outbox, receipts)) = (mpsc::channel(), mpsc::channel());
        thread::scope(|scope| {
            let saving = thread::Builder::new().spawn_scoped(scope, move || saver.serve(&inbox, &outbox));
            let saving = saving.doing("start a thread to save the results")?;
            let outcome = work(&mut Autosave { results, receipts, context, prompt_saves });
            saving.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)).conclude(outcome)
        })
    }

    /// The `spent_files` of a finished job go once its result is safe.
    pub(super) fn add(&mut self, result: T, spent_files: Option<Vec<SpentFiles>>) {
        if result.len() == 0 {
            return;
        }
        // After a stop, the rows of all the boards that are left are written at once.
        let is_prompt = self.prompt_saves > 0 && self.context.stop.reason().is_none();
        self.prompt_saves = self.prompt_saves.saturating_sub(1);
        if self.results.send(PendingResult { result, spent_files, is_prompt }).is_ok() && is_prompt {
            let _ = self.receipts.recv();
        }
    }
}

struct Saver<'a, T> {
    files: &'a Files,
    waiter: &'a Waiter<'a>,
    default_dir: Option<&'a DefaultDir>,
    all: T,
    last: LastSave<T>,
    taken: usize,
    /// Whether any result was accepted.
    has_news: bool,
    has_finished_a_job: bool,
    /// Until then the run is too short to leave anything in the work folder, unless it is stopped.
    journal_from: Instant,
    spent_files: Vec<SpentFiles>,
    /// Once the file has been replaced, the copy of the old one if that was needed.
    backup: Option<Option<PathBuf>>,
    /// A result that contradicts the file is reported and left out, so that it cannot hold back the others.
    clashes: Vec<String>,
    /// Of the latest save.
    failure: Option<Error>,
}

impl<T: Stored> Saver<'_, T> {
    fn serve(mut self, inbox: &Receiver<PendingResult<T>>, receipts: &Sender<usize>) -> Self {
        let mut next_save = if self.files.out.is_some() { Instant::now() + BETWEEN_SAVES } else { self.journal_from };
        let mut due = None::<Instant>;
        loop {
            let patience = due.map_or(Duration::MAX, |due| due.saturating_duration_since(Instant::now()));
            match inbox.recv_timeout(patience) {
                Ok(PendingResult { result, spent_files, is_prompt }) => {
                    self.take(&result);
                    self.has_finished_a_job |= spent_files.is_some();
                    self.spent_files.extend(spent_files.into_iter().flatten());
                    if !is_prompt && due.is_none_or(|due| Instant::now() < due) {
                        due = Some(next_save);
                        continue;
                    }
                }
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return self,
            }
            let earlier = self.save(Instant::now() >= self.journal_from).map(|error| error.to_string());
            let failure = self.failure.as_ref().filter(|error| !matches!(error, Error::Stopped(_)));
            if let Some(failure) = failure.map(Error::to_string).filter(|failure| Some(failure) != earlier.as_ref()) {
                self.waiter.progress.warn(&format!("{failure}; trying again after the next board"));
            }
            (next_save, due) = (Instant::now() + BETWEEN_SAVES, None);
            let _ = receipts.send(self.taken);
        }
    }

    fn take(&mut self, result: &T) {
        let clashes = self.all.absorb(result);
        self.has_news |= clashes.is_empty();
        self.taken += 1;
        if let Some(path) = &self.files.out {
            clashes.iter().for_each(|clash| self.report(format!("{clash} in {}", path.display())));
        }
    }

    /// Gives the failure of the save before.
    fn save(&mut self, with_journal: bool) -> Option<Error> {
        let outcome = match &self.files.out {
            None => Ok(Vec::new()),
            // An empty shard, too, leaves a file to merge.
            Some(path) if !self.has_news && path.exists() => return None,
            Some(path) if self.files.replaces && self.backup.is_none() => {
                self.all.replace(path, self.waiter).map(|backup| self.backup = Some(backup)).map(|()| Vec::new())
            }
            Some(path) => self.all.merge_agreeing_into(path, self.waiter, &mut self.last),
        };
        let clashes = match outcome {
            Ok(clashes) => clashes,
            Err(error) => return self.failure.replace(error),
        };
        clashes.iter().for_each(|clash| self.report(clash.to_string()));
        let journal = self.files.journal.as_deref().filter(|_| with_journal && self.has_finished_a_job);
        if self.clashes.is_empty() && (journal.is_some_and(|path| self.save_journal(path)) || self.files.out.is_some())
        {
            self.remove_spent_files();
        }
        self.failure.take()
    }

    fn save_journal(&self, path: &Path) -> bool {
        let is_saved = self.default_dir.is_none_or(|default| default.create().is_ok())
            && self.all.csv().and_then(|csv| durable::replace(path, &csv)).is_ok();
        self.default_dir.map(DefaultDir::remove_if_empty);
        is_saved
    }

    fn remove_spent_files(&mut self) {
        self.spent_files.drain(..).for_each(|files| files.remove(self.waiter));
    }

    fn report(&mut self, clash: String) {
        if !self.clashes.contains(&clash) {
            self.waiter.progress.warn(&format!("a result is left out: {clash}"));
            self.clashes.push(clash);
        }
    }

    fn conclude(mut self, outcome: Result<SweepReport>) -> Result<SweepReport> {
        let is_over = outcome.as_ref().map_or_else(Error::is_broken_pipe, |outcome| !outcome.was_stopped);
        self.save(!is_over);
        if is_over && self.failure.is_none() {
            self.files.journal.as_ref().map(fs::remove_file);
            if self.clashes.is_empty() {
                self.remove_spent_files();
            }
            self.default_dir.filter(|_| self.files.journal.is_some()).map(DefaultDir::remove_if_empty);
        }
        match self.backup.take().flatten().zip(self.files.out.as_ref()) {
            Some((backup, _)) if self.failure.is_none() && self.all.has_all_of(&backup) => durable::remove(&backup)?,
            Some((backup, path)) => {
                self.waiter.progress.note(&format!("the old {} is kept as {}", path.display(), backup.display()))
            }
            None => {}
        }
        let mut outcome = outcome?;
        if !self.clashes.is_empty() {
            let earlier = outcome.error.iter().filter(|error| matches!(error, Error::Contradiction(_)));
            let causes: Vec<_> = earlier.map(Error::to_string).chain(self.clashes).collect();
            outcome.error = Some(Error::Contradiction(causes.join("; ")));
        }
        if let Some(failure) = self.failure {
            outcome.unsaved = Some(self.all.csv()?);
            // That is graver than a stop.
            outcome.error = outcome.error.filter(|error| matches!(error, Error::Contradiction(_))).or(Some(failure));
        }
        Ok(outcome)
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;
    use crate::table::RowTable;

    fn table(lines: &str) -> RowTable {
        RowTable::parse(&format!("rows,cols,w,b,note\n{lines}"), "rows").unwrap()
    }

    fn board(rows: usize) -> RowTable {
        table(&format!("{rows},2,10,11,\n")).without_notes().unwrap()
    }

    fn grow(path: &Path, work: impl FnOnce(&mut Autosave<RowTable>)) -> SweepReport {
        let work = |file: &mut Autosave<RowTable>| {
            work(file);
            Ok(SweepReport::default())
        };
        let known = RowTable::default().read_like(path).unwrap();
        Autosave::during(
            &Files { out: Some(path.to_owned()), ..Files::default() },
            known,
            &Context::with_memory(0),
            work,
        )
        .unwrap()
    }

    #[test]
    fn quick_boards_share_a_save_that_does_not_wait_for_the_next_board() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("t.csv");
        grow(&path, |file| {
            let added = (4..=64).map(|rows| file.add(board(rows), None)).count();
            let saves = file.receipts.iter().take_while(|&safe| safe < added).count();
            assert!(saves < (added - PROMPT_SAVES) / 2, "{saves}");
            assert_eq!(RowTable::read(&path).unwrap().len(), added);
        });
    }

    #[test]
    fn an_older_copy_that_is_saved_over_the_file_loses_no_row_and_keeps_its_notes() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("t.csv");
        fs::write(&path, "rows,cols,w,b,note\n4,2,10,11,draft\n5,2,10,11,\n").unwrap();
        let outcome = grow(&path, |file| {
            file.add(board(6), None);
            fs::write(&path, "rows,cols,w,b,note\n4,2,10,11,final\n").unwrap();
        });
        assert!(outcome.error.is_none());
        assert_eq!(fs::read(&path).unwrap(), table("4,2,10,11,final\n5,2,10,11,\n6,2,10,11,\n").csv().unwrap());
    }

    #[test]
    fn a_late_contradiction_is_an_error_and_holds_back_no_other_row() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("t.csv");
        let outcome = grow(&path, |file| {
            file.add(RowTable::parse("rows,cols,w,b,solutions\n4,2,10,11,4\n", "rows").unwrap(), None);
            file.add(board(5), None);
            fs::write(&path, "rows,cols,w,b,solutions\n4,2,10,11,8\n").unwrap();
        });
        assert!(matches!(outcome.error, Some(Error::Contradiction(cause)) if cause.contains("4x2")));
        assert_eq!(RowTable::read(&path).unwrap().len(), 2);
    }
}
