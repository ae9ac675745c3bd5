//! The complete search for one length: every position that the bounds let through, ply by ply.
//!
//! All shorter lengths of its parity must be refuted, for a position is kept only at the first ply that reaches it.
//! Of a position and its mirror images only the least is kept. Where a line read backwards is again a line, the
//! search ends in the middle.

use rayon::prelude::*;

use super::budget::Budget;
use super::expand::Quest;
use crate::error::Result;
use crate::puzzle::Move;
use crate::solvers::bound::arena::{Arena, Spots};
use crate::solvers::bound::symmetry::Reflection;

/// Fewer new children than this are not worth a sort before their ply is finished.
const LEAST_SORT: usize = 1 << 20;

pub(super) struct Strata<const N: usize> {
    pub(super) plies: u32,
    /// The finished plies, each sorted.
    pub(super) layers: Vec<Vec<Spots<N>>>,
    /// How many positions of the last layer are expanded, and their children.
    pub(super) expanded: usize,
    pub(super) children: Vec<Spots<N>>,
    pub(super) has_pruned: bool,
    mirrors: Vec<Reflection>,
    pub(super) reversal: Option<Reflection>,
}

impl<const N: usize> Strata<N> {
    pub(super) fn new(arena: &Arena, plies: u32) -> Self {
        Self {
            mirrors: Reflection::mirrors(arena),
            reversal: Reflection::reversal(arena, plies),
            ..Self::plain(arena, plies)
        }
    }

    /// Uses no symmetry.
    pub(super) fn plain(arena: &Arena, plies: u32) -> Self {
        let layers = vec![vec![arena.start()]];
        Self {
            plies,
            layers,
            expanded: 0,
            children: Vec::new(),
            has_pruned: false,
            mirrors: Vec::new(),
            reversal: None,
        }
    }

    pub(super) fn bytes(&self) -> u64 {
        ((self.layers.iter().map(Vec::len).sum::<usize>() + self.children.len()) * size_of::<Spots<N>>()) as u64
    }

    /// The ply at which the search ends.
    pub(super) fn last_ply(&self) -> u32 {
        if self.reversal.is_some() { self.plies.div_ceil(2) } else { self.plies }
    }

    /// The last finished ply.
    pub(super) fn ply(&self) -> u32 {
        self.layers.len() as u32 - 1
    }

    pub(super) fn frontier(&self) -> &[Spots<N>] {
        &self.layers[self.ply() as usize]
    }

    pub(super) fn is_finished(&self) -> bool {
        self.ply() == self.last_ply() || self.frontier().is_empty()
    }

    /// Whether the search has seen all that can be reached, with no help from a bound.
    pub(super) fn is_exhausted(&self) -> bool {
        self.frontier().is_empty() && !self.has_pruned
    }

    /// Finishes plies for as long as `allowance` covers the whole of the next, and takes them off it.
    /// Says whether the search is finished. `pause` is called whenever the state could be saved.
    pub(super) fn advance(
        &mut self,
        quest: Quest,
        allowance: &mut usize,
        budget: &mut Budget,
        mut pause: impl FnMut(&Self) -> Result<()>,
    ) -> Result<bool> {
        while !self.is_finished() {
            let Some(rest) = allowance.checked_sub(self.frontier().len()) else { return Ok(false) };
            *allowance = rest;
            let mut sorted = 0;
            while self.expanded < self.frontier().len() {
                self.expand_batch(quest, budget)?;
                // The last eighth of the room is the next batch's.
                let is_full = self.bytes() > budget.room() / 8 * 7;
                if is_full || self.children.len() > 2 * sorted + LEAST_SORT {
                    sorted = self.sort_children();
                    budget.check_room(self.bytes() / 3 * 4)?;
                }
                pause(self)?;
            }
            self.finish_ply(quest.guide.arena.rule.turns() as usize);
            pause(self)?;
        }
        Ok(true)
    }

    fn expand_batch(&mut self, quest: Quest, budget: &mut Budget) -> Result<()> {
        let (ply, arena) = (self.ply(), &quest.guide.arena);
        let waiting = &self.layers[ply as usize][self.expanded..];
        let parents = &waiting[..quest.batch::<Spots<N>>(budget).min(waiting.len())];
        let keep = |child, _| Some(folded(&self.mirrors, arena, child));
        self.has_pruned |= quest.expand(parents, ply, budget, &mut self.children, keep)?;
        self.expanded += parents.len();
        Ok(())
    }

    fn sort_children(&mut self) -> usize {
        self.children.par_sort_unstable();
        self.children.dedup();
        self.children.len()
    }

    fn finish_ply(&mut self, turns: usize) {
        self.sort_children();
        for earlier in self.layers.iter().rev().skip(turns - 1).step_by(turns) {
            let mut earlier = earlier.iter().peekable();
            self.children.retain(|child| {
                while earlier.next_if(|&old| old < child).is_some() {}
                earlier.peek() != Some(&child)
            });
        }
        self.children.shrink_to_fit();
        self.layers.push(std::mem::take(&mut self.children));
        self.expanded = 0;
    }

    pub(super) fn folded(&self, arena: &Arena, spots: Spots<N>) -> Spots<N> {
        folded(&self.mirrors, arena, spots)
    }

    /// A position and its mirror images.
    pub(super) fn unfolded(&self, arena: &Arena, spots: Spots<N>) -> impl Iterator<Item = Spots<N>> {
        self.mirrors.iter().map(move |mirror| mirror.image(arena, &spots)).chain([spots])
    }

    pub(super) fn has(&self, arena: &Arena, ply: u32, spots: &Spots<N>) -> bool {
        self.layers.get(ply as usize).is_some_and(|layer| layer.binary_search(&self.folded(arena, *spots)).is_ok())
    }

    /// Whether a position of the finished search's last ply is on a line.
    pub(super) fn is_on_a_line(&self, arena: &Arena, spots: &Spots<N>) -> bool {
        match &self.reversal {
            Some(reversal) => self.has(arena, self.plies - self.last_ply(), &reversal.image(arena, spots)),
            None => arena.is_goal(spots),
        }
    }

    /// A line of the finished search. Which one it is depends on the puzzle alone, and not on the bounds.
    pub(super) fn line(&self, arena: &Arena) -> Option<Vec<Move>> {
        let &last = self.frontier().par_iter().find_first(|spots| self.is_on_a_line(arena, spots))?;
        let trace = |spots, plies| arena.trace(spots, plies, |ply, spots| self.has(arena, ply, spots));
        let mut line = trace(last, self.last_ply());
        if let Some(reversal) = &self.reversal {
            let rest = trace(reversal.image(arena, &last), self.plies - self.last_ply());
            line.extend(rest.into_iter().rev().map(|step| reversal.undone(arena, step)));
        }
        Some(line)
    }
}

#[inline]
fn folded<const N: usize>(mirrors: &[Reflection], arena: &Arena, spots: Spots<N>) -> Spots<N> {
    mirrors.iter().fold(spots, |least, mirror| least.min(mirror.image(arena, &spots)))
}
