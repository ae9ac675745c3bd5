//! One task of a pass: one side's moves in one slab, from the tiles that came in to those that go out.
//!
//! A slab has a group of the resting side's sets as its lanes, and every set of the mover as a row. The mover cannot
//! change the lane, so a slab needs nothing from any other. A tile is stored as its maker had it, and the slab that
//! receives it, whose lanes are the tile's rows, transposes it.

use std::mem::take;
use std::sync::Arc;

use bitvec::vec::BitVec;

use super::matrix::{BitAddress, Matrix};
use super::side_index::{LaneGroup, SideIndex};
use super::slab::Slab;
use super::tile_moves::TileMove;
use crate::error::Result;
use crate::puzzle::Side;
use crate::ranking::subsets::members;
use crate::search::bfs::kernel::prefetch;
use crate::search::bfs::kernel::rows::{
    ALL_LANES, Feed, LANES, NO_LANES, Packed, PackedSize, Row, RowCursor, Tile, has, lane, words,
};
use crate::search::bfs::masks::{Bitboards, MaskGraph};
use crate::search::bfs::saved_arrays::LevelStats;
use crate::system::storage::Message;

/// What a tile is part of. Its tag holds this and the group that is its lanes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum TileKind {
    /// What is reached.
    Reached,
    /// Between the two passes of a free level: what is reached, and what white's moves add to it.
    Partial,
    /// A copy of a slab's own tiles, sent to itself. Its tag has the group that is its rows.
    Echo,
}

impl TileKind {
    pub(super) fn tag(self, group: usize) -> u32 {
        (group as u32) << 2 | self as u32
    }

    /// The group of a message of this plane.
    pub(super) fn group(self, message: &Message) -> Option<usize> {
        (message.tag & 3 == self as u32).then_some(message.tag as usize >> 2)
    }
}

/// What every slab of a pass is to do.
#[derive(Clone, Copy)]
pub(super) struct PassParams {
    pub(super) mover: Side,
    /// The plane that the result is to include, and the plane that it becomes.
    pub(super) keeps: Option<TileKind>,
    pub(super) makes: TileKind,
    /// A configuration to add.
    pub(super) seed: Option<BitAddress>,
    /// A configuration to look out for.
    pub(super) goal: Option<BitAddress>,
    pub(super) echoes: bool,
    pub(super) seeks_odd: bool,
    pub(super) squeezes: bool,
}

/// The tiles of a slab's result that were full two passes ago, and so always will be.
#[derive(Default)]
pub(super) struct FullTiles {
    /// In the order of their delivery.
    tiles: BitVec,
    /// Those of them that hold any configuration.
    inhabited: BitVec,
    population: u64,
}

/// Sends a tile to a slab of the next pass.
type SendTile<'a> = &'a mut dyn FnMut(usize, Message) -> Result<()>;

/// One thread's working space.
pub(super) struct SlabWorker {
    matrix: Arc<Matrix>,
    /// By plane.
    inputs: [Slab; 2],
    output: Slab,
    /// For each path of the tile moves, the lanes that leave it open.
    open: Vec<Row>,
    streams: Vec<RowCursor<'static>>,
    feeds: Vec<Feed<'static>>,
    tile: Box<Tile>,
    other: Box<Tile>,
    packed: Box<Packed>,
}

/// An empty vector with the other's memory, for items that borrow something else.
fn recycle<Old, New>(old: Vec<Old>) -> Vec<New> {
    old.into_iter().filter_map(|_| None).collect()
}

impl SlabWorker {
    pub(super) fn new(matrix: Arc<Matrix>) -> Result<Self> {
        let (rows, blocks) = matrix.largest_slab();
        Ok(Self {
            matrix,
            inputs: [Slab::new(rows, blocks)?, Slab::new(rows, blocks)?],
            output: Slab::new(rows, blocks)?,
            open: Vec::new(),
            streams: Vec::new(),
            feeds: Vec::new(),
            tile: Box::new([NO_LANES; LANES]),
            other: Box::new([NO_LANES; LANES]),
            packed: Box::new([0; size_of::<Packed>()]),
        })
    }

    /// Plays the moves of a slab, and posts each tile of the result to the slab that it is for.
    /// `image_slab` is what came for the slab that [`SideIndex::image_slab`] names.
    pub(super) fn expand(
        &mut self,
        (slab, orders): (usize, &PassParams),
        (messages, image_slab): (&[Message], &[Message]),
        filled: &mut FullTiles,
        post: SendTile,
    ) -> Result<LevelStats> {
        let matrix @ Matrix { kernel, .. } = &*Arc::clone(&self.matrix);
        let (movers, resting) = (matrix.side_index(orders.mover), matrix.side_index(orders.mover.other()));
        let (lanes, seed) = (&resting.groups[resting.slabs[slab]], orders.seed.filter(|seed| seed.slab == slab));
        if messages.is_empty() && seed.is_none() {
            return Ok(LevelStats::default());
        }
        let forwards = orders.makes == TileKind::Partial;

        filled.tiles.resize(2 * movers.slabs.len(), false);
        filled.inhabited.resize(2 * movers.slabs.len(), false);

        let mut stats = LevelStats { population: filled.population, ..LevelStats::default() };
        let attacks = matrix.is_safe.then(|| Attacks::new(&matrix.masks, lanes));
        let joins = |(_, (_, group, _)): &(usize, (usize, usize, usize))| {
            movers.groups[*group].may_join(lanes, matrix.masks.pieces)
        };
        let deliveries: Vec<_> = movers.deliveries(resting, slab).enumerate().filter(joins).collect();
        let unfilled = deliveries.iter().filter(|(index, _)| forwards || !filled.tiles[*index]);
        let unfilled: Vec<_> = unfilled.map(|(_, (_, group, _))| &movers.groups[*group]).collect();
        let needed = (unfilled.len() < deliveries.len() / 4).then(|| sources_of(&unfilled, lanes, movers));
        self.load(movers, lanes, messages, needed.as_ref());
        let mut finished = 0;
        for (turn, &(index, (receiver, group, seen_as))) in deliveries.iter().enumerate() {
            let rows = &movers.groups[group];
            for &block in movers.finishes[finished..receiver].iter().flatten() {
                self.output.release(block, &movers.tile_moves);
            }
            finished = receiver;
            if let Some(&(_, (_, next, _))) = deliveries.get(turn + 2).filter(|(index, _)| !filled.tiles[*index]) {
                movers.groups[next].prefetch();
            }
            if let Some(&(_, (_, next, _))) = deliveries.get(turn + 1).filter(|(index, _)| !filled.tiles[*index]) {
                movers.groups[next].spans.iter().for_each(|&(block, _)| movers.tile_moves.prefetch(block));
            }
            if forwards && self.inputs[0].read(rows, &mut self.tile, kernel) {
                let packing = self.pack(rows, lanes, orders.squeezes);
                if packing.ones > 0 {
                    post(
                        receiver,
                        Message { tag: TileKind::Reached.tag(seen_as), bytes: &self.packed[..packing.bytes] },
                    )?;
                }
            }
            let tag = orders.makes.tag(seen_as);
            if filled.tiles[index] {
                if filled.inhabited[index] {
                    post(receiver, Message { tag, bytes: &[] })?;
                }
                continue;
            }
            rows.spans.iter().for_each(|&(block, _)| self.play(movers, lanes, block, orders.keeps));
            if let Some(seed) = seed.filter(|seed| seed.group == group) {
                let block = movers.tile_moves.block(rows.sets[seed.row]);
                self.output.block_mut(block, &movers.tile_moves)[usize::from(rows.rows[seed.row])] |= lane(seed.lane);
            }
            if !self.output.read(rows, &mut self.tile, kernel) {
                filled.tiles.set(
                    index,
                    rows.spans.iter().all(|&(block, _)| lanes.clear_of(movers.tile_moves.highs[block]) == NO_LANES),
                );
                continue;
            }
            attacks.iter().for_each(|attacks| attacks.drop_from(&rows.sets, &mut self.tile));
            let packing = self.pack(rows, lanes, orders.squeezes);
            let population = u64::from(packing.ones) * movers.weight(receiver);
            stats.population += population;

            if packing.is_full {
                filled.tiles.set(index, true);
                filled.inhabited.set(index, population > 0);
                filled.population += population;
            }
            if population == 0 {
                continue;
            }
            let is_here = |goal: &BitAddress| (goal.slab, goal.group) == (slab, group);
            stats.has_goal |= orders.goal.filter(is_here).is_some_and(|goal| has(&self.tile[goal.row], goal.lane));
            if orders.seeks_odd && !stats.has_met_image {
                let turn = resting.image_slab(slab).1;
                let image = &resting.groups[lanes.image(turn)];
                stats.has_met_image = self.meets(image_slab, (movers, rows.image(turn)), image);
            }
            let bytes = &self.packed[..packing.bytes];
            post(receiver, Message { tag, bytes })?;
            // Two opposites are seen from both their slabs, and once is enough.
            if orders.echoes && receiver >= slab {
                post(slab, Message { tag: TileKind::Echo.tag(group), bytes })?;
            }
        }
        Ok(stats)
    }

    /// Posts the tiles of a slab as if a pass had made them, with the configurations that `has` says are reached.
    /// That is given masks which are numbered by rows.
    pub(super) fn import(
        &mut self,
        (slab, orders): (usize, &PassParams),
        has: impl Fn(Bitboards) -> bool,
        post: SendTile,
    ) -> Result<LevelStats> {
        let matrix = &*Arc::clone(&self.matrix);
        let (movers, resting) = (matrix.side_index(orders.mover), matrix.side_index(orders.mover.other()));
        let (lanes, by_rows, mut population) = (&resting.groups[resting.slabs[slab]], matrix.masks.by_rows(), 0);
        let others: Vec<u64> = lanes.sets.iter().map(|&set| by_rows.of(set)).collect();
        for (receiver, group, seen_as) in movers.deliveries(resting, slab) {
            let rows = &movers.groups[group];
            for (row, &set) in self.tile.iter_mut().zip(&rows.sets) {
                let (valid, set) = (lanes.clear_of(set), by_rows.of(set));
                let valid = words(&valid)
                    .iter()
                    .enumerate()
                    .flat_map(|(word, &bits)| members(bits).map(move |bit| 64 * word + bit));
                let reached = valid.filter(|&index| has(Bitboards::with(orders.mover, set, others[index])));
                *row = reached.fold(NO_LANES, |row, index| row | lane(index));
            }
            if let PackedSize { ones: ones @ 1.., bytes, .. } = self.pack(rows, lanes, orders.squeezes) {
                population += u64::from(ones) * movers.weight(receiver);
                post(receiver, Message { tag: TileKind::Reached.tag(seen_as), bytes: &self.packed[..bytes] })?;
            }
        }
        Ok(LevelStats { population, ..LevelStats::default() })
    }

    /// Whether a slab has been sent a position together with its colours exchanged. The sides share a side index.
    pub(super) fn holds_opposites(&mut self, slab: usize, messages: &[Message]) -> bool {
        let matrix = Arc::clone(&self.matrix);
        let side_index = matrix.side_index(Side::White);
        let lanes = &side_index.groups[side_index.slabs[slab]];
        messages.iter().any(|echo| {
            TileKind::Echo.group(echo).filter(|&group| reached(messages, group).is_some()).is_some_and(|group| {
                self.matrix.unpack(echo.bytes, &side_index.groups[group], lanes, &mut self.tile);
                self.meets(messages, (side_index, group), lanes)
            })
        })
    }

    /// Whether `self.tile` has a bit in common with the tile of these rows that came for a slab of these lanes.
    fn meets(&mut self, messages: &[Message], (side_index, group): (&SideIndex, usize), lanes: &LaneGroup) -> bool {
        reached(messages, group).is_some_and(|message| {
            let rows = &side_index.groups[group];
            self.matrix.receive(message.bytes, rows, lanes, &mut self.other);
            let common = self.tile.iter().zip(&self.other[..rows.sets.len()]).map(|(a, b)| *a & *b);
            common.fold(NO_LANES, |any, common| any | common) != NO_LANES
        })
    }

    fn load(&mut self, movers: &SideIndex, lanes: &LaneGroup, messages: &[Message], needed: Option<&BitVec>) {
        self.inputs.iter_mut().chain([&mut self.output]).for_each(Slab::clear);
        self.open.clear();
        self.open.extend(movers.tile_moves.paths.iter().map(|&path| lanes.clear_of(path)));
        let is_needed = |message: &&Message| {
            needed.is_none_or(|needed| {
                movers.groups[message.tag as usize >> 2].spans.iter().any(|(block, _)| needed[*block])
            })
        };
        let messages: Vec<&Message> = messages.iter().filter(is_needed).collect();
        for (index, message) in messages.iter().enumerate() {
            if let Some(next) = messages.get(index + 1) {
                prefetch(next.bytes);
                movers.groups[next.tag as usize >> 2].prefetch();
            }
            for (tile_kind, input) in [TileKind::Reached, TileKind::Partial].into_iter().zip(&mut self.inputs) {
                if let Some(rows) = tile_kind.group(message).map(|group| &movers.groups[group]) {
                    self.matrix.receive(message.bytes, rows, lanes, &mut self.tile);
                    input.write(rows, &self.tile, &movers.tile_moves, &self.matrix.kernel);
                }
            }
        }
    }

    /// Works out a block of the result, if that is not done yet. Moves onto the other side's squares are left in.
    fn play(&mut self, movers: &SideIndex, lanes: &LaneGroup, block: usize, keeps: Option<TileKind>) {
        let Self { matrix, inputs, output, open, .. } = self;
        if output.has_seen(block) {
            return;
        }
        if lanes.clear_of(movers.tile_moves.highs[block]) == NO_LANES {
            return output.mark_empty(block);
        }
        let (mut streams, mut feeds) = (recycle(take(&mut self.streams)), recycle(take(&mut self.feeds)));
        let kept = keeps.and_then(|tile_kind| inputs[tile_kind as usize].block(block));
        streams.extend(kept.map(|source| RowCursor { lanes: ALL_LANES, source }));
        let (tile_moves, sources) = (&movers.tile_moves, &inputs[0]);
        let ((whole, by_runs), low_count) = (tile_moves.ways_in(block), tile_moves.low_count(block));
        let lanes_of = |tile_move: &TileMove| open[usize::from(tile_move.path)];
        sources
            .each_inhabited(whole, |tile_move, source| streams.push(RowCursor { lanes: lanes_of(tile_move), source }));
        sources.each_inhabited(by_runs, |tile_move, source| {
            prefetch(&source[..4]);
            feeds.push(Feed { lanes: lanes_of(tile_move), source, batches: tile_moves.runs(*tile_move, low_count) });
        });
        if streams.is_empty() && feeds.is_empty() {
            output.mark_empty(block);
        } else {
            (matrix.kernel.rows.play)(&streams, &feeds, open, output.add(block, tile_moves), tile_moves.rows(block));
        }
        (self.streams, self.feeds) = (recycle(streams), recycle(feeds));
    }

    fn pack(&mut self, rows: &LaneGroup, lanes: &LaneGroup, squeezes: bool) -> PackedSize {
        let kernel = &self.matrix.kernel;
        rows.valid(lanes, kernel, &mut self.other);
        (kernel.rows.pack)(&mut self.tile[..rows.sets.len()], &self.other, squeezes, &mut self.packed)
    }
}

/// The blocks that the rows of these groups can gain from.
fn sources_of(groups: &[&LaneGroup], lanes: &LaneGroup, movers: &SideIndex) -> BitVec {
    let mut sources = BitVec::repeat(false, movers.tile_moves.highs.len());
    for &(block, _) in groups.iter().flat_map(|group| &group.spans) {
        if lanes.clear_of(movers.tile_moves.highs[block]) != NO_LANES {
            let (whole, by_runs) = movers.tile_moves.ways_in(block);
            whole.iter().chain(by_runs).for_each(|tile_move| sources.set(tile_move.source as usize, true));
            sources.set(block, true);
        }
    }
    sources
}

/// The tile of what is reached that has this group. Letters come in the order of their tags.
fn reached<'a>(messages: &[Message<'a>], group: usize) -> Option<Message<'a>> {
    messages
        .binary_search_by_key(&TileKind::Reached.tag(group), |message| message.tag)
        .ok()
        .map(|index| messages[index])
}

/// The `safe` rule in one slab. For each square, what a piece there would attack: the squares that it looks across, and the lanes.
pub(super) struct Attacks(Vec<Vec<(u64, Row)>>);

impl Attacks {
    pub(super) fn new(masks: &MaskGraph, lanes: &LaneGroup) -> Self {
        let mut by_square = vec![Vec::new(); masks.squares];
        for edge in masks.edges.iter().filter(|edge| edge.to & lanes.reach != 0) {
            let attacked = lanes.clear_of(edge.between) ^ lanes.clear_of(edge.between | edge.to);
            by_square[edge.from.trailing_zeros() as usize].push((edge.between, attacked));
        }
        Self(by_square)
    }

    /// Clears the configurations in which the two colours see each other. `sets` are the tile's rows.
    pub(super) fn drop_from(&self, sets: &[u64], tile: &mut Tile) {
        for (row, &set) in tile.iter_mut().zip(sets).filter(|(row, _)| **row != NO_LANES) {
            let open = members(set).flat_map(|square| &self.0[square]).filter(|(between, _)| between & set == 0);
            *row &= open.fold(NO_LANES, |any, (_, attacked)| any | *attacked) ^ ALL_LANES;
        }
    }
}
