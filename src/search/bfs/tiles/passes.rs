//! Levels as passes over the slabs.
//!
//! R(d + 1) is the neighbours of R(d), plus the start when d + 1 is even, so no older level is needed and a pass uses
//! up its input. Pass g plays white's moves if g is odd, and black's if it is even; pass 0 only puts down the start. A
//! level is one pass, or under the free rule two.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;

use super::matrix::Matrix;
use super::plan::TilePlan;
use super::side_index::SideIndex;
use super::worker::{FullTiles, PassParams, SlabWorker, TileKind};
use crate::error::Result;
use crate::puzzle::{Rule, Side};
use crate::search::bfs::blocks::SavedBlocks;
use crate::search::bfs::layout::{
    Layout, LevelParams, LevelReader, LevelStats, Opened, ResumePoint, SavedArrays, SavedTiles, Setup,
};
use crate::system::control::WorkLoop;
use crate::system::storage::{Exchange, Inbox, Message, Outbox, SpillMap};

pub(crate) struct Tiles<'a> {
    setup: Setup<'a>,
    matrix: Arc<Matrix>,
    exchange: Exchange<'a>,
    workers: Vec<SlabWorker>,
    squeezes: bool,
    /// By mover, then slab. One task takes each, so nobody waits for the lock.
    full: [Vec<Mutex<FullTiles>>; 2],
    /// The last finished level, and what the processes have of the next.
    ply: u32,
    stats: LevelStats,
    has_unsaved: bool,
}

/// A [`LevelStats`] that threads add to.
#[derive(Default)]
struct AtomicLevelStats {
    population: AtomicU64,
    has_goal: AtomicBool,
    has_met_image: AtomicBool,
    has_begun: AtomicBool,
}

impl<'a> Tiles<'a> {
    pub(crate) fn open(setup: Setup<'a>, plan: &TilePlan, resume: ResumePoint) -> Result<Opened<'a>> {
        let (Setup { solver, puzzle, context, .. }, ResumePoint { prefix, arrays, state, .. }) = (setup, resume);
        let matrix = Arc::new(Matrix::new(plan, solver.kernel, puzzle));
        let bounds =
            [Side::White, Side::Black].map(|resting| matrix.side_index(resting).buckets(plan.tiling.half_depth));
        let (ply, comm) = (state.ply(), solver.comm);
        let exchange = match (&arrays.tiles, prefix.clone()) {
            (Some(saved), Some(prefix)) => Exchange::resume(&saved.exchange, bounds, plan.limits, prefix, comm)?,
            (_, prefix) => {
                if let Some(prefix) = &prefix
                    && comm.is_leader()
                    && !prefix.is_copy
                {
                    prefix.remove_tiles(&[])?;
                }
                comm.wait();
                Exchange::new(matrix.last_pass(ply), bounds, plan.limits, prefix, comm)
            }
        };
        let mut tiles = Self {
            setup,
            exchange,
            workers: (0..plan.workers).map(|_| SlabWorker::new(Arc::clone(&matrix))).collect::<Result<_>>()?,
            squeezes: plan.squeezes,
            full: [Side::Black, Side::White]
                .map(|resting| matrix.side_index(resting).slabs.iter().map(|_| Mutex::default()).collect()),
            matrix,
            ply,
            stats: arrays.tiles.as_ref().map(|saved| saved.stats).unwrap_or_default(),
            has_unsaved: false,
        };
        if arrays.tiles.is_some() {
            return Ok((Box::new(tiles), None));
        }
        let stop = &context.stop;
        let saved = arrays.blocks.as_ref().zip(prefix.as_ref());
        let blocks = saved.map(|(saved, prefix)| SavedBlocks::open(puzzle, saved, prefix, stop));
        if blocks.is_some() {
            comm.check(stop)?;
        }
        let population = tiles.lay_out(blocks.transpose()?.as_ref())?;
        Ok((Box::new(tiles), Some(population)))
    }

    /// Makes the first level: the start, or what a checkpoint of blocks holds.
    fn lay_out(&mut self, blocks: Option<&SavedBlocks>) -> Result<u64> {
        let (pass, stop, comm) = (self.pass_params(None), &self.setup.context.stop, self.setup.solver.comm);
        let work = |worker: &mut SlabWorker, slab, _: &Inbox, outbox: &mut Outbox| {
            let send = &mut |receiver, message: Message| outbox.send(receiver, message);
            match blocks {
                Some(blocks) => worker.import((slab, &pass), |pieces| blocks.contains(pieces), send),
                None => worker.expand((slab, &pass), (&[], &[]), &mut FullTiles::default(), send),
            }
        };
        while !self.round(&mut WorkLoop::default(), true, &|_| blocks.is_none() || stop.reason().is_none(), work)? {
            self.exchange.check_room()?;
            if blocks.is_some() {
                comm.check(stop)?;
            }
        }
        self.has_unsaved = blocks.is_some();
        Ok(std::mem::take(&mut self.stats).population)
    }

    /// For the pass that is under way.
    fn pass_params(&self, params: Option<&LevelParams>) -> PassParams {
        let (matrix, pass) = (&self.matrix, self.exchange.generation());
        let (mover, is_free) = (Matrix::mover(pass), matrix.rule == Rule::Free);
        let is_half = is_free && mover == Side::White;
        let address = |pieces| matrix.address(mover, pieces, SideIndex::find);
        let watches = !is_half && params.is_some_and(|params| params.watches);
        PassParams {
            mover,
            keeps: is_free.then_some(if is_half { TileKind::Reached } else { TileKind::Partial }),
            makes: if is_half { TileKind::Partial } else { TileKind::Reached },
            seed: (mover == Side::Black).then(|| address(matrix.masks.start)).flatten(),
            goal: (watches && !matrix.tiling.half_depth).then(|| address(matrix.masks.goal)).flatten(),
            sends_copies: watches && matrix.tiling.half_depth,
            seeks_odd: !is_half && params.is_some_and(|params| params.seeks_odd),
            squeezes: self.squeezes,
        }
    }

    /// Runs tasks for as long as the exchange and `go_on` allow, and adds what the processes find to the statistics.
    fn round(
        &mut self,
        tasks: &mut WorkLoop,
        consumes: bool,
        go_on: &(dyn Fn(&AtomicLevelStats) -> bool + Sync),
        work: impl Fn(&mut SlabWorker, usize, &Inbox, &mut Outbox) -> Result<LevelStats> + Sync,
    ) -> Result<bool> {
        let found = AtomicLevelStats {
            has_goal: self.stats.has_goal.into(),
            has_met_image: self.stats.has_met_image.into(),
            ..AtomicLevelStats::default()
        };
        let is_over = self.exchange.run(
            (&mut self.workers, tasks),
            consumes,
            &|| go_on(&found),
            |worker, slab, inbox, outbox| {
                found.has_begun.store(true, Relaxed);
                let stats = work(worker, slab, inbox, outbox)?;
                found.population.fetch_add(stats.population, Relaxed);
                found.has_goal.fetch_or(stats.has_goal, Relaxed);
                found.has_met_image.fetch_or(stats.has_met_image, Relaxed);
                Ok(())
            },
        )?;
        let [has_goal, has_met_image, has_begun] =
            [found.has_goal, found.has_met_image, found.has_begun].map(|flag| flag.into_inner().into());
        let mut totals = [found.population.into_inner(), has_goal, has_met_image, has_begun];
        self.setup.solver.comm.sum(&mut totals);
        self.stats.population += totals[0];
        self.stats.has_goal |= totals[1] > 0;
        self.stats.has_met_image |= totals[2] > 0;
        self.has_unsaved |= totals[3] > 0;
        Ok(is_over)
    }
}

impl Layout for Tiles<'_> {
    fn steps(&self, ply: u32) -> u64 {
        let passes = self.matrix.last_pass(ply - 1) + 1..=self.matrix.last_pass(ply);
        let slabs: usize = passes.map(|pass| self.full[Matrix::mover(pass) as usize].len()).sum();
        slabs.div_ceil(self.setup.solver.comm.size()) as u64
    }

    fn advance(&mut self, params: &LevelParams, tasks: &mut WorkLoop) -> Result<(LevelStats, bool)> {
        let go_on = |found: &AtomicLevelStats| {
            // Every round gets something done, however often checkpoints are asked for.
            let is_due = found.has_begun.load(Relaxed) && params.pause_at.is_some_and(|time| Instant::now() >= time);
            !is_due
                && params.stop.reason().is_none()
                && !(params.is_answered)(found.has_goal.load(Relaxed), found.has_met_image.load(Relaxed))
        };
        let (matrix, progress) = (Arc::clone(&self.matrix), self.setup.context.progress);
        while self.exchange.generation() <= matrix.last_pass(params.ply) {
            let pass = self.pass_params(Some(params));
            let (resting, full) =
                (matrix.side_index(pass.mover.other()), std::mem::take(&mut self.full[pass.mover as usize]));
            let is_over = self.round(tasks, true, &go_on, |worker, slab, inbox, outbox| {
                let image_slab = if pass.seeks_odd { inbox.of(resting.image_slab(slab).0) } else { Vec::new() };
                let full = &mut full[slab].lock().unwrap_or_else(PoisonError::into_inner);
                let send = &mut |receiver, message: Message| outbox.send(receiver, message);
                let stats = worker.expand((slab, &pass), (&inbox.of(slab), &image_slab), full, send)?;
                progress.advance(1);
                Ok(if pass.makes == TileKind::Reached { stats } else { LevelStats::default() })
            });
            self.full[pass.mover as usize] = full;
            if !is_over? {
                return Ok((self.stats, false));
            }
        }
        let inspect = |worker: &mut SlabWorker, slab, inbox: &Inbox, _: &mut Outbox| {
            Ok(LevelStats { has_goal: worker.holds_opposites(slab, &inbox.of(slab)), ..LevelStats::default() })
        };
        if params.watches && matrix.tiling.half_depth && !self.round(tasks, false, &go_on, inspect)? {
            return Ok((self.stats, false));
        }
        (self.ply, self.has_unsaved) = (params.ply, true);
        Ok((std::mem::take(&mut self.stats), true))
    }

    fn take_traffic(&self) -> [u64; 2] {
        self.exchange.take_traffic()
    }

    fn check_room(&self) -> Result<()> {
        self.exchange.check_room()
    }

    fn is_between_levels(&self) -> bool {
        self.exchange.generation() == self.matrix.last_pass(self.ply) + 1 && self.exchange.is_between_passes()
    }

    fn unsaved_bytes(&self) -> Option<u64> {
        self.has_unsaved.then(|| self.exchange.unsaved_bytes())
    }

    fn save(&mut self) -> Result<SavedArrays> {
        let is_within_level = !self.is_between_levels();
        let exchange = self.exchange.save()?;
        let tiles = SavedTiles { tiling: self.matrix.tiling, is_within_level, stats: self.stats, exchange };
        self.has_unsaved = false;
        Ok(SavedArrays { blocks: None, tiles: Some(tiles) })
    }

    fn settle(&mut self) -> Result<()> {
        self.exchange.settle()
    }

    fn snapshot_level(&self, level: &mut SpillMap) -> Result<()> {
        self.exchange.each_message(|receiver, message| self.matrix.snapshot_level(self.ply, receiver, message, level))
    }

    fn level_reader(&self) -> Arc<dyn LevelReader> {
        self.matrix.clone()
    }
}
