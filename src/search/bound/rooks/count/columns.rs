//! The patterns of one column: who is on its bottom and top squares, and in what order the rooks between them stand.

use rustc_hash::FxHashMap;

use crate::puzzle::Side;

/// An index into [`ColumnPatterns`].
pub(super) type Column = u16;

/// The bottom row, the middle rows, and the top row.
pub(super) const BANDS: [usize; 3] = [0, MIDDLE, 2];
pub(super) const MIDDLE: usize = 1;

/// The rooks in each band, from the bottom up.
type Contents = [Vec<Side>; 3];

/// A band, and how many of its rooks in this column are lower.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub(super) band: usize,
    pub(super) index: usize,
}

pub(super) struct ColumnPattern {
    /// How many rooks each band holds.
    pub(super) rooks: [usize; 3],
    /// The least arrivals and charges still to come, by Lemma 1 of docs/proofs.md.
    pub(super) moves_left: u32,
    /// Upside down, with the colours exchanged.
    pub(super) flipped: Column,
    /// By side: each rook, and the column without it.
    pub(super) exits: [Vec<(Place, Column)>; 2],
    /// By side and band: each place for one more rook, and the column with it.
    pub(super) entries: [[Vec<(Place, Column)>; 3]; 2],
    /// By side: each move along the column, and its result.
    pub(super) moves: [Vec<(Place, Place, Column)>; 2],
}

pub(super) struct ColumnPatterns {
    pub(super) all: Vec<ColumnPattern>,
    pub(super) start: Column,
    pub(super) solved: Column,
}

const SIDES: [Side; 2] = [Side::White, Side::Black];

impl ColumnPatterns {
    /// Those with at most `most` rooks on middle rows.
    pub(super) fn new(most: usize) -> Self {
        let words = |most: usize| {
            let word = |len, bits: usize| (0..len).map(|at| SIDES[bits >> at & 1]).collect::<Vec<_>>();
            (0..=most).flat_map(move |len| (0..1 << len).map(move |bits| word(len, bits)))
        };
        let mut contents = Vec::<Contents>::new();
        for (bottom, top) in words(1).flat_map(|bottom| words(1).map(move |top| (bottom.clone(), top))) {
            contents.extend(words(most).map(|middle| [bottom.clone(), middle, top.clone()]));
        }
        let ids: FxHashMap<&Contents, Column> = contents.iter().zip(0..).collect();
        let [start, solved] = SIDES.map(|side| ids[&[vec![side], Vec::new(), vec![side.other()]]]);
        let mut patterns =
            Self { all: contents.iter().map(|it| ColumnPattern::new(it, &ids)).collect(), start, solved };
        for ((pattern, charge), rooks) in patterns.charges().into_iter().enumerate().zip(&contents) {
            let arrivals = |band: usize| rooks[band].iter().filter(|&&side| band != target(side as usize)).count();
            patterns.all[pattern].moves_left = charge + BANDS.map(arrivals).iter().sum::<usize>() as u32;
        }
        patterns
    }

    /// The least that each pattern is still to be charged.
    fn charges(&self) -> Vec<u32> {
        let mut charges = vec![u32::from(u8::MAX); self.all.len()];
        charges[usize::from(self.solved)] = 0;
        loop {
            let before = charges.clone();
            for (pattern, least) in self.all.iter().zip(&mut charges) {
                let mut offer = |charge: u32, to: Column| *least = (*least).min(charge + before[usize::from(to)]);
                for side in 0..2 {
                    let (home, target) = (target(1 - side), target(side));
                    pattern.exits[side].iter().for_each(|&(at, to)| offer((at.band == home).into(), to));
                    pattern.entries[side].iter().flatten().for_each(|&(at, to)| offer((at.band != home).into(), to));
                    for &(from, at, to) in &pattern.moves[side] {
                        offer(u32::from(at.band != target) + u32::from(from.band == target), to);
                    }
                }
            }
            if charges == before {
                return charges;
            }
        }
    }
}

impl std::ops::Index<Column> for ColumnPatterns {
    type Output = ColumnPattern;

    fn index(&self, column: Column) -> &ColumnPattern {
        &self.all[usize::from(column)]
    }
}

/// The band that a side is bound for.
fn target(side: usize) -> usize {
    2 - 2 * side
}

impl ColumnPattern {
    fn new(rooks: &Contents, ids: &FxHashMap<&Contents, Column>) -> Self {
        let entries = |rooks: &Contents, side, band: usize| -> Vec<(Place, Column)> {
            let entry = |index| {
                let mut with = rooks.clone();
                with[band].insert(index, side);
                Some((Place { band, index }, *ids.get(&with)?))
            };
            (0..=rooks[band].len()).filter_map(entry).collect()
        };
        let lower = |rooks: &Contents, at: Place| rooks[..at.band].iter().map(Vec::len).sum::<usize>() + at.index;
        let (mut exits, mut moves) = ([Vec::new(), Vec::new()], [Vec::new(), Vec::new()]);
        for from in BANDS.into_iter().flat_map(|band| (0..rooks[band].len()).map(move |index| Place { band, index })) {
            let mut without = rooks.clone();
            let side = without[from.band].remove(from.index);
            exits[side as usize].push((from, ids[&without]));
            // A rook passes no other, and only the middle band has a second row to move to.
            let bands = BANDS.into_iter().filter(|&band| band != from.band || band == MIDDLE);
            let places = bands.flat_map(|band| entries(&without, side, band));
            let reached = places.filter(|&(to, _)| lower(&without, to) == lower(rooks, from));
            moves[side as usize].extend(reached.map(|(to, column)| (from, to, column)));
        }
        let flipped = BANDS.map(|band| rooks[2 - band].iter().rev().map(|side| side.other()).collect());
        Self {
            rooks: BANDS.map(|band| rooks[band].len()),
            moves_left: 0,
            flipped: ids[&flipped],
            exits,
            entries: SIDES.map(|side| BANDS.map(|band| entries(rooks, side, band))),
            moves,
        }
    }
}
