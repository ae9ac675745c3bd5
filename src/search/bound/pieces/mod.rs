//! The search for any puzzle. docs/bound.md describes it.
//!
//! `deepening` takes turns between `beam`, which finds lines, and `pruned_bfs`, which refutes lengths. Both go forward by
//! `expand`. `additive_pdbs` builds tables for them, `journal` keeps their work, and `layers` gives all shortest lines.

mod additive_pdbs;
mod beam;
mod budget;
mod deepening;
mod expand;
pub(super) mod forecast;
mod journal;
mod layers;
mod pruned_bfs;
mod pruned_bfs_file;
#[cfg(test)]
pub(super) mod tests;

use std::path::Path;

use super::classes::PieceClass;
use super::heuristic::Heuristic;
use super::move_gen::{MAX_PIECES, MAX_SQUARES, MoveGen};
use crate::error::{Error, Result};
use crate::proof::Claims;
use crate::puzzle::Puzzle;
use crate::search::Request;
use crate::search::lines::AllLines;
use crate::system::control::Context;
use additive_pdbs::AdditivePdbs;
use budget::Budget;
use deepening::Deepening;
use expand::Problem;
use journal::SearchJournal;
use layers::BoundLayers;

pub(super) use journal::{EXTENSION, files};

/// Calls a function with the fewest words that hold a position.
macro_rules! with_words {
    ($move_gen:expr, $function:ident($($argument:expr),*)) => {
        match $move_gen.slots.len() {
            ..=16 => $function::<2>($($argument),*),
            17..=32 => $function::<4>($($argument),*),
            _ => $function::<32>($($argument),*),
        }
    };
}

pub(super) fn check_size(puzzle: &Puzzle) -> Result<()> {
    if puzzle.board().area() > MAX_SQUARES || puzzle.start().pieces().count() > MAX_PIECES {
        let limit = format!("{MAX_SQUARES} squares and {MAX_PIECES} pieces");
        return Err(Error::Unsupported(format!("{} is past the bound method's limit of {limit}", puzzle.title())));
    }
    Ok(())
}

/// Adds what it can to `claims`, and gives the seconds that all runs have taken and why it was cut short.
/// The puzzle has passed [`check_size`], and no obstacle rules out all its lines.
pub(super) fn settle(
    puzzle: &Puzzle,
    classes: Vec<PieceClass>,
    request: &Request,
    claims: &mut Claims,
    context: &Context,
) -> Result<(f64, Option<Error>)> {
    fn deepening<const N: usize>(
        puzzle: &Puzzle,
        request: &Request,
        move_gen: MoveGen,
        journal: SearchJournal,
        context: &Context,
    ) -> (SearchJournal, Result<()>) {
        let budget = Budget::new(context, request.effort, move_gen.slots.len());
        let mut deepening =
            Deepening::<N>::new(puzzle, request.wanted(puzzle.rule()), Heuristic::new(move_gen), budget, journal);
        let outcome = deepening.run();
        (deepening.journal, outcome)
    }
    let mut journal = SearchJournal::open(puzzle, request.effort.is_none(), context)?;
    for claim in claims.iter().filter(|claim| claim.lower_bound.is_some()) {
        journal.claims[claim.length] = claim.clone();
    }
    let move_gen = MoveGen::new(puzzle, classes);
    context.progress.begin(&format!("{} bound", puzzle.title()), None);
    context.progress.set_resumable(context.checkpoint_dir().is_some());
    let (journal, outcome) = with_words!(move_gen, deepening(puzzle, request, move_gen, journal, context));
    context.progress.end();
    let seconds = journal.seconds();
    *claims = journal.claims;
    match outcome {
        Err(error) if !error.is_cut_short() => Err(error),
        _ => Ok((seconds, outcome.err())),
    }
}

/// All lines of `plies` plies, which is the shortest length of its parity.
pub(super) fn all_lines(
    puzzle: &Puzzle,
    classes: Vec<PieceClass>,
    plies: u32,
    effort: Option<u64>,
    context: &Context,
) -> Result<Box<dyn AllLines>> {
    fn bound_layers<const N: usize>(problem: Problem, budget: &mut Budget) -> Result<Box<dyn AllLines>> {
        Ok(Box::new(BoundLayers::<N>::new(problem, budget)?))
    }
    check_size(puzzle)?;
    let mut heuristic = Heuristic::new(MoveGen::new(puzzle, classes));
    let mut budget = Budget::new(context, effort, heuristic.move_gen.slots.len());
    let mut parts = AdditivePdbs::new(&heuristic.move_gen);
    context.progress.begin(&format!("{} lines", puzzle.title()), None);
    let mut search = || {
        budget.add_columns(puzzle, &mut heuristic)?;
        parts.prepare(plies, &mut { usize::MAX }, &mut budget)?;
        let problem = Problem { heuristic: &heuristic, pattern_dbs: parts.pattern_dbs_for(plies), end: plies };
        with_words!(heuristic.move_gen, bound_layers(problem, &mut budget))
    };
    let lines = search();
    context.progress.end();
    lines
}

/// The title and the claims in a file that `settle` left.
pub(super) fn read(path: &Path) -> Result<Option<(String, Claims)>> {
    SearchJournal::read(path)
}
