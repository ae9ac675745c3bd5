//! Where a census meets its goal. The counts do not depend on the goal, so a puzzle's file may get another one.

use xxhash_rust::xxh3::xxh3_64;

use super::subject::Origin;
use super::tally::Census;
use crate::error::Result;
use crate::puzzle::Puzzle;
use crate::puzzle::answer::Answer;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct GoalPly {
    /// The ply that first reaches it.
    pub(crate) ply: Option<u32>,
    /// Of a puzzle's goal. With it, no `ply` means that the census does not get there. A release did not store it.
    pub(super) fingerprint: Option<u64>,
    /// This run has found it, so it is about the goal that the puzzle's file has now.
    pub(super) is_current: bool,
}

/// Stored files hold it.
fn fingerprint(puzzle: &Puzzle) -> u64 {
    xxh3_64(puzzle.goal().to_string().as_bytes())
}

impl Census {
    /// Enters the goal's ply, if `answer` tells at which ply of this census it is, or that it is at none. Says whether.
    pub(crate) fn meet(&mut self, puzzle: &Puzzle, answer: Answer) -> Result<bool> {
        let plies = answer.plies();
        let is_beyond = plies.min().is_none_or(|least| least > self.last_ply);
        if is_beyond && self.has_ended && plies.max().is_some() {
            return Err(
                self.contradiction(&format!("the census ends at ply {}, but the goal takes {plies}", self.last_ply))
            );
        }
        let ply = plies.value().filter(|_| !is_beyond);
        if is_beyond || ply.is_some() {
            let fingerprint = self.subject.as_swap().is_none().then(|| fingerprint(puzzle));
            self.goal = GoalPly { ply, fingerprint, is_current: true };
        }
        Ok(is_beyond || ply.is_some())
    }

    /// Whether its `goal_ply`, even an empty one, is known to be true of this puzzle.
    pub(crate) fn knows_goal_of(&self, puzzle: &Puzzle) -> bool {
        match self.subject.origin {
            // Every piece of a swap has to move.
            Origin::Swap(_) => self.goal.ply.is_some() || (self.last_ply as usize) < puzzle.start().pieces().count(),
            _ => self.goal.fingerprint == Some(fingerprint(puzzle)),
        }
    }

    /// What this and another census of the same subject say of the goal together.
    pub(super) fn goal_with(&self, newer: &Self) -> Result<GoalPly> {
        let (old, new) = (self.goal, newer.goal);
        let extent = |census: &Self| (census.last_ply, census.has_ended);
        // That a census does not get there says nothing of one that goes further.
        let holds = |census: &&Self| census.goal.ply.is_some() || extent(census) == extent(self).max(extent(newer));
        let holding = [self, newer].into_iter().filter(holds);
        if old.fingerprint != new.fingerprint {
            let rank = |census: &&Self| {
                let GoalPly { ply, fingerprint, is_current } = census.goal;
                let is_evidence = holds(census) && (ply.is_some() || census.has_ended || is_current);
                (is_evidence, is_current, fingerprint.is_some())
            };
            if rank(&self) == rank(&newer) && rank(&self).0 {
                let remedy = "run its census into the older file again, or rename one of the puzzles";
                return Err(self.contradiction(&format!("goal_ply is about two different goals; {remedy}")));
            }
            return Ok(holding.max_by_key(rank).map(|census| census.goal).unwrap_or_default());
        }
        // An empty cell says nothing where it may also stand for a ply that is not known.
        let denies = |census: &Self, ply| {
            let is_known = census.goal.fingerprint.is_some() || census.goal.is_current;
            census.goal.ply.map_or(is_known && ply <= census.last_ply, |own| own != ply)
        };
        if new.ply.is_some_and(|ply| denies(self, ply)) || old.ply.is_some_and(|ply| denies(newer, ply)) {
            let [old, new] = [old, new].map(|goal| goal.ply.map_or("empty".to_owned(), |ply| ply.to_string()));
            return Err(self.contradiction(&format!("goal_ply {new} contradicts the earlier {old}")));
        }
        Ok(holding.map(|census| census.goal).max_by_key(|goal| (goal.ply, goal.is_current)).unwrap_or_default())
    }
}
