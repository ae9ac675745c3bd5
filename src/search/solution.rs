//! One puzzle's shortest lines, as `solve`, `verify` and the library ask for them.

use num_bigint::BigUint;

use super::bound;
use super::choice::Choice;
use super::lines::AllLines;
use super::planner::Planner;
use super::solver::{Lines, Method, Question};
use super::task::Task;
use crate::error::{Error, Result};
use crate::puzzle::answer::{Bounds, Length};
use crate::puzzle::{Move, Puzzle, Side};
use crate::system::control::Context;

/// What is asked about a puzzle.
#[derive(Clone, Copy, Default)]
pub(crate) struct Inquiry {
    pub(crate) choice: Choice,
    /// The side to play after the line. `None` for whichever gives the shorter one.
    pub(crate) to_play: Option<Side>,
    pub(crate) lines: Lines,
    pub(crate) counts_lines: bool,
}

pub(crate) struct Solution {
    /// What is proved about the length.
    pub(crate) span: Bounds,
    /// What proved that, if one solver or `both` did.
    pub(crate) method: Option<Method>,
    /// The shortest line known. If `span` is settled, a shortest one.
    pub(crate) line: Option<Vec<Move>>,
    pub(crate) count: Option<BigUint>,
    /// Why there is no line, if that is proved.
    pub(crate) reason: Option<String>,
    /// Why something that was asked for is missing.
    pub(crate) trouble: Option<Error>,
    all_lines: Option<Box<dyn AllLines>>,
}

impl Solution {
    /// Fails only on a contradiction.
    pub(crate) fn find(puzzle: &Puzzle, inquiry: Inquiry, planner: &Planner, context: &Context) -> Result<Self> {
        let length = inquiry.to_play.map_or(Length::Plies, |side| puzzle.length_leaving(side));
        let question = Question { lengths: length.alone(), lines: inquiry.lines, ..Question::default() };
        let choice = if inquiry.choice == Choice::Auto { Choice::Quickest } else { inquiry.choice };
        let mut halves = choice.halves().into_iter().map(|choice| {
            let mut conclusion =
                planner.answer(puzzle, &Task { choice, question, counts_lines: inquiry.counts_lines }, context)?;
            planner.tidy(puzzle, &conclusion, context)?;
            let span = length.of(conclusion.answer).unwrap_or(Bounds::UNKNOWN);
            let searched_all = || "no position that can be reached is the goal".to_owned();
            Ok(Self {
                span,
                method: conclusion.method,
                reason: (span == Bounds::Impossible)
                    .then(|| bound::infeasibility(puzzle, length).unwrap_or_else(searched_all)),
                trouble: conclusion.take_error(),
                line: conclusion.line,
                count: conclusion.solutions.map(|(count, _)| count),
                all_lines: conclusion.all_lines.map(|(lines, _)| lines),
            })
        });
        let first = halves.next().unwrap_or_else(|| Err(Error::input("no method was chosen")))?;
        halves.try_fold(first, |first, second: Result<Self>| first.confirmed_by(second?))
    }

    fn confirmed_by(self, other: Self) -> Result<Self> {
        let span = self.span.intersect(other.span);
        let span = span.ok_or_else(|| {
            Error::Contradiction(format!("one method finds {} plies, and the other {}", self.span, other.span))
        })?;
        if let Some((ours, theirs)) =
            self.count.as_ref().zip(other.count.as_ref()).filter(|(ours, theirs)| ours != theirs)
        {
            return Err(Error::Contradiction(format!(
                "one method counts {ours} shortest lines, and the other {theirs}"
            )));
        }
        Ok(Self {
            span,
            method: match (self.span == span, other.span == span) {
                (true, true) if span.is_settled() => Some(Method::Both),
                (true, _) => self.method,
                (false, true) => other.method,
                (false, false) => None,
            },
            line: self.line.into_iter().chain(other.line).min_by_key(Vec::len),
            count: self.count.or(other.count),
            reason: self.reason.or(other.reason),
            trouble: self.trouble.or(other.trouble),
            all_lines: self.all_lines.or(other.all_lines),
        })
    }

    pub(crate) fn line_is_shortest(&self) -> bool {
        self.line.as_ref().is_some_and(|line| Some(line.len() as u32) == self.span.value())
    }

    pub(crate) fn has_all_lines(&self) -> bool {
        self.all_lines.is_some()
    }

    /// Visits every shortest line that it has, in an order that depends on the puzzle alone.
    pub(crate) fn for_each(&self, context: &Context, mut visit: impl FnMut(&[Move]) -> Result<()>) -> Result<()> {
        self.all_lines.iter().try_for_each(|lines| lines.visit(context, &mut |line| visit(line).map(|()| true)))
    }
}
