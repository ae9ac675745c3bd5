//! Every level of a wave up to the goal, kept so that lines can be traced back.

use std::path::Path;

use bytesize::ByteSize;

use super::geometry::{Edge, Pieces};
use super::layout::Layout;
use super::plan::Plan;
use super::wave::Wave;
use crate::error::{Error, Result};
use crate::puzzle::{Move, Rule, Side};
use crate::ranking::subsets::members;
use crate::solvers::lines::Levels;
use crate::system::control::Context;
use crate::system::platform;
use crate::system::storage::mapping::{WordFile, Words};

enum Shelf {
    Memory(Words),
    Disk(WordFile),
}

/// R(0), R(1), and so on: in memory as far as that goes, then in the work folder.
#[derive(Default)]
pub(super) struct Shelves {
    shelves: Vec<Shelf>,
    bytes: u64,
}

/// The room that the levels of a plan have.
fn room<'a>(plan: &Plan, context: &'a Context) -> (u64, Option<(&'a Path, u64)>) {
    let spare = context.memory.saturating_sub(plan.cost.memory);
    let disk = context.work_dir.as_deref().map(|folder| (folder, platform::free_space(folder).unwrap_or(u64::MAX)));
    // Counting needs memory too.
    (if disk.is_some() { spare / 2 } else { spare }, disk)
}

/// Refuses lines of `plies` plies if their levels would not fit.
pub(super) fn check_room(plan: &Plan, plies: u32, context: &Context) -> Result<()> {
    let (bytes, (memory, disk)) = (plan.array_bytes.saturating_mul(plies.into()), room(plan, context));
    match disk {
        _ if bytes <= memory => Ok(()),
        Some((_, free)) if bytes - memory <= free => Ok(()),
        Some((folder, free)) => Err(Error::no_space(bytes - memory, folder, free)),
        None => Err(Error::TooLarge(format!(
            "needs {} of memory, or a work folder, to keep its levels; the memory budget is {}",
            ByteSize(bytes.saturating_add(plan.cost.memory)),
            ByteSize(context.memory)
        ))),
    }
}

impl Shelves {
    /// Keeps the wave's last level.
    pub(super) fn keep(&mut self, wave: &mut Wave, plan: &Plan, context: &Context) -> Result<()> {
        let words = (plan.array_bytes / 8) as usize;
        let mut shelf = match room(plan, context) {
            (memory, _) if self.bytes + plan.array_bytes <= memory => {
                self.bytes += plan.array_bytes;
                Shelf::Memory(Words::zeroed(words)?)
            }
            (_, Some((folder, free))) if plan.array_bytes <= free => Shelf::Disk(WordFile::zeroed(folder, words)?),
            (_, Some((folder, free))) => return Err(Error::no_space(plan.array_bytes, folder, free)),
            (_, None) => return check_room(plan, self.shelves.len() as u32 + 1, context),
        };
        // A step back from a shortest line meets only configurations that are new at their ply.
        for bucket in wave.store.own().filter(|&bucket| wave.has_changed(bucket)).collect::<Vec<_>>() {
            let start = wave.tables.buckets.words(bucket).start;
            wave.store.read(wave.array(), bucket, &mut |words| match &mut shelf {
                Shelf::Memory(all) => {
                    all[start..][..words.len()].copy_from_slice(words);
                    Ok(())
                }
                Shelf::Disk(file) => file.write(start, words),
            })?;
        }
        self.shelves.push(shelf);
        Ok(())
    }

    /// The goal is one ply past the last level kept.
    pub(super) fn into_layers(self, layout: Layout, rule: Rule) -> Layers {
        let leaving =
            |square: usize| layout.geometry.edges.iter().filter(|edge| edge.from == 1u64 << square).copied().collect();
        let edges = (0..layout.geometry.squares).map(leaving).collect();
        Layers { layout, rule, edges, shelves: self }
    }
}

pub(super) struct Layers {
    layout: Layout,
    rule: Rule,
    /// By the square that they leave.
    edges: Vec<Vec<Edge>>,
    shelves: Shelves,
}

impl Layers {
    fn contains(&self, ply: u32, pieces: Pieces) -> Result<bool> {
        let address = self.layout.address(pieces);
        let (word, bit) = self.layout.bit(address);
        let (index, mut word) = (self.layout.words(address.chunk).start + word, [0]);
        match &self.shelves.shelves[ply as usize] {
            Shelf::Memory(all) => word[0] = all[index],
            Shelf::Disk(file) => file.read(index, &mut word)?,
        }
        Ok(word[0] & bit != 0)
    }
}

/// Every piece moves alike forwards and backwards. The `safe` rule needs no test: no level breaks it.
impl Levels for Layers {
    type State = Pieces;

    fn plies(&self) -> u32 {
        self.shelves.shelves.len() as u32
    }

    fn goals(&self) -> Vec<Pieces> {
        vec![self.layout.geometry.goal]
    }

    fn bytes(&self) -> u64 {
        self.shelves.bytes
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
                if self.contains(ply - 1, before)? {
                    let [from, to] = [back.to, back.from].map(|bit| self.layout.geometry.square(bit));
                    steps.push((Move { from, to }, before));
                }
            }
        }
        Ok(steps)
    }
}
