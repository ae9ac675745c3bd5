//! Where each configuration's bit is: in a matrix with white's sets one way and black's the other, cut into tiles.
//!
//! In the snapshot of a level, a part is a tile: its rows are a slab of the side that has just moved, and its lanes any
//! group of the other. It is kept as it was packed, followed by where each mixed row starts and their number.

use std::sync::Arc;

use super::plan::{TileParams, TilePlan};
use super::side_index::{LaneGroup, SideIndex, SideIndexParams};
use super::worker::TileKind;
use crate::error::Result;
use crate::puzzle::{Puzzle, Rule, Side};
use crate::ranking::binomial;
use crate::search::bfs::kernel::CompiledKernel;
use crate::search::bfs::kernel::rows::{LANES, NO_LANES, Tile, packed_bit, row_offsets};
use crate::search::bfs::layout::{LevelReader, NewRow};
use crate::search::bfs::masks::{Bitboards, MaskGraph, Symmetry};
use crate::system::storage::{Message, SpillMap};

impl TileParams {
    fn index_params(self, masks: &MaskGraph, side: Side, low_squares: usize) -> SideIndexParams {
        let in_use = [true, self.folded, self.half_depth, self.folded && self.half_depth];
        let symmetries = Symmetry::ALL.into_iter().zip(in_use).filter_map(|(symmetry, used)| used.then_some(symmetry));
        let start = masks.start;
        let like = match (self.by_components, self.half_depth) {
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
    pub(super) fn new(plan: &TilePlan, kernel: CompiledKernel, puzzle: &Puzzle) -> Self {
        let (masks, tiling, low_squares) = (plan.masks.clone(), plan.params, plan.low_squares);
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
            (self.kernel.unpack)(bytes, tile);
        }
    }

    /// A stored tile as its receiver needs it, with these rows and lanes.
    pub(super) fn receive(&self, bytes: &[u8], (rows, lanes): (&LaneGroup, &LaneGroup), [tile, spare]: [&mut Tile; 2]) {
        if bytes.is_empty() {
            return rows.valid(lanes, &self.kernel, tile);
        }
        self.unpack(bytes, lanes, rows, spare);
        (self.kernel.transpose)(
            &mut spare[..lanes.sets.len().next_multiple_of(64)],
            &mut tile[..rows.sets.len()],
            false,
        );
    }
}

/// The packed tile, and its offsets.
fn split(part: &[u8]) -> (&[u8], &[[u8; 2]]) {
    let Some((rest, count)) = part.split_last_chunk() else { return (&[], &[]) };
    let (tile, offsets) = rest.split_at(rest.len() - 2 * usize::from(u16::from_ne_bytes(*count)));
    (tile, offsets.as_chunks().0)
}

impl Matrix {
    /// The side that has just moved, its side index, and the other's.
    fn sides(&self, ply: u32) -> (Side, &SideIndex, &SideIndex) {
        let mover = Self::mover(self.last_pass(ply));
        (mover, self.side_index(mover), self.side_index(mover.other()))
    }

    /// A part's slab, its rows and its lanes.
    fn groups(&self, ply: u32, part: usize) -> (usize, &LaneGroup, &LaneGroup) {
        let (_, movers, others) = self.sides(ply);
        let slab = part / others.groups.len();
        (slab, &movers.groups[movers.slabs[slab]], &others.groups[part % others.groups.len()])
    }
}

impl LevelReader for Matrix {
    fn masks(&self) -> &MaskGraph {
        &self.masks
    }

    fn leaves_some_out(&self) -> bool {
        self.tiling.by_components
    }

    fn keep(&self, ply: u32, receiver: usize, message: Message, level: &mut SpillMap) -> Result<()> {
        let Some(group) = TileKind::Reached.group(&message) else { return Ok(()) };
        let part = receiver * self.sides(ply).2.groups.len() + group;
        let mut bytes = message.bytes.to_vec();
        if !bytes.is_empty() {
            let ((_, rows, lanes), mut valid) = (self.groups(ply, part), [NO_LANES; LANES]);
            rows.valid(lanes, &self.kernel, &mut valid);
            bytes.extend(row_offsets(message.bytes, &valid).flat_map(u16::to_ne_bytes));
            bytes.extend((((bytes.len() - message.bytes.len()) / 2) as u16).to_ne_bytes());
        }
        level.put(part, &bytes)
    }

    fn contains(&self, ply: u32, level: &SpillMap, pieces: Bitboards) -> Result<bool> {
        let (mover, _, others) = self.sides(ply);
        // The address is in the slab that would receive the tile, and so has rows and lanes exchanged.
        let Some(address) = self.address(mover.other(), pieces, SideIndex::place) else { return Ok(false) };
        let part = address.slab * others.groups.len() + address.group;
        Ok(level.get(part)?.is_some_and(|bytes| {
            let ((tile, offsets), (_, rows, lanes)) = (split(&bytes), self.groups(ply, part));
            let offset = |mixed: usize| u16::from_ne_bytes(offsets[mixed]);
            tile.is_empty()
                || packed_bit(tile, (address.lane, address.row), &lanes.clear_of(rows.sets[address.lane]), offset)
        }))
    }

    fn parts(&self, ply: u32) -> usize {
        let (_, movers, others) = self.sides(ply);
        movers.slabs.len() * others.groups.len()
    }

    fn common_squares(&self, ply: u32, part: usize) -> Option<u64> {
        let (_, rows, lanes) = self.groups(ply, part);
        rows.may_join(lanes, self.masks.pieces).then_some(rows.core | lanes.core)
    }

    fn each_new_row(&self, ply: u32, part: usize, newer: &[u8], older: &[&[u8]], take: &mut dyn FnMut(NewRow)) {
        let ((mover, movers, _), (slab, rows, lanes)) = (self.sides(ply), self.groups(ply, part));
        let (mut new, mut old) = ([NO_LANES; LANES], [NO_LANES; LANES]);
        self.unpack(split(newer).0, rows, lanes, &mut new);
        for older in older {
            self.unpack(split(older).0, rows, lanes, &mut old);
            new.iter_mut().zip(&old).for_each(|(new, old)| *new &= !*old);
        }
        let (mut others, is_folded) = (None, movers.weight(slab) == 2);
        for (bits, &set) in new.iter().zip(&rows.sets).filter(|(bits, _)| **bits != NO_LANES) {
            let all = || lanes.sets.iter().map(|&set| Bitboards::with(mover, 0, set)).collect::<Vec<_>>();
            take(NewRow {
                own: Bitboards::with(mover, set, 0),
                lanes: others.get_or_insert_with(all),
                bits,
                is_folded,
            });
        }
    }
}
