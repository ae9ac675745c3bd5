//! The work folder of a run that was given none.

use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;
use std::{fs, io};

/// Work that took less is not saved unless it is stopped, so that a short run leaves nothing behind.
pub(crate) const WORTH_SAVING: Duration = Duration::from_secs(3);

/// It holds checkpoints only, and is there only while it does. No failure of it fails a run.
#[derive(Debug)]
pub(crate) struct DefaultDir {
    pub(crate) path: PathBuf,
    /// The names of the searches that have had files in it since the last [`Self::take_searches`].
    searches: Mutex<Vec<String>>,
}

impl DefaultDir {
    pub(crate) fn new(path: PathBuf) -> Self {
        Self { path, searches: Mutex::default() }
    }

    pub(crate) fn create(&self) -> io::Result<()> {
        fs::create_dir(&self.path).or_else(|error| if self.path.is_dir() { Ok(()) } else { Err(error) })
    }

    pub(crate) fn remove_if_empty(&self) {
        let _ = fs::remove_dir(&self.path);
    }

    pub(crate) fn add_search(&self, name: &str) {
        self.searches.lock().unwrap_or_else(PoisonError::into_inner).push(name.to_owned());
    }

    pub(crate) fn take_searches(&self) -> Vec<String> {
        std::mem::take(&mut self.searches.lock().unwrap_or_else(PoisonError::into_inner))
    }
}
