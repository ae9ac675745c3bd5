//! The textbook census of a sliding puzzle: a dense rank, bit arrays and rayon, one position at a time. It uses nothing
//! of the library.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Instant;

use rayon::prelude::*;

use crate::baseline::{Timing, at_full_speed, bits, check};

const TILES: usize = 11;
/// Half of the orders of the tiles: the gap's square fixes their parity.
const ORDERS: usize = 19_958_400;

/// The Lehmer code, without the digit that the parity gives.
#[inline(always)]
fn rank(tiles: &[u8; TILES]) -> usize {
    let (mut rank, mut used) = (0, 0u32);
    for (place, &tile) in tiles[..TILES - 2].iter().enumerate() {
        rank = rank * (TILES - place) + (u32::from(tile) - (used & ((1 << tile) - 1)).count_ones()) as usize;
        used |= 1 << tile;
    }
    rank
}

#[inline(always)]
fn unrank(mut rank: usize, parity: usize) -> [u8; TILES] {
    let mut digits = [0; TILES];
    for place in (0..TILES - 2).rev() {
        (digits[place], rank) = (rank % (TILES - place), rank / (TILES - place));
    }
    digits[TILES - 2] = (digits.iter().sum::<usize>() + parity) % 2;
    // The tiles that are left, four bits each.
    let mut left = 0xa98_7654_3210u64;
    digits.map(|digit| {
        let (below, tile) = ((1 << (4 * digit)) - 1, left >> (4 * digit) & 15);
        left = left & below | left >> 4 & !below;
        tile as u8
    })
}

/// On twelve squares in rows of `COLS`, from the gap in a corner.
pub fn search<const COLS: usize>() -> Timing {
    check();
    let (started, words) = (Instant::now(), (TILES + 1) * ORDERS / 64);
    let (mut reached, mut frontier) = (vec![0u64; words], vec![0u64; words]);
    let mut next: Vec<_> = (0..words).map(|word| AtomicU64::new((word == TILES * ORDERS / 64).into())).collect();
    let mut counts = Vec::new();
    loop {
        let count = crate::baseline::take_new(&mut next, &mut reached, &mut frontier);
        if count == 0 {
            return Timing { counts, seconds: started.elapsed().as_secs_f64() };
        }
        counts.push(count);
        let mark = |index: usize| {
            if (reached[index / 64] | next[index / 64].load(Relaxed)) >> (index % 64) & 1 == 0 {
                next[index / 64].fetch_or(1 << (index % 64), Relaxed);
            }
        };
        frontier.par_chunks(1024).enumerate().for_each(|(task, words)| {
            at_full_speed(
                #[inline(always)]
                || {
                    for (word, &members) in (task * 1024..).zip(words) {
                        for index in bits(members).map(|bit| 64 * word + bit as usize) {
                            let gap = index / ORDERS;
                            (!gap.is_multiple_of(COLS)).then(|| mark(index - ORDERS));
                            (gap % COLS < COLS - 1).then(|| mark(index + ORDERS));
                            let tiles = unrank(index % ORDERS, (TILES - gap) / COLS * (COLS - 1));
                            if gap >= COLS {
                                let mut tiles = tiles;
                                tiles[gap - COLS..gap].rotate_left(1);
                                mark((gap - COLS) * ORDERS + rank(&tiles));
                            }
                            if gap + COLS <= TILES {
                                let mut tiles = tiles;
                                tiles[gap..gap + COLS].rotate_right(1);
                                mark((gap + COLS) * ORDERS + rank(&tiles));
                            }
                        }
                    }
                },
            );
        });
    }
}
