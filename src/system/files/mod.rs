//! Reading text as people save it, and writing files that survive a power cut.

pub(crate) mod durable;
#[cfg(test)]
pub(crate) mod faults;
pub(crate) mod lock;
mod operation;
pub(crate) mod place;
pub(crate) mod record;
#[cfg(all(test, unix))]
mod tests;
pub(crate) mod text;

use std::fs::Metadata;
use std::time::Duration;

#[cfg(test)]
use faults::before;

#[cfg(not(test))]
fn before(_: operation::Operation) -> std::io::Result<()> {
    Ok(())
}

/// How long ago a file was last written. `None` if the system does not say, or names a time to come.
pub(crate) fn age(file: &Metadata) -> Option<Duration> {
    file.modified().ok()?.elapsed().ok()
}
