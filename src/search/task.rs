//! What the planner is asked to do, and the stages in which it does so.

use num_bigint::BigUint;

use super::choice::Choice;
use super::conclusion::Conclusion;
use super::solver::{Lines, Question};
use crate::error::Result;
use crate::puzzle::Puzzle;
use crate::puzzle::answer::Bounds;
use crate::system::control::Context;

#[derive(Clone, Copy, Default)]
pub(crate) struct Task<'a> {
    /// One of [`Choice::halves`].
    pub(crate) choice: Choice,
    pub(crate) question: Question<'a>,
    /// Count the shortest lines as well.
    pub(crate) counts_lines: bool,
}

/// The parts of a task that may go to different solvers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stage {
    /// With all else that the same search can give.
    Census,
    /// With one line, if any is wanted.
    Lengths,
    AllLines,
}

impl<'a> Task<'a> {
    pub(super) fn stages(&self, processes: usize) -> impl Iterator<Item = (Stage, Question<'a>)> {
        let question = self.question;
        let wants_all = self.counts_lines || question.lines == Lines::All;
        // A team's levels are spread over its processes, where no line can be traced.
        let on_the_way = if wants_all && processes == 1 { Lines::All } else { Lines::None };
        let rest = Question { census: None, listing: None, ..question };
        let all_lines =
            Question { lengths: question.length_of_lines().alone(), lines: Lines::All, proof: false, ..rest };
        [
            question.census.map(|_| (Stage::Census, Question { lines: on_the_way, ..question })),
            (!question.lengths.is_empty())
                .then(|| (Stage::Lengths, Question { lines: question.lines.min(Lines::One), ..rest })),
            wants_all.then_some((Stage::AllLines, all_lines)),
        ]
        .into_iter()
        .flatten()
    }

    /// Whether the conclusion has all that a stage is for.
    pub(super) fn has_had(&self, stage: Stage, conclusion: &Conclusion) -> bool {
        let question = &self.question;
        let line_plies = conclusion.line.as_ref().map(|line| line.len() as u32);
        match stage {
            Stage::Census => conclusion.counts.is_some() && question.listing.is_none(),
            Stage::Lengths => {
                question.lengths_are_settled_by(conclusion.answer)
                    && (question.lines == Lines::None || line_plies == question.plies_of_lines(conclusion.answer))
            }
            Stage::AllLines if self.counts_lines => conclusion.solutions.is_some(),
            Stage::AllLines => conclusion.all_lines.is_some() || self.has_no_line(conclusion),
        }
    }

    fn has_no_line(&self, conclusion: &Conclusion) -> bool {
        self.question.length_of_lines().of(conclusion.answer) == Some(Bounds::Impossible)
    }

    /// Counts the lines that are at hand, if that is wanted.
    pub(super) fn count(&self, puzzle: &Puzzle, conclusion: &mut Conclusion, context: &Context) -> Result<()> {
        if self.counts_lines && self.has_no_line(conclusion) {
            conclusion.solutions = Some((BigUint::ZERO, conclusion.method));
        } else if let Some((lines, method)) = conclusion.all_lines.as_ref().filter(|_| self.counts_lines) {
            conclusion.solutions = Some((lines.count(&format!("{} count", puzzle.title()), context)?, Some(*method)));
        }
        Ok(())
    }
}
