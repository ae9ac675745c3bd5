//! The level loop, for any layout: where it stops, what it has found so far, and what that proves.

use std::sync::Arc;
use std::time::Instant;

use serde::{Deserialize, Serialize};

use super::layout::{Layout, LevelParams, LevelReader, LevelStats, SavedArrays, Setup};
use super::passes::Passes;
use super::plan::Plan;
use crate::error::Result;
use crate::puzzle::answer::{Answer, Bounds, Length};
use crate::puzzle::{Puzzle, Rule};
use crate::system::control::{Cancel, Level, WorkLoop};
use crate::system::storage::FilePrefix;

pub(super) struct Bfs<'a> {
    pub(super) setup: Setup<'a>,
    stop_at: StopAt,
    half_depth: bool,
    period: u32,
    layout: Box<dyn Layout>,
    pub(super) reader: Arc<dyn LevelReader>,
    pub(super) passes: Passes<'a>,
    pub(super) state: BfsState,
    /// Whether the layout held as many configurations at first as the state says.
    pub(super) is_consistent: bool,
    /// The tasks of a level that is under way.
    tasks: Option<WorkLoop>,
    last_level_ended: Instant,
}

impl<'a> Bfs<'a> {
    /// Goes on from this state and what its files hold. Without a prefix it has no files.
    pub(super) fn new(
        plan: &Plan<'a>,
        stop_at: StopAt,
        prefix: Option<FilePrefix>,
        (arrays, mut state): (&SavedArrays, BfsState),
    ) -> Result<Self> {
        let (&Plan { setup, half_depth, period, .. }, last_level_ended) = (plan, Instant::now());
        let mut layout = plan.layout()?;
        let (passes, population) = Passes::open(plan, &mut *layout, prefix, (arrays, state.ply()))?;
        if setup.starts_at_open_goal() {
            state.counts = population.into_iter().collect();
        }
        let is_consistent = population.is_none_or(|count| count == state.counted(state.ply(), period));
        let (reader, tasks) = (layout.level_reader(), None);
        Ok(Self {
            setup,
            stop_at,
            half_depth,
            period,
            layout,
            reader,
            passes,
            state,
            is_consistent,
            tasks,
            last_level_ended,
        })
    }

    pub(super) fn is_done(&self) -> bool {
        self.state.meets(self.stop_at, self.setup.puzzle)
    }

    /// Works on the next level, and says whether that is finished. It may pause earlier, to be saved or for `stop`.
    /// After an error the state still stands, but the search can neither go on nor be saved.
    pub(super) fn step(&mut self, stop: &Cancel, pause_at: Option<Instant>) -> Result<bool> {
        let (Setup { solver, puzzle, context, .. }, half_depth, state) = (self.setup, self.half_depth, &self.state);
        let (ply, rule, is_shortest) = (state.ply() + 1, puzzle.rule(), self.stop_at.mode() == Mode::Shortest);
        // The level shows lines of `length` plies, and at half depth of one fewer.
        let length = if half_depth { 2 * ply } else { ply };
        let seeks_odd = half_depth && state.is_open(length - 1, puzzle);
        let is_answered = |has_goal: bool, has_met_image: bool| {
            // Under the free rule an even line is the answer only if there is no shorter odd one.
            let ends_it = has_goal && !(seeks_odd && rule == Rule::Free) || has_met_image;
            // Half a level says nothing of the length that it has not found, so none may be left open.
            ends_it
                && is_shortest
                && state.clone().note_lines(length, has_goal, has_met_image).answer(puzzle).settles(Length::under(rule))
        };
        let tasks = self.tasks.get_or_insert_with(|| {
            context.progress.begin_level(ply, self.passes.steps(ply));
            WorkLoop::default()
        });
        let watches = state.is_open(length, puzzle);
        let params = LevelParams { ply, watches, seeks_odd, is_answered: &is_answered, stop, pause_at };
        let (LevelStats { population, has_goal, has_met_image }, is_whole) =
            self.passes.advance(&mut *self.layout, &params, tasks)?;
        if !is_whole && !is_answered(has_goal, has_met_image) {
            return Ok(false);
        }
        self.state.note_lines(length, has_goal, has_met_image);
        // A level that answers the request may have been left half done, and then has no count.
        if self.is_done() {
            return Ok(true);
        }
        let count = population - self.state.counted(ply, self.period);
        self.state.exhausted = count == 0;
        self.state.counts.extend((count > 0).then_some(count));
        let mut bytes = self.passes.exchange.take_traffic();
        solver.comm.sum(&mut bytes);
        let wall = std::mem::replace(&mut self.last_level_ended, Instant::now()).elapsed();
        let tasks = self.tasks.take().unwrap_or_default().within(wall);
        context.progress.end_level(Level { ply, count, bytes_in: bytes[0], bytes_out: bytes[1], tasks });
        Ok(true)
    }
}

/// Searches of one mode can take over each other's checkpoints.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Mode {
    /// Every level is finished and counted.
    Census,
    /// Only the lengths matter, so half the depth may do.
    Shortest,
}

/// Where a search ends, unless it runs out of configurations first.
#[derive(Clone, Copy, Debug)]
pub(super) enum StopAt {
    Ply(u32),
    Lengths(&'static [Length]),
}

impl StopAt {
    pub(super) fn mode(self) -> Mode {
        match self {
            Self::Ply(_) => Mode::Census,
            Self::Lengths(_) => Mode::Shortest,
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct BfsState {
    /// Configurations first reached at each ply so far.
    pub(super) counts: Vec<u64>,
    /// The next ply reaches nothing new.
    pub(super) exhausted: bool,
    /// Every line of at most this length has been looked for.
    pub(super) searched_length: u32,
    /// The shortest even and odd lines found.
    pub(super) lengths: [Option<u32>; 2],
    /// Whether the goal has been looked for at all. A stored census that does not say so has not.
    #[serde(default)]
    pub(super) watches_goal: bool,
}

impl BfsState {
    pub(super) fn at_start(puzzle: &Puzzle) -> Self {
        let lengths = [puzzle.is_solved_by(puzzle.start()).then_some(0), None];
        Self { counts: vec![1], exhausted: false, searched_length: 0, lengths, watches_goal: true }
    }

    pub(super) fn ply(&self) -> u32 {
        self.counts.len() as u32 - 1
    }

    /// How much of R(`ply`) has been counted: all of it for a finished ply, and all but the new for the next.
    fn counted(&self, ply: u32, period: u32) -> u64 {
        self.counts.iter().skip((ply % period) as usize).step_by(period as usize).sum()
    }

    /// Whether a line of this many plies would settle an open length.
    pub(super) fn is_open(&self, plies: u32, puzzle: &Puzzle) -> bool {
        let bounds = Length::for_plies(plies, puzzle.rule()).of(self.answer(puzzle));
        self.watches_goal && bounds.is_some_and(|bounds| !bounds.is_settled())
    }

    /// Records that lines of up to `length` plies were looked for, and which of the last two lengths were found.
    pub(super) fn note_lines(&mut self, length: u32, of_length: bool, of_one_fewer: bool) -> &Self {
        self.searched_length = self.searched_length.max(length);
        for (found, length) in [(of_length, length), (of_one_fewer, length - 1)] {
            if found {
                self.lengths[length as usize % 2] = Some(length);
            }
        }
        self
    }

    pub(super) fn answer(&self, puzzle: &Puzzle) -> Answer {
        if !self.watches_goal {
            return Answer::unknown(puzzle.rule());
        }
        Answer::by(puzzle.rule(), |length| {
            match self.lengths.into_iter().flatten().filter(|&plies| length.admits(plies)).min() {
                Some(plies) => Bounds::exactly(plies),
                None if self.exhausted || puzzle.rules_out(length) => Bounds::Impossible,
                None => Bounds::at_least(length.round_up(self.searched_length + 1)),
            }
        })
    }

    pub(super) fn meets(&self, stop_at: StopAt, puzzle: &Puzzle) -> bool {
        self.exhausted
            || match stop_at {
                StopAt::Ply(ply) => self.ply() >= ply,
                StopAt::Lengths(lengths) => self.answer(puzzle).settles(lengths),
            }
    }
}
