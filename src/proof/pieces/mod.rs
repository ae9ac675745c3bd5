//! The lower bounds of every swap but that of plain rooks, by the arguments of docs/bound.md.

mod bounds;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;

use super::claims::{Impossibility, LowerBound};
use super::reach;
use super::reach::Reach;
use crate::error::{Error, Result};
use crate::puzzle::answer::Length;
use crate::puzzle::{Cell, Position, Puzzle, Rule, Swap};
use crate::system::control::Context;
use bounds::LonePieceGraph;
use bounds::PieceBounds;

/// On larger boards one assignment takes too long.
const MAX_SQUARES: usize = 256;
/// So many times the assignment bound.
const FAR_ABOVE: u32 = 4;

/// Why a lower bound that needs no search does not follow.
pub(super) fn fault_in_argument(swap: Swap, length: Length, lower_bound: LowerBound) -> Result<Option<String>> {
    let (graph, puzzle) = (LonePieceGraph::new(swap), swap.puzzle());
    let first_possible = |least| graph.possible_plies(&puzzle, length, least).first().copied();
    Ok(match lower_bound {
        _ if !graph.can_assign(&puzzle) => None,
        LowerBound::Impossible(Impossibility::Assignment) => {
            Some("every piece can be given a square of the goal".into())
        }
        LowerBound::Impossible(Impossibility::Parity) => first_possible(0).map(|_| "parity allows such a line".into()),
        LowerBound::Assignment(plies) => {
            check_size(swap)?;
            let least = first_possible(PieceBounds::new(&graph, &puzzle).by_assignment(puzzle.start(), 0));
            least.filter(|&least| least < plies).map(|least| format!("the assignment gives only {least}"))
        }
        LowerBound::Columns(_) => Some("the columns bound only plain rooks".into()),
        LowerBound::Exhaustion(_) | LowerBound::Impossible(Impossibility::Exhaustion) => None,
    })
}

/// The plies of a line of this length that has fewer than `plies`, or any number for `None`.
pub(super) fn shorter_line(swap: Swap, length: Length, plies: Option<u32>, context: &Context) -> Result<Option<u32>> {
    let (graph, puzzle) = (LonePieceGraph::new(swap), swap.puzzle());
    let below = |plies: u32| {
        graph.possible_plies(&puzzle, length, plies.saturating_sub(4)).into_iter().rfind(|&most| most < plies)
    };
    let Some(most) = plies.map_or(Some(u32::MAX), below) else { return Ok(None) };
    if !puzzle.has_a_move(puzzle.start(), 0) || !graph.can_assign(&puzzle) {
        return Ok(None);
    }
    check_size(swap)?;
    if parts_need_more(&graph, &puzzle, most, context)? {
        return Ok(None);
    }
    Ok(search(&graph, &puzzle, length, most, context)?.line())
}

fn search(graph: &LonePieceGraph, puzzle: &Puzzle, length: Length, most: u32, context: &Context) -> Result<Reach> {
    let bounds = PieceBounds::new(graph, puzzle);
    reach::search(puzzle, length, most, context, |position, ply| {
        bounds.plies_left(position, ply, most.saturating_sub(ply))
    })
}

/// Whether pieces that never meet, such as the bishops of the two shades, need more than `most` moves between them.
fn parts_need_more(graph: &LonePieceGraph, puzzle: &Puzzle, most: u32, context: &Context) -> Result<bool> {
    let origins: BTreeSet<_> = puzzle.start().pieces().map(|(at, _)| graph.origin(at)).collect();
    if origins.len() < 2 || puzzle.is_safe() {
        return Ok(false);
    }
    // Each part whose shortest line is still to be found, behind the least that it may have.
    let (mut open, mut sum) = (Vec::new(), 0);
    for origin in origins {
        let part = |whole: &Position| {
            Position::from_fn(graph.board, |at| if graph.origin(at) == origin { whole[at] } else { Cell::Empty })
        };
        let part = Puzzle::new(part(puzzle.start()), part(puzzle.goal().named()))?.with_rule(Rule::Free);
        let least = PieceBounds::new(graph, &part).by_assignment(part.start(), 0);
        sum += least;
        open.push((least, part));
    }
    // Far above the bound, finding each part's shortest line would take long and prove nothing.
    let is_far = most / FAR_ABOVE > sum;
    while sum <= most && !open.is_empty() {
        let (least, part) = open.remove(0);
        // One search then tells whether the part has a line at all.
        match search(graph, &part, Length::Plies, if is_far { u32::MAX } else { least }, context)? {
            Reach::Never => return Ok(true),
            Reach::TooFar => {
                sum += 1;
                open.push((least + 1, part));
            }
            Reach::Line(_) => {}
        }
    }
    Ok(sum > most)
}

fn check_size(swap: Swap) -> Result<()> {
    if swap.board().area() > MAX_SQUARES {
        return Err(Error::Unsupported(format!("{swap} is past the checker's limit of {MAX_SQUARES} squares")));
    }
    Ok(())
}
