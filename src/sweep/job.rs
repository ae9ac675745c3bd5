//! What is to be done for one board, and what that is expected to take.

use num_traits::ToPrimitive;

use crate::error::Result;
use crate::puzzle::Puzzle;
use crate::search::{Conclusion, Cost, Method, Planner, Prospect, Question, Task};
use crate::system::control::Context;

#[derive(Clone)]
pub(crate) struct Job<'a> {
    /// Its place in the order asked for.
    pub(crate) number: usize,
    pub(crate) puzzle: &'a Puzzle,
    /// Empty if nothing is lacking.
    pub(super) tasks: Vec<Task<'a>>,
    pub(crate) prospects: Vec<Prospect>,
}

impl<'a> Job<'a> {
    pub(super) fn new(
        number: usize,
        puzzle: &'a Puzzle,
        tasks: Vec<Task<'a>>,
        planner: &Planner,
        context: &Context,
    ) -> Result<Self> {
        planner.coordinator.turn_to(number);
        let prospects = tasks.iter().map(|task| planner.foresee(puzzle, task, context)).collect::<Result<Vec<_>>>()?;
        Ok(Self { number, puzzle, tasks, prospects: prospects.into_iter().flatten().collect() })
    }

    /// Does each task, with what the one before has proved as its hint.
    pub(super) fn conclude(&self, planner: &Planner, context: &Context) -> Result<Vec<Conclusion>> {
        let mut conclusions: Vec<Conclusion> = Vec::new();
        for task in &self.tasks {
            let hint = conclusions.last().map(|earlier| earlier.answer).or(task.question.hint);
            let task = Task { question: Question { hint, ..task.question }, ..*task };
            conclusions.push(planner.answer(self.puzzle, &task, context)?.without_levels());
        }
        Ok(conclusions)
    }

    fn costs(&self) -> impl Iterator<Item = (Method, Cost)> {
        self.prospects.iter().filter_map(|prospect| Some((prospect.method, *prospect.cost.as_ref().ok()?)))
    }

    /// What is counted on, if anything can run.
    pub(crate) fn method(&self) -> Option<Method> {
        let has_two_tasks = self.tasks.iter().filter(|task| !task.question.lengths.is_empty()).count() > 1;
        let methods = self.costs().map(|(method, _)| method);
        methods.reduce(|first, other| if first != other && has_two_tasks { Method::Both } else { first })
    }

    pub(crate) fn cost(&self) -> Cost {
        self.costs().fold(Cost::NOTHING, |all, (_, cost)| Cost {
            memory: all.memory.max(cost.memory),
            disk: all.disk.max(cost.disk),
            on_disk: all.on_disk || cost.on_disk,
            is_packed: all.is_packed || cost.is_packed,
            core_seconds: all.core_seconds.zip(cost.core_seconds).map(|(all, more)| all + more),
        })
    }

    /// Processor time, unless only trying will tell. A rival that gets a try may well be quicker than the estimate.
    pub(super) fn sure_seconds(&self) -> Option<f64> {
        let has_rivals = self.prospects.iter().any(|prospect| !prospect.rivals.is_empty());
        self.cost()
            .core_seconds
            .filter(|&seconds| !has_rivals || seconds <= self.guess().max(1.0) || self.counts_everything())
    }

    fn counts_everything(&self) -> bool {
        !self.puzzle.is_safe() && self.tasks.iter().any(|task| task.question.census == Some(u32::MAX))
    }

    /// Processor time, good enough to order and to share out boards by.
    pub(super) fn weight(&self) -> f64 {
        self.sure_seconds().unwrap_or_else(|| self.guess())
    }

    /// For pieces that do not slide the bound is nearly exact, so their searches grow slowly with the board.
    fn guess(&self) -> f64 {
        let puzzle = self.puzzle;
        let wants_facts = self.tasks.iter().any(|task| task.counts_lines || task.question.census.is_some());
        if wants_facts || puzzle.start().pieces().any(|(_, piece)| piece.kind.slides()) {
            puzzle.configurations().to_f64().unwrap_or(f64::MAX).min(1e36).powf(0.25) * 1e-3
        } else {
            puzzle.board().area() as f64 * 2e-3
        }
    }
}
