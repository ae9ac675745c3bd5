//! The passes over the slabs.
//!
//! Pass g plays white's moves if g is odd, and black's if it is even; pass 0 only puts down the start. A level is one
//! pass, or under the free rule two.

use std::sync::{Arc, Mutex, PoisonError};

use super::matrix::Matrix;
use super::plan::TilePlan;
use super::side_index::SideIndex;
use super::worker::{FullTiles, PassParams, SlabWorker, TileKind};
use crate::error::Result;
use crate::puzzle::{Rule, Side};
use crate::search::bfs::layout::{Layout, LevelParams, LevelReader, LevelStats, Setup};
use crate::search::bfs::passes::Round;
use crate::search::bfs::saved_blocks::SavedBlocks;
use crate::system::storage::Message;

pub(in crate::search::bfs) struct Tiles {
    matrix: Arc<Matrix>,
    workers: Vec<SlabWorker>,
    squeezes: bool,
    /// By mover, then slab. One task takes each, so nobody waits for the lock.
    full: [Vec<Mutex<FullTiles>>; 2],
}

impl Tiles {
    pub(in crate::search::bfs) fn new(setup: Setup, plan: &TilePlan) -> Result<Self> {
        let matrix = Arc::new(Matrix::new(plan, setup.solver.kernel, setup.puzzle));
        Ok(Self {
            workers: (0..plan.workers).map(|_| SlabWorker::new(Arc::clone(&matrix))).collect::<Result<_>>()?,
            squeezes: plan.squeezes,
            full: [Side::Black, Side::White]
                .map(|resting| matrix.side_index(resting).slabs.iter().map(|_| Mutex::default()).collect()),
            matrix,
        })
    }

    fn pass_params(&self, pass: u32, level: Option<&LevelParams>) -> PassParams {
        let matrix = &self.matrix;
        let (mover, is_free) = (Matrix::mover(pass), matrix.rule == Rule::Free);
        let is_half = is_free && mover == Side::White;
        let watches = !is_half && level.is_some_and(|level| level.watches);
        PassParams {
            mover,
            keeps: is_free.then_some(if is_half { TileKind::Reached } else { TileKind::Partial }),
            makes: if is_half { TileKind::Partial } else { TileKind::Reached },
            seed: (mover == Side::Black).then(|| matrix.address(mover, matrix.masks.start, SideIndex::find)).flatten(),
            seeks_goal: watches && !matrix.tiling.half_depth,
            sends_copies: watches && matrix.tiling.half_depth,
            seeks_odd: !is_half && level.is_some_and(|level| level.seeks_odd),
            squeezes: self.squeezes,
        }
    }
}

impl Layout for Tiles {
    fn buckets(&self) -> [Vec<usize>; 2] {
        [Side::White, Side::Black].map(|resting| self.matrix.side_index(resting).buckets(self.matrix.tiling.half_depth))
    }

    fn passes_per_level(&self) -> u32 {
        self.matrix.last_pass(1)
    }

    fn lay_out(&mut self, round: Round, blocks: Option<&SavedBlocks>) -> Result<bool> {
        let pass = self.pass_params(round.pass(), None);
        round.run(&mut self.workers, |worker, slab, _, outbox| {
            let send = &mut |receiver, message: Message| outbox.send(receiver, message);
            match blocks {
                Some(blocks) => worker.import((slab, &pass), |pieces| blocks.contains(pieces), send),
                None => worker.expand((slab, &pass), (&[], &[]), &mut FullTiles::default(), send),
            }
        })
    }

    fn pass(&mut self, round: Round, level: &LevelParams) -> Result<bool> {
        let pass = self.pass_params(round.pass(), Some(level));
        let (resting, full) = (self.matrix.side_index(pass.mover.other()), &self.full[pass.mover as usize]);
        round.run(&mut self.workers, |worker, slab, inbox, outbox| {
            let image_slab = if pass.seeks_odd { inbox.of(resting.image_slab(slab).0) } else { Vec::new() };
            let full = &mut full[slab].lock().unwrap_or_else(PoisonError::into_inner);
            let send = &mut |receiver, message: Message| outbox.send(receiver, message);
            let stats = worker.expand((slab, &pass), (&inbox.of(slab), &image_slab), full, send)?;
            Ok(if pass.makes == TileKind::Reached { stats } else { LevelStats::default() })
        })
    }

    fn inspect(&mut self, round: Round, level: &LevelParams) -> Result<bool> {
        if !(level.watches && self.matrix.tiling.half_depth) {
            return Ok(true);
        }
        round.run(&mut self.workers, |worker, slab, inbox, _| {
            Ok(LevelStats { has_goal: worker.holds_opposites(slab, &inbox.of(slab)), ..LevelStats::default() })
        })
    }

    fn level_reader(&self) -> Arc<dyn LevelReader> {
        self.matrix.clone()
    }
}
