//! Levels as passes over the slabs.
//!
//! R(d + 1) is the neighbours of R(d), plus the start when d + 1 is even, so no older level is needed and a pass uses
//! up its input. Pass g plays white's moves if g is odd, and black's if it is even; pass 0 only puts down the start. A
//! level is one pass, or under the free rule two.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;

use super::matrix::Matrix;
use super::mill::{Filled, Mill, Orders, Plane};
use super::plan::TilePlan;
use super::roster::Roster;
use crate::error::Result;
use crate::puzzle::{Rule, Side};
use crate::solvers::bfs::blocks::SavedBlocks;
use crate::solvers::bfs::field::{Atlas, Brief, Field, Outset, Setting};
use crate::solvers::bfs::stored::{Arrays, Harvest, SavedTiles};
use crate::system::control::Tasks;
use crate::system::storage::{Depot, Letter, Mail, Outbox, Shelf, Traffic};

pub(in crate::solvers::bfs) struct Tiles<'a> {
    setting: Setting<'a>,
    matrix: Arc<Matrix>,
    depot: Depot<'a>,
    mills: Vec<Mill>,
    squeezes: bool,
    /// By mover, then slab. One task takes each, so nobody waits for the lock.
    filled: [Vec<Mutex<Filled>>; 2],
    /// The last finished level, and what the team has of the next.
    ply: u32,
    harvest: Harvest,
    has_news: bool,
}

/// A harvest that threads add to.
#[derive(Default)]
struct Gleaning {
    population: AtomicU64,
    spotted: AtomicBool,
    met: AtomicBool,
    has_begun: AtomicBool,
}

impl<'a> Tiles<'a> {
    /// Also gives the configurations that it starts with, where it has counted them.
    pub(in crate::solvers::bfs) fn open(
        setting: Setting<'a>,
        plan: &TilePlan,
        outset: Outset,
    ) -> Result<(Self, Option<u64>)> {
        let (Setting { engine, puzzle, context, .. }, Outset { stem, arrays, tally, .. }) = (setting, outset);
        let matrix = Arc::new(Matrix::new(plan.geometry.clone(), plan.tiling, plan.low_squares, engine.kernel, puzzle));
        let bounds = [Side::White, Side::Black].map(|resting| matrix.roster(resting).bands(plan.tiling.half_depth));
        let (ply, team) = (tally.ply(), engine.team);
        let depot = match (&arrays.tiles, stem.clone()) {
            (Some(saved), Some(stem)) => Depot::resume(&saved.depot, bounds, plan.allowance, stem, team)?,
            (_, stem) => {
                stem.iter()
                    .filter(|stem| team.is_leader() && !stem.is_copy)
                    .try_for_each(|stem| stem.remove_tiles(&[]))?;
                team.wait();
                Depot::new(matrix.last_pass(ply), bounds, plan.allowance, stem, team)
            }
        };
        let mut tiles = Self {
            setting,
            depot,
            mills: (0..plan.workers).map(|_| Mill::new(Arc::clone(&matrix))).collect::<Result<_>>()?,
            squeezes: plan.squeezes,
            filled: [Side::Black, Side::White]
                .map(|resting| matrix.roster(resting).slabs.iter().map(|_| Mutex::default()).collect()),
            matrix,
            ply,
            harvest: arrays.tiles.as_ref().map(|saved| saved.harvest).unwrap_or_default(),
            has_news: false,
        };
        if arrays.tiles.is_some() {
            return Ok((tiles, None));
        }
        let stop = &context.stop;
        let blocks =
            arrays.blocks.as_ref().zip(stem.as_ref()).map(|(saved, stem)| SavedBlocks::open(puzzle, saved, stem, stop));
        if blocks.is_some() {
            team.check(stop)?;
        }
        let population = tiles.lay_out(blocks.transpose()?.as_ref())?;
        Ok((tiles, Some(population)))
    }

    /// Makes the first level: the start, or what a checkpoint of blocks holds.
    fn lay_out(&mut self, blocks: Option<&SavedBlocks>) -> Result<u64> {
        let (orders, stop, team) = (self.orders(None), &self.setting.context.stop, self.setting.engine.team);
        let work = |mill: &mut Mill, slab, _: &Mail, outbox: &mut Outbox| {
            let post = &mut |receiver, letter: Letter| outbox.post(receiver, letter);
            match blocks {
                Some(blocks) => mill.import((slab, &orders), |pieces| blocks.contains(pieces), post),
                None => mill.grind((slab, &orders), (&[], &[]), &mut Filled::default(), post),
            }
        };
        while !self.round(&mut Tasks::default(), true, &|_| blocks.is_none() || stop.reason().is_none(), work)? {
            self.depot.check_room()?;
            if blocks.is_some() {
                team.check(stop)?;
            }
        }
        self.has_news = blocks.is_some();
        Ok(std::mem::take(&mut self.harvest).population)
    }

    /// For the pass that is under way.
    fn orders(&self, brief: Option<&Brief>) -> Orders {
        let (matrix, pass) = (&self.matrix, self.depot.generation());
        let (mover, is_free) = (Matrix::mover(pass), matrix.rule == Rule::Free);
        let is_half = is_free && mover == Side::White;
        let spot = |pieces| matrix.spot(mover, pieces, Roster::find);
        let watches = !is_half && brief.is_some_and(|brief| brief.watches);
        Orders {
            mover,
            keeps: is_free.then_some(if is_half { Plane::Reached } else { Plane::Partial }),
            makes: if is_half { Plane::Partial } else { Plane::Reached },
            seed: (mover == Side::Black).then(|| spot(matrix.geometry.start)).flatten(),
            goal: (watches && !matrix.tiling.half_depth).then(|| spot(matrix.geometry.goal)).flatten(),
            echoes: watches && matrix.tiling.half_depth,
            seeks_odd: !is_half && brief.is_some_and(|brief| brief.seeks_odd),
            squeezes: self.squeezes,
        }
    }

    /// Runs tasks for as long as the depot and `go_on` allow, and adds what the team finds to the harvest.
    fn round(
        &mut self,
        tasks: &mut Tasks,
        consumes: bool,
        go_on: &(dyn Fn(&Gleaning) -> bool + Sync),
        work: impl Fn(&mut Mill, usize, &Mail, &mut Outbox) -> Result<Harvest> + Sync,
    ) -> Result<bool> {
        let found =
            Gleaning { spotted: self.harvest.spotted.into(), met: self.harvest.met.into(), ..Gleaning::default() };
        let is_over =
            self.depot.run((&mut self.mills, tasks), consumes, &|| go_on(&found), |mill, slab, mail, outbox| {
                found.has_begun.store(true, Relaxed);
                let harvest = work(mill, slab, mail, outbox)?;
                found.population.fetch_add(harvest.population, Relaxed);
                found.spotted.fetch_or(harvest.spotted, Relaxed);
                found.met.fetch_or(harvest.met, Relaxed);
                Ok(())
            })?;
        let [spotted, met, has_begun] =
            [found.spotted, found.met, found.has_begun].map(|flag| flag.into_inner().into());
        let mut totals = [found.population.into_inner(), spotted, met, has_begun];
        self.setting.engine.team.sum(&mut totals);
        self.harvest.add(Harvest { population: totals[0], spotted: totals[1] > 0, met: totals[2] > 0 });
        self.has_news |= totals[3] > 0;
        Ok(is_over)
    }
}

impl Field for Tiles<'_> {
    fn steps(&self, ply: u32) -> u64 {
        let passes = self.matrix.last_pass(ply - 1) + 1..=self.matrix.last_pass(ply);
        let slabs: usize = passes.map(|pass| self.filled[Matrix::mover(pass) as usize].len()).sum();
        slabs.div_ceil(self.setting.engine.team.size()) as u64
    }

    fn advance(&mut self, brief: &Brief, tasks: &mut Tasks) -> Result<(Harvest, bool)> {
        let go_on = |found: &Gleaning| {
            // Every round gets something done, however often checkpoints are asked for.
            let is_due = found.has_begun.load(Relaxed) && brief.pause_at.is_some_and(|time| Instant::now() >= time);
            !is_due
                && brief.stop.reason().is_none()
                && !(brief.is_answered)(found.spotted.load(Relaxed), found.met.load(Relaxed))
        };
        let (matrix, progress) = (Arc::clone(&self.matrix), self.setting.context.progress);
        while self.depot.generation() <= matrix.last_pass(brief.ply) {
            let orders = self.orders(Some(brief));
            let (resting, filled) =
                (matrix.roster(orders.mover.other()), std::mem::take(&mut self.filled[orders.mover as usize]));
            let is_over = self.round(tasks, true, &go_on, |mill, slab, mail, outbox| {
                let turned = if orders.seeks_odd { mail.of(resting.turned(slab).0) } else { Vec::new() };
                let filled = &mut filled[slab].lock().unwrap_or_else(PoisonError::into_inner);
                let post = &mut |receiver, letter: Letter| outbox.post(receiver, letter);
                let harvest = mill.grind((slab, &orders), (&mail.of(slab), &turned), filled, post)?;
                progress.advance(1);
                Ok(if orders.makes == Plane::Reached { harvest } else { Harvest::default() })
            });
            self.filled[orders.mover as usize] = filled;
            if !is_over? {
                return Ok((self.harvest, false));
            }
        }
        let inspect = |mill: &mut Mill, slab, mail: &Mail, _: &mut Outbox| {
            Ok(Harvest { spotted: mill.holds_opposites(slab, &mail.of(slab)), ..Harvest::default() })
        };
        if brief.watches && matrix.tiling.half_depth && !self.round(tasks, false, &go_on, inspect)? {
            return Ok((self.harvest, false));
        }
        (self.ply, self.has_news) = (brief.ply, true);
        Ok((std::mem::take(&mut self.harvest), true))
    }

    fn take_traffic(&self) -> Traffic {
        self.depot.take_traffic()
    }

    fn check_room(&self) -> Result<()> {
        self.depot.check_room()
    }

    fn is_between_levels(&self) -> bool {
        self.depot.generation() == self.matrix.last_pass(self.ply) + 1 && self.depot.is_between_passes()
    }

    fn unsaved_bytes(&self) -> Option<u64> {
        self.has_news.then(|| self.depot.unsaved_bytes())
    }

    fn save(&mut self) -> Result<Arrays> {
        let is_within_level = !self.is_between_levels();
        let tiles = SavedTiles {
            tiling: self.matrix.tiling,
            is_within_level,
            harvest: self.harvest,
            depot: self.depot.save()?,
        };
        self.has_news = false;
        Ok(Arrays { blocks: None, tiles: Some(tiles) })
    }

    fn settle(&mut self) -> Result<()> {
        self.depot.settle()
    }

    fn freeze(&self, shelf: &mut Shelf) -> Result<()> {
        self.depot.each_letter(|receiver, letter| self.matrix.freeze(self.ply, receiver, letter, shelf))
    }

    fn atlas(&self) -> Arc<dyn Atlas> {
        self.matrix.clone()
    }
}
