//! Bijections between configurations and dense indexes: [`Ranking`] for two colours of like pieces, and `multisets` and
//! `partitions` for any.

pub(crate) mod multisets;
pub(crate) mod partitions;
pub(crate) mod subsets;

pub(crate) use subsets::binomial;

use crate::error::{Error, Result};
use crate::puzzle::{Rule, Side};

/// Two colours of like pieces on up to 64 squares. Bit `row * cols + col` of a mask is a square, from `a1`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Configuration {
    /// The squares of the white pieces.
    pub white: u64,
    /// The squares of the black pieces.
    pub black: u64,
    /// Whose turn it is; `None` under the free rule.
    pub to_play: Option<Side>,
}

/// Numbers every configuration of a given number of squares and pieces from 0, without gaps.
///
/// With `N` squares and `k` pieces of which `w` are white, the index is
///
/// ```text
/// (turn · C(N, k) + occupancy) · C(k, w) + colouring
/// ```
///
/// - `turn` is 1 if black is to play, and otherwise 0;
/// - `occupancy` is the rank of the set of occupied squares;
/// - `colouring` is the rank of the set of white pieces, with the pieces numbered in square order.
///
/// The set `s1 < s2 < ...` has the colexicographic rank `C(s1, 1) + C(s2, 2) + ...`. There are fewer than
/// 2 · 3^64 configurations, so an index always fits a `u128`.
///
/// ```
/// use rookswap::{Configuration, Ranking, Rule, Side};
///
/// // Three rows and two columns, with two rooks a side.
/// let ranking = Ranking::new(6, 2, 2, Rule::Alternating)?;
/// assert_eq!(ranking.count(), 180);
///
/// let start = Configuration { white: 0b00_00_11, black: 0b11_00_00, to_play: Some(Side::White) };
/// assert_eq!(ranking.rank(start), Some(54));
/// assert_eq!(ranking.unrank(54), Some(start));
/// # Ok::<(), rookswap::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ranking {
    squares: usize,
    pieces: usize,
    white: usize,
    rule: Rule,
}

impl Ranking {
    pub(crate) const MAX_SQUARES: usize = 64;

    /// The ranking of `white` and `black` pieces on `squares` squares.
    ///
    /// # Errors
    /// If there are more than 64 squares, or more pieces than squares.
    pub fn new(squares: usize, white: usize, black: usize, rule: Rule) -> Result<Self> {
        let pieces = white.saturating_add(black);
        if squares > Self::MAX_SQUARES {
            return Err(Error::input(format!("a ranking covers at most 64 squares, not {squares}")));
        }
        if pieces > squares {
            return Err(Error::input(format!("{white} and {black} pieces do not fit on {squares} squares")));
        }
        Ok(Self { squares, pieces, white, rule })
    }

    /// The number of configurations.
    pub fn count(&self) -> u128 {
        u128::from(self.rule.turns()) * self.positions()
    }

    /// The configuration's index, or `None` if it has other pieces, squares or turns than this ranking.
    pub fn rank(&self, configuration: Configuration) -> Option<u128> {
        let Configuration { white, black, to_play } = configuration;
        let occupied = white | black;
        let belongs = white & black == 0
            && occupied <= subsets::first(self.squares)
            && (white.count_ones() as usize, occupied.count_ones() as usize) == (self.white, self.pieces)
            && to_play.is_none() == (self.rule == Rule::Free);
        belongs.then(|| {
            u128::from(to_play == Some(Side::Black)) * self.positions()
                + u128::from(subsets::rank(occupied)) * self.colourings()
                + u128::from(colouring_rank(white, black))
        })
    }

    /// The configuration with this index, or `None` if the index is not below [`count`](Self::count).
    pub fn unrank(&self, index: u128) -> Option<Configuration> {
        (index < self.count()).then(|| {
            let (turn, position) = (index / self.positions(), index % self.positions());
            let occupied = subsets::unrank(self.squares, self.pieces, (position / self.colourings()) as u64);
            let colouring = subsets::unrank(self.pieces, self.white, (position % self.colourings()) as u64);
            let white = subsets::absolute(colouring, occupied);
            let to_play = self.rule.to_play_after(turn as u32);
            Configuration { white, black: occupied ^ white, to_play }
        })
    }

    fn colourings(&self) -> u128 {
        binomial(self.pieces, self.white).into()
    }

    fn positions(&self) -> u128 {
        u128::from(binomial(self.squares, self.pieces)) * self.colourings()
    }
}

/// A position's place among those with the same occupied squares.
pub(crate) fn colouring_rank(white: u64, black: u64) -> u64 {
    subsets::rank(subsets::relative(white, white | black))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puzzle::big_binomial;

    #[test]
    fn small_boards_are_numbered_without_gaps() {
        for (squares, white, black) in [(6, 2, 2), (9, 3, 3), (7, 1, 4), (5, 0, 2), (4, 2, 2), (3, 0, 0)] {
            for rule in [Rule::Alternating, Rule::Free] {
                let ranking = Ranking::new(squares, white, black, rule).unwrap();
                let mut indexes = Vec::new();
                for (white, black) in (0..1 << squares).flat_map(|white| (0..1 << squares).map(move |b| (white, b))) {
                    for to_play in [None, Some(Side::White), Some(Side::Black)] {
                        let configuration = Configuration { white, black, to_play };
                        if let Some(index) = ranking.rank(configuration) {
                            assert_eq!(ranking.unrank(index), Some(configuration));
                            indexes.push(index);
                        }
                    }
                }
                indexes.sort_unstable();
                assert_eq!(indexes, (0..ranking.count()).collect::<Vec<_>>());
                assert_eq!(ranking.unrank(ranking.count()), None);
            }
        }
    }

    #[test]
    fn rank_inverts_unrank_on_large_boards() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let squares = if rng.bool() { 64 } else { rng.usize(30..64) };
            let white = rng.usize(..=squares);
            let black = rng.usize(..=squares - white);
            let ranking = Ranking::new(squares, white, black, Rule::Alternating).unwrap();
            let expected = big_binomial(squares, white) * big_binomial(squares - white, black) * 2u8;
            assert_eq!(expected, ranking.count().into());
            for index in [0, rng.u128(..ranking.count()), ranking.count() - 1] {
                assert_eq!(ranking.rank(ranking.unrank(index).unwrap()), Some(index));
            }
        }
    }

    #[test]
    fn impossible_rankings_are_refused() {
        assert!(Ranking::new(65, 1, 1, Rule::Free).is_err());
        assert!(Ranking::new(4, usize::MAX, 3, Rule::Free).is_err());
    }
}
