//! One task of a pass: one side's moves in one slab, from the tiles that came in to those that go out.
//!
//! A slab has a group of the resting side's sets as its lanes, and every set of the mover as a row. The mover cannot
//! change the lane, so a slab needs nothing from any other. A tile is stored as its maker had it, and the slab that
//! receives it, whose lanes are the tile's rows, transposes it.

use std::mem::take;
use std::sync::Arc;

use bitvec::vec::BitVec;

use super::attacks::Attacks;
use super::matrix::{Matrix, Spot};
use super::roads::Road;
use super::roster::{Group, Roster};
use super::slab::Slab;
use crate::error::Result;
use crate::puzzle::Side;
use crate::ranking::subsets::members;
use crate::solvers::bfs::geometry::Pieces;
use crate::solvers::bfs::kernel::prefetch;
use crate::solvers::bfs::kernel::rows::{
    ALL_LANES, Feed, LANES, NO_LANES, Packed, Packing, Row, Stream, Tile, has, lane, words,
};
use crate::solvers::bfs::stored::Harvest;
use crate::system::storage::Letter;

/// What a tile is part of. Its tag holds this and the group that is its lanes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Plane {
    /// What is reached.
    Reached,
    /// Between the two passes of a free level: what is reached, and what white's moves add to it.
    Partial,
    /// A copy of a slab's own tiles, sent to itself. Its tag has the group that is its rows.
    Echo,
}

impl Plane {
    pub(super) fn tag(self, group: usize) -> u32 {
        (group as u32) << 2 | self as u32
    }

    /// The group of a letter of this plane.
    pub(super) fn group(self, letter: &Letter) -> Option<usize> {
        (letter.tag & 3 == self as u32).then_some(letter.tag as usize >> 2)
    }
}

/// What every slab of a pass is to do.
#[derive(Clone, Copy)]
pub(super) struct Orders {
    pub(super) mover: Side,
    /// The plane that the result is to include, and the plane that it becomes.
    pub(super) keeps: Option<Plane>,
    pub(super) makes: Plane,
    /// A configuration to add.
    pub(super) seed: Option<Spot>,
    /// A configuration to look out for.
    pub(super) goal: Option<Spot>,
    pub(super) echoes: bool,
    pub(super) seeks_odd: bool,
    pub(super) squeezes: bool,
}

/// The tiles of a slab's result that were full two passes ago, and so always will be.
#[derive(Default)]
pub(super) struct Filled {
    /// In the order of their delivery.
    tiles: BitVec,
    /// Those of them that hold any configuration.
    inhabited: BitVec,
    population: u64,
}

/// Sends a tile to a slab of the next pass.
type Post<'a> = &'a mut dyn FnMut(usize, Letter) -> Result<()>;

/// One thread's working space.
pub(super) struct Mill {
    matrix: Arc<Matrix>,
    /// By plane.
    inputs: [Slab; 2],
    output: Slab,
    /// For each path of the roads, the lanes that leave it open.
    open: Vec<Row>,
    streams: Vec<Stream<'static>>,
    feeds: Vec<Feed<'static>>,
    tile: Box<Tile>,
    other: Box<Tile>,
    packed: Box<Packed>,
}

/// An empty vector with the other's memory, for items that borrow something else.
fn recycle<Old, New>(old: Vec<Old>) -> Vec<New> {
    old.into_iter().filter_map(|_| None).collect()
}

impl Mill {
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
    /// `turned` is what came for the slab that [`Roster::turned`] names.
    pub(super) fn grind(
        &mut self,
        (slab, orders): (usize, &Orders),
        (letters, turned): (&[Letter], &[Letter]),
        filled: &mut Filled,
        post: Post,
    ) -> Result<Harvest> {
        let matrix @ Matrix { kernel, .. } = &*Arc::clone(&self.matrix);
        let (movers, resting) = (matrix.roster(orders.mover), matrix.roster(orders.mover.other()));
        let (lanes, seed) = (&resting.groups[resting.slabs[slab]], orders.seed.filter(|seed| seed.slab == slab));
        if letters.is_empty() && seed.is_none() {
            return Ok(Harvest::default());
        }
        let forwards = orders.makes == Plane::Partial;

        filled.tiles.resize(2 * movers.slabs.len(), false);
        filled.inhabited.resize(2 * movers.slabs.len(), false);

        let mut harvest = Harvest { population: filled.population, ..Harvest::default() };
        let attacks = matrix.is_safe.then(|| Attacks::new(&matrix.geometry, lanes));
        let joins = |(_, (_, group, _)): &(usize, (usize, usize, usize))| {
            movers.groups[*group].may_join(lanes, matrix.geometry.pieces)
        };
        let deliveries: Vec<_> = movers.deliveries(resting, slab).enumerate().filter(joins).collect();
        let unfilled = deliveries.iter().filter(|(index, _)| forwards || !filled.tiles[*index]);
        let unfilled: Vec<_> = unfilled.map(|(_, (_, group, _))| &movers.groups[*group]).collect();
        let needed = (unfilled.len() < deliveries.len() / 4).then(|| sources_of(&unfilled, lanes, movers));
        self.load(movers, lanes, letters, needed.as_ref());
        let mut finished = 0;
        for (turn, &(index, (receiver, group, seen_as))) in deliveries.iter().enumerate() {
            let rows = &movers.groups[group];
            for &block in movers.finishes[finished..receiver].iter().flatten() {
                self.output.release(block, &movers.roads);
            }
            finished = receiver;
            if let Some(&(_, (_, next, _))) = deliveries.get(turn + 2).filter(|(index, _)| !filled.tiles[*index]) {
                movers.groups[next].prefetch();
            }
            if let Some(&(_, (_, next, _))) = deliveries.get(turn + 1).filter(|(index, _)| !filled.tiles[*index]) {
                movers.groups[next].spans.iter().for_each(|&(block, _)| movers.roads.prefetch(block));
            }
            if forwards && self.inputs[0].read(rows, &mut self.tile, kernel) {
                let packing = self.pack(rows, lanes, orders.squeezes);
                if packing.ones > 0 {
                    post(receiver, Letter { tag: Plane::Reached.tag(seen_as), bytes: &self.packed[..packing.bytes] })?;
                }
            }
            let tag = orders.makes.tag(seen_as);
            if filled.tiles[index] {
                if filled.inhabited[index] {
                    post(receiver, Letter { tag, bytes: &[] })?;
                }
                continue;
            }
            rows.spans.iter().for_each(|&(block, _)| self.play(movers, lanes, block, orders.keeps));
            if let Some(seed) = seed.filter(|seed| seed.group == group) {
                let block = movers.roads.block(rows.sets[seed.row]);
                self.output.block_mut(block, &movers.roads)[usize::from(rows.rows[seed.row])] |= lane(seed.lane);
            }
            if !self.output.read(rows, &mut self.tile, kernel) {
                filled.tiles.set(
                    index,
                    rows.spans.iter().all(|&(block, _)| lanes.clear_of(movers.roads.highs[block]) == NO_LANES),
                );
                continue;
            }
            attacks.iter().for_each(|attacks| attacks.drop_from(&rows.sets, &mut self.tile));
            let packing = self.pack(rows, lanes, orders.squeezes);
            let population = u64::from(packing.ones) * movers.weight(receiver);
            harvest.population += population;

            if packing.is_full {
                filled.tiles.set(index, true);
                filled.inhabited.set(index, population > 0);
                filled.population += population;
            }
            if population == 0 {
                continue;
            }
            let is_here = |goal: &Spot| (goal.slab, goal.group) == (slab, group);
            harvest.spotted |= orders.goal.filter(is_here).is_some_and(|goal| has(&self.tile[goal.row], goal.lane));
            if orders.seeks_odd && !harvest.met {
                let turn = resting.turned(slab).1;
                let image = &resting.groups[lanes.image(turn)];
                harvest.met = self.meets(turned, (movers, rows.image(turn)), image);
            }
            let bytes = &self.packed[..packing.bytes];
            post(receiver, Letter { tag, bytes })?;
            // Two opposites are seen from both their slabs, and once is enough.
            if orders.echoes && receiver >= slab {
                post(slab, Letter { tag: Plane::Echo.tag(group), bytes })?;
            }
        }
        Ok(harvest)
    }

    /// Posts the tiles of a slab as if a pass had made them, with the configurations that `has` says are reached.
    /// That is given masks which are numbered by rows.
    pub(super) fn import(
        &mut self,
        (slab, orders): (usize, &Orders),
        has: impl Fn(Pieces) -> bool,
        post: Post,
    ) -> Result<Harvest> {
        let matrix = &*Arc::clone(&self.matrix);
        let (movers, resting) = (matrix.roster(orders.mover), matrix.roster(orders.mover.other()));
        let (lanes, by_rows, mut population) = (&resting.groups[resting.slabs[slab]], matrix.geometry.by_rows(), 0);
        let others: Vec<u64> = lanes.sets.iter().map(|&set| by_rows.of(set)).collect();
        for (receiver, group, seen_as) in movers.deliveries(resting, slab) {
            let rows = &movers.groups[group];
            for (row, &set) in self.tile.iter_mut().zip(&rows.sets) {
                let (valid, set) = (lanes.clear_of(set), by_rows.of(set));
                let valid = words(&valid)
                    .iter()
                    .enumerate()
                    .flat_map(|(word, &bits)| members(bits).map(move |bit| 64 * word + bit));
                let reached = valid.filter(|&index| has(Pieces::with(orders.mover, set, others[index])));
                *row = reached.fold(NO_LANES, |row, index| row | lane(index));
            }
            if let Packing { ones: ones @ 1.., bytes, .. } = self.pack(rows, lanes, orders.squeezes) {
                population += u64::from(ones) * movers.weight(receiver);
                post(receiver, Letter { tag: Plane::Reached.tag(seen_as), bytes: &self.packed[..bytes] })?;
            }
        }
        Ok(Harvest { population, ..Harvest::default() })
    }

    /// Whether a slab has been sent a position together with its colours exchanged. The sides share a roster.
    pub(super) fn holds_opposites(&mut self, slab: usize, letters: &[Letter]) -> bool {
        let matrix = Arc::clone(&self.matrix);
        let roster = matrix.roster(Side::White);
        let lanes = &roster.groups[roster.slabs[slab]];
        letters.iter().any(|echo| {
            Plane::Echo.group(echo).filter(|&group| reached(letters, group).is_some()).is_some_and(|group| {
                self.matrix.unpack(echo.bytes, &roster.groups[group], lanes, &mut self.tile);
                self.meets(letters, (roster, group), lanes)
            })
        })
    }

    /// Whether `self.tile` has a bit in common with the tile of these rows that came for a slab of these lanes.
    fn meets(&mut self, letters: &[Letter], (roster, group): (&Roster, usize), lanes: &Group) -> bool {
        reached(letters, group).is_some_and(|letter| {
            let rows = &roster.groups[group];
            self.matrix.receive(letter.bytes, rows, lanes, &mut self.other);
            let common = self.tile.iter().zip(&self.other[..rows.sets.len()]).map(|(a, b)| *a & *b);
            common.fold(NO_LANES, |any, common| any | common) != NO_LANES
        })
    }

    fn load(&mut self, movers: &Roster, lanes: &Group, letters: &[Letter], needed: Option<&BitVec>) {
        self.inputs.iter_mut().chain([&mut self.output]).for_each(Slab::clear);
        self.open.clear();
        self.open.extend(movers.roads.paths.iter().map(|&path| lanes.clear_of(path)));
        let is_needed = |letter: &&Letter| {
            needed.is_none_or(|needed| {
                movers.groups[letter.tag as usize >> 2].spans.iter().any(|(block, _)| needed[*block])
            })
        };
        let letters: Vec<&Letter> = letters.iter().filter(is_needed).collect();
        for (index, letter) in letters.iter().enumerate() {
            if let Some(next) = letters.get(index + 1) {
                prefetch(next.bytes);
                movers.groups[next.tag as usize >> 2].prefetch();
            }
            for (plane, input) in [Plane::Reached, Plane::Partial].into_iter().zip(&mut self.inputs) {
                if let Some(rows) = plane.group(letter).map(|group| &movers.groups[group]) {
                    self.matrix.receive(letter.bytes, rows, lanes, &mut self.tile);
                    input.write(rows, &self.tile, &movers.roads, &self.matrix.kernel);
                }
            }
        }
    }

    /// Works out a block of the result, if that is not done yet. Moves onto the other side's squares are left in.
    fn play(&mut self, movers: &Roster, lanes: &Group, block: usize, keeps: Option<Plane>) {
        let Self { matrix, inputs, output, open, .. } = self;
        if output.has_seen(block) {
            return;
        }
        if lanes.clear_of(movers.roads.highs[block]) == NO_LANES {
            return output.mark_empty(block);
        }
        let (mut streams, mut feeds) = (recycle(take(&mut self.streams)), recycle(take(&mut self.feeds)));
        let kept = keeps.and_then(|plane| inputs[plane as usize].block(block));
        streams.extend(kept.map(|source| Stream { lanes: ALL_LANES, source }));
        let (roads, sources) = (&movers.roads, &inputs[0]);
        let ((whole, by_runs), low_count) = (roads.ways_in(block), roads.low_count(block));
        let lanes_of = |road: &Road| open[usize::from(road.path)];
        sources.each_inhabited(whole, |road, source| streams.push(Stream { lanes: lanes_of(road), source }));
        sources.each_inhabited(by_runs, |road, source| {
            prefetch(&source[..4]);
            feeds.push(Feed { lanes: lanes_of(road), source, batches: roads.runs(*road, low_count) });
        });
        if streams.is_empty() && feeds.is_empty() {
            output.mark_empty(block);
        } else {
            (matrix.kernel.rows.play)(&streams, &feeds, open, output.add(block, roads), roads.rows(block));
        }
        (self.streams, self.feeds) = (recycle(streams), recycle(feeds));
    }

    fn pack(&mut self, rows: &Group, lanes: &Group, squeezes: bool) -> Packing {
        let kernel = &self.matrix.kernel;
        rows.valid(lanes, kernel, &mut self.other);
        (kernel.rows.pack)(&mut self.tile[..rows.sets.len()], &self.other, squeezes, &mut self.packed)
    }
}

/// The blocks that the rows of these groups can gain from.
fn sources_of(groups: &[&Group], lanes: &Group, movers: &Roster) -> BitVec {
    let mut sources = BitVec::repeat(false, movers.roads.highs.len());
    for &(block, _) in groups.iter().flat_map(|group| &group.spans) {
        if lanes.clear_of(movers.roads.highs[block]) != NO_LANES {
            let (whole, by_runs) = movers.roads.ways_in(block);
            whole.iter().chain(by_runs).for_each(|road| sources.set(road.source as usize, true));
            sources.set(block, true);
        }
    }
    sources
}

/// The tile of what is reached that has this group. Letters come in the order of their tags.
fn reached<'a>(letters: &[Letter<'a>], group: usize) -> Option<Letter<'a>> {
    letters.binary_search_by_key(&Plane::Reached.tag(group), |letter| letter.tag).ok().map(|index| letters[index])
}
