//! The textbook search that speeds are quoted against: dense ranks, bit arrays and rayon, with table-driven ranks
//! and moves, one configuration at a time. It uses nothing of the library.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Instant;

use rayon::prelude::*;

pub struct Timing {
    pub counts: Vec<u64>,

    pub seconds: f64,
}

/// Masks are ranked in two halves of at most 16 squares.
struct Tables {
    half: u32,
    whites: Vec<u32>,
    /// Numbered by the squares that white leaves free.
    blacks: Vec<u32>,
    low_ranks: Vec<u32>,
    /// The pieces not in the high half are in the low one, so this needs no second index.
    high_ranks: Vec<u32>,
    /// For each square, its row and then its column.
    lines: Vec<[Line; 2]>,
}

struct Line {
    squares: u32,
    /// By the occupied squares of the line.
    targets: [u32; 256],
}

pub fn bits(mut mask: u64) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let bit = (mask != 0).then(|| mask.trailing_zeros());
        mask &= mask.wrapping_sub(1);
        bit
    })
}

fn choose(n: u32, k: u32) -> u64 {
    (0..u64::from(k)).fold(1, |product, i| product * u64::from(n).saturating_sub(i) / (i + 1))
}

fn subsets(n: u32, k: u32) -> Vec<u32> {
    if k == 0 {
        return vec![0];
    }
    (k - 1..n).flat_map(|top| subsets(top, k - 1).into_iter().map(move |rest| rest | 1 << top)).collect()
}

impl Line {
    fn new(squares: &[u32], place: usize) -> Self {
        let targets = |occupied: usize| {
            let is_free = |at: &usize| occupied >> at & 1 == 0;
            let reached = (0..place).rev().take_while(is_free).chain((place + 1..squares.len()).take_while(is_free));
            reached.map(|at| 1 << squares[at]).sum()
        };
        Self { squares: squares.iter().map(|square| 1 << square).sum(), targets: std::array::from_fn(targets) }
    }
}

impl Tables {
    fn new(rows: u32, cols: u32) -> Self {
        let (squares, half) = (rows * cols, (rows * cols).div_ceil(2));
        assert!(squares <= 32 && rows.max(cols) <= 8, "the baseline takes boards of at most 32 squares and side 8");
        let ranks = |offset: u32, below: &dyn Fn(u64) -> u32| {
            let rank = |mask| bits(mask).zip(below(mask) + 1..).map(|(bit, k)| choose(offset + bit, k)).sum::<u64>();
            (0..1 << half).map(|mask| rank(mask) as u32).collect()
        };
        let lines = |square: u32| {
            let row: Vec<u32> = (0..cols).map(|col| square / cols * cols + col).collect();
            let column: Vec<u32> = (0..rows).map(|row| row * cols + square % cols).collect();
            [Line::new(&row, (square % cols) as usize), Line::new(&column, (square / cols) as usize)]
        };
        Self {
            half,
            whites: subsets(squares, cols),
            blacks: subsets(squares - cols, cols),
            low_ranks: ranks(0, &|_| 0),
            high_ranks: ranks(half, &|mask| cols.saturating_sub(mask.count_ones())),
            lines: (0..squares).map(lines).collect(),
        }
    }

    #[inline(always)]
    fn rank(&self, mask: u32) -> usize {
        (self.low_ranks[(mask & ((1 << self.half) - 1)) as usize] + self.high_ranks[(mask >> self.half) as usize])
            as usize
    }

    #[inline(always)]
    fn index(&self, white: u32, black: u32) -> usize {
        self.rank(white) * self.blacks.len() + self.rank(pack(black, !white))
    }

    /// Marks in `next` every position that one move leads to.
    #[inline(always)]
    fn expand(&self, index: usize, white_moves: bool, next: &[AtomicU64]) {
        let white = self.whites[index / self.blacks.len()];
        let black = spread(self.blacks[index % self.blacks.len()], !white);
        for from in bits(if white_moves { white } else { black }.into()) {
            let along = |line: &Line| line.targets[usize::from(pack(white | black, line.squares) as u8)];
            let [row, column] = &self.lines[from as usize];
            for step in bits((along(row) | along(column)).into()).map(|to| 1 << from | 1 << to) {
                let index = if white_moves { self.index(white ^ step, black) } else { self.index(white, black ^ step) };
                let (word, bit) = (&next[index / 64], 1 << (index % 64));
                if word.load(Relaxed) & bit == 0 {
                    word.fetch_or(bit, Relaxed);
                }
            }
        }
    }
}

#[cfg(target_arch = "x86_64")]
#[expect(unsafe_code, reason = "the baseline's CPU-specific kernel")]
mod cpu {
    use std::arch::x86_64::{_pdep_u32, _pext_u32};

    pub fn check() {
        assert!(is_x86_feature_detected!("bmi2") && is_x86_feature_detected!("bmi1"), "the baseline needs BMI2");
    }

    #[inline(always)]
    pub fn pack(bits: u32, mask: u32) -> u32 {
        // SAFETY: `search` calls `check` first.
        unsafe { _pext_u32(bits, mask) }
    }

    #[inline(always)]
    pub fn spread(bits: u32, mask: u32) -> u32 {
        // SAFETY: `search` calls `check` first.
        unsafe { _pdep_u32(bits, mask) }
    }

    pub fn at_full_speed(work: impl FnOnce()) {
        #[target_feature(enable = "bmi1,bmi2,popcnt")]
        fn run(work: impl FnOnce()) {
            work();
        }
        // SAFETY: `search` calls `check` first.
        unsafe { run(work) }
    }
}

/// Much slower, so ratios measured on other processors flatter the product.
#[cfg(not(target_arch = "x86_64"))]
mod cpu {
    pub fn check() {}

    pub fn pack(bits: u32, mask: u32) -> u32 {
        super::bits((bits & mask).into()).map(|bit| 1 << (mask & ((1 << bit) - 1)).count_ones()).sum()
    }

    pub fn spread(bits: u32, mask: u32) -> u32 {
        super::bits(mask.into()).enumerate().map(|(place, bit)| (bits >> place & 1) << bit).sum()
    }

    pub fn at_full_speed(work: impl FnOnce()) {
        work();
    }
}

pub use cpu::{at_full_speed, check};
use cpu::{pack, spread};

const TASK_WORDS: usize = 1024;

/// Makes the frontier of what `next` has that is not yet reached, and counts it.
pub fn take_new(next: &mut [AtomicU64], reached: &mut [u64], frontier: &mut [u64]) -> u64 {
    let advance = |((next, reached), frontier): ((&mut AtomicU64, &mut u64), &mut u64)| {
        *frontier = std::mem::take(next.get_mut()) & !*reached;
        *reached |= *frontier;
        u64::from(frontier.count_ones())
    };
    next.par_iter_mut().zip(reached).zip(frontier).with_min_len(TASK_WORDS).map(advance).sum()
}

/// A census under the alternating rule.
pub fn search(rows: u32, cols: u32) -> Timing {
    check();
    let started = Instant::now();
    let tables = Tables::new(rows, cols);
    let words = (tables.whites.len() * tables.blacks.len()).div_ceil(64);
    let (mut reached, mut frontier) = ([vec![0u64; words], vec![0u64; words]], vec![0u64; words]);
    let mut next: Vec<AtomicU64> = (0..words).map(|_| AtomicU64::new(0)).collect();
    let bottom = (1 << cols) - 1;
    let top = bottom << ((rows - 1) * cols);
    let start = tables.index(bottom, top);
    *next[start / 64].get_mut() = 1 << (start % 64);

    let mut counts = Vec::new();
    loop {
        let side = counts.len() % 2;
        let count = take_new(&mut next, &mut reached[side], &mut frontier);
        if count == 0 {
            return Timing { counts, seconds: started.elapsed().as_secs_f64() };
        }
        counts.push(count);

        frontier.par_chunks(TASK_WORDS).enumerate().for_each(|(task, words)| {
            at_full_speed(
                #[inline(always)]
                || {
                    for (word, &members) in (task * TASK_WORDS..).zip(words) {
                        for bit in bits(members) {
                            tables.expand(word * 64 + bit as usize, side == 0, &next);
                        }
                    }
                },
            );
        });
    }
}
