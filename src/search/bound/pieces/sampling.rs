//! Estimates the size of a complete search from random walks through it, after Knuth.
//!
//! A walk's weight is multiplied by the children that it chose among, and divided by the parents that could have led
//! to its choice. The mean weight at a ply is then about that layer's size. Parents are counted by the bounds, which
//! let too many through, so the estimate errs low.

use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::expand::Problem;
use crate::search::bound::heuristic::Evaluator;
use crate::search::bound::move_gen::PieceList;
use crate::search::bound::symmetry::Reflection;

const WALKS: u64 = 512;

/// About how many positions the first `plies` layers have, with no mirror folded.
pub(super) fn positions<const N: usize>(problem: Problem, reversal: &Reflection, plies: u32) -> f64 {
    let move_gen = &problem.heuristic.move_gen;
    let walk = |evaluator: &mut Evaluator, seed: u64| {
        let (mut piece_list, mut weight, mut sum) = (move_gen.start::<N>(), 1.0, 0.0);
        for ply in 0..plies {
            let (mut children, mut parents) = (Vec::<PieceList<N>>::new(), 0);
            evaluator.successors_within(&piece_list, ply, problem.end, |child, _| children.push(child));
            let Some(choice) = xxh3_64_with_seed(piece_list.squares(), seed).checked_rem(children.len() as u64) else {
                break;
            };
            piece_list = children[choice as usize];
            evaluator.successors_within(
                &reversal.image(move_gen, &piece_list),
                problem.end - ply - 1,
                problem.end,
                |_, _| parents += 1,
            );
            weight *= children.len() as f64 / f64::from(parents.max(1));
            sum += weight;
        }
        sum
    };
    let sums: Vec<f64> =
        (0..WALKS).into_par_iter().map_init(|| Evaluator::new(problem.heuristic, problem.pattern_dbs), walk).collect();
    sums.iter().sum::<f64>() / WALKS as f64
}
