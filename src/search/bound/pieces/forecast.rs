//! Estimates the size of a complete search, to tell early that it will not fit.

use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::Problem;
use crate::search::bound::heuristic::Evaluator;
use crate::search::bound::move_gen::PieceList;
use crate::search::bound::symmetry::Reflection;

const WALKS: u64 = 512;

/// About how many positions the first `plies` layers have, with no mirror folded, by Knuth's random walks.
///
/// A walk's weight is multiplied by the children that it chose among, and divided by the parents that could have led
/// to its choice. The mean weight at a ply is then about that layer's size. Parents are counted by the bounds, which
/// let too many through, so the estimate errs low.
pub(super) fn sampled<const N: usize>(problem: Problem, reversal: &Reflection, plies: u32) -> f64 {
    let move_gen = &problem.heuristic.move_gen;
    let walk = |evaluator: &mut Evaluator, seed: u64| {
        let (mut pieces, mut weight, mut sum) = (move_gen.start::<N>(), 1.0, 0.0);
        for ply in 0..plies {
            let (mut children, mut parents) = (Vec::<PieceList<N>>::new(), 0);
            evaluator.successors_within(&pieces, ply, problem.end, |child, _| children.push(child));
            let Some(choice) = xxh3_64_with_seed(pieces.squares(), seed).checked_rem(children.len() as u64) else {
                break;
            };
            pieces = children[choice as usize];
            let image = reversal.image(move_gen, &pieces);
            evaluator.successors_within(&image, problem.end - ply - 1, problem.end, |_, _| parents += 1);
            weight *= children.len() as f64 / f64::from(parents.max(1));
            sum += weight;
        }
        sum
    };
    let sums: Vec<f64> =
        (0..WALKS).into_par_iter().map_init(|| Evaluator::new(problem.heuristic, problem.pattern_dbs), walk).collect();
    sums.iter().sum::<f64>() / WALKS as f64
}

/// A search is given up once its layers are heading for this many times the room. Mirrors fold up to four into one.
const HOPELESS: f64 = 10.0;
/// Smaller layers say too little about those to come.
pub(super) const LEAST_TO_JUDGE: u64 = 50_000;

/// Whether so many positions are far more than there is `room` for.
pub(crate) fn is_hopeless(expected: f64, room: u64) -> bool {
    expected > HOPELESS * room as f64
}

/// The positions that follow layers of these sizes within `plies` more plies, if their growth goes on slowing at its
/// present rate. Growth is taken over two plies, since the sides may differ.
pub(crate) fn extrapolated(sizes: &[u64], plies: u32) -> f64 {
    let &[.., first, _, second, _, last @ (LEAST_TO_JUDGE..)] = sizes else { return 0.0 };
    let (mut size, mut growth) = (last as f64, last as f64 / second as f64);
    let slowing = (growth * first as f64 / second as f64).min(1.0);
    let to_come = (0..plies / 2).map(|_| {
        growth *= slowing;
        size *= growth;
        size
    });
    to_come.sum()
}
