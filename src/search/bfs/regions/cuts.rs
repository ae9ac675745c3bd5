//! Cuts of the board into regions, and those that are worth trying.

use serde::{Deserialize, Serialize};

use crate::ranking::subsets::members;
use crate::search::bfs::kernel::rows::LANES;
use crate::search::bfs::masks::{Edge, MaskGraph, Sort, Symmetry};

/// The number of that region. The outer ones are 0 and 1.
pub(super) const MIDDLE: usize = 2;
/// The outer regions differ by at most so many squares.
const MOST_IMBALANCE: usize = 2;

/// The choices that fix where each bit is.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(in crate::search::bfs) struct RegionParams {
    /// Those of each region, numbered by rows, the most significant first.
    #[serde(rename = "regions")]
    pub(super) squares: [Vec<u8>; 3],
    /// The second outer region is the mirror image of the first, square by square, and only one view is played.
    pub(super) folded: bool,
    /// The most in a strip: a multiple of 64.
    pub(super) lanes: usize,
    /// About how many a pass has. The plan sets it.
    pub(super) tasks: u64,
}

fn mask(squares: &[u8]) -> u64 {
    squares.iter().map(|square| 1 << square).sum()
}

fn mirrored(masks: &MaskGraph, square: u8) -> u8 {
    masks.image(Symmetry::Mirror, 1 << square).trailing_zeros() as u8
}

impl RegionParams {
    /// The outer regions are the ends of an order of the squares, or one end and its mirror image.
    fn new(masks: &MaskGraph, order: &[u8], sizes: [usize; 2], folded: bool) -> Self {
        // With the squares next to the middle most significant, the rows that a move to or from there joins lie together.
        let first: Vec<u8> = order[..sizes[0]].iter().rev().copied().collect();
        let second: Vec<u8> = if folded {
            first.iter().map(|&square| mirrored(masks, square)).collect()
        } else {
            order[order.len() - sizes[1]..].to_vec()
        };
        let middle =
            (0..masks.squares as u8).filter(|square| (mask(&first) | mask(&second)) >> square & 1 == 0).collect();
        Self { squares: [first, second, middle], folded, lanes: LANES, tasks: 0 }
    }

    pub(super) fn views(&self) -> usize {
        if self.folded { 1 } else { 2 }
    }

    /// The squares of a view's rows, and of its lanes.
    pub(super) fn masks(&self, view: usize) -> [u64; 2] {
        [view, 1 - view].map(|at| mask(&self.squares[at]))
    }

    /// The edges of a sort that a view plays: those that cross to its rows, and the others.
    pub(super) fn edges(&self, masks: &MaskGraph, sort: &Sort, view: usize) -> (Vec<Edge>, Vec<Edge>) {
        let [rows, lanes] = self.masks(view);
        let is_played = |edge: &Edge| match (edge.ends() & rows != 0, edge.ends() & lanes != 0) {
            (true, true) => edge.to & rows != 0,
            (false, false) if self.folded => *edge <= edge.map(|mask| masks.image(Symmetry::Mirror, mask)),
            (false, false) => view == 0,
            (touches_rows, _) => touches_rows,
        };
        masks.playable(sort).filter(is_played).partition(|edge| edge.from & lanes != 0)
    }
}

/// Takes next the square with the most moves to those before it, and the fewest to the rest.
fn by_moves(masks: &MaskGraph) -> Vec<u8> {
    let mut neighbours = vec![0u64; masks.squares];
    for edge in masks.sorts.iter().flat_map(|sort| masks.playable(sort)).filter(|edge| edge.between == 0) {
        members(edge.ends()).for_each(|square| neighbours[square] |= edge.ends() ^ 1 << square);
    }
    let mut taken = 0u64;
    let next = |_| {
        let cut = |&square: &usize| {
            (neighbours[square] & !taken).count_ones() as i32 - (neighbours[square] & taken).count_ones() as i32
        };
        (0..masks.squares)
            .filter(|square| taken >> square & 1 == 0)
            .min_by_key(cut)
            .inspect(|square| taken |= 1 << square)
    };
    (0..masks.squares).filter_map(next).map(|square| square as u8).collect()
}

/// An order, or for a folded cut its squares on the left of their mirror images.
fn usable(masks: &MaskGraph, mut order: Vec<u8>, folded: bool) -> Vec<u8> {
    order.retain(|&square| !folded || square < mirrored(masks, square));
    order
}

/// Bands of columns, bands of rows, and what the moves suggest, of every size.
pub(super) fn candidates(masks: &MaskGraph, folded: bool) -> Vec<RegionParams> {
    let by_rows: Vec<u8> = (0..masks.squares as u8).collect();
    let (mut by_columns, mut cuts) = (by_rows.clone(), Vec::new());
    by_columns.sort_by_key(|&square| masks.open[usize::from(square)].col());
    for order in [by_columns, by_rows, by_moves(masks)].map(|order| usable(masks, order, folded)) {
        for first in 0..=order.len() {
            let seconds = (first.saturating_sub(MOST_IMBALANCE)..=first + MOST_IMBALANCE)
                .filter(|&second| if folded { second == first } else { first + second <= order.len() });
            cuts.extend(seconds.map(|second| RegionParams::new(masks, &order, [first, second], folded)));
        }
    }
    cuts
}

/// Any squares in any order, with small strips and tasks, so that a small board has the many of a large one.
#[cfg(test)]
pub(in crate::search::bfs) fn random_cut(seed: u64, masks: &MaskGraph, folded: bool) -> RegionParams {
    let (mut rng, mut order) = (fastrand::Rng::with_seed(seed), (0..masks.squares as u8).collect::<Vec<_>>());
    rng.shuffle(&mut order);
    let order = usable(masks, order, folded);
    let half = (masks.squares / 2).min(order.len());
    let first = half - rng.usize(..=half).min(rng.usize(..=half)).min(rng.usize(..=half));
    let second = if folded { first } else { (order.len() - first).saturating_sub(rng.usize(..4)) };
    let (lanes, tasks) = ([64, 64, 128, 256][rng.usize(..4)], rng.u64(1..100));
    RegionParams { lanes, tasks, ..RegionParams::new(masks, &order, [first, second], folded) }
}
