//! What a proof says of each length: a lower bound with its reason, and a line.

use std::ops::{Index, IndexMut};

use crate::error::{Error, Result};
use crate::puzzle::answer::{Answer, Bounds, Length};
use crate::puzzle::{Move, Puzzle, Rule};

/// The most plies that a proof can speak of.
pub(crate) const MAX_PLIES: u32 = u16::MAX as u32;

/// One claim for each of [`Length::under`] a rule, in that order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Claims(Vec<Claim>);

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Claim {
    pub(crate) length: Length,
    pub(crate) lower_bound: Option<LowerBound>,
    pub(crate) upper_bound: Option<UpperBound>,
}

/// Why there is no line of fewer plies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LowerBound {
    /// The columns of a plain rook swap cannot be charged less.
    Columns(u32),
    /// The pieces need as many moves on an empty board, and parity rules out what lies between.
    Assignment(u32),
    /// A complete search finds none.
    Exhaustion(u32),
    Impossible(Impossibility),
}

/// Why there is no line at all.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Impossibility {
    /// The goal is not among the positions that can be reached.
    Exhaustion,
    /// The pieces cannot get to the goal's squares even on an empty board.
    Assignment,
    /// Each move changes the shade of a piece's square, and the numbers of moves do not fit.
    Parity,
}

/// A line, and the length claimed for it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct UpperBound {
    pub(crate) plies: u32,
    pub(crate) line: Vec<Move>,
}

impl Claims {
    /// Claims nothing.
    pub(crate) fn empty(rule: Rule) -> Self {
        Self(Length::under(rule).iter().map(|&length| Claim { length, lower_bound: None, upper_bound: None }).collect())
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &Claim> {
        self.0.iter()
    }

    pub(crate) fn map_lines(mut self, image: impl Fn(&[Move]) -> Vec<Move>) -> Self {
        self.0.iter_mut().flat_map(|claim| &mut claim.upper_bound).for_each(|upper| upper.line = image(&upper.line));
        self
    }

    pub(crate) fn answer(&self) -> Answer {
        match &self.0[..] {
            [w, b] => Answer::Alternating { w: w.bounds(), b: b.bounds() },
            _ => Answer::Free(self[Length::Plies].bounds()),
        }
    }

    /// Replays each line by the rule book. `Contradiction` if one is not what it is claimed to be, or undercuts its
    /// lower bound.
    pub(crate) fn replay(&self, puzzle: &Puzzle) -> Result<()> {
        for claim in self.iter() {
            let Some(upper_bound) = &claim.upper_bound else { continue };
            let statement = format!("{} at most {}", claim.length.for_first(puzzle.first()), upper_bound.plies);
            upper_bound.replay(puzzle, claim.length).map_err(|reason| unproved(&statement, &reason))?;
            if claim.bounds().min().is_none_or(|least| upper_bound.plies < least) {
                return Err(claim.unproved_lower_bound(puzzle, &format!("its own line has {}", upper_bound.plies)));
            }
        }
        Ok(())
    }
}

/// The length is one of those under the rule.
impl Index<Length> for Claims {
    type Output = Claim;

    fn index(&self, length: Length) -> &Claim {
        &self.0[usize::from(length == Length::B)]
    }
}

impl IndexMut<Length> for Claims {
    fn index_mut(&mut self, length: Length) -> &mut Claim {
        &mut self.0[usize::from(length == Length::B)]
    }
}

impl Claim {
    pub(crate) fn bounds(&self) -> Bounds {
        let min = match self.lower_bound {
            Some(LowerBound::Impossible(_)) => return Bounds::Impossible,
            Some(LowerBound::Columns(plies) | LowerBound::Assignment(plies) | LowerBound::Exhaustion(plies)) => plies,
            None => 0,
        };
        Bounds::Between { min: self.length.round_up(min), max: self.upper_bound.as_ref().map(|upper| upper.plies) }
    }

    pub(super) fn unproved_lower_bound(&self, puzzle: &Puzzle, reason: &str) -> Error {
        let lower_bound = self.bounds().min().map_or(Bounds::Impossible, Bounds::at_least);
        unproved(&format!("{} {lower_bound}", self.length.for_first(puzzle.first())), reason)
    }
}

fn unproved(statement: &str, reason: &str) -> Error {
    Error::Contradiction(format!("\"{statement}\" is not proved: {reason}"))
}

impl UpperBound {
    /// Says why the line is not what it is claimed to be.
    fn replay(&self, puzzle: &Puzzle, length: Length) -> Result<(), String> {
        if self.line.len() != self.plies as usize {
            return Err(format!("the line has {} plies", self.line.len()));
        }
        if !length.admits(self.plies) {
            return Err("the line leaves the other side to play".into());
        }
        let mut position = puzzle.start().clone();
        for (ply, &step) in (0..).zip(&self.line) {
            if !puzzle.is_legal(&position, ply, step) {
                return Err(format!("ply {}, {step}, is not a legal move", ply + 1));
            }
            position = position.after(step);
        }
        if puzzle.is_solved_by(&position) { Ok(()) } else { Err("the line does not end at the goal".into()) }
    }
}
