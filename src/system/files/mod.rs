//! Reading text as people save it, and writing files that survive a power cut.

pub(crate) mod durable;
#[cfg(test)]
pub(crate) mod faults;
pub(crate) mod lock;
mod operation;
pub(crate) mod record;
pub(crate) mod text;

use std::fs::Metadata;
use std::time::Duration;

/// How long ago a file was last written. `None` if the system does not say, or names a time to come.
pub(crate) fn age(file: &Metadata) -> Option<Duration> {
    file.modified().ok()?.elapsed().ok()
}
