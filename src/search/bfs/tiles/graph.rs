//! What tiles ask of the moves of a puzzle with one kind of piece.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use crate::ranking::binomial;
use crate::ranking::subsets::first;
use crate::search::bfs::masks::{Edge, MaskGraph};

impl MaskGraph {
    /// Those of either side.
    pub(super) fn edges(&self) -> &[Edge] {
        &self.sorts[0].edges
    }

    /// Whether two sets have as many squares as each other in every component.
    pub(super) fn are_spread_alike(&self, a: u64, b: u64) -> bool {
        self.components.iter().all(|component| (a & component).count_ones() == (b & component).count_ones())
    }

    /// Splits each edge into its parts on the first `low_squares` and on the others, the high squares. Gives each set
    /// of low parts with the high parts that have just that set.
    pub(super) fn edge_groups(&self, low_squares: usize) -> BTreeMap<Vec<Edge>, Vec<Edge>> {
        let (low, mut by_high) = (first(low_squares), BTreeMap::<Edge, Vec<Edge>>::new());
        for edge in self.edges() {
            by_high.entry(edge.within(!low)).or_default().push(edge.within(low));
        }
        let mut groups: BTreeMap<Vec<Edge>, Vec<Edge>> = BTreeMap::new();
        for (high_part, low_parts) in by_high {
            groups.entry(low_parts).or_default().push(high_part);
        }
        groups
    }

    /// How many pairs of sets the low parts of [`Self::edge_groups`] join, with these numbers of low pieces.
    pub(super) fn low_pairs(&self, low_squares: usize, counts: RangeInclusive<usize>) -> u64 {
        let pairs = |edge: &Edge| -> u64 {
            let others = low_squares - (edge.to | edge.from | edge.between).count_ones() as usize;
            let counts = counts.clone().filter_map(|count| count.checked_sub(usize::from(edge.to != 0)));
            counts.map(|count| binomial(others, count)).sum()
        };
        self.edge_groups(low_squares).keys().flatten().map(pairs).sum()
    }

    /// The mean number of moves of so many pieces, over all their sets of squares.
    pub(super) fn mean_moves(&self, pieces: usize) -> f64 {
        let playable = |edge: &Edge| binomial(self.squares - 2 - edge.between.count_ones() as usize, pieces - 1) as f64;
        self.edges().iter().map(playable).sum::<f64>() / binomial(self.squares, pieces) as f64
    }
}
