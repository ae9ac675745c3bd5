//! Every kernel that this processor can run, against the same work done one bit at a time.

use super::*;
use crate::ranking::subsets;
use crate::solvers::bfs::chunk::has;

/// Pieces and white pieces, for each kind of stride and for unequal sides.
const SIZES: [(usize, usize, usize); 8] =
    [(4, 2, 1), (8, 4, 2), (10, 5, 4), (11, 5, 8), (12, 6, 16), (14, 7, 56), (13, 11, 2), (16, 8, 208)];

fn kernels() -> impl Iterator<Item = Kernel> {
    KernelName::ALL.into_iter().filter_map(|name| Kernel::named(name).ok())
}

fn random_blocks(rng: &mut fastrand::Rng, blocks: usize, stride: usize, colourings: usize) -> Vec<u64> {
    let used = |word: usize| subsets::first(colourings.saturating_sub(word % stride * 64).min(64));
    (0..blocks * stride).map(|word| rng.u64(..) & rng.u64(..) & used(word)).collect()
}

#[test]
fn a_move_takes_each_colouring_where_a_list_of_pieces_would() {
    let mut rng = fastrand::Rng::with_seed(2);
    for kernel in kernels() {
        for (pieces, white, stride) in SIZES {
            let colourings: Vec<u64> = subsets::all(pieces, white).collect();
            let sieves = Sieve::all(pieces, white, stride, kernel.needs_networks());
            for count in 1..=15 {
                let (to, from, side) = (rng.usize(..pieces), rng.usize(..pieces), rng.usize(..2));
                let pairs: Vec<_> = (0..count).map(|_| Pair { target: rng.u16(..9), source: rng.u16(..9) }).collect();
                let source = random_blocks(&mut rng, 9, stride, colourings.len());
                let mut target = random_blocks(&mut rng, 9, stride, colourings.len());

                let mut expected = target.clone();
                for (rank, colouring) in colourings.iter().enumerate().filter(|(_, c)| *c >> from & 1 != side as u64) {
                    let mut list: Vec<u64> = (0..pieces).map(|piece| colouring >> piece & 1).collect();
                    let moved = list.remove(from);
                    list.insert(to, moved);
                    let image =
                        colourings.binary_search(&list.iter().rev().fold(0, |mask, bit| mask * 2 + bit)).unwrap();
                    for pair in pairs.iter().filter(|pair| has(&source[usize::from(pair.source) * stride..], rank)) {
                        expected[usize::from(pair.target) * stride + image / 64] |= 1 << (image % 64);
                    }
                }

                if to == from {
                    (kernel.slide)(&sieves[to][side].mask, &pairs, &source, &mut target);
                } else {
                    let mut packed = vec![u64::MAX; relocate_scratch(stride)];
                    (kernel.relocate)(
                        (&sieves[to][side], &sieves[from][side]),
                        &pairs,
                        &source,
                        &mut target,
                        &mut packed,
                    );
                }
                assert!(target == expected, "{}: {from} to {to} of {pieces}", kernel.name());
            }
        }
    }
}

#[test]
fn tiles_apply_any_permutation() {
    let mut rng = fastrand::Rng::with_seed(3);
    for kernel in kernels() {
        for (_, _, stride) in SIZES {
            let (bits, blocks) = (64 * stride, rng.u16(1..150));
            let mut origins: Vec<usize> = (0..bits).collect();
            rng.shuffle(&mut origins);
            let word = |bit: usize| bit % 64 * stride + bit / 64;
            let mut table = vec![0; bits];
            (0..bits).for_each(|bit| table[word(bit)] = word(origins[bit]) as u32);

            let mut source = random_blocks(&mut rng, blocks.into(), stride, bits);
            source.chunks_mut(stride).step_by(3).for_each(|block| block.fill(0));
            let mut expected = vec![0; source.len()];
            for (source, target) in source.chunks(stride).zip(expected.chunks_mut(stride).rev()) {
                (0..bits).for_each(|bit| target[bit / 64] |= u64::from(has(source, origins[bit])) << (bit % 64));
            }

            let pairs: Vec<_> = (0..blocks).map(|source| Pair { target: blocks - 1 - source, source }).collect();
            let mut target = vec![0; source.len()];
            (kernel.permute)(&table, &pairs, &mut source, &mut target, &mut vec![u64::MAX; 2 * bits]);
            assert!(target == expected && source.iter().all(|&word| word == 0), "{} {stride}", kernel.name());
        }
    }
}
