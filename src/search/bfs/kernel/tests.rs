//! Every kernel that this processor can run, against the same work done one bit at a time.

use std::io::Write;

use super::blocks::has;
use super::*;
use crate::ranking::subsets;

/// Pieces and white pieces, for each kind of stride and for unequal sides.
const SIZES: [(usize, usize, usize); 8] =
    [(4, 2, 1), (8, 4, 2), (10, 5, 4), (11, 5, 8), (12, 6, 16), (14, 7, 56), (13, 11, 2), (16, 8, 208)];

/// Written past the test harness's capture, so that a kernel which was not run shows as such.
pub(crate) fn kernels() -> impl Iterator<Item = CompiledKernel> {
    Kernel::ALL.into_iter().filter_map(|name| {
        let test = std::thread::current().name().unwrap_or_default().to_owned();
        CompiledKernel::named(name)
            .inspect_err(|cause| _ = writeln!(std::io::stderr(), "skipped in {test}: {cause}"))
            .ok()
    })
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
                    let both = (&sieves[to][side], &sieves[from][side]);
                    (kernel.relocate)(both, &pairs, &source, &mut target, &mut packed);
                }
                assert!(target == expected, "{}: {from} to {to} of {pieces}", kernel.name);
            }
        }
    }
}

#[test]
fn stacks_apply_any_permutation() {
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
            assert!(target == expected && source.iter().all(|&word| word == 0), "{} {stride}", kernel.name);
        }
    }
}

/// A chunk with random marks, some of whose blocks are empty or nearly full.
fn random_chunk(rng: &mut fastrand::Rng, blocks: usize, full_block: &[u64], colourings: usize) -> [Vec<u64>; 4] {
    let mut words = random_blocks(rng, blocks, full_block.len(), colourings);
    for block in words.chunks_mut(full_block.len()) {
        match rng.u8(..4) {
            0 => block.fill(0),
            1 => (0..block.len()).for_each(|word| block[word] = full_block[word] & !u64::from(word == 0)),
            _ => {}
        }
    }
    [vec![0], random_blocks(rng, 1, blocks.div_ceil(64), blocks), vec![0; blocks.div_ceil(64)], words]
}

#[test]
fn merging_adds_counts_and_marks_bit_by_bit() {
    let mut rng = fastrand::Rng::with_seed(4);
    for (kernel, (pieces, white, stride)) in kernels().flat_map(|kernel| SIZES.map(|size| (kernel, size))) {
        let (colourings, count) = (subsets::all(pieces, white).count(), rng.usize(1..100));
        let full_block = Sieve::full_block(&Sieve::all(pieces, white, stride, false));
        let [mut totals, mut changed, mut full, mut blocks] = random_chunk(&mut rng, count, &full_block, colourings);
        let [.., mut gathered] = random_chunk(&mut rng, count, &full_block, colourings);
        let (before, added, was_changed) = (blocks.clone(), gathered.clone(), changed.clone());
        let mut chunk = Chunk { totals: &mut totals[..], changed: &mut changed, full: &mut full, blocks: &mut blocks };
        let gained = (kernel.merge)(&full_block, &mut gathered, &mut chunk);
        let mut expected = [0; 3];
        for block in 0..count {
            let bits = |words: &[u64]| -> Vec<bool> {
                (0..64 * stride).map(|bit| has(&words[block * stride..], bit)).collect()
            };
            let after: Vec<bool> = bits(&before).into_iter().zip(bits(&added)).map(|(a, b)| a || b).collect();
            let ones = |bits: &[bool]| bits.iter().filter(|&&bit| bit).count();
            let (gain, is_full) = (ones(&after) - ones(&bits(&before)), ones(&after) == colourings);
            let is_changed = gain > 0 || has(&was_changed, block);
            assert_eq!(
                (bits(chunk.blocks), has(chunk.changed, block), has(chunk.full, block)),
                (after.clone(), is_changed, is_full)
            );
            assert_eq!((kernel.ones)(&chunk.blocks[block * stride..][..stride]), ones(&after) as u64);
            expected = [expected[0] + gain, expected[1] + usize::from(is_changed), expected[2] + usize::from(is_full)];
        }
        let found = [gained as usize, chunk.changed_blocks(), chunk.full_blocks()];
        assert_eq!(found, expected, "{} {stride}", kernel.name);
        assert!(gathered.iter().all(|&word| word == 0));
    }
}

#[test]
fn opposites_are_found_in_changed_blocks_only() {
    let mut rng = fastrand::Rng::with_seed(5);
    for (kernel, (pieces, white, stride)) in kernels().flat_map(|kernel| SIZES.map(|size| (kernel, size))) {
        let colourings: Vec<u64> = subsets::all(pieces, white).collect();
        for _ in (0..40).filter(|_| pieces == 2 * white) {
            let first = rng.usize(..colourings.len());
            let opposite = colourings.binary_search(&(subsets::first(pieces) ^ colourings[first])).unwrap();
            let second = if rng.bool() { opposite } else { rng.usize(..colourings.len()) };
            let (mut blocks, mut changed, places) =
                (vec![0; 2 * stride], [rng.u64(..4)], [rng.usize(..2), rng.usize(..2)]);
            for (place, bit) in places.into_iter().zip([first, second]) {
                blocks[place * stride + bit / 64] |= 1 << (bit % 64);
            }
            let expected = second == opposite && places[0] == places[1] && has(&changed, places[0]);
            let chunk = Chunk { totals: &mut [0][..], changed: &mut changed, full: &mut [0], blocks: &mut blocks };
            assert_eq!(
                (kernel.holds_opposites)(stride, colourings.len(), &chunk),
                expected,
                "{} {stride}",
                kernel.name
            );
        }
    }
}

#[test]
fn sifting_keeps_the_pairs_that_can_add_something() {
    let mut rng = fastrand::Rng::with_seed(6);
    for kernel in kernels() {
        let [changed, full] = [(); 2].map(|()| (0..128).map(|_| rng.bool()).collect::<Vec<_>>());
        let words = |bits: &[bool]| -> Vec<u64> {
            bits.chunks(64).map(|bits| bits.iter().rev().fold(0, |word, &bit| 2 * word + u64::from(bit))).collect()
        };
        let pairs: Vec<_> = (0..200).map(|_| Pair { target: rng.u16(..128), source: rng.u16(..128) }).collect();
        let mut kept = [Pair::default(); 200];
        let count = (kernel.sift)(&pairs, &words(&changed), &words(&full), &mut kept);
        let expected = pairs.iter().filter(|pair| changed[usize::from(pair.source)] && !full[usize::from(pair.target)]);
        assert!(expected.eq(&kept[..count]));
    }
}
