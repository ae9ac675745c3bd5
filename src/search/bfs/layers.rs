//! Every level of a search up to the goal, kept so that lines can be traced back.

use std::path::PathBuf;
use std::sync::Arc;

use bytesize::ByteSize;

use super::layout::LevelReader;
use super::level_loop::Bfs;
use super::masks::{Bitboards, Edge};
use super::plan::Plan;
use crate::error::{Error, Result};
use crate::puzzle::{Move, Rule, Side};
use crate::ranking::subsets::members;
use crate::search::lines::Layers;
use crate::system::control::Context;
use crate::system::storage::SpillMap;

/// The memory that a search leaves, and its work folder with the space that it leaves there.
pub(super) fn room_beside(plan: &Plan, context: &Context) -> (u64, Option<(PathBuf, u64)>) {
    let disk = plan.disk_room.saturating_sub(plan.cost.disk);
    (context.memory.saturating_sub(plan.cost.memory), context.work_dir.clone().map(|folder| (folder, disk)))
}

/// Refuses lines of `plies` plies if their levels would not fit. Early and late ones take little room.
pub(super) fn check_room(plan: &Plan, plies: u32, context: &Context) -> Result<()> {
    let bytes = plan.level_bytes.saturating_mul(plies.into()) / 3;
    match (bytes.saturating_sub(context.memory.saturating_sub(plan.cost.memory)), &context.work_dir) {
        (0, _) => Ok(()),
        (rest, Some(_)) if rest <= plan.disk_room => Ok(()),
        (rest, Some(folder)) => Err(Error::no_space(rest, folder, plan.disk_room)),
        (_, None) => Err(Error::TooLarge(format!(
            "needs {} of memory, or a work folder, to keep its levels; the memory budget is {}",
            ByteSize(bytes.saturating_add(plan.cost.memory)),
            ByteSize(context.memory)
        ))),
    }
}

/// R(0), R(1), and so on. The goal is one ply past the last.
pub(super) struct BfsLayers {
    reader: Arc<dyn LevelReader>,
    rule: Rule,
    /// By the square that they leave.
    edges: Vec<Vec<Edge>>,
    levels: Vec<SpillMap>,
}

impl BfsLayers {
    pub(super) fn new(bfs: &Bfs) -> Self {
        let reader = bfs.layout.level_reader();
        let mut edges = vec![Vec::new(); reader.masks().squares];
        reader.masks().edges.iter().for_each(|edge| edges[edge.from.trailing_zeros() as usize].push(*edge));
        Self { reader, rule: bfs.setup.puzzle.rule(), edges, levels: Vec::new() }
    }

    /// Keeps the search's last level.
    pub(super) fn keep(&mut self, bfs: &Bfs, plan: &Plan, context: &Context) -> Result<()> {
        let (held, filed) =
            self.levels.iter().map(SpillMap::size).fold((0, 0), |all, size| (all.0 + size.0, all.1 + size.1));
        let (memory, disk) = room_beside(plan, context);
        let mut level = SpillMap::new(
            memory.saturating_sub(held),
            disk.map(|(folder, space)| (folder, space.saturating_sub(filed))),
        );
        bfs.layout.snapshot_level(&mut level)?;
        self.levels.push(level);
        Ok(())
    }
}

/// Every piece moves alike forwards and backwards. The `safe` rule needs no test: no level breaks it.
impl Layers for BfsLayers {
    type State = Bitboards;

    fn plies(&self) -> u32 {
        self.levels.len() as u32
    }

    fn goals(&self) -> Vec<Bitboards> {
        vec![self.reader.masks().goal]
    }

    fn bytes(&self) -> u64 {
        self.levels.iter().map(|level| level.size().0).sum()
    }

    fn steps_back(&self, ply: u32, &Bitboards { white, black }: &Bitboards) -> Result<Vec<(Move, Bitboards)>> {
        let mut steps = Vec::new();
        for &side in self.rule.movers(ply - 1) {
            let edges = members(if side == Side::White { white } else { black }).flat_map(|square| &self.edges[square]);
            for back in edges.filter(|edge| (white | black) & (edge.to | edge.between) == 0) {
                let change = |mask: u64| if mask & back.from != 0 { mask ^ back.from ^ back.to } else { mask };
                let before = Bitboards { white: change(white), black: change(black) };
                if self.reader.contains(ply - 1, &self.levels[ply as usize - 1], before)? {
                    let [from, to] = [back.to, back.from].map(|bit| self.reader.masks().square(bit));
                    steps.push((Move { from, to }, before));
                }
            }
        }
        Ok(steps)
    }
}
