//! A file that gets each board within a second of its being done.
//!
//! A save rewrites the whole file, so quick boards share one. It runs on a thread of its own, since the next board may
//! take all night. Each save merges all that the run has, which mends a file that an older copy was saved over.

use std::fmt::Debug;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};
use std::{fs, thread};

use xxhash_rust::xxh3::xxh3_64;

use super::night::{Ending, Night};
use crate::error::{Error, IoContext, Result};
use crate::system::control::{Context, DefaultDir, Waiter};
use crate::system::files::durable;
use crate::system::storage::remove_searches;
use crate::table::{LastSave, Stored};

const BETWEEN_SAVES: Duration = Duration::from_secs(1);
/// The first boards are each saved before the next starts, unless the run relies on so many that this would be slow.
const PROMPT_SAVES: usize = 16;
const FEW_ROWS: usize = 100;

/// Where a run's results are kept.
pub(super) enum SaveMode {
    Nowhere,
    Merged(PathBuf),
    /// The first result takes the place of the file, and the others are merged into it.
    Replacing(PathBuf),
    /// Results that are only printed stay in the default folder until all are there, so that a run that is stopped and
    /// started again need not do them again. No failure of that file fails the run.
    Journal(PathBuf),
}

impl SaveMode {
    /// The journal of the runs that ask this of these puzzles.
    pub(super) fn journal(night: &Night, asked: impl Debug) -> Self {
        let Some(default) = night.context.default_dir.as_ref().filter(|_| night.puzzles.len() > 1) else {
            return Self::Nowhere;
        };
        let titles: Vec<_> = night.puzzles.iter().map(|puzzle| puzzle.title()).collect();
        let hash = xxh3_64(format!("{asked:?} {titles:?}").as_bytes());
        Self::Journal(default.path.join(format!("finished-{hash:016x}.csv")))
    }

    /// What the run can go on from. Fails if results like `none` could not be added to it. It writes nothing.
    pub(super) fn read<T: Stored>(&self, none: &T, night: &Night) -> Result<T> {
        match self {
            Self::Merged(path) if !night.awaits_folder(path) => none.read_to_extend(path, &night.context.waiter()),
            Self::Journal(path) => Ok(none.read_like(path).unwrap_or_else(|_| none.clone())),
            _ => Ok(none.clone()),
        }
    }
}

/// A result, as it goes to the thread that saves it.
struct PendingResult<T> {
    result: T,
    /// The searches in the default folder that it makes needless.
    searches: Vec<String>,
    /// Whether the night waits for the save.
    is_prompt: bool,
}

/// The end at which a night hands in its results.
pub(super) struct Autosave<'a, T> {
    results: Sender<PendingResult<T>>,
    /// After each save, how many results are safe.
    receipts: Receiver<usize>,
    context: &'a Context<'a>,
    save_mode: &'a SaveMode,
    prompt_saves: usize,
    added: usize,
    safe: usize,
}

impl<T: Stored + Send> Autosave<'_, T> {
    /// Runs `work`, and then saves what is left. `own` are the file's results that the run relies on. Gives the number
    /// of results that are safe, too.
    pub(super) fn during(
        save_mode: &SaveMode,
        own: T,
        context: &Context,
        work: impl FnOnce(&mut Autosave<T>) -> Result<Ending>,
    ) -> Result<(Ending, usize)> {
        let has_file = matches!(save_mode, SaveMode::Merged(_) | SaveMode::Replacing(_));
        let prompt_saves = if has_file { PROMPT_SAVES / (1 + own.len() / FEW_ROWS) } else { 0 };
        let (last, taken, safe, has_news, searches, backup, clashes, failure) = Default::default();
        let (waiter, default_dir) = (&context.waiter(), context.default_dir.as_deref());
        // Notes stay the user's to change.
        let all = own.without_notes()?;
        let saver = Saver {
            save_mode,
            waiter,
            default_dir,
            all,
            last,
            taken,
            safe,
            has_news,
            searches,
            backup,
            clashes,
            failure,
        };
        let ((results, inbox), (outbox, receipts)) = (mpsc::channel(), mpsc::channel());
        thread::scope(|scope| {
            let saving = thread::Builder::new().spawn_scoped(scope, move || saver.serve(&inbox, &outbox));
            let saving = saving.doing("start a thread to save the results")?;
            let ending = work(&mut Autosave { results, receipts, context, save_mode, prompt_saves, added: 0, safe: 0 });
            saving.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)).conclude(ending)
        })
    }

    /// `is_finished` says that its board lacks nothing now. Gives the number of results so far.
    pub(super) fn add(&mut self, result: T, is_finished: bool) -> usize {
        if matches!(self.save_mode, SaveMode::Journal(_)) && !is_finished {
            return self.added;
        }
        self.added += 1;
        // After a stop, the rows of all the boards that are left are written at once.
        let is_prompt = self.added <= self.prompt_saves && self.context.stop.reason().is_none();
        let default_dir = self.context.default_dir.as_ref().filter(|_| is_finished);
        let searches = default_dir.map(|default| default.take_searches()).unwrap_or_default();
        if self.results.send(PendingResult { result, searches, is_prompt }).is_ok() && is_prompt {
            self.safe = self.receipts.recv().unwrap_or(self.safe);
        }
        self.added
    }

    /// So many of the first results need no more saving.
    pub(super) fn safe(&mut self) -> usize {
        self.safe = self.receipts.try_iter().last().unwrap_or(self.safe);
        if matches!(self.save_mode, SaveMode::Nowhere) { self.added } else { self.safe }
    }
}

struct Saver<'a, T> {
    save_mode: &'a SaveMode,
    waiter: &'a Waiter<'a>,
    default_dir: Option<&'a DefaultDir>,
    all: T,
    last: LastSave<T>,
    taken: usize,
    safe: usize,
    /// Whether any result was accepted.
    has_news: bool,
    /// To be removed once the results are safe.
    searches: Vec<String>,
    /// Once the file has been replaced, the copy of the old one if that was needed.
    backup: Option<Option<PathBuf>>,
    /// A result that contradicts the file is reported and left out, so that it cannot hold back the others.
    clashes: Vec<String>,
    /// Of the latest save.
    failure: Option<Error>,
}

impl<T: Stored> Saver<'_, T> {
    fn path(&self) -> Option<&Path> {
        match self.save_mode {
            SaveMode::Nowhere => None,
            SaveMode::Merged(path) | SaveMode::Replacing(path) | SaveMode::Journal(path) => Some(path),
        }
    }

    fn journal_dir(&self) -> Option<&DefaultDir> {
        self.default_dir.filter(|_| matches!(self.save_mode, SaveMode::Journal(_)))
    }

    fn serve(mut self, inbox: &Receiver<PendingResult<T>>, receipts: &Sender<usize>) -> Self {
        let mut next_save = self.journal_dir().map_or(Instant::now() + BETWEEN_SAVES, DefaultDir::saves_from);
        let mut due = None::<Instant>;
        loop {
            let patience = due.map_or(Duration::MAX, |due| due.saturating_duration_since(Instant::now()));
            match inbox.recv_timeout(patience) {
                Ok(PendingResult { result, mut searches, is_prompt }) => {
                    self.take(&result);
                    self.searches.append(&mut searches);
                    if !is_prompt && due.is_none_or(|due| Instant::now() < due) {
                        due = Some(next_save);
                        continue;
                    }
                }
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return self,
            }
            let earlier = self.save().map(|error| error.to_string());
            let failure = self.failure.as_ref().filter(|error| !matches!(error, Error::Stopped(_)));
            if let Some(failure) = failure.map(Error::to_string).filter(|failure| Some(failure) != earlier.as_ref()) {
                self.waiter.progress.warn(&format!("{failure}; trying again after the next board"));
            }
            (next_save, due) = (Instant::now() + BETWEEN_SAVES, None);
            let _ = receipts.send(self.safe);
        }
    }

    fn take(&mut self, result: &T) {
        let Some(path) = self.path().map(|path| path.display().to_string()) else { return };
        let clashes = self.all.absorb(result);
        self.has_news |= clashes.is_empty();
        self.taken += 1;
        clashes.iter().for_each(|clash| self.report(format!("{clash} in {path}")));
    }

    /// Gives the failure of the save before.
    fn save(&mut self) -> Option<Error> {
        let outcome = match self.save_mode {
            SaveMode::Nowhere => return None,
            // An empty shard, too, leaves a file to merge.
            SaveMode::Merged(path) | SaveMode::Replacing(path) if !self.has_news && path.exists() => return None,
            SaveMode::Replacing(path) if self.backup.is_none() => {
                self.all.replace(path, self.waiter).map(|backup| self.backup = Some(backup)).map(|()| Vec::new())
            }
            SaveMode::Merged(path) | SaveMode::Replacing(path) => {
                self.all.merge_agreeing_into(path, self.waiter, &mut self.last)
            }
            SaveMode::Journal(path) => {
                let default = self.default_dir.filter(|default| self.has_news && default.create().is_ok())?;
                let saved = durable::replace(path, &self.all.csv().ok()?);
                saved.inspect_err(|_| default.remove_if_empty()).ok().map(|()| Ok(Vec::new()))?
            }
        };
        match outcome {
            Ok(clashes) => {
                clashes.iter().for_each(|clash| self.report(clash.to_string()));
                if self.clashes.is_empty() {
                    self.safe = self.taken;
                    self.remove_searches();
                }
                self.failure.take()
            }
            Err(error) => self.failure.replace(error),
        }
    }

    fn remove_searches(&mut self) {
        let searches = std::mem::take(&mut self.searches);
        self.default_dir.inspect(|default| remove_searches(default, &searches, self.waiter));
    }

    fn report(&mut self, clash: String) {
        if !self.clashes.contains(&clash) {
            self.waiter.progress.warn(&format!("a result is left out: {clash}"));
            self.clashes.push(clash);
        }
    }

    fn conclude(mut self, ending: Result<Ending>) -> Result<(Ending, usize)> {
        let is_over = ending.as_ref().map_or_else(Error::is_broken_pipe, |ending| !ending.was_stopped);
        match self.save_mode {
            SaveMode::Journal(_) | SaveMode::Nowhere if is_over => {
                self.path().map(fs::remove_file);
                self.remove_searches();
                self.journal_dir().map(DefaultDir::remove_if_empty);
            }
            _ => drop(self.save()),
        }
        match self.backup.take().flatten().zip(self.path()) {
            Some((backup, _)) if self.failure.is_none() && self.all.has_all_of(&backup) => durable::remove(&backup)?,
            Some((backup, path)) => {
                self.waiter.progress.note(&format!("the old {} is kept as {}", path.display(), backup.display()))
            }
            None => {}
        }
        let mut ending = ending?;
        if !self.clashes.is_empty() {
            let earlier = ending.error.iter().filter(|error| matches!(error, Error::Contradiction(_)));
            let causes: Vec<_> = earlier.map(Error::to_string).chain(self.clashes).collect();
            ending.error = Some(Error::Contradiction(causes.join("; ")));
        }
        if self.failure.is_some() {
            ending.lose(self.all.csv()?, self.failure);
        }
        Ok((ending, self.safe))
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;
    use crate::table::SwapTable;

    fn table(lines: &str) -> SwapTable {
        SwapTable::parse(&format!("rows,cols,w,b,note\n{lines}"), "rows").unwrap()
    }

    fn board(rows: usize) -> SwapTable {
        table(&format!("{rows},2,10,11,\n")).without_notes().unwrap()
    }

    fn grow(path: &Path, work: impl FnOnce(&mut Autosave<SwapTable>)) -> (Ending, usize) {
        let work = |file: &mut Autosave<SwapTable>| {
            work(file);
            Ok(Ending::default())
        };
        let known = SwapTable::default().read_like(path).unwrap();
        Autosave::during(&SaveMode::Merged(path.to_owned()), known, &Context::with_memory(0), work).unwrap()
    }

    #[test]
    fn quick_boards_share_a_save_that_does_not_wait_for_the_next_board() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("t.csv");
        grow(&path, |file| {
            let added = (4..=64).map(|rows| file.add(board(rows), true)).max().unwrap();
            let saves = file.receipts.iter().take_while(|&safe| safe < added).count();
            assert!(saves < (added - PROMPT_SAVES) / 2, "{saves}");
            assert_eq!(SwapTable::read(&path).unwrap().len(), added);
        });
    }

    #[test]
    fn an_older_copy_that_is_saved_over_the_file_loses_no_row_and_keeps_its_notes() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("t.csv");
        fs::write(&path, "rows,cols,w,b,note\n4,2,10,11,draft\n5,2,10,11,\n").unwrap();
        let (ending, safe) = grow(&path, |file| {
            file.add(board(6), true);
            assert_eq!(file.safe(), 1);
            fs::write(&path, "rows,cols,w,b,note\n4,2,10,11,final\n").unwrap();
        });
        assert!(ending.error.is_none() && safe == 1);
        assert_eq!(fs::read(&path).unwrap(), table("4,2,10,11,final\n5,2,10,11,\n6,2,10,11,\n").csv().unwrap());
    }

    #[test]
    fn a_late_contradiction_is_an_error_and_holds_back_no_other_row() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("t.csv");
        let (ending, _) = grow(&path, |file| {
            file.add(SwapTable::parse("rows,cols,w,b,solutions\n4,2,10,11,4\n", "rows").unwrap(), true);
            file.add(board(5), true);
            fs::write(&path, "rows,cols,w,b,solutions\n4,2,10,11,8\n").unwrap();
        });
        assert!(matches!(ending.error, Some(Error::Contradiction(cause)) if cause.contains("4x2")));
        assert_eq!(SwapTable::read(&path).unwrap().len(), 2);
    }
}
