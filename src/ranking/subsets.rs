//! Subsets of up to 64 things, held as bit masks, in colexicographic order.
//!
//! That is the numeric order of the masks. The subset with members `s1 < s2 < ...` has the rank
//! `C(s1, 1) + C(s2, 2) + ...`, which does not depend on how many things there are to choose from.

/// Pascal's triangle. Its largest entry, C(64, 32), is below 2^61.
static BINOMIALS: [[u64; 65]; 65] = {
    let mut table = [[0; 65]; 65];
    let mut n = 0;
    while n <= 64 {
        table[n][0] = 1;
        let mut k = 1;
        while k <= n {
            table[n][k] = table[n - 1][k - 1] + table[n - 1][k];
            k += 1;
        }
        n += 1;
    }
    table
};

/// C(n, k), for `n` up to 64.
pub(crate) fn binomial(n: usize, k: usize) -> u64 {
    BINOMIALS[n].get(k).copied().unwrap_or(0)
}

/// The mask of the first `count` things.
pub(crate) fn first(count: usize) -> u64 {
    u64::MAX.unbounded_shr(64 - count as u32)
}

/// The members of a subset, from the lowest.
pub(crate) fn members(mut subset: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (subset != 0).then(|| subset.trailing_zeros() as usize);
        subset &= subset.wrapping_sub(1);
        lowest
    })
}

/// The subset's place among those of its size.
pub(crate) fn rank(subset: u64) -> u64 {
    rank_of_members(members(subset))
}

/// The same for its members, from the lowest.
#[inline]
pub(crate) fn rank_of_members(members: impl Iterator<Item = usize>) -> u64 {
    members.enumerate().map(|(below, member)| BINOMIALS[member][below + 1]).sum()
}

/// The subset of `k` out of `n` things that has this rank, which must be below C(n, k).
pub(crate) fn unrank(n: usize, mut k: usize, mut rank: u64) -> u64 {
    let mut subset = 0;
    for member in (0..n).rev() {
        if k > 0 && binomial(member, k) <= rank {
            rank -= binomial(member, k);
            subset |= 1 << member;
            k -= 1;
        }
    }
    subset
}

/// Every subset of `k` out of `n` things, by rank.
pub(crate) fn all(n: usize, k: usize) -> impl Iterator<Item = u64> {
    from(first(k.min(n))).take(binomial(n, k) as usize)
}

/// A subset, and those of its size that follow it.
pub(crate) fn from(subset: u64) -> impl Iterator<Item = u64> {
    std::iter::successors(Some(subset), |&current| {
        // Carry the lowest run of members one place up, and drop the rest of that run to the bottom.
        let carried = current.wrapping_add(current & current.wrapping_neg());
        Some(carried | (current ^ carried).unbounded_shr(current.trailing_zeros() + 2))
    })
}

/// Renumbers `part` by the places that its members have within `whole`.
pub(crate) fn relative(part: u64, whole: u64) -> u64 {
    members(whole).enumerate().fold(0, |result, (place, member)| result | (part >> member & 1) << place)
}

/// Undoes [`relative`].
pub(crate) fn absolute(places: u64, whole: u64) -> u64 {
    members(whole).enumerate().fold(0, |result, (place, member)| result | (places >> place & 1) << member)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puzzle::big_binomial;

    #[test]
    fn ranks_follow_numeric_order() {
        for n in 0..=10 {
            for k in 0..=n + 1 {
                let expected: Vec<u64> = (0..1u64 << n).filter(|mask| mask.count_ones() as usize == k).collect();
                assert_eq!(all(n, k).collect::<Vec<_>>(), expected);
                for (place, &subset) in (0..).zip(&expected) {
                    assert_eq!((rank(subset), unrank(n, k, place)), (place, subset));
                }
            }
        }
    }

    #[test]
    fn the_last_bit_is_no_special_case() {
        assert_eq!(all(64, 1).last(), Some(1 << 63));
        assert_eq!(all(64, 63).last(), Some(u64::MAX << 1));
        assert_eq!(all(64, 64).collect::<Vec<_>>(), [u64::MAX]);
        for k in 0..=65 {
            assert_eq!(big_binomial(64, k), binomial(64, k).into());
        }
    }
}
