//! Whether a search may take its next level.

use bytesize::ByteSize;
use num_traits::ToPrimitive;

use super::codec::StateCodec;
use super::hash_bfs::HashBfs;
use crate::error::{Error, Result};
use crate::puzzle::Puzzle;
use crate::system::control::{Context, Level};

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
    pub(super) codec: &'a StateCodec,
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
        let weight = (self.codec.most_moves() * self.codec.words()).div_ceil(WORDS_PER_EFFORT) as u64;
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
        let &[.., earlier, _, last @ SMALLEST_TELLING_LEVEL..=u64::MAX] = bfs.counts() else { return 0.0 };
        let (mut growth, mut level, mut total) = ((last as f64 / earlier as f64).sqrt(), last as f64, 0.0);
        for _ in 0..levels_to_go.clamp(1, HORIZON) {
            growth = growth.powf(SLOWING);
            level *= growth;
            total += level;
        }
        total.min(self.configurations) * (8 * self.codec.words() + 6) as f64
    }
}
