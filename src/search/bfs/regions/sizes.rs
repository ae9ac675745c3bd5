//! How many classes and matrices a cut has, and how large they are, by counting alone.

use std::collections::BTreeMap;

use crate::ranking::binomial;
use crate::search::bfs::masks::MaskGraph;

/// The multisets of one size that have equally many arrangements.
#[derive(Clone, Copy, Default)]
pub(super) struct Multisets {
    pub(super) count: f64,
    /// The arrangements of what they leave for the other squares: in all, and the most.
    pub(super) rest: f64,
    pub(super) most_rest: f64,
}

pub(super) struct Sizes {
    /// By their size, then their number of arrangements.
    multisets: BTreeMap<(usize, u64), Multisets>,
    /// By the pieces in each outer region: the ways to choose those, and that weighted by the orders of the others.
    shares: Vec<Vec<[f64; 2]>>,
    pieces: usize,
}

impl Sizes {
    /// For a puzzle whose positions can be ranked.
    pub(super) fn new(masks: &MaskGraph) -> Self {
        let (mut multisets, mut dealt) =
            (BTreeMap::from([((0, 1), Multisets { count: 1.0, rest: 1.0, most_rest: 1.0 })]), 0);
        for count in masks.symbol_counts().into_iter().map(usize::from) {
            let mut next = BTreeMap::<_, Multisets>::new();
            dealt += count;
            for (((size, ways), known), taken) in
                multisets.into_iter().flat_map(|it| (0..=count).map(move |taken| (it, taken)))
            {
                let sum = next.entry((size + taken, ways * binomial(size + taken, taken))).or_default();
                let rest = binomial(dealt - size - taken, count - taken) as f64;
                (sum.count, sum.rest) = (sum.count + known.count, sum.rest + known.rest * rest);
                sum.most_rest = sum.most_rest.max(known.most_rest * rest);
            }
            multisets = next;
        }
        let (mut shares, mut dealt) = (vec![vec![[1.0; 2]]], 0);
        for count in masks.sorts.iter().map(|sort| sort.count) {
            dealt += count;
            let mut next = vec![vec![[0.0; 2]; dealt + 1]; dealt + 1];
            for (first, row) in shares.iter().enumerate() {
                for (second, known) in row.iter().enumerate().filter(|(_, known)| known[0] > 0.0) {
                    for (a, b) in (0..=count).flat_map(|a| (0..=count - a).map(move |b| (a, b))) {
                        let (sum, orders) =
                            (&mut next[first + a][second + b], binomial(dealt - first - a - second - b, count - a - b));
                        *sum = [sum[0] + known[0], sum[1] + known[1] * orders as f64];
                    }
                }
            }
            shares = next;
        }
        Self { multisets, shares, pieces: masks.pieces }
    }

    /// Those of a region of so many squares, each with its number of arrangements.
    pub(super) fn multisets(&self, squares: usize) -> impl Iterator<Item = (f64, Multisets)> + Clone {
        self.multisets
            .range((squares, 0)..=(squares, u64::MAX))
            .map(|(&(_, ways), &multisets)| (ways as f64, multisets))
    }

    pub(super) fn arrangements(&self, squares: usize) -> f64 {
        self.multisets(squares).map(|(ways, multisets)| ways * multisets.count).sum()
    }

    pub(super) fn largest_class(&self, squares: usize) -> f64 {
        self.multisets(squares).map(|(ways, _)| ways).fold(1.0, f64::max)
    }

    /// The pairs of outer multisets for regions of these sizes, and the matrices, before any is split by parity.
    pub(super) fn matrices(&self, [first, second, middle]: [usize; 3]) -> [f64; 2] {
        let mut totals = [0.0; 2];
        for (a, row) in self.shares.iter().enumerate().take(first + 1) {
            for (b, share) in row.iter().enumerate().take(second.min(self.pieces - a) + 1) {
                let places = binomial(middle, self.pieces - a - b) as f64;
                totals = [totals[0] + share[0] * places.min(1.0), totals[1] + share[1] * places];
            }
        }
        totals
    }
}
