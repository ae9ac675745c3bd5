//! Estimates the size of a complete search from random walks through it, after Knuth.
//!
//! A walk's weight is multiplied by the children that it chose among, and divided by the parents that could have led
//! to its choice. The mean weight at a ply is then about that layer's size. Parents are counted by the bounds, which
//! let too many through, so the estimate errs low.

use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::expand::Quest;
use crate::solvers::bound::arena::Spots;
use crate::solvers::bound::guide::Scout;
use crate::solvers::bound::symmetry::Reflection;

const WALKS: u64 = 512;

/// About how many positions the first `plies` layers have, with no mirror folded.
pub(super) fn positions<const N: usize>(quest: Quest, reversal: &Reflection, plies: u32) -> f64 {
    let arena = &quest.guide.arena;
    let walk = |scout: &mut Scout, seed: u64| {
        let (mut spots, mut weight, mut sum) = (arena.start::<N>(), 1.0, 0.0);
        for ply in 0..plies {
            let (mut children, mut parents) = (Vec::<Spots<N>>::new(), 0);
            scout.hopefuls(&spots, ply, quest.end, |child, _| children.push(child));
            let Some(choice) = xxh3_64_with_seed(spots.squares(), seed).checked_rem(children.len() as u64) else {
                break;
            };
            spots = children[choice as usize];
            scout.hopefuls(&reversal.image(arena, &spots), quest.end - ply - 1, quest.end, |_, _| parents += 1);
            weight *= children.len() as f64 / f64::from(parents.max(1));
            sum += weight;
        }
        sum
    };
    let sums: Vec<f64> =
        (0..WALKS).into_par_iter().map_init(|| Scout::new(quest.guide, quest.corridors), walk).collect();
    sums.iter().sum::<f64>() / WALKS as f64
}
