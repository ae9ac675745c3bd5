//! Where each configuration's bit is: in a matrix with white's sets one way and black's the other, cut into tiles.

use std::sync::Arc;

use crate::solvers::bfs::stored::Tiling;

use super::roster::{Group, Roster, Terms};
use crate::puzzle::{Puzzle, Rule, Side};
use crate::ranking::binomial;
use crate::solvers::bfs::geometry::{Geometry, Pieces, Symmetry};
use crate::solvers::bfs::kernel::Kernel;
use crate::solvers::bfs::kernel::rows::Tile;

impl Tiling {
    fn terms(self, geometry: &Geometry, side: Side, low_squares: usize) -> Terms {
        let in_use = [true, self.folded, self.half_depth, self.folded && self.half_depth];
        let symmetries = Symmetry::ALL.into_iter().zip(in_use).filter_map(|(symmetry, used)| used.then_some(symmetry));
        let start = geometry.start;
        let like = match (self.by_regions, self.half_depth) {
            (false, _) => Vec::new(),
            (true, false) => vec![start.of(side)],
            (true, true) => vec![start.white, start.black],
        };
        let (pieces, others) = (geometry.count(side), geometry.count(side.other()));
        Terms { pieces, others, low_squares, lanes: self.lanes, symmetries: symmetries.collect(), like }
    }
}

/// A bit of a slab.
#[derive(Clone, Copy, Debug)]
pub(super) struct Spot {
    pub(super) slab: usize,
    pub(super) lane: usize,
    pub(super) group: usize,
    pub(super) row: usize,
}

pub(super) struct Matrix {
    pub(super) geometry: Geometry,
    pub(super) tiling: Tiling,
    pub(super) kernel: Kernel,
    pub(super) rule: Rule,
    pub(super) is_safe: bool,
    /// By side.
    rosters: [Arc<Roster>; 2],
}

impl Matrix {
    /// The plan must have been found to fit: this allocates for every set of each side.
    pub(super) fn new(geometry: Geometry, tiling: Tiling, low_squares: usize, kernel: Kernel, puzzle: &Puzzle) -> Self {
        let [white, black] = [Side::White, Side::Black].map(|side| tiling.terms(&geometry, side, low_squares));
        let roster = |terms| Arc::new(Roster::new(&geometry, terms));
        let rosters = if white == black {
            let shared = roster(&white);
            [Arc::clone(&shared), shared]
        } else {
            rayon::join(|| roster(&white), || roster(&black)).into()
        };
        Self { geometry, tiling, kernel, rule: puzzle.rule(), is_safe: puzzle.is_safe(), rosters }
    }

    pub(super) fn mover(pass: u32) -> Side {
        Side::to_play_after(pass).other()
    }

    /// The pass that finishes a level.
    pub(super) fn last_pass(&self, ply: u32) -> u32 {
        if self.rule == Rule::Free { 2 * ply } else { ply }
    }

    pub(super) fn roster(&self, side: Side) -> &Roster {
        &self.rosters[side as usize]
    }

    /// The most rows and blocks in a slab.
    pub(super) fn largest_slab(&self) -> (usize, usize) {
        let rows = [Side::White, Side::Black].map(|side| binomial(self.geometry.squares, self.geometry.count(side)));
        let blocks = self.rosters.each_ref().map(|roster| roster.roads.highs.len());
        (rows[0].max(rows[1]) as usize, blocks[0].max(blocks[1]))
    }

    /// The bit that a pass by `mover` makes for a position, or for its mirror image. `None` if the tiling leaves it out.
    /// `locate` is [`Roster::find`] or [`Roster::place`].
    pub(super) fn spot(
        &self,
        mover: Side,
        pieces: Pieces,
        locate: impl Fn(&Roster, u64) -> Option<(usize, usize)>,
    ) -> Option<Spot> {
        let (movers, resting) = (self.roster(mover), self.roster(mover.other()));
        let ((group, row), (lanes, lane)) =
            (locate(movers, pieces.of(mover))?, locate(resting, pieces.of(mover.other()))?);
        let slab = resting.slab_of[lanes];
        let group = match (resting.weight(slab), resting.slabs[slab] == lanes) {
            (1, _) => movers.slabs[movers.slab_of[group]],
            (_, true) => group,
            (_, false) => movers.groups[group].image(Symmetry::Mirror),
        };
        Some(Spot { slab, lane, group, row })
    }

    /// A stored tile as its maker had it.
    pub(super) fn unpack(&self, bytes: &[u8], rows: &Group, lanes: &Group, tile: &mut Tile) {
        rows.valid(lanes, &self.kernel, tile);
        if !bytes.is_empty() {
            (self.kernel.rows.unpack)(bytes, tile);
        }
    }

    /// A stored tile as its receiver needs it, with these rows and lanes.
    pub(super) fn receive(&self, bytes: &[u8], rows: &Group, lanes: &Group, tile: &mut Tile) {
        if bytes.is_empty() {
            return rows.valid(lanes, &self.kernel, tile);
        }
        self.unpack(bytes, lanes, rows, tile);
        (self.kernel.rows.transpose)(tile);
    }
}
