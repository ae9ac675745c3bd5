//! The steps of a durable write.

use std::path::Path;

/// The steps at which tests inject failures.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(not(test), expect(dead_code, reason = "only the fault injector reads the paths"))]
pub(crate) enum Operation<'a> {
    Write,
    Overwrite(&'a Path),
    /// Adds to a file of this length.
    Append(&'a Path, u64),
    Sync(&'a Path),
    Rename {
        from: &'a Path,
        to: &'a Path,
    },
    SyncFolder,
    Remove(&'a Path),
    /// The first try of a sync, which on macOS asks more than some file systems offer.
    FullSync,
}
