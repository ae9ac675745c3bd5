//! Checks a lower bound of the plain rook swap.

use super::charges::Charges;
use super::ends;
use crate::error::{Error, Result};
use crate::proof::claims::LowerBound;
use crate::proof::reach::{self, Reach};
use crate::puzzle::answer::Length;
use crate::puzzle::{Board, Puzzle, RookSwap};
use crate::system::control::Context;

/// Past this many squares the search would not end. The theorem needs 15.
const MAX_SQUARES: usize = 20;

/// Why a lower bound that needs no long search does not follow.
pub(crate) fn fault_in_argument(rooks: RookSwap, length: Length, lower_bound: LowerBound) -> Result<Option<String>> {
    let (board, puzzle) = (rooks.swap().board(), rooks.swap().puzzle());
    Ok(match lower_bound {
        LowerBound::Columns(plies) => {
            let least = length.round_up(ends::least_plies(board)?);
            (plies > least).then(|| format!("the columns give only {least}"))
        }
        LowerBound::Impossible(_) => {
            // Only these boards have so few positions within reach: about 4,000 on one column of 64 rows.
            let is_cramped = board.rows() == 2 || board.cols() == 1;
            let reach = || reach::search(&puzzle, length, u32::MAX, &Context::with_memory(u64::MAX), |_, _| 0);
            (!is_cramped || reach()? != Reach::Never).then(|| format!("{board} has a line"))
        }
        LowerBound::Assignment(_) => Some("plain rooks are bounded by their columns".into()),
        LowerBound::Exhaustion(_) => None,
    })
}

/// The plies of a line of this length that has fewer than `plies`.
pub(crate) fn shorter_line(rooks: RookSwap, length: Length, plies: u32, ctx: &Context) -> Result<Option<u32>> {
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
    Ok(reach::search(&Puzzle::rook_swap(board, rule)?, length, longest, ctx, |position, _| table.bound(position))?
        .line())
}
