//! The floors `by exhaustion`: a plain breadth-first search by the rule book.

use std::collections::HashSet;

use super::charges::Charges;
use crate::error::{Error, Result};
use crate::puzzle::answer::Length;
use crate::puzzle::{Board, Position, Puzzle, Rule};
use crate::system::control::Context;

/// Past this many squares the search would not end. The theorem needs 15.
const MAX_SQUARES: usize = 20;
/// Two copies of a position on the heap, and their places in the set and the layer, besides the squares.
const BYTES_PER_POSITION: usize = 200;

/// That length of the board, if it is less than `plies`.
pub(in crate::proof) fn shorter_line(
    board: Board,
    rule: Rule,
    length: Length,
    plies: u32,
    ctx: &Context,
) -> Result<Option<u32>> {
    let Some(longest) = (0..plies).rev().find(|&shorter| length.admits(shorter)) else { return Ok(None) };
    // Lemma 2: the other rows stay empty.
    let rows = board.rows().min((longest as usize).saturating_sub(3 * board.cols()) + 2);
    let board = Board::new(rows, board.cols())?;
    if board.area() > MAX_SQUARES || rows > MAX_SQUARES / 2 {
        let limit = format!("{MAX_SQUARES} squares and {} rows", MAX_SQUARES / 2);
        return Err(Error::TooLarge(format!("an exhaustion on {board} is past the checker's limit of {limit}")));
    }
    let table = Charges::new(rows)?;
    search(&Puzzle::rook_swap(board, rule)?, length, ctx, |position, ply| ply + table.bound(position) <= longest)
}

/// The first ply that `length` admits at which the goal is reached, through positions that are `worth_keeping`.
pub(in crate::proof) fn search(
    puzzle: &Puzzle,
    length: Length,
    ctx: &Context,
    worth_keeping: impl Fn(&Position, u32) -> bool,
) -> Result<Option<u32>> {
    let bytes_each = (BYTES_PER_POSITION + 2 * puzzle.board().area()) as u64;
    let mut seen = HashSet::from([(puzzle.start().clone(), 0)]);
    let (mut layer, mut ply) = (vec![puzzle.start().clone()], 0);
    while !layer.is_empty() {
        if length.admits(ply) && layer.iter().any(|position| puzzle.is_solved_by(position)) {
            return Ok(Some(ply));
        }
        for position in std::mem::take(&mut layer) {
            ctx.stop.check()?;
            if seen.len() as u64 * bytes_each > ctx.memory {
                return Err(Error::TooLarge(format!("the exhaustion on {} needs more memory", puzzle.board())));
            }
            for step in puzzle.moves(&position, ply) {
                let next = position.after(step);
                if worth_keeping(&next, ply + 1) && seen.insert((next.clone(), (ply + 1) % puzzle.rule().turns())) {
                    layer.push(next);
                }
            }
        }
        ply += 1;
    }
    Ok(None)
}
