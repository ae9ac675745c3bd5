//! Taking turns at a file that is replaced whole.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use crate::system::platform;

/// A lock on a second file beside it: a lock on the file itself would stay with the contents that are replaced.
///
/// The holder removes the lock file before it lets go. A waiter may thus win one that is gone, and then tries again.
pub(crate) struct EditLock {
    path: PathBuf,
    _file: File,
}

impl EditLock {
    pub(crate) fn acquire(edited: &Path) -> io::Result<Self> {
        let mut path = fs::canonicalize(edited).unwrap_or_else(|_| edited.to_owned());
        path.set_file_name(format!(".{}.rookswap-lock", path.file_name().unwrap_or_default().display()));
        loop {
            let file = File::options().write(true).create(true).truncate(false).open(&path)?;
            match file.lock().and_then(|()| platform::is_still_at(&file, &path)) {
                Ok(true) => return Ok(Self { path, _file: file }),
                Ok(false) => {}
                Err(error) if is_worth_retrying(&error) => {}
                Err(error) => return Err(error),
            }
        }
    }
}

fn is_worth_retrying(error: &io::Error) -> bool {
    use io::ErrorKind::{Interrupted, NotFound, StaleNetworkFileHandle};
    matches!(error.kind(), Interrupted | NotFound | StaleNetworkFileHandle)
}

impl Drop for EditLock {
    fn drop(&mut self) {
        if platform::TELLS_FILES_APART {
            // One that stays behind blocks nobody.
            let _ = fs::remove_file(&self.path);
        }
    }
}
