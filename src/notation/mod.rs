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

#[cfg(any(test, fuzzing))]
pub(crate) use fen::{fen, goal_fen, read_fen};
#[cfg(test)]
pub(crate) use judging::Convention;
pub use judging::Verdict;
#[cfg(any(test, fuzzing))]
pub(crate) use judging::judge;
pub use naming::Naming;
#[cfg(any(test, fuzzing))]
pub(crate) use puzzle_file::parse_puzzle;
#[cfg(any(test, fuzzing))]
pub(crate) use transcript::Transcript;
pub use write::LineFormat;
#[cfg(feature = "plot")]
pub(crate) use write::{LineOutcome, frames};
