//! Every position on a shortest line, from which to list the lines, by a layered search to the middle.
//!
//! A line read backwards, in the right mirror, is again a line. So the second half of the layers is the image of
//! the first. Each layer keeps one position of every left-right pair. On bit masks this is three times as fast as
//! the search for any puzzle.

use std::hash::BuildHasher;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::grid::{RookGrid, Rooks};
use crate::error::Result;
use crate::puzzle::{Board, Move, Rule};
use crate::search::bound::heuristic::columns::Columns;
use crate::search::bound::pieces::forecast::{extrapolated, is_hopeless};
use crate::search::lines::Layers;
use crate::system::control::{Context, Level};

/// Enough that threads rarely wait for one another, and that no table is large when it doubles.
const SHARDS: usize = 256;
/// A key and its control byte, in a table that has just doubled.
const BYTES_PER_POSITION: u64 = 40;
/// A folded position stands for two, in each half of the line.
const BYTES_PER_RESULT: u64 = 4 * BYTES_PER_POSITION;
const POLL_EVERY: usize = 1024;

/// The positions on the lines of `plies` plies, which is the shortest length of its parity.
pub(super) fn search(board: Board, rule: Rule, plies: u32, ctx: &Context) -> Result<RookLayers> {
    let grid = RookGrid::new(board, rule, ctx)?;
    // The table, and the start.
    let bytes = AtomicU64::new(Columns::bytes(board.rows()) + BYTES_PER_POSITION);
    let search = HalfSearch { grid, plies, ctx, bytes };
    ctx.progress.begin(&format!("{board} {rule} lines"), Some(plies.div_ceil(2)));
    let on_lines = search.outwards().and_then(|layers| search.back(layers));
    ctx.progress.end();
    Ok(RookLayers { on_lines: on_lines?, grid: search.grid, bytes: search.bytes.into_inner() })
}

struct Layer(Vec<FxHashSet<Rooks>>);

impl Layer {
    fn shard(rooks: Rooks) -> usize {
        // The tables use the hash's lowest and highest bits.
        (FxBuildHasher.hash_one(rooks) >> 40) as usize % SHARDS
    }

    fn of(rooks: Rooks) -> Self {
        let mut shards = vec![FxHashSet::default(); SHARDS];
        shards[Self::shard(rooks)].insert(rooks);
        Self(shards)
    }

    fn contains(&self, rooks: Rooks) -> bool {
        self.0[Self::shard(rooks)].contains(&rooks)
    }

    fn len(&self) -> u64 {
        self.0.iter().map(|shard| shard.len() as u64).sum()
    }
}

struct HalfSearch<'a> {
    grid: RookGrid,
    plies: u32,
    ctx: &'a Context<'a>,
    bytes: AtomicU64,
}

impl HalfSearch<'_> {
    /// The positions that the bound lets through, up to the middle.
    fn outwards(&self) -> Result<Vec<Layer>> {
        let mut layers = vec![Layer::of(self.grid.start())];
        for ply in 0..self.plies.div_ceil(2) {
            let sizes: Vec<u64> = layers.iter().map(Layer::len).collect();
            if is_hopeless(extrapolated(&sizes, self.plies.div_ceil(2) - ply), self.ctx.memory / BYTES_PER_POSITION) {
                return Err(self.grid.out_of_memory(self.plies));
            }
            self.ctx.progress.begin_level(ply + 1, SHARDS as u64);
            let next = self.gather(&layers[ply as usize], |rooks, found| {
                self.grid.moves_within_bound(rooks, ply, self.plies, |_, next| found.push(self.folded(next)));
            })?;
            self.ctx.progress.end_level(Level { ply: ply + 1, count: next.len(), ..Level::default() });
            layers.push(next);
        }
        Ok(layers)
    }

    /// Keeps the middle positions from which the goal is reached, and those that lead to them.
    fn back(&self, mut layers: Vec<Layer>) -> Result<Vec<FxHashSet<Rooks>>> {
        let middle = self.plies as usize / 2;
        let mut on_lines = self.gather(&layers[middle], |rooks, found| {
            if layers[self.plies as usize - middle].contains(self.folded(self.reversed(rooks))) {
                found.push(rooks);
            }
        })?;
        layers.drain(middle..).for_each(|layer| self.release(layer));

        let mut result = vec![FxHashSet::default(); self.plies as usize + 1];
        loop {
            let ply = layers.len();
            self.reserve(on_lines.len() * BYTES_PER_RESULT)?;
            result[ply] = self.unfolded(&on_lines, |rooks| rooks)?;
            result[self.plies as usize - ply] = self.unfolded(&on_lines, |rooks| self.reversed(rooks))?;
            let Some(reached) = layers.pop() else { return Ok(result) };
            // The side that has just moved takes a move back.
            let earlier = self.gather(&on_lines, |rooks, found| {
                self.grid.moves(rooks, ply as u32 - 1, |_, before| {
                    found.extend(Some(self.folded(before)).filter(|&before| reached.contains(before)));
                });
            })?;
            self.release(reached);
            self.release(std::mem::replace(&mut on_lines, earlier));
        }
    }

    /// All that `expand` finds from the positions of a layer.
    fn gather(&self, layer: &Layer, expand: impl Fn(Rooks, &mut Vec<Rooks>) + Sync) -> Result<Layer> {
        let shards: Vec<Mutex<FxHashSet<Rooks>>> = (0..SHARDS).map(|_| Mutex::default()).collect();
        layer.0.par_iter().try_for_each(|sources| {
            let (mut found, mut fresh) = (Vec::new(), 0);
            for (done, &rooks) in (1..).zip(sources) {
                expand(rooks, &mut found);
                for rooks in found.drain(..) {
                    let mut shard = shards[Layer::shard(rooks)].lock().unwrap_or_else(PoisonError::into_inner);
                    fresh += u64::from(shard.insert(rooks));
                }
                if done % POLL_EVERY == 0 || done == sources.len() {
                    self.reserve(std::mem::take(&mut fresh) * BYTES_PER_POSITION)?;
                }
            }
            self.ctx.progress.advance(1);
            Result::<()>::Ok(())
        })?;
        Ok(Layer(shards.into_iter().map(|shard| shard.into_inner().unwrap_or_else(PoisonError::into_inner)).collect()))
    }

    fn reserve(&self, bytes: u64) -> Result<()> {
        if self.bytes.fetch_add(bytes, Ordering::Relaxed) + bytes > self.ctx.memory {
            return Err(self.grid.out_of_memory(self.plies));
        }
        self.ctx.stop.check()
    }

    fn release(&self, layer: Layer) {
        self.bytes.fetch_sub(layer.len() * BYTES_PER_POSITION, Ordering::Relaxed);
    }

    fn mirrored(&self, rooks: Rooks) -> Rooks {
        let rows = self.grid.board.rows();
        let append = |image: u64, mask: u64, col| image << rows | mask >> (col * rows) & ((1 << rows) - 1);
        rooks.map(|mask| (0..self.grid.board.cols()).fold(0, |image, col| append(image, mask, col)))
    }

    fn folded(&self, rooks: Rooks) -> Rooks {
        rooks.min(self.mirrored(rooks))
    }

    /// The image under a symmetry that takes the goal to the start, and the last mover to white.
    fn reversed(&self, rooks: Rooks) -> Rooks {
        if self.plies.is_multiple_of(2) {
            [rooks[1], rooks[0]]
        } else {
            rooks.map(|mask| mask.reverse_bits() >> (64 - self.grid.board.area()))
        }
    }

    fn unfolded(&self, layer: &Layer, image: impl Fn(Rooks) -> Rooks) -> Result<FxHashSet<Rooks>> {
        let mut positions = FxHashSet::with_capacity_and_hasher(2 * layer.len() as usize, FxBuildHasher);
        for shard in &layer.0 {
            self.ctx.stop.check()?;
            positions.extend(shard.iter().map(|&rooks| image(rooks)).flat_map(|rooks| [rooks, self.mirrored(rooks)]));
        }
        Ok(positions)
    }
}

pub(super) struct RookLayers {
    pub(super) grid: RookGrid,
    /// For each ply, with no symmetry folded.
    pub(super) on_lines: Vec<FxHashSet<Rooks>>,
    bytes: u64,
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
