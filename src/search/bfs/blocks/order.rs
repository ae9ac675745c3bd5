//! What follows for the order of the pieces when squares are numbered by rows.

use crate::ranking::binomial;
use crate::ranking::subsets::first;
use crate::search::bfs::masks::{MaskGraph, Symmetry};

impl MaskGraph {
    pub(super) fn colourings(&self) -> u64 {
        binomial(self.pieces, self.white)
    }

    /// Has a meaning only where the holes are symmetric.
    pub(super) fn mirrored(&self, mask: u64) -> u64 {
        self.image(Symmetry::Mirror, mask)
    }

    /// Has a meaning only where the holes are symmetric.
    pub(super) fn rotated_180(&self, mask: u64) -> u64 {
        mask.reverse_bits() >> (64 - self.squares)
    }

    /// Bit `i` says that pieces `i` and `i + 1` stand on different rows. That is all that a colouring's mirror
    /// image depends on.
    pub(super) fn row_breaks(&self, occupied: u64) -> u64 {
        let ends = self.row_ends.iter().fold(0u64, |ends, &end| ends | 1 << (occupied & first(end)).count_ones());
        ends >> 1 & first(self.pieces - 1)
    }
}

/// The number of the piece on `square`, or of one that would arrive there.
pub(super) fn place(square: u64, occupied: u64) -> usize {
    (occupied & (square - 1)).count_ones() as usize
}
