//! The level loop, for any layout.

use std::time::Instant;

use super::blocks::Blocks;
use super::layout::{Layout, LevelParams, ResumePoint, Setup};
use super::plan::{LayoutPlan, Plan};
use super::saved_arrays::LevelStats;
use super::state::{BfsState, Mode, StopAt};
use super::tiles::Tiles;
use crate::error::Result;
use crate::puzzle::Rule;
use crate::puzzle::answer::Length;
use crate::system::control::{Cancel, Level, WorkLoop};

pub(super) struct Bfs<'a> {
    pub(super) setup: Setup<'a>,
    stop_at: StopAt,
    pub(super) layout: Box<dyn Layout + 'a>,
    pub(super) state: BfsState,
    /// Whether the layout held as many configurations at first as the state says.
    pub(super) is_consistent: bool,
    /// The tasks of a level that is under way.
    tasks: Option<WorkLoop>,
    last_level_ended: Instant,
}

impl<'a> Bfs<'a> {
    pub(super) fn new(plan: &Plan<'a>, stop_at: StopAt, resume: ResumePoint) -> Result<Self> {
        let (setup, state, last_level_ended) = (plan.setup, resume.state.clone(), Instant::now());
        let (layout, population): (Box<dyn Layout>, _) = match &plan.layout {
            LayoutPlan::Blocks(plan) => {
                let (layout, population) = Blocks::open(setup, plan, resume)?;
                (Box::new(layout), Some(population))
            }
            LayoutPlan::Tiles(plan) => {
                let (layout, population) = Tiles::open(setup, plan, resume)?;
                (Box::new(layout), population)
            }
        };
        let is_consistent = population.is_none_or(|count| count == state.counted(state.ply(), setup.puzzle.rule()));
        Ok(Self { setup, stop_at, layout, state, is_consistent, tasks: None, last_level_ended })
    }

    pub(super) fn is_done(&self) -> bool {
        self.state.meets(self.stop_at, self.setup.puzzle)
    }

    /// Whether a later search could have use for this one's arrays.
    pub(super) fn could_go_on(&self) -> bool {
        self.stop_at.mode() == Mode::Census && !self.state.exhausted
    }

    /// Works on the next level, and says whether that is finished. It may pause earlier, to be saved or for `stop`.
    /// After an error the state still stands, but the search can neither go on nor be saved.
    pub(super) fn step(&mut self, stop: &Cancel, pause_at: Option<Instant>) -> Result<bool> {
        let (Setup { solver, puzzle, context, half_depth }, state) = (self.setup, &self.state);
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
            context.progress.begin_level(ply, self.layout.steps(ply));
            WorkLoop::default()
        });
        let params = LevelParams {
            ply,
            watches: state.is_open(length, puzzle),
            seeks_odd,
            is_answered: &is_answered,
            stop,
            pause_at,
        };
        let (LevelStats { population, has_goal, has_met_image }, is_whole) = self.layout.advance(&params, tasks)?;
        if !is_whole && !is_answered(has_goal, has_met_image) {
            return Ok(false);
        }
        self.state.note_lines(length, has_goal, has_met_image);
        // A level that answers the request may have been left half done, and then has no count.
        if self.is_done() {
            return Ok(true);
        }
        let count = population - self.state.counted(ply, rule);
        self.state.exhausted = count == 0;
        self.state.counts.extend((count > 0).then_some(count));
        let traffic = self.layout.take_traffic();
        let mut bytes = [traffic.bytes_in, traffic.bytes_out];
        solver.comm.sum(&mut bytes);
        let wall = std::mem::replace(&mut self.last_level_ended, Instant::now()).elapsed();
        let tasks = self.tasks.take().unwrap_or_default().within(wall);
        context.progress.end_level(Level { ply, count, bytes_in: bytes[0], bytes_out: bytes[1], tasks });
        Ok(true)
    }
}
