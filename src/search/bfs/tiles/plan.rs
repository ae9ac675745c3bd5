//! The sizes of a tile search, worked out by counting alone, and how it shares out its budgets.

use bytesize::ByteSize;

use super::moves::RangeMoves;
use super::side_index::{bucket_count, side_index_bytes};
use crate::error::{Error, Result};
use crate::puzzle::{Rule, Side};
use crate::ranking::binomial;
use crate::search::bfs::kernel::rows::{BitRow, LANES};
use crate::search::bfs::layout::{Setup, TileParams};
use crate::search::bfs::masks::MaskGraph;
use crate::system::control::WorkLoop;
use crate::system::storage::Limits;

const SIDES: [Side; 2] = [Side::White, Side::Black];
/// A larger range would not stay in the cache while its moves are played.
const MOST_RANGE_ROWS: u64 = 1 << 13;
/// Rows are numbered in 32 bits, and groups in fewer.
const MOST_SETS: u64 = 1 << 31;
/// The widest level has about this share of a plain array's size, and compressing it leaves about this share of that.
const PACKED_SHARE: f64 = 0.65;
const COMPRESSED_SHARE: f64 = 0.7;
/// Under a budget that is tighter than this, even a kernel without `pext` squeezes its tiles.
const ROOMY_BYTES: f64 = 32e6;
/// What the allocator wastes, with frames of every size coming and going.
const ALLOCATOR_SHARE: f64 = 0.15;
/// For the manifest, twice, and the lock.
const SMALL_FILE_BYTES_PER_BUCKET: f64 = 512.0;

pub(crate) struct TilePlan {
    pub(super) masks: MaskGraph,
    pub(super) tiling: TileParams,
    pub(super) low_squares: usize,
    pub(super) workers: usize,
    pub(super) squeezes: bool,
    pub(super) limits: Limits,
    /// Estimates: the widest level in all, and the memory of one process.
    pub(crate) packed_bytes: u64,
    pub(crate) memory: u64,
    pub(crate) on_disk: bool,
    /// Processor time for a level in which no tile is empty or full.
    pub(crate) level_seconds: f64,
}

/// About how many squares the sets of a full group differ on.
fn zone(masks: &MaskGraph, pieces: usize) -> f64 {
    let share = pieces as f64 / masks.squares as f64;
    let entropy = -share * share.log2() - (1.0 - share) * (1.0 - share).log2();
    // Eight bits to tell the sets apart, and two more since they all have as many pieces there.
    if entropy > 0.0 { (10.2 / entropy).min(masks.squares as f64) } else { masks.squares as f64 }
}

/// About how many bits a pass works on for each that stands for a configuration.
pub(crate) fn waste(masks: &MaskGraph) -> f64 {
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
    // The first region, or the first shade, makes ranges that are reached as a whole or not at all.
    let first_part = masks.regions.first().map_or(0, |region| (region & !masks.dark).count_ones() as usize);
    // An even number keeps most squares with their mirror images.
    let zone = ((zone(masks, pieces) + 0.5) as usize & !1).min(masks.squares);
    let wanted = if first_part.abs_diff(zone) <= 2 { first_part } else { zone };
    (0..=wanted).rev().find(fits).unwrap_or(0)
}

/// The share of a side's sets that have as many pieces in each region as its start.
fn share_in_reach(masks: &MaskGraph, side: Side) -> f64 {
    let ways =
        |region: &u64| binomial(region.count_ones() as usize, (region & masks.start.of(side)).count_ones() as usize);
    masks.regions.iter().map(|region| ways(region) as f64).product::<f64>()
        / binomial(masks.squares, masks.count(side)) as f64
}

/// A model that is fitted to the boards of the benchmark.
fn pass_seconds(masks: &MaskGraph, rows: f64, uses_pext: bool) -> f64 {
    const SECONDS_PER_ROW: f64 = 18e-9;
    const SECONDS_PER_MOVE: f64 = 1e-9;
    let moves = masks.mean_moves(masks.pieces.div_ceil(2));
    rows * (SECONDS_PER_ROW + SECONDS_PER_MOVE * moves) * if uses_pext { 1.0 } else { 1.5 }
}

/// The sizes that follow from a puzzle and its tiling, in one of the processes.
#[derive(Clone, Copy)]
struct TileSizes<'a> {
    masks: &'a MaskGraph,
    tiling: TileParams,
    processes: f64,
    is_free: bool,
    squeezes: bool,
}

impl TileSizes<'_> {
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

    /// The widest level.
    fn packed(self) -> f64 {
        self.positions_in_reach() * self.bytes_per_position() * PACKED_SHARE / self.processes
    }

    fn slabs(self) -> f64 {
        (self.sets()[0].min(self.sets()[1]) as f64 / self.fold() / self.tiling.lanes as f64).max(1.0)
    }

    fn slab_bytes(self) -> f64 {
        1.25 * self.positions() / self.slabs() * self.bytes_per_position() + 4096.0
    }

    fn buckets(self) -> f64 {
        bucket_count(self.slabs() as usize) as f64
    }

    fn slabs_per_bucket(self) -> f64 {
        (self.slabs() / self.buckets()).ceil().max(if self.tiling.half_depth { 2.0 } else { 1.0 })
    }

    /// In buckets. A single worker has nobody to read ahead for.
    fn lookahead(self, workers: usize) -> usize {
        if workers == 1 { 0 } else { workers.div_ceil(self.slabs_per_bucket() as usize) }
    }

    /// What may wait for the other processes.
    fn outgoing(self) -> f64 {
        let slab_bytes = self.slab_bytes();
        if self.processes > 1.0 { (self.packed() / 8.0).clamp(slab_bytes, slab_bytes.max(256e6)) } else { 0.0 }
    }

    /// All the memory that is not frames at rest.
    fn fixed(self, low_squares: usize, workers: usize) -> f64 {
        let (masks, sets, slabs, slab_bytes) = (self.masks, self.sets(), self.slabs(), self.slab_bytes());
        let counts = SIDES.map(|side| masks.count(side));
        let (ranges, move_bytes) = RangeMoves::size(masks, low_squares, counts[usize::from(sets[1] > sets[0])]);
        let side_indexes = if counts[0] == counts[1] && masks.regions.len() == 1 { 1.0 } else { 2.0 };
        let rows = (self.most_sets() as f64 + 3.0 * ranges) * if self.is_free { 2.5 } else { 1.5 };
        let worker = rows * size_of::<BitRow>() as f64 + 40.0 * ranges + 256.0 * slabs + 40e3;
        let open_buckets = ((2 * self.lookahead(workers) + 1) as f64).min(self.buckets());
        let in_transit = if self.processes > 1.0 { 3.0 * (self.outgoing() + workers as f64 * slab_bytes) } else { 0.0 };
        side_indexes * (side_index_bytes(self.most_sets(), self.tiling.lanes) + move_bytes)
            + slabs * slabs
            + workers as f64 * worker
            + open_buckets * self.slabs_per_bucket() * slab_bytes
            + in_transit
    }

    fn limits(self, workers: usize, spare: f64, disk: Option<u64>) -> Limits {
        let small_files = ((self.buckets() + 8.0) * SMALL_FILE_BYTES_PER_BUCKET) as u64;
        Limits {
            memory: spare as u64,
            disk: disk.map_or(u64::MAX, |disk| disk.saturating_sub(small_files)),
            under_way: (workers as f64 * self.slab_bytes() * self.processes + self.outgoing()) as u64,
            outgoing: if self.processes > 1.0 { self.outgoing() as u64 } else { u64::MAX },
            lookahead: self.lookahead(workers),
        }
    }

    fn refusal(self, fixed: f64, budget: u64, has_folder: bool) -> String {
        let (packed, processes) = (self.packed(), self.processes);
        let size = |bytes: f64| {
            if bytes >= u64::MAX as f64 { "over 16 EiB".to_owned() } else { ByteSize(bytes as u64).to_string() }
        };
        let (memory, window, budget) = (size(fixed + packed), size(fixed), ByteSize(budget));
        let (disk, place) = (size(packed * processes), if has_folder { "" } else { " in a work folder" });
        let each = if processes > 1.0 { format!(" in each of {processes} processes") } else { String::new() };
        if self.most_sets() <= MOST_SETS {
            format!(
                "needs about {memory} of memory{each}, or {window} and {disk} of disk{place}; the memory budget is {budget}"
            )
        } else {
            format!("needs {memory} of memory, which is more than the bit-array search can address")
        }
    }
}

impl TilePlan {
    /// `memory` and `disk` are the budgets of one process, and `disk` is `None` without a work folder.
    pub(crate) fn new(
        setup: Setup,
        masks: MaskGraph,
        tiling: TileParams,
        memory: u64,
        disk: Option<u64>,
    ) -> Result<Self> {
        let Setup { solver, puzzle, .. } = setup;
        let (processes, is_free) = (solver.comm.size() as f64, puzzle.rule() == Rule::Free);
        let loose = TileSizes { masks: &masks, tiling, processes, is_free, squeezes: false };
        let uses_pext = solver.kernel.name.uses_pext();
        let is_roomy =
            processes == 1.0 && 2.0 * loose.packed() + ROOMY_BYTES < memory.min(disk.unwrap_or(u64::MAX)) as f64;
        let squeezes = solver.tuning.squeeze.unwrap_or(uses_pext || !is_roomy);

        let sizes = TileSizes { squeezes, ..loose };
        let (packed, is_addressable) = (sizes.packed(), sizes.most_sets() <= MOST_SETS);
        // Under the safe rule there is no telling how little is reached.
        let at_rest =
            if disk.is_some() || puzzle.is_safe() { 0.0 } else { packed * COMPRESSED_SHARE * (1.0 + ALLOCATOR_SHARE) };
        let most_low =
            solver.tuning.low_squares.map_or(most_low_squares(&masks), |low| low.min(most_low_squares(&masks)));
        let options = (1..=WorkLoop::workers()).rev().map(|workers| (most_low, workers));
        let options = options.chain([2, 4, 6, 8].map(|fewer| (most_low.saturating_sub(fewer), 1)));
        let chosen = options.clone().find(|&(low, workers)| sizes.fixed(low, workers) + at_rest <= memory as f64);
        let [is_refused] = solver.comm.any([chosen.is_none() || !is_addressable]);
        let Some((low_squares, workers)) = chosen.filter(|_| !is_refused) else {
            let least = options.map(|(low, workers)| sizes.fixed(low, workers)).fold(f64::MAX, f64::min);
            return Err(Error::TooLarge(TileSizes { squeezes: true, ..loose }.refusal(least, memory, disk.is_some())));
        };
        let fixed = sizes.fixed(low_squares, workers);
        let spare = (memory as f64 - fixed) / (1.0 + ALLOCATOR_SHARE);
        let limits = sizes.limits(workers, spare, disk);
        let rows = sizes.positions_in_reach() * 1.15 * waste(&masks) / LANES as f64;
        Ok(Self {
            level_seconds: pass_seconds(&masks, rows, uses_pext) * if is_free { 2.3 } else { 1.0 },
            packed_bytes: (packed * processes) as u64,
            memory: (fixed + packed.min(spare) * (1.0 + ALLOCATOR_SHARE)) as u64,
            on_disk: disk.is_some() && packed > spare,
            masks,
            tiling,
            low_squares,
            workers,
            squeezes,
            limits,
        })
    }
}
