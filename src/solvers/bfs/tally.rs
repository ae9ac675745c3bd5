//! What a search has found so far, and what that proves.

use serde::{Deserialize, Serialize};

use crate::puzzle::Rule;
use crate::puzzle::answer::{Answer, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Question {
    /// How many configurations are first reached at each ply?
    Census,
    /// How long is a shortest line?
    Shortest,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Tally {
    /// Configurations first reached at each ply so far.
    pub(super) counts: Vec<u64>,
    /// The next ply reaches nothing new.
    pub(super) exhausted: bool,
    /// Every line of at most this length has been looked for.
    pub(super) searched_length: u32,
    /// The shortest even and odd lines found.
    pub(super) lengths: [Option<u32>; 2],
}

impl Tally {
    pub(super) fn at_start(start_is_goal: bool) -> Self {
        Self { counts: vec![1], exhausted: false, searched_length: 0, lengths: [start_is_goal.then_some(0), None] }
    }

    pub(super) fn ply(&self) -> u32 {
        self.counts.len() as u32 - 1
    }

    /// How much of R(`ply`) has been counted: all of it for a finished ply, and all but the new for the next.
    pub(super) fn counted(&self, ply: u32, rule: Rule) -> u64 {
        self.counts.iter().skip((ply % rule.turns()) as usize).step_by(rule.turns() as usize).sum()
    }

    /// Whether a line of this length would be news.
    pub(super) fn is_open(&self, length: u32, rule: Rule) -> bool {
        match rule {
            Rule::Alternating => self.lengths[length as usize % 2].is_none(),
            Rule::Free => self.lengths == [None; 2],
        }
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

    pub(super) fn answer(&self, rule: Rule) -> Answer {
        let span = |found: Option<u32>, next_length: u32| match found {
            Some(length) => Span::exactly(length),
            None if self.exhausted => Span::Impossible,
            None => Span::at_least(next_length),
        };
        let ([even, odd], next) = (self.lengths, self.searched_length + 1);
        match rule {
            Rule::Alternating => {
                Answer::Alternating { w: span(even, next.next_multiple_of(2)), b: span(odd, next | 1) }
            }
            Rule::Free => Answer::Free(span(even.into_iter().chain(odd).min(), next)),
        }
    }

    pub(super) fn answers(&self, question: Question, rule: Rule) -> bool {
        self.exhausted || question == Question::Shortest && self.answer(rule).is_settled()
    }
}
