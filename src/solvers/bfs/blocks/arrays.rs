//! The two arrays, which take turns as source and target.

use std::ops::DerefMut;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::chunk::Changes;
use super::gather::Gather;
use super::layout::Layout;
use super::level::{Advance, Watch};
use super::meeting::Meeting;
use super::plan::BlockPlan;
use super::scratch::Scratch;
use super::tables::Tables;
use crate::error::Result;
use crate::puzzle::Rule;
use crate::solvers::bfs::field::{Atlas, Brief, Field, Outset, Setting};
use crate::solvers::bfs::kernel::Chunk;
use crate::solvers::bfs::stored::{Arrays, Harvest};
use crate::system::control::Tasks;
use crate::system::storage::mapping::{PagedWords, Words};
use crate::system::storage::snapshot::Snapshot;
use crate::system::storage::{Shelf, Stem};

/// R(d) lives in array `d % 2`. Between levels, and after a stopped one, the last finished array is whole.
pub(in crate::solvers::bfs) struct Blocks<'a> {
    setting: Setting<'a>,
    tables: Arc<Tables>,
    scratch: Vec<Scratch>,
    arrays: [Box<dyn DerefMut<Target = [u64]>>; 2],
    /// The last finished level, and what it changed.
    ply: u32,
    changes: Changes,
    /// The configurations in each array, with the fold undone.
    populations: [u64; 2],
    stem: Option<Stem>,
    snapshot: Option<Snapshot>,
    saved_ply: u32,
}

impl<'a> Blocks<'a> {
    /// Also gives the configurations that it starts with.
    pub(in crate::solvers::bfs) fn open(setting: Setting<'a>, plan: &BlockPlan, outset: Outset) -> Result<(Self, u64)> {
        let tables = Tables::new(Layout::new(plan.geometry.clone(), plan.shape.clone()), setting.engine.kernel);
        let (words, ply) = (plan.shape.array_words() as usize, outset.tally.ply());
        let array = || -> Result<Box<dyn DerefMut<Target = [u64]>>> {
            Ok(match setting.context.work_dir.as_deref().filter(|_| plan.is_paged) {
                Some(folder) => Box::new(PagedWords::zeroed(words, folder)?),
                None => Box::new(Words::zeroed(words)?),
            })
        };
        let mut blocks = Self {
            setting,
            scratch: (0..Tasks::workers()).map(|_| Scratch::new(&plan.shape)).collect::<Result<_>>()?,
            arrays: [array()?, array()?],
            ply,
            changes: Changes::none(tables.layout.chunks()),
            populations: [0; 2],
            tables: Arc::new(tables),
            stem: outset.stem.filter(|_| outset.is_kept),
            snapshot: outset.arrays.blocks.as_ref().map(|(_, snapshot)| snapshot.clone()),
            saved_ply: ply,
        };
        let reserve = |stem| Snapshot::reserve(stem, words, blocks.snapshot.as_ref());
        blocks.stem.iter().filter(|stem| !stem.is_copy).try_for_each(reserve)?;
        if !blocks.load()? {
            let chunk = blocks.place_start();
            blocks.changes.add(chunk);
        } else if ply % 2 == 1 && setting.puzzle.rule() == Rule::Alternating {
            // No move need lead back to the start.
            blocks.place_start();
        }
        let population = blocks.populations[ply as usize % 2];
        Ok((blocks, population))
    }

    /// Returns its chunk.
    fn place_start(&mut self) -> usize {
        let layout = &self.tables.layout;
        let start = layout.address(layout.geometry.start);
        let (words, (word, bit)) = (&mut self.arrays[0][layout.words(start.chunk)], layout.bit(start));
        (words[word], self.populations[0]) = (bit, 1);
        Chunk::new_mut(&layout.shape, layout.low_count(start.chunk), words).rebuild_header(&layout.shape);
        start.chunk
    }

    /// Takes up R(d) from the snapshot, if there is one. With all of it marked as changed, the next level rebuilds
    /// the other array.
    fn load(&mut self) -> Result<bool> {
        let Self { tables, changes, stem: Some(stem), snapshot: Some(snapshot), .. } = self else { return Ok(false) };
        let (layout, array) = (&tables.layout, &mut self.arrays[self.ply as usize % 2][..]);
        let mut start = 0;
        snapshot.read(stem, array.len(), &self.setting.context.stop, |piece| {
            bytemuck::cast_slice_mut(array)[start..][..piece.len()].copy_from_slice(piece);
            start += piece.len();
        })?;
        let count = |chunk, words: &mut [u64], _: &mut _| {
            let bits = Chunk::new_mut(&layout.shape, layout.low_count(chunk), words).rebuild_header(&layout.shape);
            if bits > 0 {
                changes.add(chunk);
            }
            bits << u32::from(layout.is_doubled(chunk))
        };
        let population =
            tables.sum_over_chunks((array, &mut self.scratch, &mut Tasks::default()), || true, count, |_| {});
        self.populations[self.ply as usize % 2] = population.unwrap_or(0);
        Ok(true)
    }
}

impl Field for Blocks<'_> {
    fn steps(&self, _: u32) -> u64 {
        self.arrays[0].len() as u64
    }

    fn advance(&mut self, brief: &Brief, tasks: &mut Tasks) -> Result<(Harvest, bool)> {
        let (Setting { engine, puzzle, context, half_depth }, tables) = (self.setting, &*self.tables);
        let ([even, odd], target) = (&mut self.arrays, brief.ply as usize % 2);
        let (targets, sources) = if target == 0 { (even, odd) } else { (odd, even) };
        let (targets, sources) = (&mut targets[..], &sources[..]);
        let (changes, spotted, met) =
            (Changes::none(tables.layout.chunks()), AtomicBool::new(false), AtomicBool::new(false));
        let level = Advance {
            gather: Gather {
                tables,
                sources,
                source_changes: &self.changes,
                movers: puzzle.rule().movers(brief.ply - 1),
                safe: puzzle.is_safe(),
                sift: engine.tuning.sift_plies.map(|plies| plies >> (brief.ply % 64) & 1 == 1),
            },
            watch: match (brief.watches, half_depth) {
                (false, _) => Watch::Nothing,
                (true, true) => Watch::Opposites,
                (true, false) => Watch::Goal(tables.layout.address(tables.layout.geometry.goal)),
            },
            meeting: brief.seeks_odd.then_some(Meeting { tables, source_changes: &self.changes, met: &met }),
            changes: &changes,
            spotted: &spotted,
        };
        let progress = context.progress;
        let gained = tables.sum_over_chunks(
            (targets, &mut self.scratch, tasks),
            || brief.stop.reason().is_none() && !(brief.is_answered)(spotted.load(Relaxed), met.load(Relaxed)),
            |chunk, words, scratch| level.update(chunk, words, scratch),
            |words| progress.advance(words as u64),
        );
        if let Some(gained) = gained {
            (self.ply, self.changes) = (brief.ply, changes);
            self.populations[target] += gained;
        }
        let harvest =
            Harvest { population: self.populations[target], spotted: spotted.into_inner(), met: met.into_inner() };
        Ok((harvest, gained.is_some()))
    }

    fn unsaved_bytes(&self) -> Option<u64> {
        (self.ply > self.saved_ply).then(|| size_of_val(&self.arrays[0][..]) as u64)
    }

    fn save(&mut self) -> Result<Arrays> {
        let save = |stem| Snapshot::save(stem, &self.arrays[self.ply as usize % 2], self.snapshot.as_ref());
        (self.snapshot, self.saved_ply) = (self.stem.as_ref().map(save).transpose()?, self.ply);
        Ok(Arrays {
            blocks: self.snapshot.clone().map(|snapshot| (self.tables.layout.shape.cut, snapshot)),
            tiles: None,
        })
    }

    fn freeze(&self, shelf: &mut Shelf) -> Result<()> {
        self.tables.freeze(&self.arrays[self.ply as usize % 2], shelf)
    }

    fn atlas(&self) -> Arc<dyn Atlas> {
        self.tables.clone()
    }
}
