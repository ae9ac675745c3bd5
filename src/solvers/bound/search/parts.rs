//! Splits a puzzle into parts, and builds their tables.
//!
//! Each move of a line belongs to one part, and the part's moves are a line of the part alone. So the parts' shortest
//! lengths add up to a bound, and a line that is `slack` plies over that sum is at most so much over in each part.

use super::budget::{Budget, table_bytes};
use super::expand::Quest;
use super::strata::Strata;
use crate::error::Result;
use crate::puzzle::Rule;
use crate::solvers::bound::arena::Arena;
use crate::solvers::bound::guide::Guide;
use crate::solvers::bound::guide::corridor::{Corridor, PartSpots};
use crate::solvers::bound::terrain::Troop;

/// The most labelled pieces in one part. With more, the tables cost more than they save on the labelled knights.
const MAX_LABELLED: usize = 6;

#[derive(Default)]
pub(super) struct Parts {
    parts: Vec<Part>,
    pub(super) corridors: Vec<Corridor>,
}

struct Part {
    /// From the part's goal to its start.
    backwards: Guide,
    /// It has no line of fewer moves. `None` if it has no line at all.
    least: Option<u32>,
}

impl Parts {
    /// No parts at all if the puzzle does not split.
    pub(super) fn new(arena: &Arena) -> Self {
        let groups = groups(&arena.troops);
        let slots = |group: &[usize]| group.iter().flat_map(|&troop| arena.runs[troop].clone()).collect::<Vec<_>>();
        let fits = |group: &Vec<usize>| slots(group).len() <= size_of::<PartSpots>();
        // Under `safe` the parts alone are so much freer that their tables are large and weak.
        let has_one_goal = arena.troops.iter().all(|troop| troop.targets.len() == troop.start.len());
        if groups.len() < 2 || arena.safe || !has_one_goal || !groups.iter().all(fits) {
            return Self::default();
        }
        let part = |group: &Vec<usize>| {
            let reversed = |troop: Troop| Troop { start: troop.targets, targets: troop.start, ..troop };
            let troops = group.iter().map(|&troop| reversed(arena.troops[troop].clone())).collect();
            let backwards = Guide::new(Arena::on(arena.graph.clone(), troops, Rule::Free, false));
            Part { least: Some(backwards.plies_by_assignment()), backwards }
        };
        let corridors = groups.iter().map(|group| Corridor { slots: slots(group), ..Corridor::default() }).collect();
        Self { parts: groups.iter().map(part).collect(), corridors }
    }

    /// No line has fewer plies. `None` if there is no line.
    pub(super) fn least(&self) -> Option<u32> {
        self.parts.iter().map(|part| part.least).sum()
    }

    /// The tables, if they hold for lines of so many plies.
    pub(super) fn corridors_for(&self, plies: u32) -> &[Corridor] {
        let is_ready =
            self.least().is_some() && (0..self.parts.len()).all(|part| self.reach_wanted(part, plies).is_none());
        if is_ready { &self.corridors } else { &[] }
    }

    /// The reach that a part's table should be given next.
    fn reach_wanted(&self, part: usize, plies: u32) -> Option<u32> {
        let (least, slack) = (self.parts[part].least?, plies.saturating_sub(self.least()?));
        self.corridors[part].reach.map_or(Some(least), |reach| (reach < least + slack).then_some(least + slack))
    }

    /// Works towards tables for lines of so many plies, until `allowance` is spent or [`Self::least`] rules them out.
    pub(super) fn prepare(&mut self, plies: u32, allowance: &mut usize, budget: &mut Budget) -> Result<()> {
        while self.least().is_some_and(|least| least <= plies) && *allowance > 0 {
            // Every part's shortest length comes first, since it narrows the others' tables.
            let wanted = (0..self.parts.len()).filter_map(|part| Some((part, self.reach_wanted(part, plies)?)));
            let Some((part, reach)) = wanted.min_by_key(|&(part, _)| self.corridors[part].reach.is_some()) else {
                break;
            };
            self.build(part, reach, allowance, budget)?;
        }
        Ok(())
    }

    fn build(&mut self, part: usize, reach: u32, allowance: &mut usize, budget: &mut Budget) -> Result<()> {
        let (Part { backwards, least }, corridor) = (&mut self.parts[part], &mut self.corridors[part]);
        let mut strata = Strata::plain(&backwards.arena, reach);
        if !strata.advance(Quest { guide: backwards, corridors: &[], end: reach }, allowance, budget, |_| Ok(()))? {
            *allowance = 0;
            return Ok(());
        }
        if corridor.reach.is_none() && strata.line(&backwards.arena).is_none() {
            *least = (!strata.is_exhausted()).then_some(reach + 1);
            return Ok(());
        }
        let bytes = table_bytes::<(PartSpots, u16)>;
        budget.held -= bytes(std::mem::take(&mut corridor.moves_left).len());
        let count = strata.layers.iter().map(Vec::len).sum();
        budget.check_room(strata.bytes() + bytes(count))?;
        budget.held += bytes(count);
        corridor.moves_left.reserve(count);
        for (moves, layer) in (0..).zip(strata.layers) {
            corridor.moves_left.extend(layer.into_iter().map(|spots| (spots, moves)));
        }
        corridor.reach = Some(reach);
        Ok(())
    }
}

/// The troops of each part: those of one kind and region. Where labels make many, each troop is followed by the one
/// that stands on its target, and that order is cut into parts.
fn groups(troops: &[Troop]) -> Vec<Vec<usize>> {
    let mut waiting: Vec<usize> = (0..troops.len()).collect();
    let land = |troop: usize| (troops[troop].piece.kind, troops[troop].region);
    waiting.sort_by_key(|&troop| (land(troop), troops[troop].start.iter().map(|at| (at.col(), at.row())).min()));
    let mut groups: Vec<Vec<usize>> = Vec::new();
    let mut last: Option<usize> = None;
    while !waiting.is_empty() {
        let is_in_the_way = |&troop: &usize| {
            last.is_some_and(|last| {
                land(last) == land(troop) && troops[troop].start.iter().any(|at| troops[last].targets.contains(at))
            })
        };
        let troop = waiting.remove(waiting.iter().position(is_in_the_way).unwrap_or_default());
        let has_room = |group: &&mut Vec<usize>| {
            let pieces: usize = group.iter().chain([&troop]).map(|&troop| troops[troop].start.len()).sum();
            land(group[0]) == land(troop) && (troops[troop].piece.label.is_none() || pieces <= MAX_LABELLED)
        };
        match groups.last_mut().filter(has_room) {
            Some(group) => group.push(troop),
            None => groups.push(vec![troop]),
        }
        last = Some(troop);
    }
    groups
}
