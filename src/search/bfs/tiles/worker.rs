//! One task of a pass: one side's moves in one slab, from the tiles that came in to those that go out.
//!
//! A slab has a group of the resting side's sets as its lanes, and every set of the mover as a row. The mover cannot
//! change the lane, so a slab needs nothing from any other. A tile is stored as its maker had it, and the slab that
//! receives it, whose lanes are the tile's rows, transposes it.

use std::mem::take;
use std::sync::Arc;

use bitvec::vec::BitVec;

use super::matrix::{BitAddress, Matrix};
use super::moves::RangeMove;
use super::side_index::{LaneGroup, SideIndex};
use super::slab::Slab;
use crate::error::Result;
use crate::puzzle::Side;
use crate::ranking::subsets::members;
use crate::search::bfs::kernel::prefetch;
use crate::search::bfs::kernel::rows::{
    ALL_LANES, BitRow, Feed, LANES, NO_LANES, Packed, PackedSize, RowCursor, Tile, lane, lanes_of,
};
use crate::search::bfs::layout::LevelStats;
use crate::search::bfs::masks::{Bitboards, MaskGraph};
use crate::system::storage::Message;

/// What a tile is part of. Its tag holds this and the group that is its lanes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum TileKind {
    /// What is reached.
    Reached,
    /// Between the two passes of a free level: what is reached, and what white's moves add to it.
    Partial,
    /// A copy of a slab's own tiles, sent to itself. Its tag has the group that is its rows.
    OwnCopy,
}

impl TileKind {
    pub(super) fn tag(self, group: usize) -> u32 {
        (group as u32) << 2 | self as u32
    }

    /// The group of a message of this kind of tile.
    pub(super) fn group(self, message: &Message) -> Option<usize> {
        (message.tag & 3 == self as u32).then_some(message.tag as usize >> 2)
    }
}

/// What every slab of a pass is to do.
#[derive(Clone, Copy)]
pub(super) struct PassParams {
    pub(super) mover: Side,
    /// The kind of tile that the result is to include, and the kind that it becomes.
    pub(super) keeps: Option<TileKind>,
    pub(super) makes: TileKind,
    /// A configuration to add.
    pub(super) seed: Option<BitAddress>,
    pub(super) seeks_goal: bool,
    pub(super) sends_copies: bool,
    pub(super) seeks_odd: bool,
    pub(super) squeezes: bool,
}

/// The tiles of a slab's result that were full two passes ago, and so always will be.
#[derive(Default)]
pub(super) struct FullTiles {
    /// In the order of their delivery.
    tiles: BitVec,
    /// Those of them that hold any configuration.
    non_empty: BitVec,
    population: u64,
}

/// Sends a tile to a slab of the next pass.
type SendTile<'a> = &'a mut dyn FnMut(usize, Message) -> Result<()>;

/// One thread's working space.
pub(super) struct SlabWorker {
    matrix: Arc<Matrix>,
    /// By kind of tile.
    inputs: [Slab; 2],
    output: Slab,
    /// For each path of the range moves, the lanes that leave it open.
    open: Vec<BitRow>,
    cursors: Vec<RowCursor<'static>>,
    feeds: Vec<Feed<'static>>,
    tile: Box<Tile>,
    other: Box<Tile>,
    spare: Box<Tile>,
    packed: Box<Packed>,
}

/// An empty vector with the other's memory, for items that borrow something else.
fn recycle<Old, New>(old: Vec<Old>) -> Vec<New> {
    old.into_iter().filter_map(|_| None).collect()
}

impl SlabWorker {
    pub(super) fn new(matrix: Arc<Matrix>) -> Result<Self> {
        let (rows, ranges) = matrix.largest_slab();
        Ok(Self {
            matrix,
            inputs: [Slab::new(rows, ranges)?, Slab::new(rows, ranges)?],
            output: Slab::new(rows, ranges)?,
            open: Vec::new(),
            cursors: Vec::new(),
            feeds: Vec::new(),
            tile: Box::new([NO_LANES; LANES]),
            other: Box::new([NO_LANES; LANES]),
            spare: Box::new([NO_LANES; LANES]),
            packed: Box::new([0; size_of::<Packed>()]),
        })
    }

    /// Plays the moves of a slab, and sends each tile of the result to the slab that it is for.
    /// `image_slab` is what came for the slab that [`SideIndex::image_slab`] names.
    pub(super) fn expand(
        &mut self,
        (slab, pass): (usize, &PassParams),
        (messages, image_slab): (&[Message], &[Message]),
        full: &mut FullTiles,
        send: SendTile,
    ) -> Result<LevelStats> {
        let matrix @ Matrix { kernel, .. } = &*Arc::clone(&self.matrix);
        let (movers, resting) = (matrix.side_index(pass.mover), matrix.side_index(pass.mover.other()));
        let (lanes, seed) = (&resting.groups[resting.slabs[slab]], pass.seed.filter(|seed| seed.slab == slab));
        if messages.is_empty() && seed.is_none() {
            return Ok(LevelStats::default());
        }
        let forwards = pass.makes == TileKind::Partial;

        full.tiles.resize(2 * movers.slabs.len(), false);
        full.non_empty.resize(2 * movers.slabs.len(), false);

        let mut stats = LevelStats { population: full.population, ..LevelStats::default() };
        let attacks = matrix.is_safe.then(|| Attacks::new(&matrix.masks, lanes));
        let goals = matrix.masks.goals(matrix.tiling.folded).filter(|_| pass.seeks_goal).filter_map(|(goal, named)| {
            let fitting =
                (0..lanes.sets.len()).filter(|&index| lanes.sets[index] & named == goal.of(pass.mover.other()));
            Some((goal.of(pass.mover), named, fitting.map(lane).reduce(|all, lane| all | lane)?))
        });
        let goals: Vec<_> = goals.collect();
        let joins = |(_, (_, group, _)): &(usize, (usize, usize, usize))| {
            movers.groups[*group].may_join(lanes, matrix.masks.pieces)
        };
        let deliveries: Vec<_> = movers.deliveries(resting, slab).enumerate().filter(joins).collect();
        let not_full = deliveries.iter().filter(|(index, _)| forwards || !full.tiles[*index]);
        let not_full: Vec<_> = not_full.map(|(_, (_, group, _))| &movers.groups[*group]).collect();
        let needed = (not_full.len() < deliveries.len() / 4).then(|| sources_of(&not_full, lanes, movers));
        self.load(movers, lanes, messages, needed.as_ref());
        let mut finished = 0;
        for (nth, &(index, (receiver, group, seen_as))) in deliveries.iter().enumerate() {
            let rows = &movers.groups[group];
            for &range in movers.finishes[finished..receiver].iter().flatten() {
                self.output.release(range, &movers.moves);
            }
            finished = receiver;
            if let Some(&(_, (_, next, _))) = deliveries.get(nth + 2).filter(|(index, _)| !full.tiles[*index]) {
                movers.groups[next].prefetch();
            }
            if let Some(&(_, (_, next, _))) = deliveries.get(nth + 1).filter(|(index, _)| !full.tiles[*index]) {
                movers.groups[next].spans.iter().for_each(|&(range, _)| movers.moves.prefetch(range));
            }
            if forwards && self.inputs[0].read(rows, &mut self.tile, kernel) {
                let size = self.pack(rows, lanes, pass.squeezes);
                if size.ones > 0 {
                    send(receiver, Message { tag: TileKind::Reached.tag(seen_as), bytes: &self.packed[..size.bytes] })?;
                }
            }
            let tag = pass.makes.tag(seen_as);
            if full.tiles[index] {
                if full.non_empty[index] {
                    send(receiver, Message { tag, bytes: &[] })?;
                }
                continue;
            }
            rows.spans.iter().for_each(|&(range, _)| self.play(movers, lanes, range, pass.keeps));
            if let Some(seed) = seed.filter(|seed| seed.group == group) {
                let range = movers.moves.range(rows.sets[seed.row]);
                self.output.range_mut(range, &movers.moves)[usize::from(rows.rows[seed.row])] |= lane(seed.lane);
            }
            if !self.output.read(rows, &mut self.tile, kernel) {
                full.tiles.set(
                    index,
                    rows.spans.iter().all(|&(range, _)| lanes.clear_of(movers.moves.highs[range]) == NO_LANES),
                );
                continue;
            }
            attacks.iter().for_each(|attacks| attacks.drop_from(&rows.sets, &mut self.tile));
            let size = self.pack(rows, lanes, pass.squeezes);
            let population = u64::from(size.ones) * movers.weight(receiver);
            stats.population += population;

            if size.is_full {
                full.tiles.set(index, true);
                full.non_empty.set(index, population > 0);
                full.population += population;
            }
            if population == 0 {
                continue;
            }
            for &(own, named, open) in &goals {
                let mut rows = rows.sets.iter().zip(self.tile.iter());
                stats.has_goal |= rows.any(|(set, row)| set & named == own && *row & open != NO_LANES);
            }
            if pass.seeks_odd && !stats.has_met_image {
                let symmetry = resting.image_slab(slab).1;
                let image = &resting.groups[lanes.image(symmetry)];
                stats.has_met_image = self.meets(image_slab, (movers, rows.image(symmetry)), image);
            }
            let bytes = &self.packed[..size.bytes];
            send(receiver, Message { tag, bytes })?;
            // Two opposites are seen from both their slabs, and once is enough.
            if pass.sends_copies && receiver >= slab {
                send(slab, Message { tag: TileKind::OwnCopy.tag(group), bytes })?;
            }
        }
        Ok(stats)
    }

    /// Sends the tiles of a slab as if a pass had made them, with the configurations that `has` says are reached.
    /// That is given masks which are numbered by rows.
    pub(super) fn import(
        &mut self,
        (slab, pass): (usize, &PassParams),
        has: impl Fn(Bitboards) -> bool,
        send: SendTile,
    ) -> Result<LevelStats> {
        let matrix = &*Arc::clone(&self.matrix);
        let (movers, resting) = (matrix.side_index(pass.mover), matrix.side_index(pass.mover.other()));
        let (lanes, by_rows, mut population) = (&resting.groups[resting.slabs[slab]], matrix.masks.by_rows(), 0);
        let others: Vec<u64> = lanes.sets.iter().map(|&set| by_rows.of(set)).collect();
        for (receiver, group, seen_as) in movers.deliveries(resting, slab) {
            let rows = &movers.groups[group];
            for (row, &set) in self.tile.iter_mut().zip(&rows.sets) {
                let (valid, set) = (lanes.clear_of(set), by_rows.of(set));
                let reached = lanes_of(&valid).filter(|&index| has(Bitboards::with(pass.mover, set, others[index])));
                *row = reached.fold(NO_LANES, |row, index| row | lane(index));
            }
            if let PackedSize { ones: ones @ 1.., bytes, .. } = self.pack(rows, lanes, pass.squeezes) {
                population += u64::from(ones) * movers.weight(receiver);
                send(receiver, Message { tag: TileKind::Reached.tag(seen_as), bytes: &self.packed[..bytes] })?;
            }
        }
        Ok(LevelStats { population, ..LevelStats::default() })
    }

    /// Whether a slab has been sent a position together with its colours exchanged. The sides share a side index.
    pub(super) fn holds_opposites(&mut self, slab: usize, messages: &[Message]) -> bool {
        let matrix = Arc::clone(&self.matrix);
        let side_index = matrix.side_index(Side::White);
        let lanes = &side_index.groups[side_index.slabs[slab]];
        messages.iter().any(|copy| {
            TileKind::OwnCopy.group(copy).filter(|&group| reached(messages, group).is_some()).is_some_and(|group| {
                self.matrix.unpack(copy.bytes, &side_index.groups[group], lanes, &mut self.tile);
                self.meets(messages, (side_index, group), lanes)
            })
        })
    }

    /// Whether `self.tile` has a bit in common with the tile of these rows that came for a slab of these lanes.
    fn meets(&mut self, messages: &[Message], (side_index, group): (&SideIndex, usize), lanes: &LaneGroup) -> bool {
        reached(messages, group).is_some_and(|message| {
            let rows = &side_index.groups[group];
            self.matrix.receive(message.bytes, (rows, lanes), [&mut self.other, &mut self.spare]);
            let common = self.tile.iter().zip(&self.other[..rows.sets.len()]).map(|(a, b)| *a & *b);
            common.fold(NO_LANES, |any, common| any | common) != NO_LANES
        })
    }

    fn load(&mut self, movers: &SideIndex, lanes: &LaneGroup, messages: &[Message], needed: Option<&BitVec>) {
        self.inputs.iter_mut().chain([&mut self.output]).for_each(Slab::clear);
        self.open.clear();
        self.open.extend(movers.moves.paths.iter().map(|&path| lanes.clear_of(path)));
        let is_needed = |message: &&Message| {
            needed.is_none_or(|needed| {
                movers.groups[message.tag as usize >> 2].spans.iter().any(|(range, _)| needed[*range])
            })
        };
        let messages: Vec<&Message> = messages.iter().filter(is_needed).collect();
        for (index, message) in messages.iter().enumerate() {
            if let Some(next) = messages.get(index + 1) {
                prefetch(next.bytes);
                movers.groups[next.tag as usize >> 2].prefetch();
            }
            for (kind, input) in [TileKind::Reached, TileKind::Partial].into_iter().zip(&mut self.inputs) {
                if let Some(rows) = kind.group(message).map(|group| &movers.groups[group]) {
                    self.matrix.receive(message.bytes, (rows, lanes), [&mut self.tile, &mut self.spare]);
                    input.write(rows, &self.tile, &movers.moves, &self.matrix.kernel);
                }
            }
        }
    }

    /// Works out a range of the result, if that is not done yet. Moves onto the other side's squares are left in.
    fn play(&mut self, movers: &SideIndex, lanes: &LaneGroup, range: usize, keeps: Option<TileKind>) {
        let Self { matrix, inputs, output, open, .. } = self;
        if output.has_seen(range) {
            return;
        }
        if lanes.clear_of(movers.moves.highs[range]) == NO_LANES {
            return output.mark_empty(range);
        }
        let (mut cursors, mut feeds) = (recycle(take(&mut self.cursors)), recycle(take(&mut self.feeds)));
        let kept = keeps.and_then(|kind| inputs[kind as usize].range(range));
        cursors.extend(kept.map(|source| RowCursor { lanes: ALL_LANES, source }));
        let (moves, sources) = (&movers.moves, &inputs[0]);
        let ((whole, by_runs), low_count) = (moves.incoming(range), moves.low_count(range));
        let open_for = |step: &RangeMove| open[usize::from(step.path)];
        sources.each_non_empty(whole, |step, source| cursors.push(RowCursor { lanes: open_for(step), source }));
        sources.each_non_empty(by_runs, |step, source| {
            prefetch(&source[..4]);
            feeds.push(Feed { lanes: open_for(step), source, batches: moves.runs(*step, low_count) });
        });
        if cursors.is_empty() && feeds.is_empty() {
            output.mark_empty(range);
        } else {
            (matrix.kernel.play)(&cursors, &feeds, open, output.add(range, moves), moves.rows(range));
        }
        (self.cursors, self.feeds) = (recycle(cursors), recycle(feeds));
    }

    fn pack(&mut self, rows: &LaneGroup, lanes: &LaneGroup, squeezes: bool) -> PackedSize {
        let kernel = &self.matrix.kernel;
        rows.valid(lanes, kernel, &mut self.other);
        (kernel.pack)(&mut self.tile[..rows.sets.len()], &self.other, squeezes, &mut self.packed)
    }
}

/// The ranges that the rows of these groups can gain from.
fn sources_of(groups: &[&LaneGroup], lanes: &LaneGroup, movers: &SideIndex) -> BitVec {
    let mut sources = BitVec::repeat(false, movers.moves.highs.len());
    for &(range, _) in groups.iter().flat_map(|group| &group.spans) {
        if lanes.clear_of(movers.moves.highs[range]) != NO_LANES {
            let (whole, by_runs) = movers.moves.incoming(range);
            whole.iter().chain(by_runs).for_each(|step| sources.set(step.source as usize, true));
            sources.set(range, true);
        }
    }
    sources
}

/// The tile of what is reached that has this group. Messages come in the order of their tags.
fn reached<'a>(messages: &[Message<'a>], group: usize) -> Option<Message<'a>> {
    let index = messages.binary_search_by_key(&TileKind::Reached.tag(group), |message| message.tag).ok()?;
    Some(messages[index])
}

/// The `safe` rule in one slab. For each square, what a piece there would attack: the squares that it looks across, and
/// the lanes.
struct Attacks(Vec<Vec<(u64, BitRow)>>);

impl Attacks {
    fn new(masks: &MaskGraph, lanes: &LaneGroup) -> Self {
        let mut by_square = vec![Vec::new(); masks.squares];
        for edge in masks.edges().iter().filter(|edge| edge.to & lanes.reach != 0) {
            let attacked = lanes.clear_of(edge.between) ^ lanes.clear_of(edge.between | edge.to);
            by_square[edge.from.trailing_zeros() as usize].push((edge.between, attacked));
        }
        Self(by_square)
    }

    /// Clears the configurations in which the two colours see each other. `sets` are the tile's rows.
    fn drop_from(&self, sets: &[u64], tile: &mut Tile) {
        for (row, &set) in tile.iter_mut().zip(sets).filter(|(row, _)| **row != NO_LANES) {
            let open = members(set).flat_map(|square| &self.0[square]).filter(|(between, _)| between & set == 0);
            *row &= open.fold(NO_LANES, |any, (_, attacked)| any | *attacked) ^ ALL_LANES;
        }
    }
}
