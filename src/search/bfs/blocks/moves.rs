//! Every move, tabulated so that a search never generates a move or ranks a block.
//!
//! Whether an edge can have been played is a condition on the high squares and one on the low squares. Edges that
//! look alike on the high squares form a *chunk move*, which joins two whole chunks. What a chunk move does on the low
//! squares is the same for every chunk with as many low pieces, and is listed once: as pairs of blocks, in *runs*
//! that move the same piece to the same place.

use rayon::prelude::*;

use super::index::{BlockIndex, place};
use super::shape::BlockShape;
use crate::ranking::subsets::members;
use crate::search::bfs::kernel::Pair;
use crate::search::bfs::masks::{Edge, MaskGraph};

pub(super) struct PairRun {
    /// The moved piece's number after and before the move, if it is then on a low square; otherwise 0.
    pub(super) places: (usize, usize),
    pub(super) pairs: Vec<Pair>,
}

/// A chunk move, applied to one target chunk.
pub(super) struct ChunkMove<'a> {
    pub(super) source_high: u64,
    pub(super) runs: &'a [PairRun],
    edge: &'a Edge,
}

impl ChunkMove<'_> {
    /// What is to be added to the places of each run. High pieces are numbered down from the last of all `pieces`.
    pub(super) fn place_offsets(&self, pieces: usize) -> (usize, usize) {
        let offset = |square: u64, high: u64| match square {
            0 => 0,
            _ => pieces - (high & square.wrapping_neg()).count_ones() as usize,
        };
        let Edge { to, from, .. } = *self.edge;
        (offset(to, self.source_high ^ to ^ from), offset(from, self.source_high))
    }
}

pub(super) struct ChunkMoves {
    /// Each chunk move's high part and its entry in `runs`, by the high square that it ends on. Those that end on a low
    /// square come last.
    by_end: Vec<Vec<(Edge, usize)>>,
    /// For each set of low parts, for each low count.
    runs: Vec<Vec<Vec<PairRun>>>,
}

const LOW_END: usize = 64;

fn tabulate(index: &BlockIndex, low_parts: &[Edge], low_count: usize) -> Vec<PairRun> {
    let side = index.shape.low_squares + 1;
    let mut by_places = vec![Vec::new(); side * side];
    let place_if_low = |square: u64, occupied: u64| if square == 0 { 0 } else { place(square, occupied) };
    for (&low, target) in index.lows(low_count).iter().zip(0..) {
        let low = u64::from(low);
        for edge in low_parts.iter().filter(|edge| edge.leads_to(low)) {
            let before = low ^ edge.to ^ edge.from;
            let places = place_if_low(edge.to, low) * side + place_if_low(edge.from, before);
            by_places[places].push(Pair { target, source: index.block(before) });
        }
    }
    let runs = by_places.into_iter().enumerate().filter(|(_, pairs)| !pairs.is_empty());
    runs.map(|(places, pairs)| PairRun { places: (places / side, places % side), pairs: pairs.as_slice().into() })
        .collect()
}

impl ChunkMoves {
    pub(super) fn new(index: &BlockIndex) -> Self {
        let mut by_end = vec![Vec::new(); LOW_END + 1];
        let groups = index.masks.edge_groups(index.shape.low_squares);
        for (group_number, high_parts) in groups.values().enumerate() {
            for edge in high_parts {
                by_end[edge.to.trailing_zeros() as usize].push((*edge, group_number));
            }
        }
        let low_counts = 0..=*index.shape.low_counts().end();
        let all_counts = |low_parts: &&Vec<Edge>| -> Vec<_> {
            low_counts.clone().into_par_iter().map(|count| tabulate(index, low_parts, count)).collect()
        };
        Self { by_end, runs: groups.keys().collect::<Vec<_>>().par_iter().map(all_counts).collect() }
    }

    /// What `new` allocates.
    pub(super) fn bytes(masks: &MaskGraph, shape: &BlockShape) -> u128 {
        u128::from(masks.low_pairs(shape.low_squares, shape.low_counts())) * size_of::<Pair>() as u128
    }

    /// Hands `take` each chunk move into the chunk with these high squares, whether or not that chunk is stored.
    #[inline]
    pub(super) fn each_leading_to<'a>(&'a self, high: u64, low_count: usize, mut take: impl FnMut(ChunkMove<'a>)) {
        for end in members(high).chain([LOW_END]) {
            for candidates in self.by_end[end].chunks(64) {
                // Which chunk moves are open is as good as random, so that is worked out without branches.
                let open =
                    candidates.iter().rev().fold(0, |open, (edge, _)| open << 1 | u64::from(edge.leads_to(high)));
                for (edge, group_number) in members(open).map(|candidate| &candidates[candidate]) {
                    let runs = &self.runs[*group_number][low_count];
                    if !runs.is_empty() {
                        take(ChunkMove { source_high: high ^ edge.to ^ edge.from, runs, edge });
                    }
                }
            }
        }
    }
}
