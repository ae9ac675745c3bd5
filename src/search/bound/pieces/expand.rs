//! One ply forward from many positions, on all threads.

use rayon::prelude::*;

use super::budget::Budget;
use crate::error::Result;
use crate::search::bound::heuristic::{Evaluator, Heuristic, PatternDb};
use crate::search::bound::move_gen::PieceList;

/// Positions for one task: some hundred microseconds of work.
const CHUNK: usize = 32;
/// Positions between two looks at the budget: enough tasks for many threads.
const MAX_BATCH: usize = 1 << 14;

/// A search for lines that end by ply `end`.
#[derive(Clone, Copy)]
pub(super) struct Problem<'a> {
    pub(super) heuristic: &'a Heuristic,
    pub(super) pattern_dbs: &'a [PatternDb],
    pub(super) end: u32,
}

impl Problem<'_> {
    /// How many positions to expand at a time, so that their children take at most an eighth of the room.
    /// No result depends on it.
    pub(super) fn batch<Child>(&self, budget: &Budget) -> usize {
        let bytes = 8 * size_of::<Child>() * self.heuristic.move_gen.most_moves().max(1);
        usize::try_from(budget.room() / bytes as u64).unwrap_or(MAX_BATCH).clamp(1, MAX_BATCH)
    }

    /// Appends what `keep` makes of each child within the bound, and of its score. Says whether a bound pruned a move.
    pub(super) fn expand<const N: usize, Child: Send>(
        &self,
        parents: &[PieceList<N>],
        ply: u32,
        budget: &mut Budget,
        children: &mut Vec<Child>,
        keep: impl Fn(PieceList<N>, u32) -> Option<Child> + Sync,
    ) -> Result<bool> {
        budget.spend(parents.len())?;
        let stop = &budget.context.stop;
        let expand = |evaluator: &mut Evaluator, parents: &[PieceList<N>]| {
            stop.check()?;
            let mut found = Vec::new();
            for parent in parents {
                evaluator.successors_within(parent, ply, self.end, |child, score| found.extend(keep(child, score)));
            }
            Ok((found, evaluator.has_pruned))
        };
        let batches = parents.par_chunks(CHUNK).map_init(|| Evaluator::new(self.heuristic, self.pattern_dbs), expand);
        let mut has_pruned = false;
        for (found, pruned) in batches.collect::<Result<Vec<_>>>()? {
            children.extend(found);
            has_pruned |= pruned;
        }
        Ok(has_pruned)
    }
}
