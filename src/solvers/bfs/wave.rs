//! The level loop, for any field.

use std::time::Instant;

use super::blocks::Blocks;
use super::field::{Brief, Field, Outset, Setting};
use super::plan::{Design, Plan};
use super::stored::Harvest;
use super::tally::{Aim, Purpose, Tally};
use super::tiles::Tiles;
use crate::error::Result;
use crate::puzzle::Rule;
use crate::puzzle::answer::Length;
use crate::system::control::{Level, Stop, Tasks};

pub(super) struct Wave<'a> {
    pub(super) setting: Setting<'a>,
    aim: Aim,
    pub(super) field: Box<dyn Field + 'a>,
    pub(super) tally: Tally,
    /// Whether the field held as many configurations at the outset as the tally says.
    pub(super) is_consistent: bool,
    /// The tasks of a level that is under way.
    tasks: Option<Tasks>,
    last_level_ended: Instant,
}

impl<'a> Wave<'a> {
    pub(super) fn new(plan: &Plan<'a>, aim: Aim, outset: Outset) -> Result<Self> {
        let (setting, tally, last_level_ended) = (plan.setting, outset.tally.clone(), Instant::now());
        let (field, population): (Box<dyn Field>, _) = match &plan.design {
            Design::Blocks(plan) => {
                let (field, population) = Blocks::open(setting, plan, outset)?;
                (Box::new(field), Some(population))
            }
            Design::Tiles(plan) => {
                let (field, population) = Tiles::open(setting, plan, outset)?;
                (Box::new(field), population)
            }
        };
        let is_consistent = population.is_none_or(|count| count == tally.counted(tally.ply(), setting.puzzle.rule()));
        Ok(Self { setting, aim, field, tally, is_consistent, tasks: None, last_level_ended })
    }

    pub(super) fn is_done(&self) -> bool {
        self.tally.meets(self.aim, self.setting.puzzle)
    }

    /// Whether a later wave could have use for this one's arrays.
    pub(super) fn could_go_on(&self) -> bool {
        self.aim.purpose() == Purpose::Census && !self.tally.exhausted
    }

    /// Works on the next level, and says whether that is finished. It may pause earlier, to be saved or for `stop`.
    /// After an error the tally still stands, but the search can neither go on nor be saved.
    pub(super) fn step(&mut self, stop: &Stop, pause_at: Option<Instant>) -> Result<bool> {
        let (Setting { engine, puzzle, context, half_depth }, tally) = (self.setting, &self.tally);
        let (ply, rule, is_shortest) = (tally.ply() + 1, puzzle.rule(), self.aim.purpose() == Purpose::Shortest);
        // The level shows lines of `length` plies, and at half depth of one fewer.
        let length = if half_depth { 2 * ply } else { ply };
        let seeks_odd = half_depth && tally.is_open(length - 1, puzzle);
        let is_answered = |spotted: bool, met: bool| {
            // Under the free rule an even line is the answer only if there is no shorter odd one.
            let ends_it = spotted && !(seeks_odd && rule == Rule::Free) || met;
            // Half a level says nothing of the length that it has not found, so none may be left open.
            ends_it
                && is_shortest
                && tally.clone().note_lines(length, spotted, met).answer(puzzle).settles(Length::under(rule))
        };
        let tasks = self.tasks.get_or_insert_with(|| {
            context.progress.begin_level(ply, self.field.steps(ply));
            Tasks::default()
        });
        let brief =
            Brief { ply, watches: tally.is_open(length, puzzle), seeks_odd, is_answered: &is_answered, stop, pause_at };
        let (Harvest { population, spotted, met }, is_whole) = self.field.advance(&brief, tasks)?;
        if !is_whole && !is_answered(spotted, met) {
            return Ok(false);
        }
        self.tally.note_lines(length, spotted, met);
        // A level that answers the question may have been left half done, and then has no count.
        if self.is_done() {
            return Ok(true);
        }
        let count = population - self.tally.counted(ply, rule);
        self.tally.exhausted = count == 0;
        self.tally.counts.extend((count > 0).then_some(count));
        let traffic = self.field.take_traffic();
        let mut bytes = [traffic.bytes_in, traffic.bytes_out];
        engine.team.sum(&mut bytes);
        let wall = std::mem::replace(&mut self.last_level_ended, Instant::now()).elapsed();
        let tasks = self.tasks.take().unwrap_or_default().within(wall);
        context.progress.end_level(Level { ply, count, bytes_in: bytes[0], bytes_out: bytes[1], tasks });
        Ok(true)
    }
}
