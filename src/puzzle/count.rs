//! How many ways there are to set out pieces.

use num_bigint::BigUint;

pub(crate) fn big_binomial(n: usize, k: usize) -> BigUint {
    if k > n {
        return BigUint::ZERO;
    }
    (0..k.min(n - k)).fold(BigUint::from(1u8), |product, i| product * (n - i) / (i + 1))
}

/// The ways to put groups of like pieces, of these sizes, on `squares` squares.
pub(crate) fn arrangements(mut squares: usize, groups: impl IntoIterator<Item = usize>) -> BigUint {
    groups.into_iter().fold(1u8.into(), |count, alike| {
        let ways = big_binomial(squares, alike);
        squares = squares.saturating_sub(alike);
        count * ways
    })
}
