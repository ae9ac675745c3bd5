//! The swaps that a set of boards and a list of variants make.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use crate::error::{Error, Result};
use crate::puzzle::{Board, Rule, Swap, Variant};
use crate::table;

pub(crate) struct BoardSet<'a> {
    pub(crate) named: &'a [Board],
    /// Of rows, and of columns.
    pub(crate) ranges: Option<(RangeInclusive<usize>, RangeInclusive<usize>)>,
    pub(crate) published: bool,
}

impl BoardSet<'_> {
    /// Each swap once, in order. A board that is too short for its home rows is an error only if it was named.
    pub(crate) fn swaps(&self, variants: &[Variant], rule: Rule) -> Result<Vec<Swap>> {
        let mut ranged: Vec<Board> = Vec::new();
        if self.published {
            ranged.extend(table::published().rows().map(|row| row.swap.board()));
        }
        if let Some((rows, cols)) = &self.ranges {
            Board::new(*rows.end(), *cols.end())?.check_swap()?;
            for (rows, cols) in rows.clone().flat_map(|rows| cols.clone().map(move |cols| (rows, cols))) {
                ranged.push(Board::new(rows, cols)?);
            }
        }
        let mut swaps = BTreeSet::new();
        for &variant in variants {
            // One row is no board for any swap, so a range that has it is a slip.
            let kept = ranged.iter().filter(|&&board| variant.fits(board) || variant.home_rows == 1);
            for &board in self.named.iter().chain(kept) {
                swaps.insert(Swap::of(variant, board, rule)?);
            }
        }
        match ranged.iter().max().zip(variants.first()).filter(|_| swaps.is_empty()) {
            Some((tallest, variant)) => Err(Error::input(format!(
                "every board is too short for {} home rows a side, which would overlap even on {tallest}",
                variant.home_rows
            ))),
            None => Ok(swaps.into_iter().collect()),
        }
    }
}
