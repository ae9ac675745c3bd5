//! Positions of up to 64 squares as bit masks, and the moves that can still reach the goal in time.

use crate::error::{Error, Result};
use crate::puzzle::{Board, Move, Rule, Square};
use crate::search::bound::heuristic::columns::{self, Columns};
use crate::system::control::Context;

/// White's squares and black's. Bit `col * rows + row` is a square, so a column is a run of bits.
pub(super) type Rooks = [u64; 2];

pub(super) struct RookGrid {
    pub(super) board: Board,
    pub(super) rule: Rule,
    columns: Columns,
    /// For each bit and direction, the moves on an empty board, each with the bit that it ends on.
    rays: Vec<[Vec<(Move, u64)>; 4]>,
}

impl RookGrid {
    pub(super) fn takes(board: Board) -> bool {
        board.area() <= 64 && board.rows() <= columns::MAX_ROWS
    }

    pub(super) fn new(board: Board, rule: Rule, ctx: &Context) -> Result<Self> {
        if !Self::takes(board) {
            let limit = format!("64 squares and {} rows", columns::MAX_ROWS);
            return Err(Error::Unsupported(format!("a search of all lines on {board} is past the limit of {limit}")));
        }
        if Columns::bytes(board.rows()) > ctx.memory {
            return Err(Error::over_budget(Columns::bytes(board.rows()), ctx.memory));
        }
        let mut grid = Self { board, rule, columns: Columns::new(board.rows(), 1, &ctx.stop)?, rays: Vec::new() };
        let ray = |from, direction| {
            let squares = std::iter::successors(board.step(from, direction), |&at| board.step(at, direction));
            squares.map(|to| (Move { from, to }, grid.bit(to))).collect()
        };
        let squares = (0..board.area()).map(|bit| Square::new(bit % board.rows(), bit / board.rows()));
        grid.rays =
            squares.map(|from| [(1, 0), (-1, 0), (0, -1), (0, 1)].map(|direction| ray(from, direction))).collect();
        Ok(grid)
    }

    pub(super) fn out_of_memory(&self, plies: u32) -> Error {
        let board = self.board;
        Error::TooLarge(format!("the search for lines of {plies} plies on {board} needs more memory than its budget"))
    }

    pub(super) fn start(&self) -> Rooks {
        [0, self.board.rows() - 1].map(|row| (0..self.board.cols()).map(|col| self.bit(Square::new(row, col))).sum())
    }

    pub(super) fn bit(&self, square: Square) -> u64 {
        1 << (square.col() * self.board.rows() + square.row())
    }

    pub(super) fn column(&self, rooks: Rooks, col: usize) -> [usize; 2] {
        let rows = self.board.rows();
        rooks.map(|mask| (mask >> (col * rows)) as usize & ((1 << rows) - 1))
    }

    /// False only if no line gets from `rooks`, after `ply` plies, to the goal at ply `end`.
    pub(super) fn may_finish(&self, rooks: Rooks, ply: u32, end: u32) -> bool {
        let columns = (0..self.board.cols()).map(|col| self.column(rooks, col));
        self.columns.plies_left(columns, self.rule, ply) <= end - ply
    }

    /// Visits each move from `rooks`, after `ply` plies, whose result may reach the goal at ply `end`.
    pub(super) fn moves_within_bound(&self, rooks: Rooks, ply: u32, end: u32, mut visit: impl FnMut(Move, Rooks)) {
        let moves_left = |rooks, col| self.columns.moves_left(self.column(rooks, col));
        let total: u32 = (0..self.board.cols()).map(|col| moves_left(rooks, col)).sum();
        self.moves(rooks, ply, |step, next| {
            // A move changes at most two columns, and most moves fail on those alone.
            let (from, to) = (step.from.col(), step.to.col());
            let mut left = total + moves_left(next, from) - moves_left(rooks, from);
            if from != to {
                left = left + moves_left(next, to) - moves_left(rooks, to);
            }
            if left < end - ply && self.may_finish(next, ply + 1, end) {
                visit(step, next);
            }
        });
    }

    /// Visits each legal move from `rooks` after `ply` plies.
    #[inline]
    pub(super) fn moves(&self, rooks: Rooks, ply: u32, mut visit: impl FnMut(Move, Rooks)) {
        let occupied = rooks[0] | rooks[1];
        for &side in self.rule.movers(ply) {
            let mut waiting = rooks[side as usize];
            while waiting != 0 {
                let index = waiting.trailing_zeros();
                waiting &= waiting - 1;
                for ray in &self.rays[index as usize] {
                    for &(step, to) in ray.iter().take_while(|&&(_, to)| occupied & to == 0) {
                        let mut next = rooks;
                        next[side as usize] ^= 1 << index | to;
                        visit(step, next);
                    }
                }
            }
        }
    }
}
