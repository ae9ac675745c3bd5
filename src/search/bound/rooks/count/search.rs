//! Counts the lines of one length on one board, in three passes, each of which keeps the next one small.
//!
//! The first ignores the order of the columns. The second finds the patterns that can be reached, among those that the
//! first has on its lines. The third goes back from the goal through them, and counts the choices of rows.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use bytesize::ByteSize;
use num_bigint::BigUint;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::patterns::{Pattern, Patterns, Step};
use super::rows::{Knowledge, RookSet, Rows, Transition};
use crate::error::{Error, Result};
use crate::search::bound::pieces::forecast::{extrapolated, is_hopeless};
use crate::system::control::{Context, Level};

/// Patterns handled between two looks at the budget.
const BATCH: usize = 4096;
const PATTERN_BYTES: u64 = size_of::<(Pattern, RookSet)>() as u64;
/// A table's spare room, and the old table while it grows.
const TABLE_FACTOR: u64 = 4;

/// The patterns of one ply, each with the rooks that some move on a way to it examines.
type Layer = Vec<(Pattern, RookSet)>;

/// The ways from a pattern to the goal, by its rows. Each is counted once for every order of the ordered rows.
struct Ways {
    knowledge: Knowledge,
    rows: Box<[Rows]>,
    counts: Box<[u128]>,
}

impl Ways {
    fn iter(&self) -> impl Iterator<Item = (Rows, u128)> {
        self.rows.iter().copied().zip(self.counts.iter().copied())
    }

    fn bytes(&self) -> u64 {
        (size_of_val(&*self.rows) + size_of_val(&*self.counts)) as u64
            + TABLE_FACTOR * size_of::<(Pattern, Self)>() as u64
    }
}

/// The lines of exactly `patterns.plies` plies.
pub(super) fn count(patterns: &Patterns, title: &str, ctx: &Context) -> Result<BigUint> {
    let search = Search { patterns, ctx, bytes: AtomicU64::new(0) };
    ctx.progress.begin(title, Some(patterns.plies));
    let count = search.reachable().and_then(|layers| search.count(layers));
    ctx.progress.end();
    count
}

struct Search<'a> {
    patterns: &'a Patterns,
    ctx: &'a Context<'a>,
    bytes: AtomicU64,
}

impl Search<'_> {
    /// For each ply, the sorted patterns from which the goal is reached in time if columns block no sideways move.
    fn unordered(&self) -> Result<Vec<FxHashSet<Pattern>>> {
        let patterns = self.patterns;
        let mut layers = self.forwards(false, |_, _, _, next| Some((patterns.sorted(next), 0)))?;
        // The bound lets only the goal through to the last ply.
        let mut on_lines = vec![FxHashSet::from_iter(layers.pop().into_iter().flatten().map(|(goal, _)| goal))];
        for (ply, layer) in layers.into_iter().enumerate().rev() {
            let (later, mut kept) = (&on_lines[on_lines.len() - 1], FxHashSet::default());
            let leads_on = |pattern: &Pattern| {
                let mut leads_on = false;
                patterns
                    .steps(pattern, ply as u32, false, |_, next| leads_on |= later.contains(&patterns.sorted(next)));
                leads_on
            };
            for batch in layer.chunks(BATCH) {
                let known = kept.len();
                kept.par_extend(batch.par_iter().map(|&(pattern, _)| pattern).filter(leads_on));
                self.reserve((kept.len() - known) as u64 * TABLE_FACTOR * PATTERN_BYTES)?;
            }
            self.release(layer.len() as u64 * PATTERN_BYTES);
            on_lines.push(kept);
        }
        on_lines.reverse();
        Ok(on_lines)
    }

    /// For each ply, folded patterns that include those of every line.
    fn reachable(&self) -> Result<Vec<Layer>> {
        let (patterns, unordered) = (self.patterns, self.unordered()?);
        self.forwards(true, |(pattern, examined), step, ply, next| {
            unordered[ply].contains(&patterns.sorted(next)).then(|| {
                let (stored, symmetry) = patterns.folded(next);
                (stored, Transition::new(patterns, pattern, step, &next, symmetry).examined_after(*examined))
            })
        })
    }

    /// The layers from the start. `keep` is given a step, with the ply and the pattern after it, and says what to store.
    fn forwards(
        &self,
        is_ordered: bool,
        keep: impl Fn(&(Pattern, RookSet), Step, usize, Pattern) -> Option<(Pattern, RookSet)> + Sync,
    ) -> Result<Vec<Layer>> {
        let patterns = self.patterns;
        let mut layers = vec![vec![(patterns.start(), 0)]];
        self.reserve(PATTERN_BYTES)?;
        for ply in 0..patterns.plies as usize {
            let sizes: Vec<u64> = layers.iter().map(|layer| layer.len() as u64).collect();
            let to_come = extrapolated(&sizes, (patterns.plies / 2).saturating_sub(ply as u32));
            if is_hopeless(to_come, self.ctx.memory / PATTERN_BYTES) {
                return Err(self.over_budget());
            }
            let mut layer = FxHashMap::<Pattern, RookSet>::default();
            for batch in layers[ply].chunks(BATCH) {
                let is_news = |(next, examined): &_| layer.get(next).is_none_or(|known| examined & !known != 0);
                let expand = |mut found: Layer, from: &(Pattern, _)| {
                    let visit = |step, next| found.extend(keep(from, step, ply + 1, next).filter(is_news));
                    patterns.steps(&from.0, ply as u32, is_ordered, visit);
                    found
                };
                let (found, known): (Vec<_>, _) = (batch.par_iter().fold(Vec::new, expand).collect(), layer.len());
                found.into_iter().flatten().for_each(|(next, examined)| *layer.entry(next).or_default() |= examined);
                self.reserve((layer.len() - known) as u64 * TABLE_FACTOR * PATTERN_BYTES)?;
            }
            self.release(layer.len() as u64 * (TABLE_FACTOR - 1) * PATTERN_BYTES);
            layers.push(layer.into_iter().collect());
        }
        Ok(layers)
    }

    fn count(&self, mut layers: Vec<Layer>) -> Result<BigUint> {
        let one_way = || Ways { knowledge: Knowledge::default(), rows: [Rows::default()].into(), counts: [1].into() };
        let mut later: FxHashMap<_, _> =
            layers.pop().into_iter().flatten().map(|(goal, _)| (goal, one_way())).collect();
        self.reserve(later.values().map(Ways::bytes).sum())?;
        for (ply, layer) in layers.into_iter().enumerate().rev() {
            let done = self.patterns.plies - ply as u32;
            self.ctx.progress.begin_level(done, layer.len() as u64);
            let mut earlier = FxHashMap::default();
            for batch in layer.chunks(BATCH) {
                let ways = |sums: &mut _, from: &(Pattern, _)| Ok((from.0, self.ways(from, ply as u32, &later, sums)?));
                let found: Vec<_> = batch.par_iter().map_init(FxHashMap::default, ways).collect::<Result<_>>()?;
                earlier.extend(found.into_iter().filter_map(|(pattern, ways)| Some((pattern, ways?))));
                self.ctx.progress.advance(batch.len() as u64);
            }
            self.release(later.values().map(Ways::bytes).sum::<u64>() + layer.len() as u64 * PATTERN_BYTES);
            later = earlier;
            let count = later.values().map(|ways| ways.rows.len() as u64).sum();
            self.ctx.progress.end_level(Level { ply: done, count, ..Level::default() });
        }
        let at_start = later.values().flat_map(Ways::iter);
        Ok(at_start.map(|(rows, count)| BigUint::from(count / (1..=rows.ordered().into()).product::<u128>())).sum())
    }

    /// `None` if there are none. `sums` is empty before and after.
    fn ways(
        &self,
        (pattern, examined): &(Pattern, RookSet),
        ply: u32,
        later: &FxHashMap<Pattern, Ways>,
        sums: &mut FxHashMap<Rows, u128>,
    ) -> Result<Option<Ways>> {
        let (patterns, mut onwards) = (self.patterns, Vec::new());
        patterns.steps(pattern, ply, true, |step, next| {
            let (stored, symmetry) = patterns.folded(next);
            onwards.extend(
                later.get(&stored).map(|ways| (Transition::new(patterns, pattern, step, &next, symmetry), ways)),
            );
        });
        let open =
            onwards.iter().fold(*examined, |open, (transition, ways)| open & transition.open_before(ways.knowledge));
        let knowledge = Knowledge { named: examined & !open, open };
        for (transition, ways) in onwards {
            transition.retract((knowledge, ways.knowledge), patterns.middle_rows as u8, ways.iter(), |rows, count| {
                let sum = sums.entry(rows).or_default();
                *sum = sum.saturating_add(count);
            });
        }
        if sums.is_empty() {
            return Ok(None);
        }
        let (rows, counts): (Vec<_>, Vec<_>) = sums.drain().unzip();
        if counts.contains(&u128::MAX) {
            return Err(Error::TooLarge("the count of lines needs more than 128 bits".into()));
        }
        let ways = Ways { knowledge, rows: rows.into(), counts: counts.into() };
        self.reserve(ways.bytes()).map(|()| Some(ways))
    }

    fn reserve(&self, bytes: u64) -> Result<()> {
        if self.bytes.fetch_add(bytes, Relaxed) + bytes > self.ctx.memory {
            return Err(self.over_budget());
        }
        self.ctx.stop.check()
    }

    fn over_budget(&self) -> Error {
        Error::TooLarge(format!("counting needs more than the budget of {}", ByteSize(self.ctx.memory)))
    }

    fn release(&self, bytes: u64) {
        self.bytes.fetch_sub(bytes, Relaxed);
    }
}
