//! Every level of a wave up to the goal, kept so that lines can be traced back.

use std::path::PathBuf;
use std::sync::Arc;

use bytesize::ByteSize;

use super::field::Atlas;
use super::geometry::{Edge, Pieces};
use super::plan::Plan;
use super::wave::Wave;
use crate::error::{Error, Result};
use crate::puzzle::{Move, Rule, Side};
use crate::ranking::subsets::members;
use crate::solvers::lines::Levels;
use crate::system::control::Context;
use crate::system::storage::Shelf;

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
pub(super) struct Layers {
    atlas: Arc<dyn Atlas>,
    rule: Rule,
    /// By the square that they leave.
    edges: Vec<Vec<Edge>>,
    shelves: Vec<Shelf>,
}

impl Layers {
    pub(super) fn new(wave: &Wave) -> Self {
        let atlas = wave.field.atlas();
        let mut edges = vec![Vec::new(); atlas.geometry().squares];
        atlas.geometry().edges.iter().for_each(|edge| edges[edge.from.trailing_zeros() as usize].push(*edge));
        Self { atlas, rule: wave.setting.puzzle.rule(), edges, shelves: Vec::new() }
    }

    /// Keeps the wave's last level.
    pub(super) fn keep(&mut self, wave: &Wave, plan: &Plan, context: &Context) -> Result<()> {
        let (held, filed) =
            self.shelves.iter().map(Shelf::size).fold((0, 0), |all, size| (all.0 + size.0, all.1 + size.1));
        let (memory, disk) = room_beside(plan, context);
        let mut shelf =
            Shelf::new(memory.saturating_sub(held), disk.map(|(folder, space)| (folder, space.saturating_sub(filed))));
        wave.field.freeze(&mut shelf)?;
        self.shelves.push(shelf);
        Ok(())
    }
}

/// Every piece moves alike forwards and backwards. The `safe` rule needs no test: no level breaks it.
impl Levels for Layers {
    type State = Pieces;

    fn plies(&self) -> u32 {
        self.shelves.len() as u32
    }

    fn goals(&self) -> Vec<Pieces> {
        vec![self.atlas.geometry().goal]
    }

    fn bytes(&self) -> u64 {
        self.shelves.iter().map(|shelf| shelf.size().0).sum()
    }

    fn state_heap_bytes(&self) -> usize {
        0
    }

    fn steps_back(&self, ply: u32, &Pieces { white, black }: &Pieces) -> Result<Vec<(Move, Pieces)>> {
        let mut steps = Vec::new();
        for &side in self.rule.movers(ply - 1) {
            let edges = members(if side == Side::White { white } else { black }).flat_map(|square| &self.edges[square]);
            for back in edges.filter(|edge| (white | black) & (edge.to | edge.between) == 0) {
                let change = |mask: u64| if mask & back.from != 0 { mask ^ back.from ^ back.to } else { mask };
                let before = Pieces { white: change(white), black: change(black) };
                if self.atlas.contains(ply - 1, &self.shelves[ply as usize - 1], before)? {
                    let [from, to] = [back.to, back.from].map(|bit| self.atlas.geometry().square(bit));
                    steps.push((Move { from, to }, before));
                }
            }
        }
        Ok(steps)
    }
}
