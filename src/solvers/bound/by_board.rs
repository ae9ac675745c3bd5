//! The plain rook swap, named by its board and rule.

use super::rooks::{self, RookOutcome};
use crate::error::Result;
use crate::puzzle::{Board, Move, RookSwap, Rule, Side};
use crate::system::control::Context;

pub(crate) use super::rooks::layers::positions_on_lines;

pub(crate) struct RookCost {
    pub(crate) memory: u64,
    pub(crate) core_seconds: f64,
}

pub(crate) fn settle(board: Board, rule: Rule, ctx: &Context) -> Result<RookOutcome> {
    rooks::settle(RookSwap::new(board, rule)?, ctx)
}

pub(crate) fn forget(board: Board, rule: Rule, ctx: &Context) -> Result<()> {
    rooks::forget(RookSwap::new(board, rule)?, ctx)
}

pub(crate) fn estimate(board: Board, rule: Rule) -> Result<RookCost> {
    let cost = rooks::cost(RookSwap::new(board, rule)?);
    Ok(RookCost { memory: cost.memory, core_seconds: cost.core_seconds.unwrap_or_default() })
}

pub(crate) fn shortest_line(
    board: Board,
    rule: Rule,
    to_play: Option<Side>,
    ctx: &Context,
) -> Result<Option<Vec<Move>>> {
    let outcome = settle(board, rule, &Context { work_dir: None, ..ctx.clone() })?;
    if let Some(error) = outcome.cut_short {
        return Err(error);
    }
    let is_wanted = |line: &Vec<Move>| {
        rule == Rule::Free || to_play.is_none_or(|side| side == Side::to_play_after(line.len() as u32))
    };
    let lines = outcome.proof.claims.iter().filter_map(|claim| claim.ceiling.clone()).map(|ceiling| ceiling.line);
    Ok(lines.filter(is_wanted).min_by_key(Vec::len))
}
