//! The search for any puzzle. docs/bound.md describes it.
//!
//! `climb` takes turns between `beam`, which finds lines, and `strata`, which refutes lengths. Both go forward by
//! `expand`. `parts` builds tables for them, `journal` keeps their work, and `levels` gives all shortest lines.

mod beam;
mod budget;
mod climb;
mod expand;
mod journal;
mod levels;
mod parts;
mod sampling;
mod strata;
mod strata_file;
#[cfg(test)]
pub(super) mod tests;

use std::path::Path;

use super::arena::{Arena, MAX_PIECES, MAX_SQUARES};
use super::guide::Guide;
use super::terrain::Troop;
use crate::error::{Error, Result};
use crate::proof::Claims;
use crate::puzzle::Puzzle;
use crate::solvers::lines::AllLines;
use crate::solvers::solver::Question;
use crate::system::control::Context;
use budget::Budget;
use climb::Climb;
use expand::Quest;
use journal::Logbook;
use levels::Weave;
use parts::Parts;

pub(super) use journal::EXTENSION;

/// Calls a function with the fewest words that hold a position.
macro_rules! with_words {
    ($arena:expr, $function:ident($($argument:expr),*)) => {
        match $arena.slots.len() {
            ..=16 => $function::<2>($($argument),*),
            17..=32 => $function::<4>($($argument),*),
            _ => $function::<32>($($argument),*),
        }
    };
}

pub(super) fn check_size(puzzle: &Puzzle) -> Result<()> {
    if puzzle.board().area() > MAX_SQUARES || puzzle.start().pieces().count() > MAX_PIECES {
        let limit = format!("{MAX_SQUARES} squares and {MAX_PIECES} pieces");
        return Err(Error::TooLarge(format!("{} is past the bound method's limit of {limit}", puzzle.title())));
    }
    Ok(())
}

/// Adds what it can to `claims`, and gives the seconds that all runs have taken and why it was cut short.
/// The puzzle has passed [`check_size`], and no obstacle rules out all its lines.
pub(super) fn settle(
    puzzle: &Puzzle,
    troops: Vec<Troop>,
    question: &Question,
    claims: &mut Claims,
    context: &Context,
) -> Result<(f64, Option<Error>)> {
    fn climb<const N: usize>(
        puzzle: &Puzzle,
        question: &Question,
        arena: Arena,
        logbook: Logbook,
        context: &Context,
    ) -> (Logbook, Result<()>) {
        let budget = Budget::new(context, question.effort, arena.slots.len());
        let mut climb = Climb::<N>::new(puzzle, question.lengths, Guide::new(arena), budget, logbook);
        let outcome = climb.run();
        (climb.logbook, outcome)
    }
    let mut logbook = Logbook::open(puzzle, question.effort.is_none(), context)?;
    for claim in claims.iter().filter(|claim| claim.floor.is_some()) {
        logbook.claims[claim.length] = claim.clone();
    }
    let arena = Arena::new(puzzle, troops);
    context.progress.begin(&format!("{} bound", puzzle.title()), None);
    context.progress.set_resumable(context.checkpoint_dir().is_some());
    let (logbook, outcome) = with_words!(arena, climb(puzzle, question, arena, logbook, context));
    context.progress.end();
    let seconds = logbook.seconds();
    *claims = logbook.claims;
    match outcome {
        Ok(()) | Err(Error::Stopped(_) | Error::TooLarge(_)) => Ok((seconds, outcome.err())),
        Err(error) => Err(error),
    }
}

/// All lines of `plies` plies, which is the shortest length of its parity.
pub(super) fn all_lines(
    puzzle: &Puzzle,
    troops: Vec<Troop>,
    plies: u32,
    effort: Option<u64>,
    context: &Context,
) -> Result<Box<dyn AllLines>> {
    fn weave<const N: usize>(quest: Quest, budget: &mut Budget) -> Result<Box<dyn AllLines>> {
        Ok(Box::new(Weave::<N>::new(quest, budget)?))
    }
    check_size(puzzle)?;
    let mut guide = Guide::new(Arena::new(puzzle, troops));
    let mut budget = Budget::new(context, effort, guide.arena.slots.len());
    let mut parts = Parts::new(&guide.arena);
    context.progress.begin(&format!("{} lines", puzzle.title()), None);
    let mut search = || {
        budget.add_columns(puzzle, &mut guide)?;
        parts.prepare(plies, &mut { usize::MAX }, &mut budget)?;
        let quest = Quest { guide: &guide, corridors: parts.corridors_for(plies), end: plies };
        with_words!(guide.arena, weave(quest, &mut budget))
    };
    let lines = search();
    context.progress.end();
    lines
}

pub(super) fn forget(puzzle: &Puzzle, context: &Context) -> Result<()> {
    Logbook::remove(puzzle, context)
}

/// The title and the claims in a file that `settle` left.
pub(super) fn read(path: &Path) -> Result<Option<(String, Claims)>> {
    Logbook::read(path)
}
