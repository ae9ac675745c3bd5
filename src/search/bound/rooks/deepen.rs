//! Tries each length in turn, from the least that the columns allow, until there is a line.

use super::dfs;
use super::grid::RookGrid;
use super::journal::RookJournal;
use super::stretch::{Seed, heightened};
use crate::error::Result;
use crate::proof::{Impossibility, LowerBound, UpperBound};
use crate::puzzle::answer::Length;
use crate::puzzle::{Board, Move, Rule};
use crate::system::control::Context;

/// More rows make a seed slower to find, and by the theorem no shorter.
const MAX_SEED_ROWS: usize = 5;
/// The theorem's widest seed has seven columns.
const MAX_SEED_COLS: usize = 8;

/// Settles one length, and enters each step in the journal.
pub(super) fn settle(length: Length, journal: &RookJournal, ctx: &Context) -> Result<()> {
    let proof = journal.proof();
    let (board, rule) = (proof.swap().board(), proof.swap().rule());
    let mut claim = proof.claims[length].clone();
    claim.lower_bound.get_or_insert_with(|| first_lower_bound(board, length));
    journal.enter(&claim, ctx)?;
    while let (Some(LowerBound::Columns(plies) | LowerBound::Exhaustion(plies)), None) =
        (claim.lower_bound, &claim.upper_bound)
    {
        ctx.stop.check()?;
        match line(board, rule, plies, ctx)? {
            Some(line) => claim.upper_bound = Some(UpperBound { plies, line }),
            None => claim.lower_bound = Some(LowerBound::Exhaustion(plies + length.stride())),
        }
        journal.enter(&claim, ctx)?;
    }
    Ok(())
}

/// What the lemmas give without any search. The checker confirms it before the result is given out.
fn first_lower_bound(board: Board, length: Length) -> LowerBound {
    if board.rows() == 2 || board.cols() == 1 {
        return LowerBound::Impossible(Impossibility::Exhaustion);
    }
    let slack = if board.rows() <= 4 { 2 } else { 1 };
    LowerBound::Columns(length.round_up(4 * board.cols() as u32 + slack))
}

/// A line of exactly `plies` plies. `None` proves that there is none.
fn line(board: Board, rule: Rule, plies: u32, ctx: &Context) -> Result<Option<Vec<Move>>> {
    let (rows, cols) = (board.rows(), board.cols());
    for seed_cols in (2..cols.min(MAX_SEED_COLS + 1)).filter(|seed_cols| seed_cols % 2 == cols % 2) {
        let grid = RookGrid::new(Board::new(rows.min(MAX_SEED_ROWS), seed_cols)?, rule, ctx)?;
        if let Some(seed) = seed(&grid, plies - 4 * (cols - seed_cols) as u32, ctx)? {
            return Ok(Some(heightened(&seed.widened(cols), grid.board.rows(), rows)));
        }
    }
    // A line stops on at most `plies - 3 * cols` middle rows, and the others can be taken out.
    let enough_rows = rows.min(plies as usize - 3 * cols + 2);
    for few_rows in enough_rows.min(MAX_SEED_ROWS)..=enough_rows {
        if let Some(line) = dfs::line(&RookGrid::new(Board::new(few_rows, cols)?, rule, ctx)?, plies, ctx)? {
            return Ok(Some(heightened(&line, few_rows, rows)));
        }
    }
    Ok(None)
}

/// The seed whose gate is furthest left.
fn seed(grid: &RookGrid, plies: u32, ctx: &Context) -> Result<Option<Seed>> {
    // One search shows that there is no line at all, where otherwise each column would have to.
    if dfs::line(grid, plies, ctx)?.is_none() {
        return Ok(None);
    }
    (0..grid.board.cols()).find_map(|col| dfs::seed(grid, plies, col, ctx).transpose()).transpose()
}
