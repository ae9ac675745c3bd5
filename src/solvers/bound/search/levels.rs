//! All shortest lines: the positions of a complete search at the shortest length.

use rayon::prelude::*;

use super::budget::Budget;
use super::expand::Quest;
use super::sampling;
use super::strata::Strata;
use crate::error::Result;
use crate::puzzle::Move;
use crate::solvers::bound::arena::{Arena, Spots};
use crate::solvers::bound::forecast::{LEAST_TO_JUDGE, extrapolated, is_hopeless};
use crate::solvers::lines::Levels;
use crate::system::control::Level;

pub(super) struct Weave<const N: usize> {
    arena: Arena,
    /// With a reversal, only the positions that are on lines.
    strata: Strata<N>,
}

impl<const N: usize> Weave<N> {
    /// `quest` ends at the shortest length of its parity.
    pub(super) fn new(quest: Quest, budget: &mut Budget) -> Result<Self> {
        let (arena, progress) = (quest.guide.arena.clone(), budget.context.progress);
        let mut strata = Strata::new(&arena, quest.end);
        let mut expected = None;
        while !strata.is_finished() {
            let sizes: Vec<u64> = strata.layers.iter().map(|layer| layer.len() as u64).collect();
            if expected.is_none() && strata.frontier().len() as u64 >= LEAST_TO_JUDGE {
                let sample = |reversal| sampling::positions::<N>(quest, reversal, strata.last_ply());
                expected = strata.reversal.as_ref().map(sample);
            }
            let to_come = extrapolated(&sizes, strata.last_ply() - strata.ply()).max(expected.unwrap_or_default());
            if is_hopeless(to_come, budget.room() / size_of::<Spots<N>>() as u64) {
                return Err(budget.out_of_memory());
            }
            progress.begin_level(strata.ply() + 1, 1);
            // The allowance covers one ply.
            strata.advance(quest, &mut strata.frontier().len(), budget, |_| Ok(()))?;
            progress.end_level(Level { ply: strata.ply(), count: strata.frontier().len() as u64, ..Level::default() });
        }
        let mut weave = Self { arena, strata };
        if weave.strata.reversal.is_some() {
            weave.keep_those_on_lines(budget)?;
        }
        Ok(weave)
    }

    /// The second half of a line is read off the first, so that half may have no dead ends.
    fn keep_those_on_lines(&mut self, budget: &Budget) -> Result<()> {
        let Self { arena, strata } = self;
        let mut on_lines: Vec<_> =
            strata.frontier().par_iter().filter(|spots| strata.is_on_a_line(arena, spots)).copied().collect();
        for ply in (1..=strata.ply()).rev() {
            let layer = &strata.layers[ply as usize - 1];
            let mut is_on_a_line = vec![false; layer.len()];
            for batch in on_lines.chunks(1 << 14) {
                budget.context.stop.check()?;
                let places = batch.par_iter().fold(Vec::new, |mut places, spots| {
                    arena.steps_back(spots, ply, |_, before| {
                        places.extend(layer.binary_search(&strata.folded(arena, before)))
                    });
                    places
                });
                places.collect::<Vec<_>>().into_iter().flatten().for_each(|place| is_on_a_line[place] = true);
            }
            let earlier = layer.iter().zip(is_on_a_line).filter_map(|(&spots, is_on)| is_on.then_some(spots)).collect();
            strata.layers[ply as usize] = std::mem::replace(&mut on_lines, earlier);
        }
        Ok(())
    }
}

impl<const N: usize> Levels for Weave<N> {
    type State = Spots<N>;

    fn plies(&self) -> u32 {
        self.strata.plies
    }

    fn goals(&self) -> Vec<Spots<N>> {
        let Self { arena, strata } = self;
        if let Some(reversal) = &strata.reversal {
            return vec![reversal.image(arena, &arena.start())];
        }
        let goals = strata.frontier().iter().filter(|spots| arena.is_goal(spots));
        let mut goals: Vec<_> = goals.flat_map(|&spots| strata.unfolded(arena, spots)).collect();
        goals.sort_by_cached_key(|spots| arena.position(spots));
        goals.dedup();
        goals
    }

    fn bytes(&self) -> u64 {
        self.strata.bytes()
    }

    fn state_heap_bytes(&self) -> usize {
        0
    }

    fn steps_back(&self, ply: u32, spots: &Spots<N>) -> Result<Vec<(Move, Spots<N>)>> {
        let (Self { arena, strata }, mut steps) = (self, Vec::new());
        arena.steps_back(spots, ply, |step, before| {
            let is_on_a_line = match strata.reversal.as_ref().filter(|_| ply > strata.last_ply()) {
                Some(reversal) => strata.has(arena, strata.plies - (ply - 1), &reversal.image(arena, &before)),
                None => strata.has(arena, ply - 1, &before),
            };
            steps.extend(is_on_a_line.then_some((step, before)));
        });
        Ok(steps)
    }
}
