//! A file that gets each board within a second of its being done.
//!
//! A save rewrites the whole file, so quick boards share one. It runs on a thread of its own, since the next board may
//! take all night. Each save merges all that the run has, which mends a file that an older copy was saved over.

use std::path::Path;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

use super::night::Ending;
use crate::error::{Error, IoContext, Result};
use crate::system::control::Waiter;
use crate::table::{LastSave, Stored};

const BETWEEN_SAVES: Duration = Duration::from_secs(1);
/// The first boards are each saved before the next starts, unless the file is so large that this would be slow.
const PROMPT_SAVES: usize = 16;
const FEW_ROWS: usize = 100;

/// The end at which a night hands in its results.
pub(super) struct GrowingFile<'a, T> {
    /// With whether the night waits for the save.
    results: Sender<(T, bool)>,
    /// After each save, how many results are safe.
    receipts: Receiver<usize>,
    waiter: &'a Waiter<'a>,
    prompt_saves: usize,
    added: usize,
    safe: usize,
}

impl<T: Stored + Send> GrowingFile<'_, T> {
    /// Runs `work`, and then saves what is left. `own` picks from the file's results those that the run relies on.
    /// Gives the number of results that are safe, too.
    pub(super) fn during(
        path: &Path,
        none: &T,
        own: impl FnOnce(&T) -> Result<T>,
        waiter: &Waiter,
        work: impl FnOnce(&mut GrowingFile<T>) -> Result<Ending>,
    ) -> Result<(Ending, usize)> {
        let known = none.read_like(path)?;
        let prompt_saves = PROMPT_SAVES / (1 + known.len() / FEW_ROWS);
        // Notes stay the user's to change.
        let all = own(&known)?.without_notes()?;
        let saver = Saver {
            path,
            waiter,
            all,
            last: None,
            taken: 0,
            safe: 0,
            has_news: false,
            clashes: Vec::new(),
            failure: None,
        };
        let ((results, inbox), (outbox, receipts)) = (mpsc::channel(), mpsc::channel());
        thread::scope(|scope| {
            let saving = thread::Builder::new().spawn_scoped(scope, move || saver.serve(&inbox, &outbox));
            let saving = saving.on("start saving", path)?;
            let ending = work(&mut GrowingFile { results, receipts, waiter, prompt_saves, added: 0, safe: 0 });
            let saver = saving.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            saver.conclude(ending?)
        })
    }

    /// Gives the number of results so far.
    pub(super) fn add(&mut self, result: T) -> usize {
        self.added += 1;
        // After a stop, the rows of all the boards that are left are written at once.
        let is_prompt = self.added <= self.prompt_saves && self.waiter.stop.reason().is_none();
        if self.results.send((result, is_prompt)).is_ok() && is_prompt {
            self.safe = self.receipts.recv().unwrap_or(self.safe);
        }
        self.added
    }

    /// So many of the first results are in the file.
    pub(super) fn safe(&mut self) -> usize {
        self.safe = self.receipts.try_iter().last().unwrap_or(self.safe);
        self.safe
    }
}

struct Saver<'a, T> {
    path: &'a Path,
    waiter: &'a Waiter<'a>,
    all: T,
    last: LastSave<T>,
    taken: usize,
    safe: usize,
    /// Whether any result was accepted.
    has_news: bool,
    /// A result that contradicts the file is reported and left out, so that it cannot hold back the others.
    clashes: Vec<String>,
    /// Of the latest save.
    failure: Option<Error>,
}

impl<T: Stored> Saver<'_, T> {
    fn serve(mut self, inbox: &Receiver<(T, bool)>, receipts: &Sender<usize>) -> Self {
        let mut saved_at = Instant::now();
        let mut due = None::<Instant>;
        loop {
            let patience = due.map_or(Duration::MAX, |due| due.saturating_duration_since(Instant::now()));
            match inbox.recv_timeout(patience) {
                Ok((result, is_prompt)) => {
                    self.take(&result);
                    if !is_prompt && due.is_none_or(|due| Instant::now() < due) {
                        due = Some(saved_at + BETWEEN_SAVES);
                        continue;
                    }
                }
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => break,
            }
            let earlier = self.save().map(|error| error.to_string());
            let failure = self.failure.as_ref().filter(|error| !matches!(error, Error::Stopped(_)));
            if let Some(failure) = failure.map(Error::to_string).filter(|failure| Some(failure) != earlier.as_ref()) {
                self.waiter.progress.warn(&format!("{failure}; trying again after the next board"));
            }
            (saved_at, due) = (Instant::now(), None);
            let _ = receipts.send(self.safe);
        }
        self.save();
        self
    }

    fn take(&mut self, result: &T) {
        let clashes = self.all.absorb(result);
        self.has_news |= clashes.is_empty();
        self.taken += 1;
        clashes.iter().for_each(|clash| self.report(format!("{clash} in {}", self.path.display())));
    }

    /// Gives the failure of the save before.
    fn save(&mut self) -> Option<Error> {
        // An empty shard, too, leaves a file to merge.
        if !self.has_news && self.path.exists() {
            return None;
        }
        match self.all.merge_agreeing_into(self.path, self.waiter, &mut self.last) {
            Ok(clashes) => {
                clashes.iter().for_each(|clash| self.report(clash.to_string()));
                if self.clashes.is_empty() {
                    self.safe = self.taken;
                }
                self.failure.take()
            }
            Err(error) => self.failure.replace(error),
        }
    }

    fn report(&mut self, clash: String) {
        if !self.clashes.contains(&clash) {
            self.waiter.progress.warn(&format!("a result is left out: {clash}"));
            self.clashes.push(clash);
        }
    }

    fn conclude(self, mut ending: Ending) -> Result<(Ending, usize)> {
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
    use crate::table::Table;

    fn table(lines: &str) -> Table {
        Table::parse(&format!("rows,cols,w,b,note\n{lines}"), "rows").unwrap()
    }

    fn board(rows: usize) -> Table {
        table(&format!("{rows},2,10,11,\n")).without_notes().unwrap()
    }

    fn grow(path: &Path, work: impl FnOnce(&mut GrowingFile<Table>)) -> (Ending, usize) {
        let work = |file: &mut GrowingFile<Table>| {
            work(file);
            Ok(Ending::default())
        };
        GrowingFile::during(path, &Table::default(), |known| Ok(known.clone()), &Waiter::default(), work).unwrap()
    }

    #[test]
    fn quick_boards_share_a_save_that_does_not_wait_for_the_next_board() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("t.csv");
        grow(&path, |file| {
            let added = (4..=64).map(|rows| file.add(board(rows))).max().unwrap();
            let saves = file.receipts.iter().take_while(|&safe| safe < added).count();
            assert!(saves < (added - PROMPT_SAVES) / 2, "{saves}");
            assert_eq!(Table::read(&path).unwrap().len(), added);
        });
    }

    #[test]
    fn an_older_copy_that_is_saved_over_the_file_loses_no_row_and_keeps_its_notes() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("t.csv");
        fs::write(&path, "rows,cols,w,b,note\n4,2,10,11,draft\n5,2,10,11,\n").unwrap();
        let (ending, safe) = grow(&path, |file| {
            file.add(board(6));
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
            file.add(board(4));
            file.add(board(5));
            fs::write(&path, "rows,cols,w,b\n4,2,12,11\n").unwrap();
        });
        assert!(matches!(ending.error, Some(Error::Contradiction(cause)) if cause.contains("4x2")));
        assert_eq!(Table::read(&path).unwrap().len(), 2);
    }
}
