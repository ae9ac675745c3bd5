//! Choosing a layout within the budgets, without allocating anything.

use super::BfsSolver;
use super::footprint::Needs;
use super::layout::{Layout, LayoutParams, SavedArrays, Setup};
use super::level_loop::{Mode, StopAt};
use super::masks::{MaskGraph, Numbering};
use super::regions::{RegionPlan, Regions};
use super::tiles::{TilePlan, Tiles};
use crate::error::{Error, Result};
use crate::puzzle::{Puzzle, Side};
use crate::search::solver::Cost;
use crate::system::control::{Context, WorkLoop};
use crate::system::storage::work_dir;

/// Levels that are kept get at least this share of the memory, if the search can spare it.
const KEPT_SHARE: u64 = 8;
/// The estimate of packed sizes can be this many times too high.
const HOPELESS: u64 = 4;
/// A search by tiles that takes less processor time is done before regions would be planned and set up.
const NEGLIGIBLE_SECONDS: f64 = 0.01;

enum LayoutPlan {
    Tiles(TilePlan),
    Regions(RegionPlan),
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
    /// As in [`Setup`].
    pub(super) is_backward: bool,
}

pub(super) struct Plan<'a> {
    pub(super) setup: Setup<'a>,
    layout: LayoutPlan,
    /// Whether each level also stands for one back from the goal.
    pub(super) half_depth: bool,
    pub(super) period: u32,
    pub(super) needs: Needs,
    pub(super) cost: Cost,
    /// What the search's files may take.
    pub(super) disk_room: u64,
    /// A guess, for estimates only.
    pub(super) last_ply: u32,
}

impl<'a> Plan<'a> {
    /// Every process gets a plan with the same layout, or the same refusal.
    pub(super) fn new(
        solver: &'a BfsSolver,
        puzzle: &'a Puzzle,
        stop_at: StopAt,
        context: &'a Context,
        inputs: &PlanInputs,
    ) -> Result<Self> {
        let masks = MaskGraph::new(puzzle, Numbering::ByRows)?;
        let (masks, is_backward) = (if inputs.is_backward { masks.reversed() } else { masks }, inputs.is_backward);
        if !is_backward && !puzzle.allows(puzzle.start()) {
            return Err(Error::Unsupported(
                "breaks the safe rule at its start, so the bit-array search cannot begin".to_owned(),
            ));
        }
        let least = |amount| solver.comm.collect(amount).into_iter().min().unwrap_or(0);
        let (memory, disk_room) = (least(context.memory), least(work_dir::room(context, inputs.own_bytes)));
        let (disk, workers) =
            (context.work_dir.as_ref().map(|_| disk_room), least(WorkLoop::workers() as u64) as usize);
        let within = |memory| {
            let setup = Setup { solver, puzzle, context, memory, disk, workers, is_backward };
            Self::quickest(setup, &masks, stop_at, inputs, disk_room)
        };
        let leaving_room = inputs.keeps_levels.then(|| within(memory - memory / KEPT_SHARE).ok()).flatten();
        let plan = leaving_room.map_or_else(|| within(memory), Ok)?;
        // Saved blocks stay until the level that is made of them is saved.
        let both = inputs.own_bytes + plan.cost.disk;
        match context.work_dir.as_deref().filter(|_| inputs.arrays.blocks.is_some() && both > disk_room) {
            Some(folder) => Err(Error::no_space(both, folder, disk_room)),
            None => Ok(plan),
        }
    }

    fn quickest(
        setup: Setup<'a>,
        masks: &MaskGraph,
        stop_at: StopAt,
        inputs: &PlanInputs,
        disk_room: u64,
    ) -> Result<Self> {
        let (Setup { solver, puzzle, .. }, plies) = (setup, plies_guess(setup.puzzle, masks));
        let plan = |layout, needs: Needs, half_depth, period| {
            // The first and last levels touch little, and count as a fraction.
            let (all_plies, levels) = if half_depth { (plies / 2.0 + 1.0, plies / 3.0) } else { (plies + 4.0, plies) };
            let last_ply = if let StopAt::Ply(ply) = stop_at { all_plies.min(ply.into()) } else { all_plies };
            let cost = Cost {
                memory: needs.memory,
                disk: setup.disk.map_or(0, |_| needs.level_bytes),
                on_disk: needs.on_disk,
                is_packed: true,
                core_seconds: Some(levels * (last_ply / all_plies).powi(2) * needs.level_seconds),
            };
            Self { setup, layout, half_depth, period, needs, cost, disk_room, last_ply: last_ply as u32 }
        };
        let tiles = |saved| {
            // They take only moves that can be undone, which are the same backwards.
            let masks = MaskGraph::new(puzzle, Numbering::Outwards)?;
            let fresh = || TilePlan::params(setup, &masks, stop_at.mode() == Mode::Shortest, inputs.needs_all);
            let params = Option::unwrap_or_else(saved, fresh);
            let (tiles, needs) = TilePlan::new(setup, masks, params)?;
            Ok(plan(LayoutPlan::Tiles(tiles), needs, params.half_depth, puzzle.rule().turns()))
        };
        let regions = |saved| {
            let (regions, needs) = RegionPlan::new(setup, masks, saved, plies)?;
            let period = regions.period;
            Ok(plan(LayoutPlan::Regions(regions), needs, false, period))
        };
        let tiles: Result<Self> = match inputs.arrays.passes.as_ref().map(|saved| &saved.params) {
            Some(LayoutParams::Tiles(saved)) => return tiles(Some(*saved)),
            Some(LayoutParams::Regions(saved)) => return regions(Some(saved)),
            None if setup.starts_at_open_goal() => return regions(None),
            None if solver.tuning.regions == Some(true) || !TilePlan::takes(masks) => return regions(None),
            None => tiles(None),
        };
        // Kernels, and so costs, may differ between processes.
        let weight = |plan: &Result<Self>| {
            plan.as_ref().ok().and_then(|it| Some(it.cost.core_seconds? * it.needs.penalty)).unwrap_or(f64::INFINITY)
        };
        if solver.tuning.regions == Some(false) || solver.comm.any([weight(&tiles) < NEGLIGIBLE_SECONDS]) == [true] {
            return tiles;
        }
        let regions = regions(None);
        if solver.comm.any([weight(&regions) < weight(&tiles)]) == [true] { regions } else { tiles }
    }

    pub(super) fn params(&self) -> LayoutParams {
        match &self.layout {
            LayoutPlan::Tiles(plan) => LayoutParams::Tiles(plan.params),
            LayoutPlan::Regions(plan) => LayoutParams::Regions(plan.params.clone()),
        }
    }

    /// Allocates the layout's tables and working space.
    pub(super) fn layout(&self) -> Result<Box<dyn Layout>> {
        Ok(match &self.layout {
            LayoutPlan::Tiles(plan) => Box::new(Tiles::new(self.setup, plan)?),
            LayoutPlan::Regions(plan) => Box::new(Regions::new(self.setup, plan)),
        })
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

/// About how many plies a census has. Each piece has to cross the board, and to get out of the way once. Where few moves
/// are open, it takes more than that for the lines to fan out to every position.
fn plies_guess(puzzle: &Puzzle, masks: &MaskGraph) -> f64 {
    const DETOURS: f64 = 2.2;
    let rows = |from, to| masks.square(from).row().abs_diff(masks.square(to).row());
    let crossings = masks.sorts.iter().map(|sort| {
        let rows_per_move = masks.playable(sort).map(|edge| rows(edge.from, edge.to)).max().unwrap_or(0);
        sort.count * (puzzle.board().rows() - 1).div_ceil(rows_per_move.max(1)).max(2)
    });
    let moves = masks.sorts.iter().flat_map(|sort| masks.playable(sort).map(|edge| masks.share_playing(sort, edge)));
    let has_turns = masks.count(Side::White).min(masks.count(Side::Black)) > 0 && puzzle.rule().turns() == 2;
    let branching = (moves.sum::<f64>() / if has_turns { 2.0 } else { 1.0 } - 1.0).max(1.5);
    (crossings.sum::<usize>() as f64).max(DETOURS * puzzle.configurations().bits() as f64 / branching.log2())
}
