//! The two passes of a level, and what their tasks share. Odd passes are over the slabs, and even ones over the matrices.

use std::sync::atomic::{AtomicU8, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};

use super::cuts::MIDDLE;
use super::index::{Index, Matrix};
use super::matrix::Addition;
use super::moves::Moves;
use super::parities::Parities;
use super::plan::RegionPlan;
use super::region::{Pattern, Term};
use super::slab::{Feed, FullStrips};
use crate::error::Result;
use crate::puzzle::Rule;
use crate::search::bfs::kernel::CompiledKernel;
use crate::search::bfs::kernel::crossings::Batch;
use crate::search::bfs::kernel::strips::{LABEL_BYTES, Pair};
use crate::search::bfs::layout::{Layout, LevelParams, LevelReader, LevelStats, Setup};
use crate::search::bfs::masks::Bitboards;
use crate::search::bfs::passes::Round;
use crate::search::bfs::saved_blocks::SavedBlocks;
use crate::system::storage::mapping::Buffer;
use crate::system::storage::{Message, Outbox};

/// What all tasks share.
pub(super) struct Tables {
    pub(super) index: Index,
    pub(super) moves: Moves,
    pub(super) kernel: CompiledKernel,
    pub(super) rule: Rule,
    pub(super) is_safe: bool,
    pub(super) period: u32,
    starts_at_open_goal: bool,
    /// What the goal asks of each region, and its mirror image in a folded search.
    pub(super) goals: Vec<[Pattern; 3]>,
    /// By matrix, a bit for each residue of the ply modulo the period at which it has been full, and so always will be.
    /// Only the process that joins it knows, and a resumed search learns it again.
    pub(super) full_matrices: Vec<AtomicU8>,
}

/// One thread's working space.
pub(super) struct Worker {
    pub(super) rows: Buffer,
    pub(super) feeds: Vec<Feed>,
    pub(super) pairs: Vec<Pair>,
    pub(super) crossing: (Batch, Vec<u8>),
}

/// A message ends in four numbers, little-endian. On the way to a slab, whose number is the message's tag, they are
/// the class of its rows, that of the middle and the middle's rank. On the way to a matrix they are its side, 0 for a
/// strip or 1 for crossing moves, the chunk of the slab, and 0. Crossing moves that are only a label fill the matrix.
pub(super) type Label = [u32; 4];

pub(super) fn label_of(message: &Message) -> Label {
    message.bytes.last_chunk::<LABEL_BYTES>().map(|bytes| bytemuck::cast(*bytes)).unwrap_or_default()
}

pub(super) fn is_full(packed: &[u8]) -> bool {
    packed.len() == LABEL_BYTES
}

/// Labels a packed strip and sends it, unless it is empty.
pub(super) fn send(outbox: &mut Outbox, (task, tag): (usize, u32), label: Label, packed: &mut [u8]) -> Result<()> {
    let Some(end) = packed.last_chunk_mut::<LABEL_BYTES>() else { return Ok(()) };
    *end = bytemuck::cast(label);
    outbox.send(task, Message { tag, bytes: packed })
}

pub(in crate::search::bfs) struct Regions {
    tables: Arc<Tables>,
    workers: Vec<Worker>,
    /// By slab. One task takes each, so nobody waits for the lock.
    full: Vec<Mutex<FullStrips>>,
}

impl Regions {
    pub(in crate::search::bfs) fn new(setup @ Setup { solver, puzzle, context, .. }: Setup, plan: &RegionPlan) -> Self {
        let (index, rule, is_safe) =
            (Index::new(plan.masks.clone(), plan.params.clone()), puzzle.rule(), puzzle.is_safe());
        let goals = index.masks.goals(index.params.folded).map(|(goal, named)| {
            [0, 1, MIDDLE].map(|at| {
                let named = (0..).zip(&index.params.squares[at]).filter(|(_, bit)| named >> *bit & 1 == 1);
                named
                    .map(|(square, &bit)| Term {
                        square,
                        holds: 1 << index.masks.symbol(&goal, bit.into()),
                        gets: None,
                    })
                    .collect()
            })
        });
        let (goals, moves) = (goals.collect(), Moves::new(&index, (rule, is_safe), plan.tabulates));
        let folder = context.work_dir.clone().filter(|_| plan.is_paged);
        let worker = |_| Worker {
            rows: Buffer::new(folder.clone()),
            feeds: Vec::new(),
            pairs: Vec::new(),
            crossing: Default::default(),
        };
        let full_matrices = (0..index.matrices()).map(|_| AtomicU8::new(0)).collect();
        Self {
            workers: (0..plan.workers).map(worker).collect(),
            full: index.slabs.iter().map(|_| Mutex::default()).collect(),
            tables: Arc::new(Tables {
                index,
                moves,
                kernel: solver.kernel,
                rule,
                is_safe,
                period: plan.period,
                starts_at_open_goal: setup.starts_at_open_goal(),
                goals,
                full_matrices,
            }),
        }
    }

    fn join(
        &mut self,
        round: Round,
        watches: bool,
        imported: Option<&(dyn Fn(Bitboards) -> bool + Sync)>,
    ) -> Result<bool> {
        let (tables @ Tables { index, period, .. }, ply) = (&*self.tables, round.pass() / 2);
        let goal = Some(Addition::Goal).filter(|_| ply % period == 0 && tables.starts_at_open_goal);
        let start = index.locate(&index.masks.start).filter(|_| ply % period == 0 && goal.is_none());
        round.run(&mut self.workers, |worker, task, inbox, outbox| {
            let (mut messages, numbers, mut stats) =
                (inbox.of(task), index.matrix_tasks.numbers(task), LevelStats::default());
            let mut join = |matrix: Matrix, messages: &mut [Message]| {
                let seed = start.filter(|start| start.0.number == matrix.number).map(|start| Addition::Bit(start.1));
                let addition = imported.map(Addition::Where).or(seed).or(goal);
                let (found, is_full) = worker.join(tables, &matrix, (messages, addition), watches, outbox)?;
                tables.full_matrices[matrix.number as usize].fetch_or(u8::from(is_full) << (ply % period), Relaxed);
                stats = LevelStats {
                    population: stats.population + found.population,
                    has_goal: stats.has_goal | found.has_goal,
                    ..stats
                };
                Ok(())
            };
            let added = match start {
                _ if imported.is_some() || goal.is_some() => numbers.clone(),
                Some((Matrix { number, .. }, _)) if numbers.contains(&number) => number..number + 1,
                _ => 0..0,
            };
            let unsent = added.filter(|number| messages.binary_search_by_key(number, |message| message.tag).is_err());
            let gets_any = |matrix: &Matrix| goal.is_none() || tables.goals_in(matrix).next().is_some();
            let mut unsent = unsent.filter_map(|number| index.matrix(number)).filter(gets_any);
            unsent.try_for_each(|matrix| join(matrix, &mut []))?;
            for messages in messages.chunk_by_mut(|a, b| a.tag == b.tag) {
                index.matrix(messages[0].tag).map_or(Ok(()), |matrix| join(matrix, messages))?;
            }
            Ok(stats)
        })
    }
}

impl Layout for Regions {
    fn buckets(&self) -> [Vec<usize>; 2] {
        [&self.tables.index.matrix_tasks, &self.tables.index.slab_tasks].map(|tasks| (0..=tasks.len()).collect())
    }

    fn passes_per_level(&self) -> u32 {
        2
    }

    fn lay_out(&mut self, round: Round, blocks: Option<&SavedBlocks>) -> Result<bool> {
        let Some(blocks) = blocks else { return self.join(round, false, None) };
        // Under the free rule blocks hold the positions of both parities.
        let (masks, is_odd) = (self.tables.index.masks.clone(), round.pass() / 2 % 2 == 1);
        let (parities, squares) = (Parities::new(&masks), (0..masks.squares as u8).collect::<Vec<_>>());
        let of =
            |pieces| parities.of(&squares, &(0..masks.squares).map(|at| masks.symbol(&pieces, at)).collect::<Vec<_>>());
        let (is_split, start) = (self.tables.period > self.tables.rule.turns(), of(masks.start));
        self.join(
            round,
            false,
            Some(&|pieces| blocks.contains(pieces) && (!is_split || (of(pieces) != start) == is_odd)),
        )
    }

    fn pass(&mut self, round: Round, level: &LevelParams) -> Result<bool> {
        if round.pass().is_multiple_of(2) {
            return self.join(round, level.watches, None);
        }
        let (tables, full, ply) = (&*self.tables, &self.full, level.ply);
        round.run(&mut self.workers, |worker, task, inbox, outbox| {
            for messages in inbox.of(task).chunk_by(|a, b| a.tag == b.tag) {
                let slab = messages[0].tag as usize;
                let full = &mut full[slab].lock().unwrap_or_else(PoisonError::into_inner);
                worker.expand(tables, (tables.index.slabs[slab], ply), messages, full, outbox)?;
            }
            Ok(LevelStats::default())
        })
    }

    fn level_reader(&self) -> Arc<dyn LevelReader> {
        self.tables.clone()
    }
}
