//! The sizes of a tile search, worked out by counting alone, and how it shares out its budgets.

use serde::{Deserialize, Serialize};

use super::moves::RangeMoves;
use super::side_index::{bucket_count, side_index_bytes};
use crate::error::Result;
use crate::puzzle::{Rule, Side, Symmetry};
use crate::ranking::binomial;
use crate::search::bfs::footprint::{Footprint, Needs};
use crate::search::bfs::kernel::rows::{BitRow, LANES};
use crate::search::bfs::layout::Setup;
use crate::search::bfs::masks::{Edge, MaskGraph};

const SIDES: [Side; 2] = [Side::White, Side::Black];
/// A larger range would not stay in the cache while its moves are played.
const MOST_RANGE_ROWS: u64 = 1 << 13;
/// Rows are numbered in 32 bits, and groups in fewer.
const MOST_SETS: u64 = 1 << 31;
/// Their paths and runs are numbered in 16 bits. Only riders on a torus have more.
const MOST_EDGES: usize = 1 << 12;
/// The widest level has about this share of a plain array's size.
const PACKED_SHARE: f64 = 0.65;
/// Under a budget that is tighter than this, even a kernel without `pext` squeezes its tiles.
const ROOMY_BYTES: f64 = 32e6;

/// The choices that fix what each tile holds.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(in crate::search::bfs) struct TileParams {
    /// Of a slab and its mirror image, only one is stored.
    pub(super) folded: bool,
    /// The groups allow for comparing a position with itself upside down, or with its colours exchanged.
    pub(in crate::search::bfs) half_depth: bool,
    /// Sets that have the wrong number of pieces in some component are left out.
    #[serde(rename = "by_regions")]
    pub(super) by_components: bool,
    /// The most sets in a group.
    pub(super) lanes: usize,
}

pub(in crate::search::bfs) struct TilePlan {
    pub(super) masks: MaskGraph,
    pub(in crate::search::bfs) params: TileParams,
    pub(super) low_squares: usize,
    pub(super) workers: usize,
    pub(super) squeezes: bool,
}

/// About how many squares the sets of a full group differ on.
fn zone(masks: &MaskGraph, pieces: usize) -> f64 {
    let share = pieces as f64 / masks.squares as f64;
    let entropy = -share * share.log2() - (1.0 - share) * (1.0 - share).log2();
    // Eight bits to tell the sets apart, and two more since they all have as many pieces there.
    if entropy > 0.0 { (10.2 / entropy).min(masks.squares as f64) } else { masks.squares as f64 }
}

/// About how many bits a pass works on for each that stands for a configuration.
fn waste(masks: &MaskGraph) -> f64 {
    let waste = |mover: Side| {
        let (squares, others) = (masks.squares, masks.count(mover.other()));
        let (vacant, varying) = ((squares - others) as f64, zone(masks, others) * others as f64 / squares as f64);
        let overlap: f64 = (0..masks.count(mover)).map(|piece| 1.0 + varying / (vacant - piece as f64)).product();
        overlap * LANES as f64 / binomial(squares, others).min(LANES as u64) as f64
    };
    (waste(Side::White) + waste(Side::Black)) / 2.0
}

/// The most squares worth making low. More than a group differs on would only add rows that its core rules out.
fn most_low_squares(masks: &MaskGraph) -> usize {
    let pieces = SIDES.map(|side| masks.count(side)).into_iter().max().unwrap_or(0);
    let fits = |&low: &usize| low < 64 && binomial(low, pieces.min(low / 2)) <= MOST_RANGE_ROWS;
    // The first component, or the first shade, makes ranges that are reached as a whole or not at all.
    let first_part = masks.components.first().map_or(0, |component| (component & !masks.dark).count_ones() as usize);
    // An even number keeps most squares with their mirror images.
    let zone = ((zone(masks, pieces) + 0.5) as usize & !1).min(masks.squares);
    let wanted = if first_part.abs_diff(zone) <= 2 { first_part } else { zone };
    (0..=wanted).rev().find(fits).unwrap_or(0)
}

/// The share of a side's sets that have as many pieces in each component as its start.
fn share_in_reach(masks: &MaskGraph, side: Side) -> f64 {
    let ways = |component: &u64| {
        binomial(component.count_ones() as usize, (component & masks.start.of(side)).count_ones() as usize)
    };
    masks.components.iter().map(|component| ways(component) as f64).product::<f64>()
        / binomial(masks.squares, masks.count(side)) as f64
}

/// A model that is fitted to the boards of the benchmark.
fn pass_seconds(masks: &MaskGraph, rows: f64, uses_pext: bool) -> f64 {
    const SECONDS_PER_ROW: f64 = 18e-9;
    const SECONDS_PER_MOVE: f64 = 1e-9;
    let moves = masks.mean_moves(masks.pieces.div_ceil(2));
    rows * (SECONDS_PER_ROW + SECONDS_PER_MOVE * moves) * if uses_pext { 1.0 } else { 1.5 }
}

/// The sizes that follow from a puzzle and its tiling.
#[derive(Clone, Copy)]
struct TileSizes<'a> {
    setup: Setup<'a>,
    masks: &'a MaskGraph,
    tiling: TileParams,
    is_free: bool,
    squeezes: bool,
}

impl<'a> TileSizes<'a> {
    fn sets(self) -> [u64; 2] {
        SIDES.map(|side| binomial(self.masks.squares, self.masks.count(side)))
    }

    fn most_sets(self) -> u64 {
        self.sets()[0].max(self.sets()[1])
    }

    fn fold(self) -> f64 {
        if self.tiling.folded { 2.0 } else { 1.0 }
    }

    /// Those that are stored, in all processes.
    fn positions(self) -> f64 {
        let [white, black] = SIDES.map(|side| self.masks.count(side));
        self.sets()[0] as f64 * binomial(self.masks.squares - white, black) as f64 / self.fold()
    }

    fn positions_in_reach(self) -> f64 {
        self.positions() * SIDES.map(|side| share_in_reach(self.masks, side)).iter().product::<f64>()
    }

    /// Squeezed words are rounded up to bytes, and each tile has its bitmaps.
    fn bytes_per_position(self) -> f64 {
        let kinds = if self.is_free { 2.0 } else { 1.0 } + if self.tiling.half_depth { 0.5 } else { 0.0 };
        let waste = waste(self.masks);
        kinds / 8.0 * if self.squeezes { 1.0 + waste / 16.0 } else { 1.3 * waste }
    }

    fn slabs(self) -> f64 {
        (self.sets()[0].min(self.sets()[1]) as f64 / self.fold() / self.tiling.lanes as f64).max(1.0)
    }

    fn footprint(self) -> Footprint<'a> {
        let buckets = bucket_count(self.slabs() as usize) as f64;
        Footprint {
            setup: self.setup,
            packed: self.positions_in_reach() * self.bytes_per_position() * PACKED_SHARE,
            task_bytes: 1.25 * self.positions() / self.slabs() * self.bytes_per_position() + 4096.0,
            tasks_per_bucket: (self.slabs() / buckets).ceil().max(if self.tiling.half_depth { 2.0 } else { 1.0 }),
            buckets,
        }
    }

    /// All the memory that is not frames at rest.
    fn fixed(self, low_squares: usize, workers: usize) -> f64 {
        let (masks, sets, slabs, footprint) = (self.masks, self.sets(), self.slabs(), self.footprint());
        let counts = SIDES.map(|side| masks.count(side));
        let (ranges, move_bytes) = RangeMoves::size(masks, low_squares, counts[usize::from(sets[1] > sets[0])]);
        let side_indexes = if counts[0] == counts[1] && masks.components.len() == 1 { 1.0 } else { 2.0 };
        let rows = (self.most_sets() as f64 + 3.0 * ranges) * if self.is_free { 2.5 } else { 1.5 };
        let worker = rows * size_of::<BitRow>() as f64 + 40.0 * ranges + 256.0 * slabs + 40e3;
        side_indexes * (side_index_bytes(self.most_sets(), self.tiling.lanes) + move_bytes)
            + slabs * slabs
            + workers as f64 * worker
            + footprint.open_bytes(workers)
            + footprint.transit_bytes(workers)
    }
}

impl TilePlan {
    /// Whether each side has one sort of piece, all move alike without hurdles, and every move can be undone.
    pub(in crate::search::bfs) fn takes(masks: &MaskGraph) -> bool {
        let mut edges = masks.edges().to_vec();
        edges.sort_unstable();
        let is_plain = |edge: &Edge| edges.binary_search(&edge.reversed()).is_ok() && edge.hurdles == 0;
        let is_one_kind = match &masks.sorts[..] {
            [white, black] => white.piece.side != black.piece.side && white.edges == black.edges,
            sorts => sorts.len() == 1,
        };
        is_one_kind && edges.len() <= MOST_EDGES && edges.iter().all(is_plain)
    }

    /// For a new search, which may seek only the lengths, and may need a bit for every configuration.
    pub(in crate::search::bfs) fn params(
        setup: Setup,
        masks: &MaskGraph,
        is_shortest: bool,
        needs_all: bool,
    ) -> TileParams {
        let Setup { solver, puzzle, .. } = setup;
        TileParams {
            folded: setup.folds(),
            half_depth: is_shortest
                && solver.tuning.half_depth
                && puzzle.graph().has_symmetry(Symmetry::HalfTurn)
                && puzzle.goal().position() == Some(&puzzle.start().colours_exchanged())
                && puzzle.goal().position() == Some(&puzzle.start().rotated_180()),
            by_components: masks.components.len() > 1 && !needs_all,
            lanes: solver.tuning.lanes,
        }
    }

    pub(in crate::search::bfs) fn new(setup: Setup, masks: MaskGraph, params: TileParams) -> Result<(Self, Needs)> {
        let Setup { solver, puzzle, memory, disk, .. } = setup;
        let (is_free, uses_pext) = (puzzle.rule() == Rule::Free, solver.kernel.name.uses_pext());
        let loose = TileSizes { setup, masks: &masks, tiling: params, is_free, squeezes: false };
        let room = memory.min(disk.unwrap_or(u64::MAX)) as f64;
        let is_roomy = solver.comm.size() == 1 && 2.0 * loose.footprint().packed + ROOMY_BYTES < room;
        let squeezes = solver.tuning.squeeze.unwrap_or(uses_pext || !is_roomy);

        let sizes = TileSizes { squeezes, ..loose };
        let most_low =
            solver.tuning.low_squares.map_or(most_low_squares(&masks), |low| low.min(most_low_squares(&masks)));
        let options = (1..=setup.workers).rev().map(|workers| (most_low, workers));
        let options = options.chain([2, 4, 6, 8].map(|fewer| (most_low.saturating_sub(fewer), 1)));
        let options = options.filter(|_| sizes.most_sets() <= MOST_SETS);
        let chosen = options.clone().find(|&(low, workers)| sizes.footprint().fits(sizes.fixed(low, workers)));
        let [is_refused] = solver.comm.any([chosen.is_none()]);
        let Some((low_squares, workers)) = chosen.filter(|_| !is_refused) else {
            let least = options.map(|(low, workers)| sizes.fixed(low, workers)).reduce(f64::min);
            return Err(TileSizes { squeezes: true, ..loose }.footprint().refusal(least));
        };
        let rows = sizes.positions_in_reach() * 1.15 * waste(&masks) / LANES as f64;
        // Many tiles are empty or full.
        let seconds = 0.6 * pass_seconds(&masks, rows, uses_pext) * if is_free { 2.3 } else { 1.0 };
        let needs = sizes.footprint().needs(workers, sizes.fixed(low_squares, workers), seconds);
        Ok((Self { masks, params, low_squares, workers, squeezes }, needs))
    }
}
