//! The error for a file in the work folder that cannot be trusted.

use std::fmt::Display;
use std::path::Path;

use crate::error::Error;

pub(super) fn damaged(path: &Path, reason: impl Display) -> Error {
    Error::damaged(path, format!("{reason}; remove it to do that work again"))
}
