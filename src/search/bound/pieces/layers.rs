//! All shortest lines: the positions of a complete search at the shortest length.

use rayon::prelude::*;

use super::Problem;
use super::budget::Budget;
use super::depth_first::{DepthFirst, Descent};
use super::forecast::{LEAST_TO_JUDGE, extrapolated, is_hopeless, sampled};
use super::journal::SearchJournal;
use super::pruned_bfs::PrunedBfs;
use crate::error::{Error, Result};
use crate::puzzle::Move;
use crate::search::Method;
use crate::search::bound::move_gen::{MoveGen, PieceList};
use crate::search::lines::{AllLines, Layers};
use crate::system::control::Level;

pub(super) struct BoundLayers<const N: usize> {
    pub(super) move_gen: MoveGen,
    /// With a reversal, only the positions that are on lines.
    pub(super) search: PrunedBfs<N>,
}

/// `problem` ends at the shortest length of its parity.
pub(super) fn bound_layers<const N: usize>(
    problem: Problem,
    journal: &mut SearchJournal,
    budget: &mut Budget,
) -> Result<Box<dyn AllLines>> {
    let (move_gen, context) = (problem.heuristic.move_gen.clone(), budget.context);
    let mut search = journal.load_search(PrunedBfs::<N>::new(&move_gen, problem.end), budget)?;
    if search.ply() > 0 {
        context.progress.note(&format!("{} lines: resuming from ply {}", journal.title, search.ply()));
    }
    let outcome = finish(&mut search, problem, journal, budget);
    // A finished search too, since the count that follows keeps no checkpoint.
    if matches!(outcome, Ok(()) | Err(Error::Stopped(_))) && journal.is_worth_saving(outcome.is_err()) {
        journal.save_search(&search, context);
    }
    outcome.map(|()| Box::new(BoundLayers { move_gen, search }) as _)
}

/// The same by a depth-first search, which keeps no checkpoint.
pub(super) fn depth_first_layers<const N: usize>(
    mut depth_first: DepthFirst,
    problem: Problem,
    budget: &mut Budget,
) -> Result<Box<dyn AllLines>> {
    budget.context.progress.set_resumable(false);
    let mut descent = Descent::<N>::new(problem, true, budget)?;
    depth_first.advance((&mut descent, problem.heuristic), &mut { usize::MAX }, budget, |_| Ok(()))?;
    Ok(Box::new(BoundLayers { move_gen: problem.heuristic.move_gen.clone(), search: descent.search }))
}

/// Wherever it is stopped, the layers hold every position that is on a line.
fn finish<const N: usize>(
    search: &mut PrunedBfs<N>,
    problem: Problem,
    journal: &mut SearchJournal,
    budget: &mut Budget,
) -> Result<()> {
    let (context, progress) = (budget.context, budget.context.progress);
    let mut expected = None;
    while !search.is_finished() {
        let sizes: Vec<u64> = search.layers.iter().map(|layer| layer.len() as u64).collect();
        if expected.is_none() && search.frontier().len() as u64 >= LEAST_TO_JUDGE {
            let sample = |reversal| sampled::<N>(problem, reversal, search.last_ply());
            expected = search.reversal.as_ref().map(sample);
        }
        // That counts every other ply, and unlike the sample has its mirrors folded already.
        let to_come = (4.0 * extrapolated(&sizes, search.last_ply() - search.ply())).max(expected.unwrap_or_default());
        if is_hopeless(to_come, budget.room() / size_of::<PieceList<N>>() as u64) {
            return Err(budget.out_of_memory());
        }
        progress.begin_level(search.ply() + 1, 1);
        // The allowance covers one ply.
        let pause = |search: &PrunedBfs<N>| journal.save_search_if_due(search, context);
        search.advance(problem, &mut search.frontier().len(), budget, pause)?;
        progress.end_level(Level { ply: search.ply(), count: search.frontier().len() as u64, ..Level::default() });
    }
    if search.reversal.is_some() {
        keep_those_on_lines(search, &problem.heuristic.move_gen, budget)?;
    }
    Ok(())
}

/// The second half of a line is read off the first, so that half may have no dead ends.
fn keep_those_on_lines<const N: usize>(search: &mut PrunedBfs<N>, move_gen: &MoveGen, budget: &Budget) -> Result<()> {
    let mut on_lines: Vec<_> =
        search.frontier().par_iter().filter(|pieces| search.is_on_a_line(move_gen, pieces)).copied().collect();
    for ply in (1..=search.ply()).rev() {
        let layer = &search.layers[ply as usize - 1];
        let mut is_on_a_line = vec![false; layer.len()];
        for batch in on_lines.chunks(1 << 14) {
            budget.context.stop.check()?;
            let places = batch.par_iter().fold(Vec::new, |mut places, pieces| {
                move_gen.steps_back(pieces, ply, |_, before| {
                    places.extend(layer.binary_search(&search.folded(move_gen, before)))
                });
                places
            });
            places.collect::<Vec<_>>().into_iter().flatten().for_each(|place| is_on_a_line[place] = true);
        }
        let earlier = layer.iter().zip(is_on_a_line).filter_map(|(&pieces, is_on)| is_on.then_some(pieces)).collect();
        search.layers[ply as usize] = std::mem::replace(&mut on_lines, earlier);
    }
    Ok(())
}

impl<const N: usize> Layers for BoundLayers<N> {
    type State = PieceList<N>;

    fn plies(&self) -> u32 {
        self.search.plies
    }

    fn goals(&self) -> Vec<PieceList<N>> {
        let Self { move_gen, search } = self;
        if let Some(reversal) = &search.reversal {
            return vec![reversal.image(move_gen, &move_gen.start())];
        }
        let goals = search.frontier().iter().filter(|pieces| move_gen.is_goal(pieces));
        let mut goals: Vec<_> = goals.flat_map(|&pieces| search.unfolded(move_gen, pieces)).collect();
        goals.sort_by_cached_key(|pieces| move_gen.position(pieces));
        goals.dedup();
        goals
    }

    fn bytes(&self) -> u64 {
        self.search.bytes()
    }

    fn encoding(&self) -> Option<(Method, String)> {
        Some((Method::Bound, String::new()))
    }

    fn words(pieces: &PieceList<N>) -> Vec<u64> {
        pieces.squares().as_chunks().0.iter().map(|word| u64::from_le_bytes(*word)).collect()
    }

    fn state(words: &[u64]) -> Option<PieceList<N>> {
        (words.len() == N).then(|| PieceList::new(words.iter().flat_map(|word| word.to_le_bytes())))
    }

    fn steps_back(&self, ply: u32, pieces: &PieceList<N>) -> Result<Vec<(Move, PieceList<N>)>> {
        let (Self { move_gen, search }, mut steps) = (self, Vec::new());
        move_gen.steps_back(pieces, ply, |step, before| {
            let is_on_a_line = match search.reversal.as_ref().filter(|_| ply > search.last_ply()) {
                Some(reversal) => search.has(move_gen, search.plies - (ply - 1), &reversal.image(move_gen, &before)),
                None => search.has(move_gen, ply - 1, &before),
            };
            steps.extend(is_on_a_line.then_some((step, before)));
        });
        Ok(steps)
    }
}
