//! Non-attacking rooks on a square board, one in every row and file, counted and listed up to symmetry.

pub(crate) mod burnside;
pub(crate) mod enumerate;
mod placement;
mod property;
mod selection;
#[cfg(test)]
mod tests;

use num_bigint::BigUint;
use rookswap::{Board, Error, Result};

pub(crate) use placement::{Placement, SquareSymmetry, SymmetryGroup};
pub(crate) use property::{Feature, Property};
pub(crate) use selection::Selection;

pub(crate) const MAX_SIDE: usize = Board::MAX_SIDE;

pub(crate) fn check_side(side: usize) -> Result<()> {
    if side > MAX_SIDE {
        return Err(Error::input(format!("side {side} is too large: the limit for placements is {MAX_SIDE}")));
    }
    Ok(())
}

/// The placements of one side, counted in six ways.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Totals {
    pub(crate) total: BigUint,
    pub(crate) up_to_rotation: BigUint,
    pub(crate) up_to_symmetry: BigUint,
    /// Placements that a half turn leaves unchanged.
    pub(crate) half_turn: BigUint,
    /// Placements that a quarter turn leaves unchanged.
    pub(crate) quarter_turn: BigUint,
    /// Placements that the reflection in one given diagonal leaves unchanged.
    pub(crate) diagonal: BigUint,
}

impl Totals {
    pub(crate) const NAMES: [&str; 6] =
        ["total", "up_to_rotation", "up_to_symmetry", "half_turn", "quarter_turn", "diagonal"];

    /// In the order of [`Self::NAMES`].
    pub(crate) fn values(&self) -> [&BigUint; 6] {
        [&self.total, &self.up_to_rotation, &self.up_to_symmetry, &self.half_turn, &self.quarter_turn, &self.diagonal]
    }
}

/// Returns the counts if both methods found the same ones.
pub(crate) fn agreed(side: usize, by_burnside: Totals, enumerated: &Totals) -> Result<Totals> {
    for ((name, one), other) in Totals::NAMES.iter().zip(by_burnside.values()).zip(enumerated.values()) {
        if one != other {
            return Err(Error::Contradiction(format!(
                "side {side}: {name} is {one} by Burnside's lemma, but {other} by enumeration"
            )));
        }
    }
    Ok(by_burnside)
}
