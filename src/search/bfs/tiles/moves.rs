//! The rows of a slab, one for each set of the mover's squares, and every move between them.
//!
//! The first few squares are *low*. A *row range*, or *range*, holds the rows that agree on the other, *high*, squares,
//! by the rank of their low ones. Edges that look alike on the high squares form a *range move*, which joins two whole
//! ranges. What a range move does on the low squares is the same for every range with as many low pieces, and is listed
//! once.

use std::collections::BTreeMap;

use rayon::prelude::*;

use crate::ranking::binomial;
use crate::ranking::subsets::{self, first, members};
use crate::search::bfs::kernel::prefetch;
use crate::search::bfs::kernel::rows::{RowBatch, RowPair};
use crate::search::bfs::masks::{Edge, MaskGraph};

/// A range move into one range.
#[derive(Clone, Copy)]
pub(super) struct RangeMove {
    pub(super) source: u32,
    /// An index into [`RangeMoves::paths`].
    pub(super) path: u16,
    /// An index into `RangeMoves::runs`.
    runs: u16,
}

pub(super) struct RangeMoves {
    low_squares: usize,
    pieces: usize,
    /// The high squares of each range.
    pub(super) highs: Vec<u64>,
    /// The first range with each number of high pieces.
    starts: Vec<usize>,
    /// Every set of squares that a range move or a run passes over.
    pub(super) paths: Vec<u64>,
    incoming: Vec<RangeMove>,
    /// Where the two kinds of range move into each range start, and where the last end.
    bounds: Vec<usize>,
    /// For each set of low parts, for each number of low pieces.
    runs: Vec<Box<[RowBatch]>>,
}

/// How many pieces can stand on high squares.
fn high_counts(masks: &MaskGraph, low_squares: usize, pieces: usize) -> std::ops::RangeInclusive<usize> {
    pieces.saturating_sub(low_squares)..=pieces.min(masks.squares - low_squares)
}

impl RangeMoves {
    pub(super) fn new(masks: &MaskGraph, low_squares: usize, pieces: usize) -> Self {
        let (mut highs, mut starts) = (Vec::new(), vec![0; pieces + 1]);
        for count in high_counts(masks, low_squares, pieces) {
            starts[count] = highs.len();
            highs.extend(subsets::all(masks.squares - low_squares, count).map(|high| high << low_squares));
        }
        let (paths, incoming, bounds, runs) = (Vec::new(), Vec::new(), vec![0], Vec::new());
        let mut moves = Self { low_squares, pieces, highs, starts, paths, incoming, bounds, runs };
        // By the high square that they end on, and last those that end on a low one.
        let mut by_end = vec![Vec::new(); 65];
        for (low_parts, high_parts) in masks.edge_groups(low_squares) {
            let is_whole = low_parts == [Edge::default()];
            for edge in high_parts {
                let (path, runs) = (moves.path(edge.between) as u16, moves.runs.len() as u16);
                by_end[edge.to.trailing_zeros() as usize].push((edge, is_whole, RangeMove { source: 0, path, runs }));
            }
            for count in 0..=pieces.min(low_squares) {
                let run = moves.tabulate(&low_parts, count);
                moves.runs.push(run);
            }
        }
        let incoming = |(range, &high): (usize, &u64)| {
            let (mut whole, mut by_runs) = (Vec::new(), Vec::new());
            for &(edge, is_whole, step) in members(high).chain([64]).flat_map(|end| &by_end[end]) {
                if edge.leads_to(high) && !moves.runs(step, moves.low_count(range)).is_empty() {
                    let source = moves.range(high ^ edge.to ^ edge.from) as u32;
                    if is_whole { &mut whole } else { &mut by_runs }.push(RangeMove { source, ..step });
                }
            }
            [whole, by_runs]
        };
        let lists: Vec<_> = moves.highs.par_iter().enumerate().flat_map_iter(incoming).collect();
        moves.bounds.extend(lists.iter().scan(0, |end, list| Some(*end + list.len()).inspect(|next| *end = *next)));
        moves.incoming = lists.concat();
        moves
    }

    /// The ranges of a slab, and the bytes that `new` allocates.
    pub(super) fn size(masks: &MaskGraph, low_squares: usize, pieces: usize) -> (f64, f64) {
        let ranges: u64 =
            high_counts(masks, low_squares, pieces).map(|count| binomial(masks.squares - low_squares, count)).sum();
        let pairs = masks.low_pairs(low_squares, 0..=pieces);
        // A range has a range move for each move on the high squares, and as many again are held while they are listed.
        let moves_in = (masks.edges().len() * pieces) as f64 / masks.squares as f64;
        let per_range = 100.0 + 2.0 * moves_in * size_of::<RangeMove>() as f64;
        (ranges as f64, ranges as f64 * per_range + 1.3 * (pairs * size_of::<RowPair>() as u64) as f64)
    }

    fn path(&mut self, squares: u64) -> usize {
        self.paths.iter().position(|&path| path == squares).unwrap_or_else(|| {
            self.paths.push(squares);
            self.paths.len() - 1
        })
    }

    fn tabulate(&mut self, low_parts: &[Edge], count: usize) -> Box<[RowBatch]> {
        let mut by_path: BTreeMap<u64, Vec<RowPair>> = BTreeMap::new();
        for edge in low_parts {
            let rows = subsets::all(self.low_squares, count).enumerate().filter(|&(_, low)| edge.leads_to(low));
            let rows = rows.filter(|(_, low)| (low ^ edge.to ^ edge.from).count_ones() as usize <= self.pieces);
            let pairs = rows.map(|(row, low)| RowPair::new(row, subsets::rank(low ^ edge.to ^ edge.from) as usize));
            by_path.entry(edge.between).or_default().extend(pairs);
        }
        let runs = by_path.into_iter().filter(|(_, pairs)| !pairs.is_empty());
        runs.flat_map(|(between, pairs)| RowBatch::all(self.path(between), &pairs).collect::<Vec<_>>()).collect()
    }

    /// The range of a set of squares. Low ones are ignored.
    #[inline]
    pub(super) fn range(&self, set: u64) -> usize {
        let (mut count, mut rank) = (0, 0);
        for square in members(set >> self.low_squares) {
            count += 1;
            rank += binomial(square, count);
        }
        self.starts[count] + rank as usize
    }

    /// The row of a set of squares within its range.
    pub(super) fn row(&self, set: u64) -> u16 {
        subsets::rank(set & first(self.low_squares)) as u16
    }

    pub(super) fn low_count(&self, range: usize) -> usize {
        self.pieces - self.highs[range].count_ones() as usize
    }

    pub(super) fn rows(&self, range: usize) -> usize {
        binomial(self.low_squares, self.low_count(range)) as usize
    }

    /// The range moves into a range: those that touch no low square, and so take each row to the row of the same
    /// number, and the others.
    #[inline]
    pub(super) fn incoming(&self, range: usize) -> (&[RangeMove], &[RangeMove]) {
        let [start, middle, end] = [0, 1, 2].map(|index| self.bounds[2 * range + index]);
        (&self.incoming[start..middle], &self.incoming[middle..end])
    }

    pub(super) fn prefetch(&self, range: usize) {
        prefetch(&self.incoming[self.bounds[2 * range]..self.bounds[2 * range + 2]]);
    }

    /// What a range move does for a range with this many low pieces.
    #[inline]
    pub(super) fn runs(&self, step: RangeMove, low_count: usize) -> &[RowBatch] {
        &self.runs[usize::from(step.runs) + low_count]
    }
}
