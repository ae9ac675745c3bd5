//! Text in and out: puzzle files, positions and lines.

mod alphabet;
mod comments;
mod diagram_rows;
mod diagrams;
mod fen;
mod grid;
mod judging;
mod move_text;
mod move_word;
mod naming;
mod outcome;
mod puzzle_file;
mod read;
mod san;
#[cfg(test)]
mod tests;
mod transcript;
mod typography;
mod write;

pub(crate) use fen::{fen, goal_fen, read_fen};
pub(crate) use judging::{Convention, Verdict, judge};
pub(crate) use naming::Naming;
pub(crate) use outcome::{LineOutcome, Solutions};
#[cfg(any(test, fuzzing))]
pub(crate) use puzzle_file::parse_puzzle;
pub(crate) use puzzle_file::read_puzzle;
pub(crate) use transcript::Transcript;
pub(crate) use write::{LineFormat, LineWriter, frames};
