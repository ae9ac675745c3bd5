//! All shortest lines: the positions of a complete search at the shortest length.

use rayon::prelude::*;

use super::budget::Budget;
use super::expand::Problem;
use super::forecast::{LEAST_TO_JUDGE, extrapolated, is_hopeless, sampled};
use super::pruned_bfs::PrunedBfs;
use crate::error::Result;
use crate::puzzle::Move;
use crate::search::bound::move_gen::{MoveGen, PieceList};
use crate::search::lines::Layers;
use crate::system::control::Level;

pub(super) struct BoundLayers<const N: usize> {
    move_gen: MoveGen,
    /// With a reversal, only the positions that are on lines.
    pruned_bfs: PrunedBfs<N>,
}

impl<const N: usize> BoundLayers<N> {
    /// `problem` ends at the shortest length of its parity.
    pub(super) fn new(problem: Problem, budget: &mut Budget) -> Result<Self> {
        let (move_gen, progress) = (problem.heuristic.move_gen.clone(), budget.context.progress);
        let mut pruned_bfs = PrunedBfs::new(&move_gen, problem.end);
        let mut expected = None;
        while !pruned_bfs.is_finished() {
            let sizes: Vec<u64> = pruned_bfs.layers.iter().map(|layer| layer.len() as u64).collect();
            if expected.is_none() && pruned_bfs.frontier().len() as u64 >= LEAST_TO_JUDGE {
                let sample = |reversal| sampled::<N>(problem, reversal, pruned_bfs.last_ply());
                expected = pruned_bfs.reversal.as_ref().map(sample);
            }
            let to_come =
                extrapolated(&sizes, pruned_bfs.last_ply() - pruned_bfs.ply()).max(expected.unwrap_or_default());
            if is_hopeless(to_come, budget.room() / size_of::<PieceList<N>>() as u64) {
                return Err(budget.out_of_memory());
            }
            progress.begin_level(pruned_bfs.ply() + 1, 1);
            // The allowance covers one ply.
            pruned_bfs.advance(problem, &mut pruned_bfs.frontier().len(), budget, |_| Ok(()))?;
            progress.end_level(Level {
                ply: pruned_bfs.ply(),
                count: pruned_bfs.frontier().len() as u64,
                ..Level::default()
            });
        }
        let mut bound_layers = Self { move_gen, pruned_bfs };
        if bound_layers.pruned_bfs.reversal.is_some() {
            bound_layers.keep_those_on_lines(budget)?;
        }
        Ok(bound_layers)
    }

    /// The second half of a line is read off the first, so that half may have no dead ends.
    fn keep_those_on_lines(&mut self, budget: &Budget) -> Result<()> {
        let Self { move_gen, pruned_bfs } = self;
        let mut on_lines: Vec<_> = pruned_bfs
            .frontier()
            .par_iter()
            .filter(|piece_list| pruned_bfs.is_on_a_line(move_gen, piece_list))
            .copied()
            .collect();
        for ply in (1..=pruned_bfs.ply()).rev() {
            let layer = &pruned_bfs.layers[ply as usize - 1];
            let mut is_on_a_line = vec![false; layer.len()];
            for batch in on_lines.chunks(1 << 14) {
                budget.context.stop.check()?;
                let places = batch.par_iter().fold(Vec::new, |mut places, piece_list| {
                    move_gen.steps_back(piece_list, ply, |_, before| {
                        places.extend(layer.binary_search(&pruned_bfs.folded(move_gen, before)))
                    });
                    places
                });
                places.collect::<Vec<_>>().into_iter().flatten().for_each(|place| is_on_a_line[place] = true);
            }
            let earlier =
                layer.iter().zip(is_on_a_line).filter_map(|(&piece_list, is_on)| is_on.then_some(piece_list)).collect();
            pruned_bfs.layers[ply as usize] = std::mem::replace(&mut on_lines, earlier);
        }
        Ok(())
    }
}

impl<const N: usize> Layers for BoundLayers<N> {
    type State = PieceList<N>;

    fn plies(&self) -> u32 {
        self.pruned_bfs.plies
    }

    fn goals(&self) -> Vec<PieceList<N>> {
        let Self { move_gen, pruned_bfs } = self;
        if let Some(reversal) = &pruned_bfs.reversal {
            return vec![reversal.image(move_gen, &move_gen.start())];
        }
        let goals = pruned_bfs.frontier().iter().filter(|piece_list| move_gen.is_goal(piece_list));
        let mut goals: Vec<_> = goals.flat_map(|&piece_list| pruned_bfs.unfolded(move_gen, piece_list)).collect();
        goals.sort_by_cached_key(|piece_list| move_gen.position(piece_list));
        goals.dedup();
        goals
    }

    fn bytes(&self) -> u64 {
        self.pruned_bfs.bytes()
    }

    fn state_heap_bytes(&self) -> usize {
        0
    }

    fn steps_back(&self, ply: u32, piece_list: &PieceList<N>) -> Result<Vec<(Move, PieceList<N>)>> {
        let (Self { move_gen, pruned_bfs }, mut steps) = (self, Vec::new());
        move_gen.steps_back(piece_list, ply, |step, before| {
            let is_on_a_line = match pruned_bfs.reversal.as_ref().filter(|_| ply > pruned_bfs.last_ply()) {
                Some(reversal) => {
                    pruned_bfs.has(move_gen, pruned_bfs.plies - (ply - 1), &reversal.image(move_gen, &before))
                }
                None => pruned_bfs.has(move_gen, ply - 1, &before),
            };
            steps.extend(is_on_a_line.then_some((step, before)));
        });
        Ok(steps)
    }
}
