//! The lower bounds of the plain rook swap, by the lemmas of docs/proofs.md.

mod charges;
#[cfg(test)]
mod tests;

use std::collections::HashSet;

use super::claims::LowerBound;
use super::reach;
use super::reach::Reach;
use crate::error::{Error, Result};
use crate::puzzle::answer::Length;
use crate::puzzle::{Board, Puzzle, RookSwap};
use crate::system::control::Context;
use charges::{Charges, Crossing};

/// Past this many squares the search would not end. The theorem needs 15.
const MAX_SQUARES: usize = 20;

/// Why a lower bound that needs no long search does not follow.
pub(super) fn fault_in_argument(rooks: RookSwap, length: Length, lower_bound: LowerBound) -> Result<Option<String>> {
    let (board, puzzle) = (rooks.swap().board(), rooks.swap().puzzle());
    Ok(match lower_bound {
        LowerBound::Columns(plies) => {
            let least = length.round_up(least_plies(board)?);
            (plies > least).then(|| format!("the columns give only {least}"))
        }
        LowerBound::Impossible(_) => {
            // Only these boards have so few positions within reach: about 4,000 on one column of 64 rows.
            let is_cramped = board.rows() == 2 || board.cols() == 1;
            let reach = || reach::search(&puzzle, length, u32::MAX, &Context::with_memory(u64::MAX), |_, _| Some(0));
            (!is_cramped || reach()? != Reach::Never).then(|| format!("{board} has a line"))
        }
        LowerBound::Assignment(_) => Some("plain rooks are bounded by their columns".into()),
        LowerBound::Exhaustion(_) => None,
    })
}

/// The plies of a line of this length that has fewer than `plies`.
pub(super) fn shorter_line(rooks: RookSwap, length: Length, plies: u32, ctx: &Context) -> Result<Option<u32>> {
    let (board, rule) = (rooks.swap().board(), rooks.swap().rule());
    let Some(longest) = (0..plies).rev().find(|&shorter| length.admits(shorter)) else { return Ok(None) };
    // Lemma 2: the other rows stay empty.
    let rows = board.rows().min((longest as usize).saturating_sub(3 * board.cols()) + 2);
    let board = Board::new(rows, board.cols())?;
    if board.area() > MAX_SQUARES || rows > MAX_SQUARES / 2 {
        let limit = format!("{MAX_SQUARES} squares and {} rows", MAX_SQUARES / 2);
        return Err(Error::Unsupported(format!("an exhaustion on {board} is past the checker's limit of {limit}")));
    }
    let table = Charges::new(rows)?;
    Ok(reach::search(&Puzzle::rook_swap(board, rule)?, length, longest, ctx, |position, _| {
        Some(table.bound(position))
    })?
    .line())
}

/// What a column is charged at the least. With its two arrivals, that makes four plies.
const CHEAP: u32 = 2;
/// A history charged `CHEAP + 1` uses at most that many middle rows, so taller columns have no others.
const ENOUGH_ROWS: usize = CHEAP as usize + 3;

/// What matters about the events of one column.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct History {
    charge: u32,
    first: Option<Crossing>,
    last: Option<Crossing>,
}

/// The lower bound `by columns`: the first and the last sideways move of a line cost extra (Lemma 3). No line has
/// fewer plies, under either rule.
fn least_plies(board: Board) -> Result<u32> {
    let histories = histories(&Charges::new(board.rows().min(ENOUGH_ROWS))?);
    let cheap: Vec<_> = histories.iter().filter(|history| history.charge <= CHEAP).collect();
    // So no cheap column receives the line's first sideways move, and none gives its last.
    let is_as_expected = |history: &&History| {
        history.charge == CHEAP
            && history.first.is_some_and(|first| !first.enters)
            && history.last.is_some_and(|last| last.enters)
    };
    if !cheap.iter().all(is_as_expected) {
        return Err(Error::Contradiction("a column has a cheap history that the lemma rules out".into()));
    }
    // With one ply of slack, a single column must do both, each time with a cheap partner.
    let other_end = |end: Option<Crossing>| end.map(|end| Crossing { enters: !end.enters, ..end });
    let does_both = |dear: &History| {
        cheap.iter().any(|partner| other_end(partner.first) == dear.first)
            && cheap.iter().any(|partner| other_end(partner.last) == dear.last)
    };
    let slack = if histories.iter().any(does_both) { 1 } else { 2 };
    Ok((CHEAP + 2) * board.cols() as u32 + slack)
}

/// Every way from the start of a column to its solved state that is charged at most `CHEAP + 1`.
fn histories(table: &Charges) -> Vec<History> {
    let start = (table.start(), History { charge: 0, first: None, last: None });
    let (mut seen, mut waiting) = (HashSet::from([start]), vec![start]);
    while let Some((column, past)) = waiting.pop() {
        for event in &table.events[column] {
            let history = History {
                charge: past.charge + event.charge,
                first: past.first.or(event.crossing),
                last: event.crossing.or(past.last),
            };
            if history.charge + table.least[event.result] <= CHEAP + 1 && seen.insert((event.result, history)) {
                waiting.push((event.result, history));
            }
        }
    }
    seen.into_iter().filter(|&(column, _)| column == table.solved()).map(|(_, history)| history).collect()
}
