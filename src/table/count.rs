//! The number of configurations of a rook swap.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use crate::puzzle::big_binomial;
use crate::puzzle::{Board, Rule};

/// The ways to place both sides' rooks, twice over if it matters who is to move.
pub(crate) fn configs(board: Board, rule: Rule) -> BigUint {
    let (squares, rooks) = (board.area(), board.cols());
    big_binomial(squares, rooks) * big_binomial(squares - rooks, rooks) * rule.turns()
}

/// The nearest double. The count for 64x64, near 10^284, is still in range.
pub(super) fn approximate(count: &BigUint) -> f64 {
    count.to_f64().unwrap_or(f64::INFINITY)
}
