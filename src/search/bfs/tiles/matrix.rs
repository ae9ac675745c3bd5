//! Where each configuration's bit is: in a matrix with white's sets one way and black's the other, cut into tiles.

use std::sync::Arc;

use crate::search::bfs::saved_arrays::TileParams;

use super::side_index::{LaneGroup, SideIndex, SideIndexParams};
use crate::puzzle::{Puzzle, Rule, Side};
use crate::ranking::binomial;
use crate::search::bfs::kernel::CompiledKernel;
use crate::search::bfs::kernel::rows::Tile;
use crate::search::bfs::masks::{Bitboards, MaskGraph, Symmetry};

impl TileParams {
    fn index_params(self, masks: &MaskGraph, side: Side, low_squares: usize) -> SideIndexParams {
        let in_use = [true, self.folded, self.half_depth, self.folded && self.half_depth];
        let symmetries = Symmetry::ALL.into_iter().zip(in_use).filter_map(|(symmetry, used)| used.then_some(symmetry));
        let start = masks.start;
        let like = match (self.by_regions, self.half_depth) {
            (false, _) => Vec::new(),
            (true, false) => vec![start.of(side)],
            (true, true) => vec![start.white, start.black],
        };
        let (pieces, others) = (masks.count(side), masks.count(side.other()));
        SideIndexParams { pieces, others, low_squares, lanes: self.lanes, symmetries: symmetries.collect(), like }
    }
}

/// A bit of a slab.
#[derive(Clone, Copy, Debug)]
pub(super) struct BitAddress {
    pub(super) slab: usize,
    pub(super) lane: usize,
    pub(super) group: usize,
    pub(super) row: usize,
}

pub(super) struct Matrix {
    pub(super) masks: MaskGraph,
    pub(super) tiling: TileParams,
    pub(super) kernel: CompiledKernel,
    pub(super) rule: Rule,
    pub(super) is_safe: bool,
    /// By side.
    side_indexes: [Arc<SideIndex>; 2],
}

impl Matrix {
    /// The plan must have been found to fit: this allocates for every set of each side.
    pub(super) fn new(
        masks: MaskGraph,
        tiling: TileParams,
        low_squares: usize,
        kernel: CompiledKernel,
        puzzle: &Puzzle,
    ) -> Self {
        let [white, black] = [Side::White, Side::Black].map(|side| tiling.index_params(&masks, side, low_squares));
        let side_index = |params| Arc::new(SideIndex::new(&masks, params));
        let side_indexes = if white == black {
            let shared = side_index(&white);
            [Arc::clone(&shared), shared]
        } else {
            rayon::join(|| side_index(&white), || side_index(&black)).into()
        };
        Self { masks, tiling, kernel, rule: puzzle.rule(), is_safe: puzzle.is_safe(), side_indexes }
    }

    pub(super) fn mover(pass: u32) -> Side {
        Side::to_play_after(pass).other()
    }

    /// The pass that finishes a level.
    pub(super) fn last_pass(&self, ply: u32) -> u32 {
        if self.rule == Rule::Free { 2 * ply } else { ply }
    }

    pub(super) fn side_index(&self, side: Side) -> &SideIndex {
        &self.side_indexes[side as usize]
    }

    /// The most rows and ranges in a slab.
    pub(super) fn largest_slab(&self) -> (usize, usize) {
        let rows = [Side::White, Side::Black].map(|side| binomial(self.masks.squares, self.masks.count(side)));
        let ranges = self.side_indexes.each_ref().map(|side_index| side_index.moves.highs.len());
        (rows[0].max(rows[1]) as usize, ranges[0].max(ranges[1]))
    }

    /// The bit that a pass by `mover` makes for a position, or for its mirror image. `None` if the tiling leaves it
    /// out. `locate` is [`SideIndex::find`] or [`SideIndex::place`].
    pub(super) fn address(
        &self,
        mover: Side,
        pieces: Bitboards,
        locate: impl Fn(&SideIndex, u64) -> Option<(usize, usize)>,
    ) -> Option<BitAddress> {
        let (movers, resting) = (self.side_index(mover), self.side_index(mover.other()));
        let ((group, row), (lanes, lane)) =
            (locate(movers, pieces.of(mover))?, locate(resting, pieces.of(mover.other()))?);
        let slab = resting.slab_of[lanes];
        let group = match (resting.weight(slab), resting.slabs[slab] == lanes) {
            (1, _) => movers.slabs[movers.slab_of[group]],
            (_, true) => group,
            (_, false) => movers.groups[group].image(Symmetry::Mirror),
        };
        Some(BitAddress { slab, lane, group, row })
    }

    /// A stored tile as its maker had it.
    pub(super) fn unpack(&self, bytes: &[u8], rows: &LaneGroup, lanes: &LaneGroup, tile: &mut Tile) {
        rows.valid(lanes, &self.kernel, tile);
        if !bytes.is_empty() {
            (self.kernel.rows.unpack)(bytes, tile);
        }
    }

    /// A stored tile as its receiver needs it, with these rows and lanes.
    pub(super) fn receive(&self, bytes: &[u8], rows: &LaneGroup, lanes: &LaneGroup, tile: &mut Tile) {
        if bytes.is_empty() {
            return rows.valid(lanes, &self.kernel, tile);
        }
        self.unpack(bytes, lanes, rows, tile);
        (self.kernel.rows.transpose)(tile);
    }
}
