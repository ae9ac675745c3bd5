//! The positions on a rook swap's shortest lines, with the moves that lead back through them.

use rustc_hash::FxHashSet;

use super::grid::{RookBoard, Rooks};
use crate::error::Result;
use crate::puzzle::Move;
use crate::search::lines::Layers;

pub(super) struct RookLayers {
    pub(super) grid: RookBoard,
    /// For each ply, with no symmetry folded.
    pub(super) on_lines: Vec<FxHashSet<Rooks>>,
    pub(super) bytes: u64,
}

impl Layers for RookLayers {
    type State = Rooks;

    fn plies(&self) -> u32 {
        self.on_lines.len() as u32 - 1
    }

    fn goals(&self) -> Vec<Rooks> {
        let [white, black] = self.grid.start();
        vec![[black, white]]
    }

    fn bytes(&self) -> u64 {
        self.bytes
    }

    fn state_heap_bytes(&self) -> usize {
        0
    }

    fn steps_back(&self, ply: u32, &rooks: &Rooks) -> Result<Vec<(Move, Rooks)>> {
        let mut steps = Vec::new();
        self.grid.moves(rooks, ply - 1, |Move { from, to }, before| {
            steps.extend(
                self.on_lines[ply as usize - 1].contains(&before).then_some((Move { from: to, to: from }, before)),
            );
        });
        Ok(steps)
    }
}
