//! Depth-first search for one line of a given length. It is complete: if it finds none, there is none.

use rustc_hash::FxHashSet;

use super::grid::{RookGrid, Rooks};
use super::stretch::{Gate, Seed};
use crate::error::Result;
use crate::puzzle::{Move, Side};
use crate::system::control::Context;

/// A key, its control byte, the table's spare room, and the old table while it grows.
const BYTES_PER_DEAD_END: u64 = 88;
const POLL_EVERY: usize = 1024;

/// A line of exactly `plies` plies.
pub(super) fn line(grid: &RookGrid, plies: u32, ctx: &Context) -> Result<Option<Vec<Move>>> {
    let mut dfs = Dfs::new(grid, plies, None, ctx);
    Ok(dfs.from(grid.start(), true)?.then_some(dfs.line))
}

/// A line of exactly `plies` plies with a gate in column `col`.
pub(super) fn seed(grid: &RookGrid, plies: u32, col: usize, ctx: &Context) -> Result<Option<Seed>> {
    let mut dfs = Dfs::new(grid, plies, Some(Gate { col, ply: 0, lone: Side::White }), ctx);
    let found = dfs.from(grid.start(), false)?;
    Ok(dfs.gate.filter(|_| found).map(|gate| Seed { board: grid.board, line: dfs.line, gate }))
}

struct Dfs<'a> {
    grid: &'a RookGrid,
    plies: u32,
    gate: Option<Gate>,
    ctx: &'a Context<'a>,
    line: Vec<Move>,
    /// Position, ply, and whether the gate is behind.
    dead_ends: FxHashSet<(Rooks, u32, bool)>,
}

impl<'a> Dfs<'a> {
    fn new(grid: &'a RookGrid, plies: u32, gate: Option<Gate>, ctx: &'a Context<'a>) -> Self {
        Self { grid, plies, gate, ctx, line: Vec::new(), dead_ends: FxHashSet::default() }
    }

    /// Completes `self.line`, which has led to `rooks`, or leaves it as it was.
    fn from(&mut self, rooks: Rooks, past_gate: bool) -> Result<bool> {
        let ply = self.line.len() as u32;
        if ply == self.plies {
            return Ok(past_gate && [rooks[1], rooks[0]] == self.grid.start());
        }
        if !self.dead_ends.insert((rooks, ply, past_gate)) {
            return Ok(false);
        }
        self.keep_to_budget()?;
        if let Some(Gate { col, .. }) = self.gate.filter(|_| !past_gate)
            && let Some(lone) = self.lone_rook(rooks, col)
            && self.grid.rule.movers(ply).contains(&lone.other())
        {
            self.gate = Some(Gate { col, ply: self.line.len(), lone });
            if self.from(rooks, true)? {
                return Ok(true);
            }
        }
        let mut moves = Vec::new();
        self.grid.moves_within_bound(rooks, ply, self.plies, |step, next| {
            if self.gate.is_none_or(|gate| gate.allows(step, past_gate, self.grid.board)) {
                moves.push((step, next));
            }
        });
        for (step, next) in moves {
            self.line.push(step);
            if self.from(next, past_gate)? {
                return Ok(true);
            }
            self.line.pop();
        }
        Ok(false)
    }

    /// The side of the column's rook, if there is just one and it is on its home row.
    fn lone_rook(&self, rooks: Rooks, col: usize) -> Option<Side> {
        match self.grid.column(rooks, col) {
            [1, 0] => Some(Side::White),
            [0, black] if black == 1 << (self.grid.board.rows() - 1) => Some(Side::Black),
            _ => None,
        }
    }

    fn keep_to_budget(&self) -> Result<()> {
        if self.dead_ends.len() as u64 * BYTES_PER_DEAD_END > self.ctx.memory {
            return Err(self.grid.out_of_memory(self.plies));
        }
        if self.dead_ends.len() % POLL_EVERY == 1 { self.ctx.stop.check() } else { Ok(()) }
    }
}
