//! Text in and out: puzzle files, positions and lines.

mod comments;
mod diagrams;
mod judging;
mod move_text;
mod move_word;
mod position;
mod puzzle_file;
mod svg;
mod transcript;
mod typography;
mod write;

pub(crate) use judging::{Verdict, judge};
pub(crate) use position::fen;
#[cfg(any(test, fuzzing))]
pub(crate) use puzzle_file::parse_puzzle;
pub(crate) use puzzle_file::read_puzzle;
pub(crate) use svg::svg;
pub(crate) use transcript::{Claim, Mark, Sketch, Step, Transcript, WrittenMove};
pub(crate) use write::{Format, LineWriter, Solutions, labelled_diagram};

use std::fmt::Display;

use crate::error::Error;

/// An error at a line of the file called `name`.
fn error_at(name: &str, line: usize, cause: impl Display) -> Error {
    Error::input(format!("{name}, line {line}: {cause}"))
}

/// What is wrong, and in which line of a text, from 0.
struct Flaw {
    line: usize,
    cause: String,
}
