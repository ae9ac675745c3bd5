//! Text in and out: puzzle files, positions and lines.

mod alphabet;
mod comments;
mod diagrams;
mod fen;
mod judging;
mod move_text;
mod move_word;
mod naming;
mod puzzle_file;
#[cfg(test)]
mod tests;
mod transcript;
mod typography;
mod write;

pub use judging::Verdict;
pub use naming::Naming;
#[cfg(test)]
pub(crate) use puzzle_file::parse_puzzle;
pub use write::LineFormat;
pub(crate) use write::{LineOutcome, frames};
