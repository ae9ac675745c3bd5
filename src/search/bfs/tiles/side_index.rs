//! The sets of squares that one side can stand on, cut into groups of at most 256.
//!
//! The sets of a group share as many squares as possible, so that few of the other side's sets fit only some of them.
//! Each symmetry in use takes a group to a group, and keeps the order of its members.

use std::cell::RefCell;
use std::ops::Range;
use std::sync::OnceLock;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::moves::RangeMoves;
use crate::ranking::binomial;
use crate::ranking::subsets::{self, members};
use crate::search::bfs::kernel::rows::{BitRow, Halves, LANES, NO_LANES, Quad, Tile, first_lanes, lane};
use crate::search::bfs::kernel::{CompiledKernel, prefetch};
use crate::search::bfs::masks::{MaskGraph, Symmetry};

pub(super) struct LaneGroup {
    pub(super) sets: Vec<u64>,
    /// The squares that every member has.
    pub(super) core: u64,
    /// The squares that any member has.
    pub(super) reach: u64,
    /// Its images under each [`Symmetry`] that is in use, and itself under the others.
    images: [u32; 4],
    /// As lanes: for each square, the members that leave it vacant.
    vacant: Box<[BitRow; 64]>,
    all_lanes: BitRow,
    /// As rows: the members in each range, and each one's row there.
    pub(super) spans: Vec<(usize, Range<usize>)>,
    pub(super) rows: Vec<u16>,
    /// Each member's squares outside the core, as two halves. Members share those, so few are to be worked out.
    pairs: Vec<[u16; 2]>,
    halves: usize,
    quads: Vec<Quad>,
}

impl LaneGroup {
    fn new(sets: Vec<u64>, images: [u32; 4], moves: &RangeMoves) -> Self {
        let (core, reach) = sets.iter().fold((u64::MAX, 0), |(core, reach), set| (core & set, reach | set));
        let all_lanes = first_lanes(sets.len());
        let mut vacant = Box::new([all_lanes; 64]);
        let mut spans: Vec<(usize, Range<usize>)> = Vec::new();
        for (member, &set) in sets.iter().enumerate() {
            members(set).for_each(|square| vacant[square] ^= lane(member));
            match (spans.last_mut(), moves.range(set)) {
                (Some((last, span)), range) if *last == range => span.end += 1,
                (_, range) => spans.push((range, member..member + 1)),
            }
        }
        let (rows, (halves, pairs)) = (sets.iter().map(|&set| moves.row(set)).collect(), halves(&sets, core));
        let (halves, quads) = (halves.len(), quads(&halves));
        Self { sets, core, reach, images, vacant, all_lanes, spans, rows, pairs, halves, quads }
    }

    pub(super) fn image(&self, symmetry: Symmetry) -> usize {
        self.images[symmetry as usize] as usize
    }

    /// The members that leave all these squares vacant.
    #[inline]
    pub(super) fn clear_of(&self, squares: u64) -> BitRow {
        if squares & self.core != 0 {
            return NO_LANES;
        }
        members(squares & self.reach).fold(self.all_lanes, |lanes, square| lanes & self.vacant[square])
    }

    /// Asks for what it takes to handle a tile of this group.
    pub(super) fn prefetch(&self) {
        prefetch(&self.spans);
        prefetch(&self.vacant[..64 - (self.reach ^ self.core).leading_zeros() as usize]);
        prefetch(&self.quads);
        prefetch(&self.pairs);
        prefetch(&self.rows);
    }

    /// A quick test that is true wherever a member of each can be on the board together.
    #[inline]
    pub(super) fn may_join(&self, other: &Self, pieces: usize) -> bool {
        self.core & other.core == 0 && (self.reach | other.reach).count_ones() as usize >= pieces
    }

    /// Sets the bits of a tile that stand for a configuration, with this group as its rows.
    pub(super) fn valid(&self, lanes: &Self, kernel: &CompiledKernel, tile: &mut Tile) {
        tile[self.sets.len()..].fill(NO_LANES);
        HALVES.with_borrow_mut(|halves| {
            (kernel.narrow)(&lanes.clear_of(self.core), &self.quads, &lanes.vacant, &mut halves[..self.halves]);
            (kernel.intersect)(halves, &self.pairs, tile);
        });
    }
}

thread_local! {
    static HALVES: RefCell<Box<Halves>> = RefCell::new(Box::new([NO_LANES; 2 * LANES]));
}

/// The distinct halves of the sets beyond their core, and each set's two. An odd square is in both.
fn halves(sets: &[u64], core: u64) -> (Vec<u64>, Vec<[u16; 2]>) {
    let (all, mut numbers) = ((sets[0] ^ core).count_ones() as usize, FxHashMap::default());
    let mut halves = Vec::new();
    let mut number = |half: u64| {
        *numbers.entry(half).or_insert_with(|| {
            halves.push(half);
            halves.len() as u16 - 1
        })
    };
    let half =
        |set: u64, skipped| members(set ^ core).skip(skipped).take(all.div_ceil(2)).map(|square| 1 << square).sum();
    let pairs = sets.iter().map(|&set| [0, all / 2].map(|skipped| number(half(set, skipped)))).collect();
    (halves, pairs)
}

/// For sets of one size.
fn quads(sets: &[u64]) -> Vec<Quad> {
    let runs = (sets[0].count_ones() as usize).div_ceil(4);
    let quad = |run: usize, set: u64| {
        let mut squares = members(set).skip(4 * run);
        Quad::new(std::array::from_fn(|_| squares.next().unwrap_or(set.trailing_zeros() as usize)))
    };
    (0..runs).flat_map(|run| sets.iter().map(move |&set| quad(run, set))).collect()
}

pub(super) struct SideIndex {
    pub(super) moves: RangeMoves,
    pub(super) groups: Vec<LaneGroup>,
    /// The groups that are stored as lanes: one of each pair of mirror images.
    pub(super) slabs: Vec<usize>,
    /// For each group, the slab that it is, or is the mirror image of.
    pub(super) slab_of: Vec<usize>,
    /// For each slab as a receiver, the ranges that no later one takes a row of.
    pub(super) finishes: Vec<Vec<usize>>,
    /// Each set's group and place in it, by rank. Built when first needed.
    places: OnceLock<Vec<u32>>,
    sets: usize,
}

/// What a side index is made from.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct SideIndexParams {
    pub(super) pieces: usize,
    pub(super) low_squares: usize,
    pub(super) lanes: usize,
    /// The identity first.
    pub(super) symmetries: Vec<Symmetry>,
    /// Only sets that have as many pieces in each component of the board as one of these. Empty for all sets.
    pub(super) like: Vec<u64>,
    /// How many pieces the other side has.
    pub(super) others: usize,
}

impl SideIndex {
    pub(super) fn new(masks: &MaskGraph, params: &SideIndexParams) -> Self {
        let moves = RangeMoves::new(masks, params.low_squares, params.pieces);
        let (mut members_of, mut slabs, mut slab_of) = (Vec::new(), Vec::new(), Vec::new());
        for sets in least_sets(masks, params) {
            let mut rest = &sets[..];
            while let Some(sets) = rest
                .split_off(..best_length(&rest[..params.lanes.min(rest.len())], masks.squares, params.others))
                .filter(|sets| !sets.is_empty())
            {
                let mut images: Vec<(u64, Symmetry)> = Vec::new();
                for &symmetry in &params.symmetries {
                    let image = masks.image(symmetry, sets[0]);
                    if images.iter().all(|&(other, _)| other != image) {
                        images.push((image, symmetry));
                    }
                }
                let start = members_of.len();
                for (own, &(image, symmetry)) in images.iter().enumerate() {
                    let number = |further: Symmetry| {
                        let moved = params.symmetries.contains(&further).then(|| masks.image(further, image));
                        (start + images.iter().position(|&(other, _)| Some(other) == moved).unwrap_or(own)) as u32
                    };
                    members_of.push((sets.to_vec(), symmetry, Symmetry::ALL.map(number)));
                    let mirrored = number(Symmetry::Mirror) as usize;
                    slab_of.push(slab_of.get(mirrored).copied().unwrap_or(slabs.len()));
                    slabs.extend((mirrored >= start + own).then_some(start + own));
                }
            }
        }
        let group = |(mut sets, symmetry, images): (Vec<u64>, Symmetry, [u32; 4])| {
            sets.iter_mut().for_each(|set| *set = masks.image(symmetry, *set));
            LaneGroup::new(sets, images, &moves)
        };
        let groups: Vec<LaneGroup> = members_of.into_par_iter().map(group).collect();
        let (mut last_use, mut finishes) = (vec![0; moves.highs.len()], vec![Vec::new(); slabs.len()]);
        for (group, &slab) in groups.iter().zip(&slab_of) {
            group.spans.iter().for_each(|&(range, _)| last_use[range] = slab.max(last_use[range]));
        }
        last_use.into_iter().enumerate().for_each(|(range, slab)| finishes[slab].push(range));
        let sets = binomial(masks.squares, params.pieces) as usize;
        Self { moves, groups, slabs, slab_of, finishes, places: OnceLock::new(), sets }
    }

    /// Where each bucket of slabs starts, and where the last ends. A checkpoint's files depend on that.
    /// `with_images` keeps each slab with the one that holds it upside down.
    pub(super) fn buckets(&self, with_images: bool) -> Vec<usize> {
        let (slabs, buckets) = (self.slabs.len(), bucket_count(self.slabs.len()));
        let splits_images = |slab: usize| with_images && slab < slabs && self.image_slab(slab).0 < slab;
        let starts = (0..=buckets).map(|bucket| bucket * slabs / buckets);
        let mut bounds: Vec<_> = starts.map(|slab| slab + usize::from(splits_images(slab))).collect();
        bounds.dedup();
        bounds
    }

    /// How many groups a slab stands for.
    pub(super) fn weight(&self, slab: usize) -> u64 {
        1 + u64::from(self.groups[self.slabs[slab]].image(Symmetry::Mirror) != self.slabs[slab])
    }

    /// The tiles that a slab of the other side makes: for each, the slab that receives it, the group of its rows, and
    /// the group that the receiver takes its lanes for. A receiver sees its own mirror image's rows in the mirror.
    pub(super) fn deliveries(&self, other: &Self, slab: usize) -> impl Iterator<Item = (usize, usize, usize)> {
        let (lanes, images) = (&other.groups[other.slabs[slab]], other.weight(slab) as usize);
        self.slabs.iter().enumerate().flat_map(move |(receiver, &stored)| {
            let seen = move |image| (receiver, self.groups[stored].image(image), lanes.image(image));
            [Symmetry::Identity, Symmetry::Mirror].into_iter().take(images).map(seen)
        })
    }

    /// The slab that holds a slab upside down, and the symmetry that takes it there.
    pub(super) fn image_slab(&self, slab: usize) -> (usize, Symmetry) {
        let image = self.groups[self.slabs[slab]].image(Symmetry::HalfTurn);
        let image_slab = self.slab_of[image];
        (image_slab, if self.slabs[image_slab] == image { Symmetry::HalfTurn } else { Symmetry::Flip })
    }

    /// A set's group and its place there, unless the side index leaves it out. For many sets, `place` is quicker.
    pub(super) fn find(&self, set: u64) -> Option<(usize, usize)> {
        let mut candidates = self.groups.iter().enumerate().filter(|(_, group)| set & group.core == group.core);
        candidates.find_map(|(number, group)| Some((number, group.sets.iter().position(|&member| member == set)?)))
    }

    pub(super) fn place(&self, set: u64) -> Option<(usize, usize)> {
        let places = self.places.get_or_init(|| {
            let mut places = vec![u32::MAX; self.sets];
            for (number, group) in self.groups.iter().enumerate() {
                (number * LANES..)
                    .zip(&group.sets)
                    .for_each(|(place, &set)| places[subsets::rank(set) as usize] = place as u32);
            }
            places
        });
        let place = places[subsets::rank(set) as usize];
        (place != u32::MAX).then_some((place as usize / LANES, place as usize % LANES))
    }
}

/// More buckets take less memory to open, and fewer make longer reads and writes.
pub(super) fn bucket_count(slabs: usize) -> usize {
    (slabs / 16).clamp(64, 1024).min(slabs)
}

/// About what a side index allocates beside its range moves.
pub(super) fn side_index_bytes(sets: u64, lanes: usize) -> f64 {
    const BYTES_PER_SET: f64 = 30.0;
    sets as f64 * BYTES_PER_SET
        + (sets as f64 / lanes as f64 + 4.0) * (size_of::<LaneGroup>() + 64 * size_of::<BitRow>()) as f64
}

/// The sets that no symmetry makes smaller, ascending, in lists that have the same symmetries and the same parity.
fn least_sets(masks: &MaskGraph, params: &SideIndexParams) -> Vec<Vec<u64>> {
    const KINDS: usize = 32;
    const STRETCH: u64 = 1 << 12;
    let (squares, total) = (masks.squares, binomial(masks.squares, params.pieces));
    let kind = |set: u64| {
        let images = params.symmetries.iter().map(|&symmetry| masks.image(symmetry, set));
        let kind = images.into_iter().try_fold((set & masks.dark).count_ones() as usize % 2, |kind, image| {
            (image >= set).then_some(2 * kind + usize::from(image == set))
        });
        kind.filter(|_| params.like.is_empty() || params.like.iter().any(|&other| masks.are_spread_alike(set, other)))
    };
    let stretches = (0..total.div_ceil(STRETCH)).into_par_iter().map(|stretch| {
        let sets = subsets::from(subsets::unrank(squares, params.pieces, stretch * STRETCH));
        let mut lists = vec![Vec::new(); KINDS];
        for set in sets.take(STRETCH.min(total - stretch * STRETCH) as usize) {
            kind(set).into_iter().for_each(|kind| lists[kind].push(set));
        }
        lists
    });
    let stretches: Vec<_> = stretches.collect();
    // Symmetric sets share few squares and make the longest tasks, so they come first.
    (0..KINDS).rev().map(|kind| stretches.iter().flat_map(|lists| &lists[kind]).copied().collect()).collect()
}

/// How many of these sets make the best group: the most lanes for each row that a slab of them would have.
fn best_length(sets: &[u64], squares: usize, others: usize) -> usize {
    let (mut core, mut best) = (u64::MAX, (0, 0.0));
    for (set, length) in sets.iter().zip(1..) {
        core &= set;
        let worth = length as f64 / binomial(squares - core.count_ones() as usize, others) as f64;
        if worth >= best.1 {
            best = (length, worth);
        }
    }
    best.0
}
