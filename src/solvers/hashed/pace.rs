//! Whether a search may take its next level.

use bytesize::ByteSize;
use num_traits::ToPrimitive;

use super::flood::Flood;
use super::packed::Packing;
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

/// Takes floods on, within an effort and a budget, and reports their levels.
pub(super) struct Pace<'a> {
    pub(super) packing: &'a Packing,
    context: &'a Context<'a>,
    effort_left: u64,
    configurations: f64,
    levels: u32,
}

impl<'a> Pace<'a> {
    pub(super) fn new(puzzle: &Puzzle, packing: &'a Packing, effort: Option<u64>, context: &'a Context) -> Self {
        let configurations = puzzle.configurations().to_f64().unwrap_or(f64::INFINITY);
        Self { packing, context, effort_left: effort.unwrap_or(u64::MAX), configurations, levels: 0 }
    }

    /// Takes one more level of a flood that is known to need `levels_to_go`, unless it runs dry first.
    pub(super) fn advance(&mut self, flood: &mut Flood, levels_to_go: u32, held: u64) -> Result<()> {
        let Context { progress, memory, .. } = *self.context;
        let weight = (self.packing.most_moves() * self.packing.words()).div_ceil(WORDS_PER_EFFORT) as u64;
        let effort_left = self.effort_left.checked_sub(flood.front() * weight);
        self.effort_left = effort_left.ok_or_else(|| Error::TooLarge("needs more effort".to_owned()))?;
        let forecast = self.forecast(flood, levels_to_go);
        if forecast > HOPELESS * memory as f64 {
            let (forecast, memory) = (ByteSize(forecast as u64), ByteSize(memory));
            return Err(Error::TooLarge(format!(
                "is on course to need over {forecast} of memory, and the budget is {memory}"
            )));
        }
        self.levels += 1;
        progress.begin_level(self.levels, flood.front());
        flood.advance(self.packing, held, self.context)?;
        progress.end_level(Level { ply: self.levels, count: flood.front(), ..Level::default() });
        Ok(())
    }

    /// The bytes of the coming levels, if their growth slows down faster than it has in any puzzle tried.
    fn forecast(&self, flood: &Flood, levels_to_go: u32) -> f64 {
        const SLOWING: f64 = 0.75;
        // The two sides may have very different numbers of moves, so growth is taken over two plies.
        let &[.., earlier, _, last @ SMALLEST_TELLING_LEVEL..=u64::MAX] = flood.counts() else { return 0.0 };
        let (mut growth, mut level, mut total) = ((last as f64 / earlier as f64).sqrt(), last as f64, 0.0);
        for _ in 0..levels_to_go.clamp(1, HORIZON) {
            growth = growth.powf(SLOWING);
            level *= growth;
            total += level;
        }
        total.min(self.configurations) * (8 * self.packing.words() + 6) as f64
    }
}
