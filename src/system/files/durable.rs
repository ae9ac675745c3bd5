//! Files that appear whole or not at all, even across a power cut.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use bytesize::ByteSize;
use tempfile::NamedTempFile;

use super::operation::Operation;
use crate::error::{IoContext, Result};
use crate::system::platform;

/// Starts the name of every file that is still being written.
pub(crate) const TEMPORARY_PREFIX: &str = ".rookswap-tmp-";

#[cfg(test)]
use super::faults::before;

#[cfg(not(test))]
fn before(_: Operation) -> io::Result<()> {
    Ok(())
}

/// The next contents of a file. Dropping it leaves the old contents alone.
pub(crate) struct Replacement {
    temporary: NamedTempFile,
    target: PathBuf,
}

impl Replacement {
    pub(crate) fn new(path: &Path) -> Result<Self> {
        // Write through a symbolic link, not over it.
        let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let existing = fs::metadata(&target).ok();
        if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
            return Err(io::Error::other("it is not a regular file")).on("write", path);
        }
        // Opened by hand, since tempfile's own files are private to their owner whatever the umask.
        let open = |name: &Path| File::options().read(true).write(true).create_new(true).open(name);
        let temporary =
            tempfile::Builder::new().prefix(TEMPORARY_PREFIX).make_in(folder_of(&target), open).on("write", path)?;
        if let Some(existing) = existing {
            // Some file systems have no permissions to copy.
            let _ = temporary.as_file().set_permissions(existing.permissions());
        }
        Ok(Self { temporary, target })
    }

    /// Syncs the data, renames it into place, and syncs the folder, in that order.
    pub(crate) fn commit(self) -> Result<()> {
        let Self { temporary, target } = self;
        before(Operation::Sync(temporary.path())).and_then(|()| temporary.as_file().sync_all()).on("sync", &target)?;
        before(Operation::Rename { from: temporary.path(), to: &target })
            .and_then(|()| temporary.persist(&target).map_err(|failure| failure.error))
            .on("replace", &target)?;
        sync_folder_of(&target)
    }
}

impl Write for Replacement {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        before(Operation::Write)?;
        self.temporary.as_file_mut().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub(crate) fn replace(path: &Path, contents: &[u8]) -> Result<()> {
    let mut replacement = Replacement::new(path)?;
    replacement.write_all(contents).on("write", path)?;
    replacement.commit()
}

/// Writes over a file from its start, in space that it already has. Only `sync` makes the contents count.
pub(crate) struct Overwrite {
    file: File,
    path: PathBuf,
}

impl Overwrite {
    pub(crate) fn open(path: &Path) -> Result<Self> {
        let file = File::options().write(true).create(true).truncate(false).open(path).on("write", path)?;
        Ok(Self { file, path: path.to_owned() })
    }

    pub(crate) fn write(&mut self, bytes: &[u8]) -> Result<()> {
        before(Operation::Overwrite(&self.path)).and_then(|()| self.file.write_all(bytes)).on("write", &self.path)
    }

    pub(crate) fn sync(self) -> Result<()> {
        before(Operation::Sync(&self.path)).and_then(|()| self.file.sync_all()).on("sync", &self.path)?;
        sync_folder_of(&self.path)
    }
}

/// Takes disk space for a file whose contents do not matter yet.
pub(crate) fn reserve(path: &Path, bytes: u64) -> Result<()> {
    let Overwrite { file, .. } = Overwrite::open(path)?;
    platform::reserve(&file, bytes).on(&format!("reserve {} for", ByteSize(bytes)), path).inspect_err(|_| {
        // A failed reservation keeps what it got, and would leave the disk full.
        let _ = fs::remove_file(path);
    })
}

/// Makes sure that a file's name, too, would survive a power cut.
pub(crate) fn sync_folder_of(path: &Path) -> Result<()> {
    before(Operation::SyncFolder).and_then(|()| platform::sync_folder(folder_of(path))).on("sync the folder of", path)
}

/// Removes a file if it is there.
pub(crate) fn remove(path: &Path) -> Result<()> {
    match before(Operation::Remove(path)).and_then(|()| fs::remove_file(path)) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        other => other.on("remove", path),
    }
}

pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
