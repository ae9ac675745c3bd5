//! Where a search stops, what it has found so far, and what that proves.

use serde::{Deserialize, Serialize};

use crate::puzzle::answer::{Answer, Bounds, Length};
use crate::puzzle::{Puzzle, Rule};

/// Searches of one mode can take over each other's checkpoints.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Mode {
    /// Every level is finished and counted.
    Census,
    /// Only the lengths matter, so half the depth may do.
    Shortest,
}

/// Where a search ends, unless it runs out of configurations first.
#[derive(Clone, Copy, Debug)]
pub(super) enum StopAt {
    Ply(u32),
    Lengths(&'static [Length]),
}

impl StopAt {
    pub(super) fn mode(self) -> Mode {
        match self {
            Self::Ply(_) => Mode::Census,
            Self::Lengths(_) => Mode::Shortest,
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct BfsState {
    /// Configurations first reached at each ply so far.
    pub(super) counts: Vec<u64>,
    /// The next ply reaches nothing new.
    pub(super) exhausted: bool,
    /// Every line of at most this length has been looked for.
    pub(super) searched_length: u32,
    /// The shortest even and odd lines found.
    pub(super) lengths: [Option<u32>; 2],
    /// Whether the goal has been looked for at all. A stored census that does not say so has not.
    #[serde(default)]
    pub(super) watches_goal: bool,
}

impl BfsState {
    pub(super) fn at_start(puzzle: &Puzzle) -> Self {
        let lengths = [puzzle.is_solved_by(puzzle.start()).then_some(0), None];
        let watches_goal = puzzle.goal().position().is_some();
        Self { counts: vec![1], exhausted: false, searched_length: 0, lengths, watches_goal }
    }

    pub(super) fn ply(&self) -> u32 {
        self.counts.len() as u32 - 1
    }

    /// How much of R(`ply`) has been counted: all of it for a finished ply, and all but the new for the next.
    pub(super) fn counted(&self, ply: u32, rule: Rule) -> u64 {
        self.counts.iter().skip((ply % rule.turns()) as usize).step_by(rule.turns() as usize).sum()
    }

    /// Whether a line of this many plies would settle an open length.
    pub(super) fn is_open(&self, plies: u32, puzzle: &Puzzle) -> bool {
        let bounds = Length::for_plies(plies, puzzle.rule()).of(self.answer(puzzle));
        self.watches_goal && bounds.is_some_and(|bounds| !bounds.is_settled())
    }

    /// Records that lines of up to `length` plies were looked for, and which of the last two lengths were found.
    pub(super) fn note_lines(&mut self, length: u32, of_length: bool, of_one_fewer: bool) -> &Self {
        self.searched_length = length;
        for (found, length) in [(of_length, length), (of_one_fewer, length - 1)] {
            if found {
                self.lengths[length as usize % 2] = Some(length);
            }
        }
        self
    }

    pub(super) fn answer(&self, puzzle: &Puzzle) -> Answer {
        if !self.watches_goal {
            return Answer::unknown(puzzle.rule());
        }
        Answer::by(puzzle.rule(), |length| {
            match self.lengths.into_iter().flatten().filter(|&plies| length.admits(plies)).min() {
                Some(plies) => Bounds::exactly(plies),
                None if self.exhausted || puzzle.rules_out(length) => Bounds::Impossible,
                None => Bounds::at_least(length.round_up(self.searched_length + 1)),
            }
        })
    }

    pub(super) fn meets(&self, stop_at: StopAt, puzzle: &Puzzle) -> bool {
        self.exhausted
            || match stop_at {
                StopAt::Ply(ply) => self.ply() >= ply,
                StopAt::Lengths(lengths) => self.answer(puzzle).settles(lengths),
            }
    }
}
