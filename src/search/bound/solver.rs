//! The bound method as a [`Solver`].

use std::time::Instant;

use super::classes::{self, PieceClass};
use super::{infeasibility, pieces, rooks};
use crate::error::{Error, Result};
use crate::proof::{Claims, LowerBound, Proof};
use crate::puzzle::Puzzle;
use crate::puzzle::answer::Length;
use crate::search::solver::{Cost, Finding, Lines, Question, Solver};
use crate::system::control::Context;

/// What the first rounds of a search hold. It takes more as it needs it.
const LEAST_MEMORY: u64 = 1 << 20;
const INFEASIBILITY_SECONDS: f64 = 0.001;

pub(crate) struct Bound;

impl Solver for Bound {
    fn estimate(&self, puzzle: &Puzzle, question: &Question, _: &Context) -> Result<Cost> {
        check_question(question)?;
        if let Some(swap) = puzzle.plain_rooks() {
            return Ok(rooks::cost(swap));
        }
        if question.lengths_are_settled_by(infeasibilitys(puzzle, &classes::classes(puzzle)).answer()) {
            return Ok(Cost { core_seconds: Some(INFEASIBILITY_SECONDS), ..Cost::default() });
        }
        pieces::check_size(puzzle).map(|()| Cost { memory: LEAST_MEMORY, ..Cost::default() })
    }

    fn run(&self, puzzle: &Puzzle, question: &Question, context: &Context) -> Result<Finding> {
        check_question(question)?;
        let (started, classes) = (Instant::now(), classes::classes(puzzle));
        let (claims, seconds, cut_short) = if let Some(swap) = puzzle.plain_rooks() {
            // Another search under a smaller budget would give another line.
            let granted = if question.lines == Lines::None { 0 } else { rooks::cost(swap).memory };
            let outcome = rooks::settle(swap, &Context { memory: context.memory.max(granted), ..context.clone() })?;
            (outcome.proof.claims, outcome.earlier_seconds + started.elapsed().as_secs_f64(), outcome.cut_short)
        } else {
            let mut claims = infeasibilitys(puzzle, &classes);
            let (seconds, cut_short) = match pieces::check_size(puzzle) {
                _ if question.lengths_are_settled_by(claims.answer()) => (started.elapsed().as_secs_f64(), None),
                Err(error) if claims.iter().all(|claim| claim.lower_bound.is_none()) => return Err(error),
                Err(error) => (0.0, Some(error)),
                Ok(()) => pieces::settle(puzzle, classes.clone(), question, &mut claims, context)?,
            };
            claims.replay(puzzle)?;
            (claims, seconds, cut_short)
        };

        let asked = claims.iter().filter_map(|claim| claim.upper_bound.as_ref());
        let shortest = asked
            .filter(|upper_bound| question.length_of_lines().admits(upper_bound.plies))
            .min_by_key(|upper_bound| upper_bound.plies);
        let mut finding = Finding::new(claims.answer(), seconds);
        finding.cut_short = cut_short.filter(|_| !question.lengths_are_settled_by(finding.answer));
        finding.line = shortest.map(|upper_bound| upper_bound.line.clone());
        if let Some(upper_bound) = shortest.filter(|_| question.lines == Lines::All && finding.cut_short.is_none()) {
            let started = Instant::now();
            let by_masks = puzzle.plain_rooks().and_then(|swap| rooks::all_lines(swap, upper_bound.plies, context));
            match by_masks
                .unwrap_or_else(|| pieces::all_lines(puzzle, classes, upper_bound.plies, question.effort, context))
            {
                Ok(lines) => finding.all_lines = Some(lines),
                Err(error) => finding.cut_short = Some(error),
            }
            finding.seconds += started.elapsed().as_secs_f64();
        }
        finding.proof = puzzle.swap().filter(|_| question.proof).map(|swap| Proof::new(swap, claims));
        Ok(finding)
    }

    fn forget(&self, puzzle: &Puzzle, _: &Question, context: &Context) -> Result<()> {
        puzzle.plain_rooks().map_or_else(|| pieces::forget(puzzle, context), |swap| rooks::forget(swap, context))
    }
}

fn check_question(question: &Question) -> Result<()> {
    if question.census.is_some() || question.listing.is_some() {
        return Err(Error::TooLarge("the bound method skips most configurations, so it takes no census".into()));
    }
    Ok(())
}

/// What the simple reasons prove.
fn infeasibilitys(puzzle: &Puzzle, classes: &[PieceClass]) -> Claims {
    let mut claims = Claims::empty(puzzle.rule());
    for &length in Length::under(puzzle.rule()) {
        claims[length].lower_bound =
            infeasibility::find(puzzle, classes, length).map(|(reason, _)| LowerBound::Impossible(reason));
    }
    claims
}
