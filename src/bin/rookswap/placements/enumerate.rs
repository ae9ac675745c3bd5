//! Counting by looking at every placement. It uses no formula, so it checks Burnside's lemma.
//!
//! A placement packs into a word, four bits for each file with file `a` highest, so that words compare as placements
//! do. A rook adds a fixed amount to the word of each image, and a class is counted at its least member.

use std::array;
use std::sync::atomic::{AtomicU64, Ordering};

use rayon::prelude::*;
use rookswap::{Error, Result, Square};

use super::{SquareSymmetry, Totals};
use crate::run::Run;

pub(crate) const MAX_SIDE: usize = 14;

/// A task fills this many files in every way: 9! placements take milliseconds, so a stop is seen at once.
const FILES_PER_TASK: usize = 9;

/// With fewer tasks than this, a side is done in seconds and needs no progress lines.
const TASKS_WORTH_REPORTING: u64 = 10_000;

/// The packed images under [`SquareSymmetry::ALL`], in its order.
type Images = [u64; 8];

pub(crate) fn check_side(side: usize) -> Result<()> {
    if side > MAX_SIDE {
        return Err(Error::input(format!(
            "side {side} is too large to enumerate: the limit is {MAX_SIDE}; use --method burnside"
        )));
    }
    Ok(())
}

pub(crate) fn count(side: usize, run: &Run) -> Result<Totals> {
    count_in_tasks(side, side.saturating_sub(FILES_PER_TASK), run)
}

/// Makes one task of each way to fill the first `prefix_files` files.
pub(super) fn count_in_tasks(side: usize, prefix_files: usize, run: &Run) -> Result<Totals> {
    check_side(side)?;
    let walk = Walk::new(side);
    let tasks: u64 = (0..prefix_files).map(|file| (side - file) as u64).product();
    let finished = AtomicU64::new(0);
    let run_task = |rank| {
        run.cancel.check()?;
        let mut seen = Seen::default();
        let (images, free_rows) = walk.unrank(rank, prefix_files);
        walk.complete(&images, free_rows, prefix_files, &mut seen);
        let done = finished.fetch_add(1, Ordering::Relaxed) + 1;
        if tasks >= TASKS_WORTH_REPORTING && done * 10 / tasks != (done - 1) * 10 / tasks {
            run.reporter.note(&format!("side {side}: {}% enumerated", done * 100 / tasks));
        }
        Ok::<_, Error>(seen)
    };
    let seen = (0..tasks).into_par_iter().map(run_task).try_reduce(Seen::default, |one, other| Ok(one.plus(other)))?;
    let [total, up_to_rotation, up_to_symmetry, half_turn, quarter_turn, diagonal] = seen.0.map(Into::into);
    Ok(Totals { total, up_to_rotation, up_to_symmetry, half_turn, quarter_turn, diagonal })
}

/// Running counts, in the order of [`Counts::NAMES`].
#[derive(Clone, Copy, Default)]
struct Seen([u64; 6]);

impl Seen {
    fn of(images: Images) -> Self {
        let [own, half, quarter, three_quarters, rising, falling, left_right, top_bottom] = images;
        let least_rotation = own <= half.min(quarter).min(three_quarters);
        let least_of_all = least_rotation && own <= rising.min(falling).min(left_right).min(top_bottom);
        Self([true, least_rotation, least_of_all, own == half, own == quarter, own == rising].map(u64::from))
    }

    fn plus(self, other: Self) -> Self {
        Self(array::from_fn(|at| self.0[at] + other.0[at]))
    }
}

struct Walk {
    side: usize,
    /// What a rook adds to each image, by file and row.
    shares: [[Images; 16]; 16],
}

impl Walk {
    fn new(side: usize) -> Self {
        let mut shares = [[Images::default(); 16]; 16];
        for (file, row) in (0..side).flat_map(|file| (0..side).map(move |row| (file, row))) {
            shares[file][row] = SquareSymmetry::ALL.map(|symmetry| {
                let image = symmetry.apply(Square::new(row, file), side);
                (image.row() as u64) << (4 * (side - 1 - image.col()))
            });
        }
        Self { side, shares }
    }

    fn with_rook(&self, images: &Images, file: usize, row: u32) -> Images {
        let share = &self.shares[file % 16][row as usize % 16];
        array::from_fn(|at| images[at] | share[at])
    }

    /// The filling of the first `files` files that has this rank, and the rows that it leaves free.
    /// The rank's digits, in the bases n, n−1 and so on, each pick one of the rows still free.
    fn unrank(&self, mut rank: u64, files: usize) -> (Images, u32) {
        let (mut images, mut free_rows) = (Images::default(), (1u32 << self.side) - 1);
        for file in 0..files {
            let base = (self.side - file) as u64;
            let row = (0..rank % base).fold(free_rows, |rows, _| rows & (rows - 1)).trailing_zeros();
            rank /= base;
            images = self.with_rook(&images, file, row);
            free_rows ^= 1 << row;
        }
        (images, free_rows)
    }

    /// Counts every way to put `free_rows` into the files from `file` on, of which there are as many.
    fn complete(&self, images: &Images, free_rows: u32, file: usize, seen: &mut Seen) {
        match self.side - file {
            0 => *seen = seen.plus(Seen::of(*images)),
            // Nearly all calls would be for the last three files, so their six orders are written out.
            3 => {
                let (low, high) = (free_rows.trailing_zeros(), free_rows.ilog2());
                let middle = (free_rows & (free_rows - 1)).trailing_zeros();
                for (first, one, other) in [(low, middle, high), (middle, low, high), (high, low, middle)] {
                    let images = self.with_rook(images, file, first);
                    for (second, third) in [(one, other), (other, one)] {
                        let images = self.with_rook(&self.with_rook(&images, file + 1, second), file + 2, third);
                        *seen = seen.plus(Seen::of(images));
                    }
                }
            }
            _ => {
                let mut rows = free_rows;
                while rows != 0 {
                    let row = rows.trailing_zeros();
                    rows &= rows - 1;
                    self.complete(&self.with_rook(images, file, row), free_rows ^ 1 << row, file + 1, seen);
                }
            }
        }
    }
}
