//! Levels as passes of tasks, which hand each other packed bits through an exchange. That is all the state there is, so
//! memory, disk, processes and checkpoints are the same for every layout.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::Instant;

use super::layout::{Layout, LayoutParams, LevelParams, LevelReader, LevelStats, SavedArrays, SavedPasses, Setup};
use super::plan::Plan;
use super::saved_blocks::SavedBlocks;
use crate::error::Result;
use crate::system::control::WorkLoop;
use crate::system::storage::{Exchange, FilePrefix, Inbox, Outbox, SpillMap};

pub(super) struct Passes<'a> {
    setup: Setup<'a>,
    params: LayoutParams,
    pub(super) exchange: Exchange<'a>,
    per_level: u32,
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

/// As much of a pass as can be done before something needs attention.
pub(super) struct Round<'r, 'a> {
    passes: &'r mut Passes<'a>,
    tasks: &'r mut WorkLoop,
    go_on: &'r (dyn Fn(&AtomicLevelStats) -> bool + Sync),
    /// Whether it makes the next generation of messages, and whether that counts as progress.
    consumes: bool,
    is_shown: bool,
}

impl Round<'_, '_> {
    /// The number of the pass, which is `passes_per_level` times the ply for the last of a level.
    pub(super) fn pass(&self) -> u32 {
        self.passes.exchange.generation()
    }

    /// Runs the tasks, and adds what the processes find to the level's statistics.
    pub(super) fn run<Worker: Send>(
        self,
        workers: &mut [Worker],
        work: impl Fn(&mut Worker, usize, &Inbox, &mut Outbox) -> Result<LevelStats> + Sync,
    ) -> Result<bool> {
        let Self { passes: Passes { setup, exchange, stats, has_unsaved, .. }, tasks, go_on, consumes, is_shown } =
            self;
        let (has_goal, has_met_image) = (stats.has_goal.into(), stats.has_met_image.into());
        let (found, progress) =
            (AtomicLevelStats { has_goal, has_met_image, ..Default::default() }, setup.context.progress);
        let is_over = exchange.run((workers, tasks), consumes, &|| go_on(&found), |worker, task, inbox, outbox| {
            found.has_begun.store(true, Relaxed);
            let stats = work(worker, task, inbox, outbox)?;
            found.population.fetch_add(stats.population, Relaxed);
            found.has_goal.fetch_or(stats.has_goal, Relaxed);
            found.has_met_image.fetch_or(stats.has_met_image, Relaxed);
            is_shown.then(|| progress.advance(1));
            Ok(())
        })?;
        let [has_goal, has_met_image, has_begun] =
            [found.has_goal, found.has_met_image, found.has_begun].map(|flag| flag.into_inner().into());
        let mut totals = [found.population.into_inner(), has_goal, has_met_image, has_begun];
        setup.solver.comm.sum(&mut totals);
        stats.population += totals[0];
        stats.has_goal |= totals[1] > 0;
        stats.has_met_image |= totals[2] > 0;
        *has_unsaved |= totals[3] > 0;
        Ok(is_over)
    }
}

impl<'a> Passes<'a> {
    /// Takes up the saved level of this ply, or makes the first. Also gives its configurations, if it has counted them.
    pub(super) fn open(
        plan: &Plan<'a>,
        layout: &mut dyn Layout,
        prefix: Option<FilePrefix>,
        (arrays, ply): (&SavedArrays, u32),
    ) -> Result<(Self, Option<u64>)> {
        let (setup @ Setup { solver, puzzle, context, .. }, limits) = (plan.setup, plan.needs.limits);
        let (comm, per_level, stop) = (solver.comm, layout.passes_per_level(), &context.stop);
        let exchange = match (&arrays.passes, prefix.clone()) {
            (Some(saved), Some(prefix)) => Exchange::resume(&saved.exchange, layout.buckets(), limits, prefix, comm)?,
            (_, prefix) => {
                prefix.iter().filter(|it| comm.is_leader() && !it.is_copy).try_for_each(|it| it.remove_tiles(&[]))?;
                comm.wait();
                Exchange::new(per_level * ply, layout.buckets(), limits, prefix, comm)
            }
        };
        let stats = arrays.passes.as_ref().map(|saved| saved.stats).unwrap_or_default();
        let mut passes = Self { setup, params: plan.params(), exchange, per_level, ply, stats, has_unsaved: false };
        if arrays.passes.is_some() {
            return Ok((passes, None));
        }
        let saved = arrays.blocks.as_ref().zip(prefix.as_ref());
        let blocks = saved.map(|(saved, prefix)| SavedBlocks::open(puzzle, saved, prefix, stop));
        let check_stop = || if saved.is_some() { comm.check(stop) } else { Ok(()) };
        let blocks = check_stop().and(blocks.transpose())?;
        let (tasks, go_on) = (&mut WorkLoop::default(), &|_: &_| blocks.is_none() || stop.reason().is_none());
        while !layout
            .lay_out(Round { passes: &mut passes, tasks, go_on, consumes: true, is_shown: false }, blocks.as_ref())?
        {
            passes.exchange.check_room().and_then(|()| check_stop())?;
        }
        passes.has_unsaved = blocks.is_some();
        let population = std::mem::take(&mut passes.stats).population;
        Ok((passes, Some(population)))
    }

    /// How many steps of progress a level makes in this process.
    pub(super) fn steps(&self, ply: u32) -> u64 {
        let passes = self.per_level * (ply - 1) + 1..=self.per_level * ply;
        passes.map(|pass| self.exchange.tasks(pass)).sum::<usize>().div_ceil(self.setup.solver.comm.size()) as u64
    }

    /// Works towards the next level. Gives what that has come to so far, and whether it is whole. If it is not, and
    /// neither a stop nor an answer has ended it, the next call goes on with it.
    pub(super) fn advance(
        &mut self,
        layout: &mut dyn Layout,
        level: &LevelParams,
        tasks: &mut WorkLoop,
    ) -> Result<(LevelStats, bool)> {
        let go_on = &|found: &AtomicLevelStats| {
            // Every round gets something done, however often checkpoints are asked for.
            let is_due = found.has_begun.load(Relaxed) && level.pause_at.is_some_and(|time| Instant::now() >= time);
            !is_due
                && level.stop.reason().is_none()
                && !(level.is_answered)(found.has_goal.load(Relaxed), found.has_met_image.load(Relaxed))
        };
        while self.exchange.generation() <= self.per_level * level.ply {
            if !layout.pass(Round { passes: self, tasks, go_on, consumes: true, is_shown: true }, level)? {
                return Ok((self.stats, false));
            }
        }
        if !layout.inspect(Round { passes: self, tasks, go_on, consumes: false, is_shown: false }, level)? {
            return Ok((self.stats, false));
        }
        (self.ply, self.has_unsaved) = (level.ply, true);
        Ok((std::mem::take(&mut self.stats), true))
    }

    /// Whether a checkpoint taken now would have the whole of the last finished level.
    pub(super) fn is_between_levels(&self) -> bool {
        self.exchange.generation() == self.per_level * self.ply + 1 && self.exchange.is_between_passes()
    }

    /// What this process would have to write for a checkpoint. `None` if that would hold nothing new.
    pub(super) fn unsaved_bytes(&self) -> Option<u64> {
        self.has_unsaved.then(|| self.exchange.unsaved_bytes())
    }

    /// Writes and syncs all that is needed to go on, and leaves the last checkpoint whole.
    pub(super) fn save(&mut self) -> Result<SavedArrays> {
        let (is_within_level, exchange) = (!self.is_between_levels(), self.exchange.save()?);
        self.has_unsaved = false;
        let passes = SavedPasses { params: self.params.clone(), is_within_level, stats: self.stats, exchange };
        Ok(SavedArrays { blocks: None, passes: Some(passes) })
    }

    /// Copies the last finished level of a single process, between levels.
    pub(super) fn snapshot(&self, reader: &dyn LevelReader, level: &mut SpillMap) -> Result<()> {
        self.exchange.each_message(|receiver, message| reader.keep(self.ply, receiver, message, level))
    }
}
