//! The `safe` rule, a row at a time.

use super::side_index::LaneGroup;
use crate::ranking::subsets::members;
use crate::search::bfs::kernel::rows::{ALL_LANES, NO_LANES, Row, Tile};
use crate::search::bfs::masks::MaskGraph;

/// For each square, what a piece there would attack in one slab: the squares that it looks across, and the lanes.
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
