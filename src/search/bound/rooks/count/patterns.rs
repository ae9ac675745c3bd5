//! Positions without the rows of their rooks in the middle, and the moves between them.
//!
//! Every line is a walk through patterns. A walk need not be a line: `rows` counts the ways to make it one.

use super::columns::{Column, ColumnPatterns, MIDDLE, Place};
use super::rows::MAX_ROOKS;
use crate::puzzle::Rule;

/// A board with more columns can have more rooks in the middle than `rows` holds.
const MAX_COLS: usize = MAX_ROOKS - 1;

/// The columns from the left, and then zeros.
pub(super) type Pattern = [Column; MAX_COLS];

/// A move, with the column and the place at each end. `to` is a place in the pattern that follows.
#[derive(Clone, Copy)]
pub(super) struct Step {
    pub(super) from: (usize, Place),
    pub(super) to: (usize, Place),
}

/// A symmetry of the start, the goal and the rule.
#[derive(Clone, Copy)]
pub(super) struct Symmetry {
    pub(super) is_mirrored: bool,
    /// Upside down, with the colours exchanged.
    pub(super) is_flipped: bool,
}

pub(super) struct Patterns {
    pub(super) columns: ColumnPatterns,
    pub(super) cols: usize,
    pub(super) middle_rows: usize,
    pub(super) rule: Rule,
    pub(super) plies: u32,
}

impl Patterns {
    pub(super) fn new(middle_rows: usize, cols: usize, rule: Rule, plies: u32) -> Self {
        // Every other column is charged at least 2, and each charge puts at most one rook in the middle.
        let most_charged = plies as usize + 2 - 4 * cols;
        Self { columns: ColumnPatterns::new(middle_rows.min(most_charged)), cols, middle_rows, rule, plies }
    }

    pub(super) fn start(&self) -> Pattern {
        std::array::from_fn(|col| if col < self.cols { self.columns.start } else { 0 })
    }

    /// The same for every order of the columns.
    pub(super) fn sorted(&self, mut pattern: Pattern) -> Pattern {
        pattern[..self.cols].sort_unstable();
        pattern
    }

    /// The least image of a pattern, and the symmetry that gives it.
    pub(super) fn folded(&self, pattern: Pattern) -> (Pattern, Symmetry) {
        let mut least = (pattern, Symmetry { is_mirrored: false, is_flipped: false });
        let others = [(true, false), (false, true), (true, true)];
        for &(is_mirrored, is_flipped) in &others[..if self.rule == Rule::Free { 3 } else { 1 }] {
            let mut image = pattern;
            if is_mirrored {
                image[..self.cols].reverse();
            }
            if is_flipped {
                image[..self.cols].iter_mut().for_each(|column| *column = self.columns[*column].flipped);
            }
            if image < least.0 {
                least = (image, Symmetry { is_mirrored, is_flipped });
            }
        }
        least
    }

    /// Visits each move after `ply` plies that the column bound lets through. Unless `is_ordered`, no column is in the
    /// way of a sideways move.
    pub(super) fn steps(&self, pattern: &Pattern, ply: u32, is_ordered: bool, mut visit: impl FnMut(Step, Pattern)) {
        let left = |column: Column| self.columns[column].moves_left;
        let total: u32 = pattern[..self.cols].iter().map(|&column| left(column)).sum();
        let with = |mut pattern: Pattern, col: usize, column| {
            pattern[col] = column;
            pattern
        };
        for (col, &column) in pattern[..self.cols].iter().enumerate() {
            let elsewhere = total - left(column);
            for side in self.rule.movers(ply).iter().map(|&side| side as usize) {
                for &(from, to, moved) in &self.columns[column].moves[side] {
                    if ply + elsewhere + left(moved) < self.plies {
                        visit(Step { from: (col, from), to: (col, to) }, with(*pattern, col, moved));
                    }
                }
                for &(from, without) in &self.columns[column].exits[side] {
                    let room = if from.band == MIDDLE { self.middle_rows } else { 1 };
                    let is_open = |&other: &usize| !is_ordered || self.columns[pattern[other]].rooks[from.band] < room;
                    for other in (0..col).rev().take_while(is_open).chain((col + 1..self.cols).take_while(is_open)) {
                        let rest = elsewhere + left(without) - left(pattern[other]);
                        for &(to, entered) in &self.columns[pattern[other]].entries[side][from.band] {
                            if ply + rest + left(entered) < self.plies {
                                let next = with(with(*pattern, col, without), other, entered);
                                visit(Step { from: (col, from), to: (other, to) }, next);
                            }
                        }
                    }
                }
            }
        }
    }

    /// How many rooks the columns left of `col` have in the middle.
    pub(super) fn middle_rooks(&self, pattern: &Pattern, col: usize) -> usize {
        pattern[..col].iter().map(|&column| self.columns[column].rooks[MIDDLE]).sum()
    }
}
