//! The text side, held to the rule book and to real files. No search runs here.

mod judging;
mod puzzle_files;
mod reading;
mod writing;

use super::judging::judge;
use super::transcript::Transcript;
use super::{Naming, Verdict, parse_puzzle};
use crate::error::Result;
use crate::puzzle::Puzzle;

fn puzzle(text: &str) -> Puzzle {
    parse_puzzle(text, "p.toml").unwrap()
}

fn judged(puzzle: &Puzzle, text: &str, naming: Naming) -> Result<Verdict> {
    judge(puzzle, &Transcript::parse(text, "line.txt", puzzle, naming)?, naming)
}

#[track_caller]
fn verdict(puzzle: &Puzzle, text: &str) -> Verdict {
    judged(puzzle, text, Naming::default()).unwrap_or_else(|error| panic!("{error}\n{puzzle:?}\n{text}"))
}

/// Gives the notes.
#[track_caller]
fn assert_valid(puzzle: &Puzzle, text: &str, plies: usize) -> Vec<String> {
    let verdict = verdict(puzzle, text);
    assert_eq!((verdict.failure.map(|failure| failure.reason), verdict.plies), (None, plies), "{text}");
    verdict.notes
}
