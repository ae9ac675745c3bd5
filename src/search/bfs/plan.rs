//! Choosing a layout within the budgets, without allocating anything.

use super::BfsSolver;
use super::blocks::BlockPlan;
use super::layout::{SavedArrays, Setup, TileParams};
use super::level_loop::{Mode, StopAt};
use super::masks::{MaskGraph, Numbering, Symmetry};
use super::tiles::{TilePlan, waste};
use crate::error::{Error, Result};
use crate::puzzle::{Kind, Puzzle};
use crate::search::solver::Cost;
use crate::system::control::Context;
use crate::system::storage::work_dir;

/// Past this waste of tiles, blocks are quicker. Rooks gain least from tiles, since half their moves cost blocks
/// little, and pieces that keep to regions gain most.
const CROWDED_FOR_ROOKS: f64 = 4.5;
const CROWDED: f64 = 9.0;
const CROWDED_IN_REGIONS: f64 = 20.0;
/// Blocks are saved whole and between levels, so a level and a save must both be short.
const MOST_SAVED_BLOCK_BYTES: u64 = 1 << 30;
/// Levels that are kept get at least this share of the memory, if the search can spare it.
const KEPT_SHARE: u64 = 8;
/// The estimate of packed sizes can be this many times too high.
const HOPELESS: u64 = 4;

pub(super) enum LayoutPlan {
    Blocks(BlockPlan),
    Tiles(TilePlan),
}

/// What a plan has to go on from.
#[derive(Default)]
pub(super) struct PlanInputs {
    pub(super) arrays: SavedArrays,
    /// What the search's files take already.
    pub(super) own_bytes: u64,
    /// Every configuration needs a bit, even one that is plainly out of reach.
    pub(super) needs_all: bool,
    /// Levels will be kept beside the search.
    pub(super) keeps_levels: bool,
}

pub(super) struct Plan<'a> {
    pub(super) setup: Setup<'a>,
    pub(super) layout: LayoutPlan,
    /// The widest level.
    pub(super) level_bytes: u64,
    pub(super) cost: Cost,
    /// What the search's files may take.
    pub(super) disk_room: u64,
    /// A guess, for estimates only.
    pub(super) last_ply: u32,
}

impl<'a> Plan<'a> {
    /// Every process gets a plan with the same tiles, or the same refusal.
    pub(super) fn new(
        solver: &'a BfsSolver,
        puzzle: &'a Puzzle,
        stop_at: StopAt,
        context: &'a Context,
        inputs: &PlanInputs,
    ) -> Result<Self> {
        let masks = MaskGraph::new(puzzle, Numbering::Outwards).ok_or_else(|| unsupported(puzzle))?;
        if stop_at.mode() == Mode::Shortest && puzzle.goal().position().is_none() {
            return Err(Error::Unsupported(
                "has open squares in its goal, which the bit-array search does not take".to_owned(),
            ));
        }
        if !puzzle.allows(puzzle.start()) {
            return Err(Error::Unsupported(
                "breaks the safe rule at its start, so the bit-array search cannot begin".to_owned(),
            ));
        }
        let half_depth = stop_at.mode() == Mode::Shortest
            && solver.tuning.half_depth
            && puzzle.graph().has_symmetry(Symmetry::HalfTurn)
            && puzzle.goal().position() == Some(&puzzle.start().colours_exchanged())
            && puzzle.goal().position() == Some(&puzzle.start().rotated_180());
        let half_depth = inputs.arrays.tiles.as_ref().map_or(half_depth, |saved| saved.tiling.half_depth);
        let setup = Setup { solver, puzzle, context, half_depth };
        let least = |bytes| solver.comm.collect(bytes).into_iter().min().unwrap_or(0);
        let (memory, disk_room) = (least(context.memory), least(work_dir::room(context, inputs.own_bytes)));
        let (pieces, has_folder) = (masks.pieces, context.work_dir.is_some());
        let within = |memory| choose_layout(setup, masks.clone(), inputs, memory, has_folder.then_some(disk_room));
        let layout = if inputs.keeps_levels {
            within(memory - memory / KEPT_SHARE).or_else(|_| within(memory))
        } else {
            within(memory)
        };
        // The last resort, for a budget that cannot hold even one slab of tiles.
        let paged = || has_folder.then(|| blocks(setup, inputs, memory, true))?.filter(|plan| plan.disk() <= disk_room);
        let layout = layout.or_else(|refusal| paged().map(LayoutPlan::Blocks).ok_or(refusal))?;
        let (level_bytes, memory, disk, on_disk, level_seconds) = match &layout {
            LayoutPlan::Blocks(plan) => {
                (plan.array_bytes, plan.memory, plan.disk(), plan.is_paged, 1.1 * plan.level_seconds)
            }
            // Far more tiles than blocks are empty or full.
            LayoutPlan::Tiles(plan) => {
                (plan.packed_bytes, plan.memory, plan.packed_bytes, plan.on_disk, 0.6 * plan.level_seconds)
            }
        };
        let plies = pieces * moves_per_piece(puzzle);
        let last_ply = if half_depth { plies / 2 + 1 } else { plies + 4 } as u32;
        // The first and last levels touch little, and count as a fraction.
        let mut full_levels = plies as f64 * if half_depth { 0.5 } else { 1.0 };
        let last_ply = match stop_at {
            StopAt::Ply(ply) if ply < last_ply => {
                full_levels *= (f64::from(ply) / f64::from(last_ply)).powi(2);
                ply
            }
            _ => last_ply,
        };
        let core_seconds = Some(full_levels * level_seconds * if on_disk { 1.3 } else { 1.0 });
        let is_packed = matches!(layout, LayoutPlan::Tiles(_));
        let cost = Cost { memory, disk: if has_folder { disk } else { 0 }, on_disk, is_packed, core_seconds };
        Ok(Self { setup, layout, level_bytes, cost, disk_room, last_ply })
    }

    /// Refuses a search that is sure to outgrow the disk. Any other stops cleanly if it does.
    pub(super) fn check_disk(&self) -> Result<()> {
        let is_hopeless = self.cost.disk / HOPELESS > self.disk_room && !self.setup.puzzle.is_safe();
        match self.setup.context.work_dir.as_deref().filter(|_| is_hopeless) {
            Some(folder) => Err(Error::no_space(self.cost.disk, folder, self.disk_room)),
            None => Ok(()),
        }
    }
}

fn choose_layout(
    setup: Setup,
    masks: MaskGraph,
    inputs: &PlanInputs,
    memory: u64,
    disk: Option<u64>,
) -> Result<LayoutPlan> {
    let Setup { solver, puzzle, half_depth, .. } = setup;
    let (saved_params, is_split) = (inputs.arrays.blocks.as_ref().map(|(params, _)| *params), masks.regions.len() > 1);
    let limit = match MaskGraph::kind(puzzle) {
        _ if is_split => CROWDED_IN_REGIONS,
        Some(Kind::Rook) => CROWDED_FOR_ROOKS,
        _ => CROWDED,
    };
    // Turning saved blocks into tiles takes longer than it saves.
    let prefers_blocks = solver.tuning.blocks.unwrap_or(waste(&masks) > limit || saved_params.is_some());
    let fits_disk = |plan: &BlockPlan| {
        disk.is_none_or(|disk| {
            plan.disk() <= disk && (plan.array_bytes <= MOST_SAVED_BLOCK_BYTES || saved_params.is_some())
        })
    };
    let blocks = || blocks(setup, inputs, memory, false).filter(fits_disk).map(LayoutPlan::Blocks);
    if let Some(layout) = prefers_blocks.then(blocks).flatten() {
        return Ok(layout);
    }
    let fresh = TileParams {
        folded: MaskGraph::is_symmetric(puzzle) && solver.tuning.fold.unwrap_or(true),
        half_depth,
        by_regions: is_split && !inputs.needs_all,
        lanes: solver.tuning.lanes,
    };
    let tiling = inputs.arrays.tiles.as_ref().map_or(fresh, |saved| saved.tiling);
    let tiles = TilePlan::new(setup, masks, tiling, memory, disk.map(|disk| disk / solver.comm.size() as u64));
    // Saved blocks stay until the tiles that are made of them are saved.
    let beside_blocks = |tiles: TilePlan| match (setup.context.work_dir.as_deref().zip(disk), saved_params) {
        (Some((folder, disk)), Some(_)) if inputs.own_bytes + tiles.packed_bytes > disk => {
            Err(Error::no_space(inputs.own_bytes + tiles.packed_bytes, folder, disk))
        }
        _ => Ok(LayoutPlan::Tiles(tiles)),
    };
    tiles.and_then(beside_blocks).or_else(|refusal| blocks().ok_or(refusal))
}

fn blocks(setup: Setup, inputs: &PlanInputs, memory: u64, is_paged: bool) -> Option<BlockPlan> {
    if inputs.arrays.tiles.is_some() || setup.solver.comm.size() != 1 || setup.solver.tuning.blocks == Some(false) {
        return None;
    }
    BlockPlan::new(setup, inputs.arrays.blocks.as_ref().map(|(params, _)| *params), memory, is_paged)
}

fn unsupported(puzzle: &Puzzle) -> Error {
    Error::Unsupported(match puzzle.board().area() {
        squares @ 65.. => format!("has {squares} squares, and the bit-array search takes at most 64"),
        _ => "needs one kind of piece, without labels, for the bit-array search".to_owned(),
    })
}

/// A guess: a piece has to get to the far rows, and to get out of the way once.
fn moves_per_piece(puzzle: &Puzzle) -> usize {
    let (board, kind) = (puzzle.board(), MaskGraph::kind(puzzle).unwrap_or(Kind::Rook));
    let rows_per_move = match kind {
        Kind::Rook | Kind::Queen => board.rows(),
        Kind::Bishop => board.cols().div_ceil(2),
        Kind::Knight => 2,
        Kind::King => 1,
    };
    (board.rows() - 1).div_ceil(rows_per_move).max(2)
}
