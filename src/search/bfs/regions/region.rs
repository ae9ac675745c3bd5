//! Everything that can stand on one region, in classes, and what a pattern does to those.

use std::collections::BTreeMap;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::parities::Parities;
use crate::ranking::multisets::{self, SYMBOLS};
use crate::ranking::subsets::{first, members};
use crate::search::bfs::kernel::strips::Pair;
use crate::search::bfs::masks::EMPTY;

/// What a move, an attack or a goal asks of one square, and what it leaves there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Term {
    /// Its place in the region.
    pub(super) square: u8,
    /// A bit for each symbol that will do.
    pub(super) holds: u64,
    pub(super) gets: Option<u8>,
}

/// All that it asks of one region.
pub(super) type Pattern = Vec<Term>;

/// The arrangements of one multiset that have the same parities, by rank.
#[derive(Default)]
pub(super) struct Class {
    pub(super) size: usize,
    /// Sorted.
    pub(super) multiset: Vec<u8>,
    /// A bit for each symbol in that.
    symbols: u64,
    /// For each 64 arrangements, each square and each of those symbols: which have it there.
    planes: Vec<u64>,
}

impl Class {
    pub(super) fn has_an_empty_square(&self) -> bool {
        self.symbols >> EMPTY & 1 == 1
    }

    fn planes_per_word(&self) -> usize {
        self.multiset.len() * self.symbols.count_ones() as usize
    }

    fn plane(&self, square: usize, symbol: usize) -> usize {
        square * self.symbols.count_ones() as usize + (self.symbols & first(symbol)).count_ones() as usize
    }

    fn push(&mut self, arrangement: &[u8]) {
        let start = self.size / 64 * self.planes_per_word();
        self.planes.resize(start + self.planes_per_word(), 0);
        for (square, &symbol) in arrangement.iter().enumerate() {
            let plane = start + self.plane(square, symbol.into());
            self.planes[plane] |= 1 << (self.size % 64);
        }
        self.size += 1;
    }

    pub(super) fn arrangement(&self, row: usize) -> impl Iterator<Item = u8> {
        let planes = &self.planes[row / 64 * self.planes_per_word()..][..self.planes_per_word()];
        planes.chunks(self.symbols.count_ones().max(1) as usize).map(move |planes| {
            members(self.symbols)
                .zip(planes)
                .find(|(_, plane)| *plane >> (row % 64) & 1 == 1)
                .map_or(0, |it| it.0 as u8)
        })
    }

    /// A bit for each arrangement that has what these terms ask for. `None` if none has.
    pub(super) fn select(&self, terms: &[Term]) -> Option<Vec<u64>> {
        if terms.iter().any(|term| term.holds & self.symbols == 0) {
            return None;
        }
        let mut selected: Vec<u64> = (0..self.size).step_by(64).map(|row| first((self.size - row).min(64))).collect();
        for term in terms {
            for (word, planes) in selected.iter_mut().zip(self.planes.chunks(self.planes_per_word())) {
                let plane = |symbol| planes[self.plane(term.square.into(), symbol)];
                *word &= members(term.holds & self.symbols).fold(0, |any, symbol| any | plane(symbol));
            }
        }
        selected.iter().any(|&word| word != 0).then_some(selected)
    }
}

/// The numbers of the bits that are set.
pub(super) fn rows_of(selected: &[u64]) -> impl Iterator<Item = usize> {
    selected.iter().enumerate().flat_map(|(index, &word)| members(word).map(move |bit| 64 * index + bit))
}

/// The classes of one multiset.
struct Split {
    /// By their parities.
    classes: [Option<u32>; Parities::VALUES],
    /// Each arrangement's place in its class, by rank. Empty if there is one class.
    rows: Vec<u32>,
}

pub(super) struct Region {
    /// The most significant first. They serve only for the parities, so a region's mirror image can use it too.
    squares: Vec<u8>,
    parities: Option<Parities>,
    pub(super) classes: Vec<Class>,
    /// By [`Self::key`].
    splits: FxHashMap<u64, Split>,
    weights: Vec<u64>,
}

impl Region {
    /// `counts` says how many there are of each symbol on the whole board.
    pub(super) fn new(squares: &[u8], counts: &[u8], parities: Option<&Parities>) -> Self {
        // A digit has room for one too many, which a move can ask for.
        let weights =
            counts.iter().scan(1, |weight, &count| Some(std::mem::replace(weight, *weight * (u64::from(count) + 2))));
        let (classes, splits, mut multisets) = (Vec::new(), FxHashMap::default(), Vec::new());
        let mut region = Self {
            squares: squares.to_vec(),
            parities: parities.cloned(),
            classes,
            splits,
            weights: weights.collect(),
        };
        multisets::each_part(counts, squares.len(), &mut |multiset| multisets.push(multiset.to_vec()));
        let split: Vec<_> = multisets.par_iter().map(|multiset| region.split(multiset)).collect();
        for (multiset, (classes, rows)) in multisets.iter().zip(split) {
            let classes = classes.map(|class| {
                (class.size > 0).then(|| {
                    region.classes.push(class);
                    region.classes.len() as u32 - 1
                })
            });
            region.splits.insert(region.key(multiset), Split { classes, rows });
        }
        region
    }

    fn split(&self, multiset: &[u8]) -> ([Class; Parities::VALUES], Vec<u32>) {
        let symbols = multiset.iter().fold(0, |symbols, symbol| symbols | 1 << symbol);
        let mut classes = std::array::from_fn(|_| Class { multiset: multiset.to_vec(), symbols, ..Class::default() });
        let (mut arrangement, mut rows) = (multiset.to_vec(), Vec::new());
        loop {
            let class: &mut Class = &mut classes[self.parities_of(&arrangement)];
            rows.extend(self.parities.is_some().then_some(class.size as u32));
            class.push(&arrangement);
            if !multisets::advance(&mut arrangement) {
                classes.iter_mut().for_each(|class| class.planes.shrink_to_fit());
                rows.shrink_to_fit();
                return (classes, rows);
            }
        }
    }

    fn parities_of(&self, arrangement: &[u8]) -> usize {
        self.parities.as_ref().map_or(0, |parities| parities.of(&self.squares, arrangement))
    }

    /// A number for a multiset, which adds up as multisets do.
    pub(super) fn key(&self, symbols: &[u8]) -> u64 {
        symbols.iter().map(|&symbol| self.weights[usize::from(symbol)]).sum()
    }

    pub(super) fn classes_of(&self, key: u64) -> impl Iterator<Item = u32> {
        self.splits.get(&key).into_iter().flat_map(|split| split.classes).flatten()
    }

    /// The class and the row of an arrangement, unless it has more of something than there is.
    pub(super) fn locate(&self, arrangement: &[u8]) -> Option<(u32, usize)> {
        let (split, rank) = (self.splits.get(&self.key(arrangement))?, multisets::rank(arrangement) as usize);
        Some((split.classes[self.parities_of(arrangement)]?, split.rows.get(rank).map_or(rank, |&row| row as usize)))
    }

    /// The class that a pattern takes a class to, and the rows that it applies to. A change of fixed squares changes the
    /// parities of all those alike.
    pub(super) fn follow(&self, class: u32, pattern: &[Term]) -> Option<(u32, Vec<u64>)> {
        let (source, mut arrangement) = (&self.classes[class as usize], [EMPTY; SYMBOLS]);
        let selected = source.select(pattern)?;
        arrangement
            .iter_mut()
            .zip(source.arrangement(rows_of(&selected).next()?))
            .for_each(|(at, symbol)| *at = symbol);
        for term in pattern {
            arrangement[usize::from(term.square)] = term.gets.unwrap_or(arrangement[usize::from(term.square)]);
        }
        let arrangement = &arrangement[..source.multiset.len()];
        let target = self.splits.get(&self.key(arrangement))?.classes[self.parities_of(arrangement)]?;
        Some((target, selected))
    }

    /// The patterns that apply to a class, each with its rows, by the class that they take it to.
    pub(super) fn follow_all<'a>(
        &self,
        class: u32,
        patterns: &'a [Pattern],
    ) -> BTreeMap<u32, Vec<(&'a Pattern, Vec<u64>)>> {
        let mut found = BTreeMap::<_, Vec<_>>::new();
        for (pattern, (target, rows)) in patterns.iter().filter_map(|it| Some((it, self.follow(class, it)?))) {
            found.entry(target).or_default().push((pattern, rows));
        }
        found
    }

    /// The rows of its target class that a pattern leads to.
    pub(super) fn images(&self, pattern: &[Term], target: u32) -> Vec<u64> {
        let after = |term: &Term| Term { holds: term.gets.map_or(term.holds, |symbol| 1 << symbol), ..*term };
        self.classes[target as usize].select(&pattern.iter().map(after).collect::<Vec<_>>()).unwrap_or_default()
    }

    /// Adds the pairs of rows that a pattern joins, given what [`Self::follow`] says. It keeps their order, so nothing
    /// is ranked.
    pub(super) fn add_pairs(&self, pattern: &[Term], (target, sources): (u32, &[u64]), pairs: &mut Vec<Pair>) {
        let ones = |rows: &[u64]| rows.iter().map(|word| word.count_ones() as usize).sum::<usize>();
        let (targets, start) = (self.images(pattern, target), pairs.len());
        assert_eq!(ones(sources), ones(&targets), "a pattern maps the rows of one class onto those of one other");
        pairs.reserve(ones(sources));
        rows_of(sources).for_each(|source| pairs.push(Pair { source: source as u32, target: 0 }));
        let mut pairs = pairs[start..].iter_mut();
        rows_of(&targets).for_each(|target| pairs.next().into_iter().for_each(|pair| pair.target = target as u32));
    }
}
