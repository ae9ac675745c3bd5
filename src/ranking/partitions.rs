//! Ordered partitions: a set of squares for each sort of piece, and the rest empty.
//!
//! Each set is ranked among the squares that the sets before it leave, and the first is the highest digit. So positions
//! that share their first set are side by side.

use super::subsets::{self, binomial, members};

#[derive(Clone)]
pub(crate) struct Partitions {
    squares: usize,
    /// The size of each set, and the number of ways to choose it.
    sets: Vec<(usize, u64)>,
}

/// Ranks partitions into two sets, for many second sets that are much alike, beside one first set at a time.
///
/// The rank of a set is a sum with a term for each member, which depends on its square, on how many are below it, and on
/// the first set. The sets have few terms between them, so those are worked out once for each first set.
pub(crate) struct SecondSets {
    ways: u64,
    squares: usize,
    /// The square and the number of members up to it. The first are those that every set has.
    terms: Vec<(u8, u8)>,
    common: usize,
    /// Each set's other terms, in fours. A four is filled up with a term that has no value.
    fours: Vec<[u8; 4]>,
    fours_per_set: usize,
    base: u64,
    values: [u64; 256],
}

impl Partitions {
    /// Ranks hold only if there are fewer than 2^64.
    pub(crate) fn new(squares: usize, sizes: impl IntoIterator<Item = usize>) -> Self {
        let mut left = squares;
        let with_ways = |size| {
            left -= size;
            (size, binomial(left + size, size))
        };
        Self { squares, sets: sizes.into_iter().map(with_ways).collect() }
    }

    /// `None` unless the sets have the right sizes. They must not overlap.
    pub(crate) fn checked_rank(&self, sets: &[u64]) -> Option<u64> {
        let fits = sets.iter().zip(&self.sets).all(|(set, &(size, _))| set.count_ones() as usize == size);
        fits.then(|| self.rank(sets.iter().copied()))
    }

    #[inline]
    pub(crate) fn rank(&self, sets: impl Iterator<Item = u64>) -> u64 {
        let (mut rank, mut taken) = (0, 0u64);
        for (set, &(_, ways)) in sets.zip(&self.sets) {
            let place = |square: usize| square - (taken & ((1 << square) - 1)).count_ones() as usize;
            let own = if taken == 0 { subsets::rank(set) } else { subsets::rank_of_members(members(set).map(place)) };
            rank = rank * ways + own;
            taken |= set;
        }
        rank
    }

    pub(crate) fn unrank(&self, rank: u64) -> impl Iterator<Item = u64> {
        let (mut free, mut weight) = (subsets::first(self.squares), self.sets.iter().map(|it| it.1).product::<u64>());
        self.sets.iter().map(move |&(size, ways)| {
            weight /= ways;
            let set = subsets::absolute(subsets::unrank(free.count_ones() as usize, size, rank / weight % ways), free);
            free ^= set;
            set
        })
    }

    /// `None` unless there are two sets, and these are whole second ones with few terms.
    pub(crate) fn second_sets(&self, sets: impl ExactSizeIterator<Item = u64> + Clone) -> Option<SecondSets> {
        let [_, (size, ways)] = self.sets[..] else { return None };
        // By the number of members below, the squares that any set has there.
        let mut squares = vec![0u64; size];
        for set in sets.clone() {
            (set.count_ones() as usize == size).then_some(())?;
            members(set).zip(&mut squares).for_each(|(square, all)| *all |= 1 << square);
        }
        let (common, varying): (Vec<_>, Vec<_>) = (0..size).partition(|&below| squares[below].is_power_of_two());
        let (mut terms, mut numbers) = (Vec::new(), vec![[u8::MAX; 64]; size]);
        for &below in common.iter().chain(&varying) {
            for square in members(squares[below]) {
                numbers[below][square] = u8::try_from(terms.len()).ok().filter(|&number| number < u8::MAX)?;
                terms.push((square as u8, below as u8 + 1));
            }
        }
        let (common, fours_per_set) = (common.len(), varying.len().div_ceil(4).max(1));
        let mut fours = vec![[u8::MAX; 4]; sets.len() * fours_per_set];
        for (set, fours) in sets.zip(fours.chunks_mut(fours_per_set)) {
            let own = members(set).zip(&numbers).map(|(square, numbers)| numbers[square]);
            fours
                .as_flattened_mut()
                .iter_mut()
                .zip(own.filter(|&it| usize::from(it) >= common))
                .for_each(|(to, it)| *to = it);
        }
        Some(SecondSets { ways, squares: self.squares, terms, common, fours, fours_per_set, base: 0, values: [0; 256] })
    }
}

impl SecondSets {
    pub(crate) fn put_beside(&mut self, first: u64) {
        let (mut places, mut left) = ([0u8; 64], 0);
        for (square, place) in places[..self.squares].iter_mut().enumerate() {
            *place = left;
            left += (!first >> square & 1) as u8;
        }
        for (value, &(square, count)) in self.values.iter_mut().zip(&self.terms) {
            *value = binomial(usize::from(places[usize::from(square & 63)] & 63), usize::from(count & 63));
        }
        self.base = subsets::rank(first) * self.ways + self.values[..self.common].iter().sum::<u64>();
    }

    /// Hands `take` the rank with each of these second sets, which must not overlap the first, and sums what it gives.
    #[inline]
    pub(crate) fn sum(&self, numbers: impl Iterator<Item = usize>, take: impl Fn(u64) -> u64) -> u64 {
        let (base, values, fours) = (self.base, &self.values, &self.fours[..]);
        let sum = move |four: &[u8; 4]| four.iter().map(|&term| values[usize::from(term)]).sum::<u64>();
        match self.fours_per_set {
            1 => numbers.map(move |number| take(base + sum(&fours[number]))).sum(),
            count => {
                numbers.map(move |at| take(base + fours[count * at..][..count].iter().map(sum).sum::<u64>())).sum()
            }
        }
    }
}

#[test]
fn partitions_are_numbered_without_gaps() {
    use std::collections::BTreeSet;
    for (squares, sizes, count) in
        [(7, &[2, 3][..], 210), (5, &[1, 1, 1, 1], 120), (4, &[4], 1), (12, &[1, 6], 5544), (64, &[1, 1], 4032)]
    {
        let (partitions, mut seen) = (Partitions::new(squares, sizes.iter().copied()), BTreeSet::new());
        for rank in 0..count {
            let sets: Vec<_> = partitions.unrank(rank).collect();
            let all = sets.iter().fold(0, |all, set| all | set);
            assert!(all <= subsets::first(squares) && all.count_ones() as usize == sizes.iter().sum::<usize>());
            assert_eq!(partitions.checked_rank(&sets), Some(rank));
            if let [first, second] = sets[..] {
                let other = partitions.unrank(rank * 7 % count).last().unwrap();
                let mut seconds = partitions.second_sets([other, second].into_iter()).unwrap();
                seconds.put_beside(first);
                assert_eq!(seconds.sum(1..2, |rank| rank), rank);
            }
            assert!(seen.insert(sets));
        }
    }
}
