//! Taking turns at a file that is replaced whole.

use std::collections::BTreeSet;
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::{io, thread};

use super::before;
use super::durable::folder_of;
use super::operation::Operation;
use super::place;
use crate::error::{IoContext, Result};
use crate::system::control::{Progress, Waiter};
use crate::system::platform;

/// As [`File::try_lock`], but on a file system that has no locks it succeeds, with one warning for each folder.
pub(crate) fn try_lock(file: &File, path: &Path, progress: &dyn Progress) -> Result<(), TryLockError> {
    static WARNED: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
    match before(Operation::Lock).map_err(TryLockError::Error).and_then(|()| file.try_lock()) {
        Err(TryLockError::Error(error)) if platform::is_unsupported(&error) => {
            let folder = folder_of(path);
            if WARNED.lock().unwrap_or_else(PoisonError::into_inner).insert(folder.to_owned()) {
                let advice = "let only one run at a time write there";
                progress.warn(&format!("files in {} cannot be locked ({error}); {advice}", folder.display()));
            }
            Ok(())
        }
        outcome => outcome,
    }
}

/// A lock on a second file beside it: a lock on the file itself would stay with the contents that are replaced.
///
/// The holder removes the lock file before it lets go. A waiter may thus win one that is gone, and then tries again.
pub(crate) struct EditLock {
    path: PathBuf,
    _file: File,
}

impl EditLock {
    pub(crate) fn acquire(edited: &Path, waiter: &Waiter) -> Result<Self> {
        let mut path = place::target(edited);
        path.set_file_name(format!(".{}.rookswap-lock", path.file_name().unwrap_or_default().display()));
        let awaited = format!("the lock on {}, which another process holds", edited.display());
        let attempt = |pause| {
            let outcome = Self::try_acquire(&path, waiter.progress).transpose();
            if outcome.is_none() {
                thread::sleep(pause);
            }
            outcome
        };
        waiter.until(&awaited, attempt)?.on("lock", edited)
    }

    fn try_acquire(path: &Path, progress: &dyn Progress) -> io::Result<Option<Self>> {
        let opened = File::options().write(true).create(true).truncate(false).open(path);
        // Another user's lock file can only be read, which is enough.
        let file = opened.or_else(|error| File::open(path).map_err(|_| error))?;
        let locked = try_lock(&file, path, progress).map_err(io::Error::from);
        match locked.and_then(|()| platform::is_still_at(&file, path)) {
            Ok(true) => Ok(Some(Self { path: path.to_owned(), _file: file })),
            Err(error) if !is_worth_retrying(&error) => Err(error),
            _ => Ok(None),
        }
    }
}

fn is_worth_retrying(error: &io::Error) -> bool {
    use io::ErrorKind::{Interrupted, NotFound, StaleNetworkFileHandle, WouldBlock};
    matches!(error.kind(), WouldBlock | Interrupted | NotFound | StaleNetworkFileHandle)
}

impl Drop for EditLock {
    fn drop(&mut self) {
        if platform::TELLS_FILES_APART {
            // One that stays behind blocks nobody.
            let _ = fs::remove_file(&self.path);
        }
    }
}
