//! The plain rook swap, on any board, by the theorem of docs/proofs.md.
//!
//! `grid` applies the column bound to a board. `dfs` finds a line or refutes a length, `stretch` turns lines of small
//! boards into lines of large ones, and `deepen` tries one length after another. `layers` finds all shortest lines.

mod deepen;
mod dfs;
mod grid;
mod journal;
mod layers;
mod stretch;
#[cfg(test)]
mod tests;

use rayon::prelude::*;

use crate::error::{Error, Result};
use crate::proof::Proof;
use crate::puzzle::answer::Length;
use crate::puzzle::{RookSwap, Rule};
use crate::search::lines::AllLines;
use crate::search::solver::Cost;
use crate::system::control::Context;
use grid::RookGrid;
use journal::RookJournal;

pub(super) use journal::{EXTENSION, path, read};

pub(super) struct RookOutcome {
    /// Proves whatever was found, settled or not.
    pub(super) proof: Proof,
    /// Why the answer is not settled: `Stopped` or `TooLarge`.
    pub(super) cut_short: Option<Error>,
    /// Spent on this board by earlier runs in the same work folder.
    pub(super) earlier_seconds: f64,
}

/// Each part of the result comes from a completed search, or has passed the checker.
pub(super) fn settle(rooks: RookSwap, ctx: &Context) -> Result<RookOutcome> {
    let journal = RookJournal::open(rooks, ctx)?;
    let lengths = Length::under(rooks.swap().rule());
    let share = Context { memory: ctx.memory / lengths.len() as u64, ..ctx.clone() };
    ctx.progress.begin(&format!("{} bound", rooks.swap()), None);
    // It is too quick to have use for the default folder.
    ctx.progress.set_resumable(ctx.checkpoint_dir().is_some());
    let outcomes: Vec<_> = lengths.par_iter().map(|&length| deepen::settle(length, &journal, &share)).collect();
    ctx.progress.end();

    let mut cut_short = None;
    for error in outcomes.into_iter().filter_map(Result::err) {
        match error {
            Error::Stopped(_) => cut_short = Some(error),
            _ if error.is_refusal() => cut_short = cut_short.or(Some(error)),
            _ => return Err(error),
        }
    }
    let proof = journal.proof();
    proof.check_all_but_exhaustion()?;
    Ok(RookOutcome { proof, cut_short, earlier_seconds: journal.earlier_seconds })
}

/// All lines of `plies` plies, which is the shortest length of its parity. `None` if the board is too large for masks.
pub(super) fn all_lines(rooks: RookSwap, plies: u32, ctx: &Context) -> Option<Result<Box<dyn AllLines>>> {
    let (board, rule) = (rooks.swap().board(), rooks.swap().rule());
    RookGrid::takes(board).then(|| Ok(Box::new(layers::search(board, rule, plies, ctx)?) as _))
}

/// What `settle` is expected to take.
pub(super) fn cost(rooks: RookSwap) -> Cost {
    // Only narrow boards are ever searched, so size hardly matters. A test holds every kind of board to `memory`.
    let (board, rule) = (rooks.swap().board(), rooks.swap().rule());
    let is_crowded = board.rows() == 3 && board.cols() >= 5 && rule == Rule::Alternating;
    let (memory, core_seconds) = if is_crowded { (8 << 20, 0.02) } else { (4 << 20, 0.005) };
    Cost { memory, core_seconds: Some(core_seconds), ..Cost::default() }
}
