//! The lock that gives a work folder to one run at a time.
//!
//! It is the operating system's lock on an open file, so it ends with the process, however that ends.

use std::fs::{self, File, TryLockError};
use std::path::Path;
use std::time::Duration;
use std::{process, thread};

use crate::error::{Error, IoContext, Result};
use crate::system::control::Progress;
use crate::system::files::durable::TEMPORARY_PREFIX;
use crate::system::{files, platform};

const LOCK_NAME: &str = "rookswap.lock";

pub(crate) struct Lock {
    file: File,
}

impl Lock {
    /// Creates the folder if need be, locks it, and clears away the half-written files of a dead run.
    pub(crate) fn acquire(folder: &Path, progress: &dyn Progress) -> Result<Self> {
        fs::create_dir_all(folder).on("create the folder", folder)?;
        let path = folder.join(LOCK_NAME);
        let file = File::options().write(true).create(true).truncate(false).open(&path).on("create", &path)?;
        // `is_held` takes the lock for a moment, and that must not turn a run away.
        for _ in 0..10 {
            match files::lock::try_lock(&file, &path, progress) {
                Ok(()) => {
                    remove_leftovers(folder);
                    return Ok(Self { file });
                }
                Err(TryLockError::WouldBlock) => thread::sleep(Duration::from_millis(30)),
                Err(TryLockError::Error(error)) => return Err(error).on("lock", &path),
            }
        }
        Err(Error::Locked(folder.to_owned()))
    }

    pub(crate) fn activity(&self) -> Result<Activity> {
        let activity = Activity(self.file.try_clone().doing("share the work folder's lock")?);
        activity.set("starting");
        Ok(activity)
    }

    /// What the living run that holds the folder is doing, if there is one.
    pub(crate) fn holder(folder: &Path) -> Option<String> {
        // Windows does not let others read a locked file.
        Self::is_held(folder).then(|| fs::read_to_string(folder.join(LOCK_NAME)).unwrap_or_default().trim().to_owned())
    }

    fn is_held(folder: &Path) -> bool {
        File::open(folder.join(LOCK_NAME))
            .is_ok_and(|file| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
    }
}

/// One line in the lock file that says what the run is doing.
pub(crate) struct Activity(File);

impl Activity {
    pub(crate) fn set(&self, doing: &str) {
        // Of one width, so that it replaces the last line in one write. It is only for show, so it may fail.
        let _ = platform::write_at(
            &self.0,
            format!("{:<239}\n", format!("{doing} (process {})", process::id())).as_bytes(),
            0,
        );
    }
}

fn remove_leftovers(folder: &Path) {
    // Another command may be writing its `--out` in this folder just now, so only old files go.
    const CERTAINLY_DEAD: Duration = Duration::from_secs(7 * 24 * 3600);
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let age = entry.metadata().ok().as_ref().and_then(files::age);
        if entry.file_name().to_string_lossy().starts_with(TEMPORARY_PREFIX) && age > Some(CERTAINLY_DEAD) {
            let _ = fs::remove_file(entry.path());
        }
    }
}
