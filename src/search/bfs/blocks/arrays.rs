//! The two arrays, which take turns as source and target.

use std::ops::DerefMut;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::gather::{Gather, Scratch};
use super::index::{BlockIndex, ChangedChunks};
use super::level::{LevelPass, Watch};
use super::shape::BlockPlan;
use super::tables::BlockTables;
use crate::error::Result;
use crate::puzzle::Rule;
use crate::search::bfs::kernel::Chunk;
use crate::search::bfs::layout::{
    Layout, LevelParams, LevelReader, LevelStats, Opened, ResumePoint, SavedArrays, Setup,
};
use crate::system::control::WorkLoop;
use crate::system::storage::mapping::{PagedWords, Words};
use crate::system::storage::snapshot::Snapshot;
use crate::system::storage::{FilePrefix, SpillMap};

/// R(d) lives in array `d % 2`. Between levels, and after a stopped one, the last finished array is whole.
pub(crate) struct Blocks<'a> {
    setup: Setup<'a>,
    tables: Arc<BlockTables>,
    scratch: Vec<Scratch>,
    arrays: [Box<dyn DerefMut<Target = [u64]>>; 2],
    /// The last finished level, and what it changed.
    ply: u32,
    changes: ChangedChunks,
    /// The configurations in each array, with the fold undone.
    populations: [u64; 2],
    prefix: Option<FilePrefix>,
    snapshot: Option<Snapshot>,
    saved_ply: u32,
}

impl<'a> Blocks<'a> {
    pub(crate) fn open(setup: Setup<'a>, plan: &BlockPlan, resume: ResumePoint) -> Result<Opened<'a>> {
        let tables = BlockTables::new(BlockIndex::new(plan.masks.clone(), plan.shape.clone()), setup.solver.kernel);
        let (words, ply) = (plan.shape.array_words() as usize, resume.state.ply());
        let array = || -> Result<Box<dyn DerefMut<Target = [u64]>>> {
            Ok(match setup.context.work_dir.as_deref().filter(|_| plan.is_paged) {
                Some(folder) => Box::new(PagedWords::zeroed(words, folder)?),
                None => Box::new(Words::zeroed(words)?),
            })
        };
        let mut blocks = Self {
            setup,
            scratch: (0..WorkLoop::workers()).map(|_| Scratch::new(&plan.shape)).collect::<Result<_>>()?,
            arrays: [array()?, array()?],
            ply,
            changes: ChangedChunks::none(tables.index.chunks()),
            populations: [0; 2],
            tables: Arc::new(tables),
            prefix: resume.prefix.filter(|_| resume.is_kept),
            snapshot: resume.arrays.blocks.as_ref().map(|(_, snapshot)| snapshot.clone()),
            saved_ply: ply,
        };
        let reserve = |prefix| Snapshot::reserve(prefix, words, blocks.snapshot.as_ref());
        blocks.prefix.iter().filter(|prefix| !prefix.is_copy).try_for_each(reserve)?;
        if !blocks.load()? {
            let chunk = blocks.place_start();
            blocks.changes.add(chunk);
        } else if ply % 2 == 1 && setup.puzzle.rule() == Rule::Alternating {
            // No move need lead back to the start.
            blocks.place_start();
        }
        let population = blocks.populations[ply as usize % 2];
        Ok((Box::new(blocks), Some(population)))
    }

    /// Returns its chunk.
    fn place_start(&mut self) -> usize {
        let index = &self.tables.index;
        let start = index.address(index.masks.start);
        let (words, (word, bit)) = (&mut self.arrays[0][index.words(start.chunk)], index.bit(start));
        (words[word], self.populations[0]) = (bit, 1);
        Chunk::new_mut(&index.shape, index.low_count(start.chunk), words).rebuild_header(&index.shape);
        start.chunk
    }

    /// Takes up R(d) from the snapshot, if there is one. With all of it marked as changed, the next level rebuilds
    /// the other array.
    fn load(&mut self) -> Result<bool> {
        let Self { tables, changes, prefix: Some(prefix), snapshot: Some(snapshot), .. } = self else {
            return Ok(false);
        };
        let (index, array) = (&tables.index, &mut self.arrays[self.ply as usize % 2][..]);
        let mut start = 0;
        snapshot.read(prefix, array.len(), &self.setup.context.stop, |piece| {
            bytemuck::cast_slice_mut(array)[start..][..piece.len()].copy_from_slice(piece);
            start += piece.len();
        })?;
        let count = |chunk, words: &mut [u64], _: &mut _| {
            let bits = Chunk::new_mut(&index.shape, index.low_count(chunk), words).rebuild_header(&index.shape);
            if bits > 0 {
                changes.add(chunk);
            }
            bits << u32::from(index.is_doubled(chunk))
        };
        let population =
            tables.sum_over_chunks((array, &mut self.scratch, &mut WorkLoop::default()), || true, count, |_| {});
        self.populations[self.ply as usize % 2] = population.unwrap_or(0);
        Ok(true)
    }
}

impl Layout for Blocks<'_> {
    fn steps(&self, _: u32) -> u64 {
        self.arrays[0].len() as u64
    }

    fn advance(&mut self, params: &LevelParams, tasks: &mut WorkLoop) -> Result<(LevelStats, bool)> {
        let (Setup { solver, puzzle, context, half_depth }, tables) = (self.setup, &*self.tables);
        let ([even, odd], target) = (&mut self.arrays, params.ply as usize % 2);
        let (targets, sources) = if target == 0 { (even, odd) } else { (odd, even) };
        let (targets, sources) = (&mut targets[..], &sources[..]);
        let level = LevelPass {
            gather: Gather {
                tables,
                sources,
                source_changes: &self.changes,
                movers: puzzle.rule().movers(params.ply - 1),
                safe: puzzle.is_safe(),
                sift: solver.tuning.sift_plies.map(|plies| plies >> (params.ply % 64) & 1 == 1),
            },
            watch: match (params.watches, half_depth) {
                (false, _) => Watch::Nothing,
                (true, true) => Watch::Opposites,
                (true, false) => Watch::Goal(tables.index.address(tables.index.masks.goal)),
            },
            seeks_odd: params.seeks_odd,
            changes: ChangedChunks::none(tables.index.chunks()),
            has_goal: AtomicBool::new(false),
            has_met_image: AtomicBool::new(false),
        };
        let progress = context.progress;
        let is_answered = || (params.is_answered)(level.has_goal.load(Relaxed), level.has_met_image.load(Relaxed));
        let gained = tables.sum_over_chunks(
            (targets, &mut self.scratch, tasks),
            || params.stop.reason().is_none() && !is_answered(),
            |chunk, words, scratch| level.update(chunk, words, scratch),
            |words| progress.advance(words as u64),
        );
        let (has_goal, has_met_image) = (level.has_goal.into_inner(), level.has_met_image.into_inner());
        if let Some(gained) = gained {
            (self.ply, self.changes) = (params.ply, level.changes);
            self.populations[target] += gained;
        }
        Ok((LevelStats { population: self.populations[target], has_goal, has_met_image }, gained.is_some()))
    }

    fn unsaved_bytes(&self) -> Option<u64> {
        (self.ply > self.saved_ply).then(|| size_of_val(&self.arrays[0][..]) as u64)
    }

    fn save(&mut self) -> Result<SavedArrays> {
        let save = |prefix| Snapshot::save(prefix, &self.arrays[self.ply as usize % 2], self.snapshot.as_ref());
        (self.snapshot, self.saved_ply) = (self.prefix.as_ref().map(save).transpose()?, self.ply);
        Ok(SavedArrays {
            blocks: self.snapshot.clone().map(|snapshot| (self.tables.index.shape.params, snapshot)),
            tiles: None,
        })
    }

    fn snapshot_level(&self, level: &mut SpillMap) -> Result<()> {
        self.tables.snapshot_level(&self.arrays[self.ply as usize % 2], level)
    }

    fn level_reader(&self) -> Arc<dyn LevelReader> {
        self.tables.clone()
    }
}
