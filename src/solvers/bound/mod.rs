//! The search pruned by a lower bound. docs/proofs.md has the mathematics.
//!
//! `columns` is the bound, and `grid` applies it to a board. `dive` finds a line or refutes a length, `stretch`
//! turns lines of small boards into lines of large ones, and `ladder` tries one length after another.

mod columns;
mod dive;
mod grid;
mod journal;
mod ladder;
mod layers;
mod stretch;
#[cfg(test)]
mod tests;

use rayon::prelude::*;

use crate::error::{Error, Result};
use crate::proof::Proof;
use crate::puzzle::answer::Length;
use crate::puzzle::{Board, Move, Rule, Side};
use crate::system::control::Context;
use journal::Journal;
pub(crate) use layers::positions_on_lines;

pub(crate) struct Finding {
    /// Proves whatever was found, settled or not.
    pub(crate) proof: Proof,
    /// Why the answer is not settled: `Stopped` or `TooLarge`.
    pub(crate) cut_short: Option<Error>,
    /// Spent on this board by earlier runs in the same work folder.
    pub(crate) earlier_seconds: f64,
}

/// Finds out what it can about a rook swap. `TooLarge` if the board is past the method's limit.
///
/// Each part of the result comes from a completed search, or has passed the checker.
pub(crate) fn settle(board: Board, rule: Rule, ctx: &Context) -> Result<Finding> {
    check_size(board)?;
    let journal = Journal::open(board, rule, ctx)?;
    let lengths = Length::under(rule);
    let share = Context { memory: ctx.memory / lengths.len() as u64, ..ctx.clone() };
    ctx.progress.begin(&format!("{board} {rule} bound"), None);
    ctx.progress.mark_resumable();
    let outcomes: Vec<_> = lengths.par_iter().map(|&length| ladder::climb(length, &journal, &share)).collect();
    ctx.progress.end();

    let mut cut_short = None;
    for error in outcomes.into_iter().filter_map(Result::err) {
        match error {
            Error::Stopped(_) => cut_short = Some(error),
            Error::TooLarge(_) => cut_short = cut_short.or(Some(error)),
            _ => return Err(error),
        }
    }
    let proof = journal.proof();
    proof.check_all_but_exhaustion()?;
    Ok(Finding { proof, cut_short, earlier_seconds: journal.earlier_seconds })
}

/// Removes a board's files from the work folder.
pub(crate) fn forget(board: Board, rule: Rule, ctx: &Context) -> Result<()> {
    Journal::remove(board, rule, ctx)
}

pub(crate) struct Cost {
    pub(crate) memory: u64,
    /// Processor time on the reference machine, summed over threads.
    pub(crate) core_seconds: f64,
}

/// What `settle` is expected to take: a pure function of its arguments. `TooLarge` past the method's limit.
pub(crate) fn estimate(board: Board, rule: Rule) -> Result<Cost> {
    check_size(board)?;
    // Only narrow boards are ever searched, so size hardly matters. A test holds every kind of board to `memory`.
    let is_crowded = board.rows() == 3 && board.cols() >= 5 && rule == Rule::Alternating;
    Ok(if is_crowded {
        Cost { memory: 8 << 20, core_seconds: 0.02 }
    } else {
        Cost { memory: 4 << 20, core_seconds: 0.005 }
    })
}

/// A shortest line that leaves `to_play` to play (either side for `None`), the same on any number of threads.
/// `None` if there is none.
pub(crate) fn shortest_line(
    board: Board,
    rule: Rule,
    to_play: Option<Side>,
    ctx: &Context,
) -> Result<Option<Vec<Move>>> {
    let finding = settle(board, rule, &Context { work_dir: None, ..ctx.clone() })?;
    if let Some(error) = finding.cut_short {
        return Err(error);
    }
    let is_wanted = |line: &Vec<Move>| {
        rule == Rule::Free || to_play.is_none_or(|side| side == Side::to_play_after(line.len() as u32))
    };
    let lines = finding.proof.claims.into_iter().filter_map(|claim| claim.ceiling).map(|ceiling| ceiling.line);
    Ok(lines.filter(is_wanted).min_by_key(Vec::len))
}

fn check_size(board: Board) -> Result<()> {
    let limit = Board::MAX_SWAP_SIDE;
    if board.rows().max(board.cols()) > limit {
        return Err(Error::TooLarge(format!("board {board} is past the bound method's limit of {limit}x{limit}")));
    }
    board.check_swap()
}
