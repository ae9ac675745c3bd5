//! Everything within some plies of one position, level by level, as far as an effort and a budget allow.
//!
//! Keys are spread over *bins* by their hash. A level is built in batches: threads first make the moves and sort the
//! results by bin, then each takes whole bins and files what is new. So nothing is ever locked.

use std::hash::Hasher;

use bytesize::ByteSize;
use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use num_traits::ToPrimitive;
use rayon::prelude::*;
use rustc_hash::FxHasher;

use super::codec::{StateCodec, Way};
use crate::error::{Error, Result};
use crate::puzzle::{Puzzle, Rule};
use crate::system::control::{Context, Level};

const BINS: usize = 128;
/// The moves of one batch take about this much at most.
const BATCH_BYTES: u64 = 64 << 20;
/// Moves that are worth a thread's while.
const MOVES_PER_TASK: usize = 1 << 16;

#[derive(Default)]
struct Bin {
    /// In the order of their plies.
    keys: Vec<u64>,
    /// The numbers of the keys, for each side to move.
    tables: [HashTable<u32>; 2],
    /// How many keys there are up to each ply.
    ends: Vec<u32>,
}

pub(super) struct HashBfs {
    rule: Rule,
    /// 1 if black moves first.
    head_start: u32,
    way: Way,
    words: usize,
    bins: Vec<Bin>,
    /// Of each ply. The last is 0 once there is nothing more to reach.
    pub(super) counts: Vec<u64>,
}

fn hash(key: &[u64]) -> u64 {
    let mut hasher = FxHasher::default();
    // The high codes of a word would otherwise reach too few bits of the hash.
    key.iter().for_each(|&word| hasher.write_u64(word ^ word >> 29));
    hasher.finish().wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(26) ^ hasher.finish()
}

/// The tables use the hash's lowest and highest bits.
fn bin_of(hash: u64) -> usize {
    (hash >> 40) as usize % BINS
}

impl Bin {
    fn key(keys: &[u64], number: u32, words: usize) -> &[u64] {
        &keys[number as usize * words..][..words]
    }

    fn insert(&mut self, turn: usize, key: &[u64]) {
        let Self { keys, tables, .. } = self;
        let stored = |&number: &u32| Self::key(keys, number, key.len());
        let is_same = |number: &u32| stored(number).iter().zip(key).all(|(a, b)| a == b);
        if let Entry::Vacant(free) = tables[turn].entry(hash(key), is_same, |number| hash(stored(number))) {
            free.insert((keys.len() / key.len()) as u32);
            keys.extend_from_slice(key);
        }
    }

    fn level(&self, ply: usize, words: usize) -> &[u64] {
        let start = ply.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.keys[start as usize * words..self.ends[ply] as usize * words]
    }

    fn bytes(&self) -> u64 {
        let tables: usize = self.tables.iter().map(HashTable::allocation_size).sum();
        (size_of_val(&self.keys[..]) + size_of_val(&self.ends[..]) + tables) as u64
    }

    /// The most that `more` keys could add.
    fn growth(&self, turn: usize, more: usize, words: usize) -> u64 {
        let table = &self.tables[turn];
        let regrown = if table.len() + more > table.capacity() { 12 * (table.len() + more) } else { 0 };
        (8 * words * more + regrown.saturating_sub(table.allocation_size())) as u64
    }
}

impl HashBfs {
    pub(super) fn new(origin: &[u64], rule: Rule, head_start: u32, way: Way) -> Self {
        let bins = std::iter::repeat_with(Bin::default).take(BINS).collect();
        let mut bfs = Self { rule, head_start, way, words: origin.len(), bins, counts: Vec::new() };
        bfs.bins[bin_of(hash(origin))].insert(0, origin);
        bfs.close_level();
        bfs
    }

    pub(super) fn ply(&self) -> u32 {
        self.counts.len() as u32 - 1
    }

    /// The size of the last level.
    pub(super) fn frontier(&self) -> u64 {
        self.counts[self.counts.len() - 1]
    }

    pub(super) fn bytes(&self) -> u64 {
        self.bins.iter().map(Bin::bytes).sum()
    }

    /// The keys first reached at a ply, in no fixed order.
    pub(super) fn level(&self, ply: u32) -> impl ParallelIterator<Item = &[u64]> {
        self.bins.par_iter().flat_map_iter(move |bin| bin.level(ply as usize, self.words).chunks_exact(self.words))
    }

    /// Whether the key is reached in `ply` plies or fewer, with the same side to move as after that many.
    pub(super) fn reaches(&self, key: &[u64], ply: u32) -> bool {
        let hash = hash(key);
        let bin = &self.bins[bin_of(hash)];
        let found = bin.tables[self.turn(ply)].find(hash, |&number| Bin::key(&bin.keys, number, self.words) == key);
        found.is_some_and(|&number| bin.ends.get(ply as usize).is_none_or(|&end| number < end))
    }

    fn turn(&self, ply: u32) -> usize {
        (ply % self.rule.turns()) as usize
    }

    /// Goes one ply on. The caller holds `held` bytes of the budget. After an error the finished levels still stand.
    pub(super) fn advance(&mut self, codec: &StateCodec, held: u64, context: &Context) -> Result<()> {
        let (ply, words, turn) = (self.ply(), self.words, self.turn(self.ply() + 1));
        let movers = (self.rule.movers(ply + self.head_start), self.way);
        let bytes_per_key = (8 * words * codec.most_moves) as u64;
        let batch_keys = (BATCH_BYTES.min(context.memory / 8) / bytes_per_key).max(1) as usize;
        let task_keys = (MOVES_PER_TASK / codec.most_moves).clamp(1, batch_keys);

        let mut waiting =
            (0..BINS).map(|bin| (bin, 0..self.bins[bin].level(ply as usize, words).len())).collect::<Vec<_>>();
        let mut batch: Vec<u64> = Vec::new();
        while !waiting.is_empty() {
            context.stop.check()?;
            batch.clear();
            while let Some((bin, range)) = waiting.last_mut().filter(|_| batch.len() < batch_keys * words) {
                let end = range.end.min(range.start + batch_keys * words - batch.len());
                batch
                    .extend(&self.bins[*bin].level(ply as usize, words)[std::mem::replace(&mut range.start, end)..end]);
                waiting.pop_if(|(_, range)| range.start == range.end);
            }
            let expand = |keys: &[u64]| {
                let (mut by_bin, mut scratch) = (vec![Vec::new(); BINS], codec.scratch());
                for key in keys.chunks_exact(words) {
                    codec.each_move(key, movers, &mut scratch, |_, _, next| {
                        by_bin[bin_of(hash(next))].extend_from_slice(next);
                    });
                }
                by_bin
            };
            let found: Vec<Vec<Vec<u64>>> = batch.par_chunks(task_keys * words).map(expand).collect();

            let arrivals = |bin: usize| found.iter().flat_map(move |task| task[bin].chunks_exact(words));
            let growth = self.bins.iter().enumerate().map(|(at, bin)| bin.growth(turn, arrivals(at).count(), words));
            let buffers: usize = found.iter().flatten().map(|keys| 8 * keys.capacity()).sum();
            let needed = held + self.bytes() + buffers as u64 + growth.sum::<u64>();
            if needed > context.memory {
                return Err(Error::over_budget(needed, context.memory));
            }
            let bins = self.bins.par_iter_mut().enumerate().with_min_len(BINS / found.len().max(1));
            bins.for_each(|(at, bin)| arrivals(at).for_each(|key| bin.insert(turn, key)));
            context.progress.advance((batch.len() / words) as u64);
        }
        self.close_level();
        Ok(())
    }

    fn close_level(&mut self) {
        let mut count = 0;
        for bin in &mut self.bins {
            let end = (bin.keys.len() / self.words) as u32;
            count += u64::from(end - bin.ends.last().unwrap_or(&0));
            bin.ends.push(end);
        }
        self.counts.push(count);
    }
}

/// Smaller levels say little about those to come.
const SMALLEST_TELLING_LEVEL: u64 = 20_000;
/// A search is given up once a modest forecast is this many times its budget.
const HOPELESS: f64 = 4.0;
/// The levels that a forecast covers at most.
const HORIZON: u32 = 12;
/// The words of successors that make one unit of effort.
const WORDS_PER_EFFORT: usize = 48;

/// Takes searches on, within an effort and a budget, and reports their levels.
pub(super) struct Limiter<'a> {
    codec: &'a StateCodec,
    context: &'a Context<'a>,
    effort_left: u64,
    configurations: f64,
    levels: u32,
}

impl<'a> Limiter<'a> {
    pub(super) fn new(puzzle: &Puzzle, codec: &'a StateCodec, effort: Option<u64>, context: &'a Context) -> Self {
        let configurations = puzzle.configurations().to_f64().unwrap_or(f64::INFINITY);
        Self { codec, context, effort_left: effort.unwrap_or(u64::MAX), configurations, levels: 0 }
    }

    /// Takes one more level of a search that is known to need `levels_to_go`, unless it is exhausted first.
    pub(super) fn advance(&mut self, bfs: &mut HashBfs, levels_to_go: u32, held: u64) -> Result<()> {
        let Context { progress, memory, .. } = *self.context;
        let weight = (self.codec.most_moves * self.codec.words()).div_ceil(WORDS_PER_EFFORT) as u64;
        let effort_left = self.effort_left.checked_sub(bfs.frontier() * weight);
        self.effort_left = effort_left.ok_or_else(|| Error::TooLarge("needs more effort".to_owned()))?;
        let forecast = self.forecast(bfs, levels_to_go);
        if forecast > HOPELESS * memory as f64 {
            let (forecast, memory) = (ByteSize(forecast as u64), ByteSize(memory));
            return Err(Error::TooLarge(format!(
                "is on course to need over {forecast} of memory, and the budget is {memory}"
            )));
        }
        self.levels += 1;
        progress.begin_level(self.levels, bfs.frontier());
        bfs.advance(self.codec, held, self.context)?;
        progress.end_level(Level { ply: self.levels, count: bfs.frontier(), ..Level::default() });
        Ok(())
    }

    /// The bytes of the coming levels, if their growth slows down faster than it has in any puzzle tried.
    fn forecast(&self, bfs: &HashBfs, levels_to_go: u32) -> f64 {
        const SLOWING: f64 = 0.75;
        // The two sides may have very different numbers of moves, so growth is taken over two plies.
        let &[.., earlier, _, last @ SMALLEST_TELLING_LEVEL..=u64::MAX] = bfs.counts.as_slice() else { return 0.0 };
        let (mut growth, mut level, mut total) = ((last as f64 / earlier as f64).sqrt(), last as f64, 0.0);
        for _ in 0..levels_to_go.clamp(1, HORIZON) {
            growth = growth.powf(SLOWING);
            level *= growth;
            total += level;
        }
        total.min(self.configurations) * (8 * self.codec.words() + 6) as f64
    }
}
