//! Walks back from the goal through the levels of a finished search.
//!
//! A position that is one move from level `d + 1` of a shortest line and at most `d` plies from the start is itself
//! on a shortest line. So the walk meets no dead end, and what it finds depends on the puzzle alone, not on the
//! search that filled the levels.

mod journal;

use std::hash::Hash;
use std::time::Duration;

use bytesize::ByteSize;
use num_bigint::BigUint;
use num_traits::One;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::error::{Error, Result};
use crate::puzzle::{Move, Puzzle};
use crate::search::Method;
use crate::system::control::{Context, Level};
pub(crate) use journal::COUNT_EXTENSION;
use journal::CountJournal;

/// Positions handled between two looks at the budget and the stop signal.
const BATCH: usize = 4096;

/// A finished search, seen from its goal.
pub(crate) trait Layers: Send + Sync {
    type State: Eq + Hash + Send + Sync;

    fn plies(&self) -> u32;
    /// Where the shortest lines end, in the order of their positions. Only a goal with open squares gives several.
    fn goals(&self) -> Vec<Self::State>;
    /// The memory that the levels hold.
    fn bytes(&self) -> u64;
    /// The memory that one state points to.
    fn state_heap_bytes(&self) -> usize {
        0
    }
    /// The solver, and all beside the puzzle that the [`words`](Self::words) of a state depend on. Without that, a
    /// count is not saved.
    fn encoding(&self) -> Option<(Method, String)> {
        None
    }
    fn words(_: &Self::State) -> Vec<u64> {
        Vec::new()
    }
    fn state(_words: &[u64]) -> Option<Self::State> {
        None
    }
    /// Each last move of a shortest way to `state`, which lies at `ply`, with the state before it. One that has
    /// several routes may come as often.
    fn steps_back(&self, ply: u32, state: &Self::State) -> Result<Vec<(Move, Self::State)>>;
}

/// What can be asked of all shortest lines together.
pub(crate) trait AllLines: Send + Sync {
    fn count(&self, puzzle: &Puzzle, context: &Context) -> Result<BigUint>;
    /// Visits lines, ordered by their last move, then by the one before, for as long as `visit` says `true`.
    fn visit(&self, context: &Context, visit: &mut dyn FnMut(&[Move]) -> Result<bool>) -> Result<()>;
}

impl<L: Layers> AllLines for L {
    fn count(&self, puzzle: &Puzzle, context: &Context) -> Result<BigUint> {
        let (title, mut journal) = (format!("{} count", puzzle.title()), CountJournal::open(self, puzzle, context));
        let saved = journal.as_ref().map_or(Ok(None), |journal| journal.load::<L>(context))?;
        if let Some((ply, _)) = &saved {
            context.progress.note(&format!("{title}: resuming from ply {}", self.plies() - ply + 1));
        }
        let at_goal = || self.goals().into_iter().map(|goal| (goal, BigUint::one())).collect();
        let (last, lists) = saved.unwrap_or_else(|| (self.plies(), [at_goal(), Ways::<L>::default()]));
        context.progress.begin(&title, Some(self.plies()));
        context.progress.set_resumable(journal.is_some());
        let at_start = (1..=last).rev().try_fold(lists, |lists, ply| {
            ways_before(self, ply, lists, &mut journal, context).map(|ways| [ways, Ways::<L>::default()])
        });
        context.progress.end();
        let [at_start, _] = at_start?;
        journal.into_iter().for_each(CountJournal::remove);
        Ok(at_start.into_values().sum())
    }

    fn visit(&self, context: &Context, visit: &mut dyn FnMut(&[Move]) -> Result<bool>) -> Result<()> {
        let plies = self.plies() as usize;
        if plies == 0 {
            return visit(&[]).map(drop);
        }
        let options = |ply: usize, state: &L::State| {
            let steps = checked_steps_back(self, ply as u32, state)?;
            context.stop.check().map(|()| steps)
        };
        for goal in self.goals() {
            // The moves not yet tried at each depth. A stack of our own, since a line may be thousands of plies long.
            let mut untried = vec![options(plies, &goal)?];
            let mut line = vec![untried[0][0].0; plies];
            while let Some(steps) = untried.last_mut() {
                let Some((step, before)) = steps.pop() else {
                    untried.pop();
                    continue;
                };
                let ply = plies - untried.len();
                line[ply] = step;
                if ply > 0 {
                    untried.push(options(ply, &before)?);
                } else if !visit(&line)? {
                    return Ok(());
                }
            }
        }
        Ok(())
    }
}

/// The positions of one ply that are on shortest lines, each with its number of ways on to the goal.
type Ways<L> = FxHashMap<<L as Layers>::State, BigUint>;

/// Adds the ways through some positions of a ply to those `before` it.
fn ways_before<L: Layers>(
    levels: &L,
    ply: u32,
    [ways, mut before]: [Ways<L>; 2],
    journal: &mut Option<CountJournal>,
    context: &Context,
) -> Result<Ways<L>> {
    // A slot with its share of spare slots, and room on the heap for a count of up to 256 bits.
    let entry_bytes = 2 * size_of::<(L::State, BigUint)>() + levels.state_heap_bytes() + 32;
    let done = levels.plies() - ply + 1;
    context.progress.begin_level(done, ways.len() as u64);
    let mut entries = ways.iter();
    while entries.len() > 0 {
        let go_on = context.stop.check();
        // An interval of nothing means every level.
        let may_save =
            go_on.is_err() || entries.len() == ways.len() || context.checkpoint_every != Some(Duration::ZERO);
        if let Some(journal) = journal.as_mut().filter(|journal| may_save && journal.is_due(go_on.is_err(), context)) {
            journal.save::<L>(ply, [entries.clone(), before.iter()], context);
        }
        go_on?;
        let batch: Vec<_> = entries.by_ref().take(BATCH).collect();
        // Nearly all the work is in the moves that lead off the shortest lines, so only their trial is shared out.
        let steps: Vec<_> =
            batch.par_iter().map(|(state, _)| checked_steps_back(levels, ply, state)).collect::<Result<_>>()?;
        for (&(_, count), steps) in batch.iter().zip(steps) {
            steps.into_iter().for_each(|(_, earlier)| *before.entry(earlier).or_default() += count);
        }
        let needed = levels.bytes() + ((ways.len() + before.len()) * entry_bytes) as u64;
        if needed > context.memory {
            return Err(Error::TooLarge(format!(
                "counting needs more than the budget of {}",
                ByteSize(context.memory)
            )));
        }
        context.progress.advance(batch.len() as u64);
    }
    context.progress.end_level(Level { ply: done, count: before.len() as u64, ..Level::default() });
    Ok(before)
}

/// Each move once, the greatest first.
fn checked_steps_back<L: Layers>(levels: &L, ply: u32, state: &L::State) -> Result<Vec<(Move, L::State)>> {
    let mut steps = levels.steps_back(ply, state)?;
    steps.sort_unstable_by_key(|&(step, _)| std::cmp::Reverse(step));
    steps.dedup_by_key(|&mut (step, _)| step);
    if steps.is_empty() {
        return Err(Error::Contradiction(format!("the search holds a position at ply {ply} that no move leads to")));
    }
    Ok(steps)
}

/// The one shortest line from a start that is the goal.
pub(crate) struct NoMoves;

impl AllLines for NoMoves {
    fn count(&self, _: &Puzzle, _: &Context) -> Result<BigUint> {
        Ok(BigUint::one())
    }

    fn visit(&self, _: &Context, visit: &mut dyn FnMut(&[Move]) -> Result<bool>) -> Result<()> {
        visit(&[]).map(drop)
    }
}
