//! Arrangements of a multiset of symbols, in lexicographic order. A symbol is a sort of piece, or an empty square.
//!
//! A move changes fixed squares from fixed symbols to others, and so keeps the order of all arrangements that it
//! applies to. Ranks hold for multisets of up to [`MOST_ARRANGEMENTS`].

/// Symbols are less than this.
pub(crate) const SYMBOLS: usize = 64;
/// A count that is multiplied by a number of squares still fits a word.
pub(crate) const MOST_ARRANGEMENTS: u64 = 1 << 57;

/// The arrangement's place among those of its multiset, and their number.
fn rank_and_count(arrangement: &[u8]) -> (u64, u64) {
    let (mut rank, mut count) = (0, 1);
    for (at, symbol) in arrangement.iter().enumerate().rev() {
        let rest = &arrangement[at..];
        let alike = rest.iter().filter(|other| *other == symbol).count() as u64;
        rank += count * rest.iter().filter(|other| *other < symbol).count() as u64 / alike;
        count = count * rest.len() as u64 / alike;
    }
    (rank, count)
}

pub(crate) fn rank(arrangement: &[u8]) -> u64 {
    rank_and_count(arrangement).0
}

/// Steps to the arrangement of the next rank, unless this is the last. The first is the sorted one.
pub(crate) fn advance(arrangement: &mut [u8]) -> bool {
    let Some(pivot) = arrangement.windows(2).rposition(|pair| pair[0] < pair[1]) else { return false };
    let (head, tail) = arrangement.split_at_mut(pivot + 1);
    tail.reverse();
    let larger = tail.partition_point(|&symbol| symbol <= head[pivot]);
    std::mem::swap(&mut head[pivot], &mut tail[larger]);
    true
}

/// Visits each multiset of `size` symbols, sorted, that has no more of each symbol than `counts` says.
pub(crate) fn each_part(counts: &[u8], size: usize, visit: &mut impl FnMut(&[u8])) {
    fn extend(part: &mut Vec<u8>, symbol: usize, counts: &[u8], size: usize, visit: &mut impl FnMut(&[u8])) {
        let Some(&count) = counts.get(symbol).filter(|_| part.len() < size) else {
            return if part.len() == size {
                visit(part)
            };
        };
        let (length, later) = (part.len(), counts[symbol + 1..].iter().map(|&count| usize::from(count)).sum());
        for taken in ((size - length).saturating_sub(later)..=(size - length).min(count.into())).rev() {
            part.resize(length + taken, symbol as u8);
            extend(part, symbol + 1, counts, size, visit);
        }
        part.truncate(length);
    }
    extend(&mut Vec::new(), 0, counts, size, visit);
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    #[test]
    fn the_parts_of_a_multiset_and_their_arrangements_are_numbered_without_gaps() {
        for (counts, size) in [(&[3, 2, 2][..], 5), (&[1, 1, 1, 1, 1], 4), (&[0, 4], 4), (&[2, 0, 1], 0), (&[1, 1], 3)]
        {
            let mut expected = BTreeMap::<Vec<u8>, Vec<Vec<u8>>>::new();
            for number in 0..counts.len().pow(size) {
                let digit = |place| (number / counts.len().pow(place) % counts.len()) as u8;
                let word: Vec<u8> = (0..size).rev().map(digit).collect();
                if (0..)
                    .zip(counts)
                    .all(|(symbol, &most)| word.iter().filter(|&&it| it == symbol).count() <= most.into())
                {
                    let mut sorted = word.clone();
                    sorted.sort_unstable();
                    expected.entry(sorted).or_default().push(word);
                }
            }
            let mut parts = Vec::new();
            each_part(counts, size as usize, &mut |part| parts.push(part.to_vec()));
            assert!(parts.iter().eq(expected.keys()));
            for (mut arrangement, all) in expected {
                for (place, expected) in all.iter().enumerate() {
                    assert_eq!((&arrangement, rank_and_count(expected)), (expected, (place as u64, all.len() as u64)));
                    assert_eq!(advance(&mut arrangement), place + 1 < all.len());
                }
            }
        }
    }

    #[test]
    fn the_last_of_nineteen_symbols_has_the_last_rank() {
        assert_eq!(rank(&(0..19).rev().collect::<Vec<_>>()), (1..=19).product::<u64>() - 1);
    }
}
