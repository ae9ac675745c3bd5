//! Mistakes in a text, with their place.

use std::fmt::Display;

use crate::error::Error;

/// What is wrong, and in which line of a text, from 0.
pub(super) struct Flaw {
    pub(super) line: usize,
    pub(super) cause: String,
}

/// An error at a line of the file called `name`, from 1.
pub(super) fn error_at(name: &str, line: usize, cause: impl Display) -> Error {
    Error::input(format!("{name}, line {line}: {cause}"))
}
