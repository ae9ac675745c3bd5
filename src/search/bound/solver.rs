//! The bound method as a [`Solver`].

use std::time::Instant;

use super::classes::{self, PieceClass};
use super::status;
use super::{infeasibility, pieces, rooks};
use crate::error::{Error, Result};
use crate::proof::{Claims, LowerBound, Proof};
use crate::puzzle::Puzzle;
use crate::puzzle::answer::Length;
use crate::search::solver::{Cost, Solver};
use crate::search::{Lines, Method, Report, Request};
use crate::system::control::Context;
use crate::system::files::durable;

/// What the first rounds of a search hold. It takes more as it needs it.
const LEAST_MEMORY: u64 = 1 << 20;
const INFEASIBILITY_SECONDS: f64 = 0.001;

pub(crate) struct Bound;

impl Solver for Bound {
    fn estimate(&self, puzzle: &Puzzle, request: &Request, _: &Context) -> Result<Cost> {
        refuse_census(request)?;
        if let Some(swap) = puzzle.plain_rooks() {
            return Ok(rooks::cost(swap));
        }
        if request.lengths_are_settled_by(infeasibilitys(puzzle, &classes::classes(puzzle)).answer()) {
            return Ok(Cost { core_seconds: Some(INFEASIBILITY_SECONDS), ..Cost::default() });
        }
        pieces::check_size(puzzle).map(|()| Cost { memory: LEAST_MEMORY, ..Cost::default() })
    }

    fn run(&self, puzzle: &Puzzle, request: &Request, context: &Context) -> Result<Report> {
        refuse_census(request)?;
        let (started, classes) = (Instant::now(), classes::classes(puzzle));
        let (claims, seconds, cut_short) = if let Some(swap) = puzzle.plain_rooks() {
            // Another search under a smaller budget would give another line.
            let granted = if request.lines == Lines::None { 0 } else { rooks::cost(swap).memory };
            let outcome = rooks::settle(swap, &Context { memory: context.memory.max(granted), ..context.clone() })?;
            (outcome.proof.claims, outcome.earlier_seconds + started.elapsed().as_secs_f64(), outcome.cut_short)
        } else {
            let mut claims = infeasibilitys(puzzle, &classes);
            let (seconds, cut_short) = match pieces::check_size(puzzle) {
                _ if request.lengths_are_settled_by(claims.answer()) => (started.elapsed().as_secs_f64(), None),
                Err(error) if claims.iter().all(|claim| claim.lower_bound.is_none()) => return Err(error),
                Err(error) => (0.0, Some(error)),
                Ok(()) => pieces::settle(puzzle, classes.clone(), request, &mut claims, context)?,
            };
            claims.replay(puzzle)?;
            (claims, seconds, cut_short)
        };

        let asked = claims.iter().filter_map(|claim| claim.upper_bound.as_ref());
        let shortest = asked
            .filter(|upper_bound| request.length_of_lines().admits(upper_bound.plies))
            .min_by_key(|upper_bound| upper_bound.plies);
        let mut report = Report::empty(puzzle, request).by(Method::Bound, claims.answer(), seconds);
        report.cut_short_by(cut_short.filter(|_| !request.lengths_are_settled_by(report.answer)));
        report.line = shortest.map(|upper_bound| upper_bound.line.clone());
        if let Some(upper_bound) = shortest.filter(|_| request.lines == Lines::All && report.unfinished.is_empty()) {
            let started = Instant::now();
            let by_masks = puzzle.plain_rooks().and_then(|swap| rooks::all_lines(swap, upper_bound.plies, context));
            match by_masks
                .unwrap_or_else(|| pieces::all_lines(puzzle, classes, upper_bound.plies, request.effort, context))
            {
                Ok(lines) => report.all_lines = Some((lines, Method::Bound)),
                Err(error) => report.cut_short_by(Some(error)),
            }
            report.seconds += started.elapsed().as_secs_f64();
        }
        report.proof = puzzle.swap().filter(|_| request.proof).map(|swap| Proof::new(swap, claims));
        Ok(report)
    }

    fn forget(&self, puzzle: &Puzzle, request: &Request, context: &Context) -> Result<()> {
        let files = status::files(puzzle, context);
        // One that cannot be read is of no use either.
        let is_unfinished = |claims: Claims| !request.lengths_are_settled_by(claims.answer());
        if files.last().and_then(|path| status::read(path)?.ok()).is_some_and(|(_, claims)| is_unfinished(claims)) {
            return Ok(());
        }
        files.iter().try_for_each(|path| durable::remove(path))
    }
}

fn refuse_census(request: &Request) -> Result<()> {
    if request.census.is_some() {
        return Err(Error::Unsupported("the bound method skips most configurations, so it takes no census".into()));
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
