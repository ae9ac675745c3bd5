//! The one place where solvers are chosen and run.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::bfs::BfsSolver;
use super::bound::{self, Bound};
use super::choice::Choice;
use super::colour_flip::{self, with_white_first};
use super::conclusion::Conclusion;
use super::coordinator::Coordinator;
use super::hashed::Hashed;
use super::portfolio::{Portfolio, TimeSlice};
use super::solver::{Cost, Lines, ListedPosition, Listing, Method, Question, Solver};
use super::task::{Stage, Task};
use crate::error::{Error, Result};
use crate::puzzle::answer::Length;
use crate::puzzle::{Puzzle, Side};
use crate::system::control::Context;

/// A method that was asked for by name may take this long over what a simple reason shows at once.
const PATIENCE_CORE_SECONDS: f64 = 10.0;

pub(crate) struct Planner<'a> {
    pub(crate) coordinator: Coordinator<'a>,
    /// Set aside the answers that the work folder has.
    recompute: bool,
}

/// How one stage of a task is expected to go.
#[derive(Clone)]
pub(crate) struct Prospect {
    /// The solver that is counted on.
    pub(crate) method: Method,
    /// Its cost, or why it cannot run.
    pub(crate) cost: Result<Cost, String>,
    /// Those that get a try as well.
    pub(crate) rivals: Vec<Method>,
}

#[derive(Default)]
struct Estimates {
    costs: Vec<(Method, Cost)>,
    refusals: Vec<(Method, Error)>,
}

impl<'a> Planner<'a> {
    pub(crate) fn new(solver: BfsSolver<'a>, recompute: bool) -> Self {
        Self { coordinator: Coordinator(solver), recompute }
    }

    pub(crate) fn processes(&self) -> usize {
        self.coordinator.0.comm.size()
    }

    /// Makes a copy of a lone process's planner, on any thread.
    pub(crate) fn for_threads(&self) -> Option<impl Fn() -> Planner<'static> + Sync + use<>> {
        let (solver, recompute) = (self.coordinator.0.for_threads(), self.recompute);
        (self.processes() == 1).then_some(move || Planner::new(solver(), recompute))
    }

    fn solver(&self, method: Method) -> &dyn Solver {
        match method {
            Method::Bound => &Bound,
            Method::Hashed => &Hashed,
            Method::Bfs | Method::Both => &self.coordinator,
        }
    }

    /// What `answer` would do. It computes nothing.
    pub(crate) fn foresee(&self, puzzle: &Puzzle, task: &Task, context: &Context) -> Result<Vec<Prospect>> {
        let (puzzle, mut prospects) = (&with_white_first(puzzle), Vec::new());
        for (stage, question) in task.stages(self.processes()) {
            let Estimates { costs, mut refusals } = self.estimates(puzzle, &question, task.choice, context)?;
            if let Some((method, rivals)) = Portfolio::new(puzzle, &question, &costs, false, None).outline() {
                let cost = costs.iter().find(|entry| entry.0 == method).map(|entry| entry.1).unwrap_or_default();
                prospects.push(Prospect { method, cost: Ok(cost), rivals: rivals.to_vec() });
                // It gives the rest on its way.
                if stage == Stage::Census {
                    break;
                }
            } else if let Some((method, refusal)) = refusals.pop() {
                prospects.push(Prospect { method, cost: Err(refusal.to_string()), rivals: Vec::new() });
            }
        }
        Ok(prospects)
    }

    /// Does what it can of a task. It fails only on a contradiction, or where a team cannot go on.
    pub(crate) fn answer(&self, puzzle: &Puzzle, task: &Task, context: &Context) -> Result<Conclusion> {
        if puzzle.first() == Side::Black {
            let Task { question, .. } = task;
            let take = |seen: &ListedPosition| {
                question.listing.map_or(Ok(false), |listing| (listing.take)(&colour_flip::listed_position(seen)))
            };
            let listing = question.listing.map(|listing| Listing { take: &take, ..listing });
            let task = Task { question: Question { listing, ..*question }, ..*task };
            return Ok(colour_flip::conclusion(
                self.answer(&with_white_first(puzzle), &task, context)?,
                puzzle.board(),
            ));
        }
        let mut conclusion = Conclusion::new(puzzle.rule());
        for (stage, question) in task.stages(self.processes()) {
            if conclusion.is_stopped()
                || stage == Stage::AllLines && !task.question.lengths_are_settled_by(conclusion.answer)
            {
                break;
            }
            if stage == Stage::AllLines {
                // If the lines at hand are too many to count, another solver may hold them in less.
                match task.count(puzzle, &mut conclusion, context) {
                    Ok(()) | Err(Error::TooLarge(_) | Error::Stopped(_)) => {}
                    Err(error) => return Err(error),
                }
            }
            if !task.has_had(stage, &conclusion) {
                self.pursue(puzzle, task, (stage, question), &mut conclusion, context)?;
            }
        }
        Ok(conclusion)
    }

    /// Clears away the bound method's journal of a puzzle that it has settled. For when the result is safe.
    pub(crate) fn tidy(&self, puzzle: &Puzzle, conclusion: &Conclusion, context: &Context) -> Result<()> {
        if conclusion.method == Some(Method::Bound) && conclusion.answer.is_settled() {
            return Bound.forget(&with_white_first(puzzle), &Question::shortest(puzzle.rule()), context);
        }
        Ok(())
    }

    fn estimates(&self, puzzle: &Puzzle, question: &Question, choice: Choice, context: &Context) -> Result<Estimates> {
        let mut all = Estimates::default();
        for &method in choice.candidates(puzzle, question) {
            match self.solver(method).estimate(puzzle, question, context) {
                Ok(cost) => all.costs.push((method, cost)),
                Err(refusal @ Error::TooLarge(_)) => all.refusals.push((method, refusal)),
                Err(error) => return Err(error),
            }
        }
        let may_cut_short = matches!(choice, Choice::Bfs | Choice::Hashed) && question.census.is_none();
        if may_cut_short && puzzle.plain_rooks().is_none() && bound::infeasibility(puzzle, Length::Plies).is_some() {
            all.costs.push((Method::Bound, Cost { core_seconds: Some(PATIENCE_CORE_SECONDS), ..Cost::NOTHING }));
        }
        Ok(all)
    }

    /// Hands one stage to solver after solver, until it is done or all have given up.
    fn pursue(
        &self,
        puzzle: &Puzzle,
        task: &Task,
        (stage, question): (Stage, Question),
        conclusion: &mut Conclusion,
        context: &Context,
    ) -> Result<()> {
        // What has been listed cannot be taken back, so the solver that begins a list is the last to be tried.
        let has_listed = AtomicBool::new(false);
        let take = |listed_position: &ListedPosition| {
            has_listed.store(true, Relaxed);
            context
                .stop
                .check()
                .and_then(|()| question.listing.map_or(Ok(false), |listing| (listing.take)(listed_position)))
        };
        let question =
            Question { listing: question.listing.map(|listing| Listing { take: &take, ..listing }), ..question };
        let hinted = |conclusion: &Conclusion| {
            let hint = question.hint.and_then(|hint| hint.intersect(conclusion.answer)).unwrap_or(conclusion.answer);
            Question { hint: Some(hint), ..question }
        };
        let Estimates { costs, mut refusals } = self.estimates(puzzle, &hinted(conclusion), task.choice, context)?;
        for &(method, _) in costs.iter().filter(|_| self.recompute && stage != Stage::AllLines) {
            if let Err(error) = self.solver(method).forget(puzzle, &question, context) {
                return self.give_up(method, error, conclusion);
            }
        }
        let has_begun = costs.len() > 1 && self.coordinator.0.has_begun(puzzle, &question, context);
        let mut portfolio = Portfolio::new(puzzle, &question, &costs, has_begun, context.stop.time_left());
        while let round @ [_, ..] = &portfolio.next_round()[..] {
            for &(method, turn) in round {
                conclusion.all_lines.take_if(|_| task.question.lines != Lines::All);
                let (question, within_turn) = turn.limit(hinted(conclusion), context);
                let mut cut_short = match self.solver(method).run(puzzle, &question, &within_turn) {
                    Ok(finding) => conclusion.take_in(method, finding, task.question.lengths)?,
                    Err(error) => Some(error),
                };
                if stage == Stage::AllLines && cut_short.is_none() {
                    cut_short = task.count(puzzle, conclusion, context).err();
                }
                match cut_short {
                    None => return Ok(()),
                    Some(error) if has_listed.load(Relaxed) => return self.give_up(method, error, conclusion),
                    Some(Error::TooLarge(_) | Error::Stopped(_)) if task.has_had(stage, conclusion) => return Ok(()),
                    Some(Error::TooLarge(_)) if question.effort.is_some() => {}
                    Some(Error::Stopped(_)) if turn != TimeSlice::Unlimited && context.stop.reason().is_none() => {}
                    Some(refusal @ Error::TooLarge(_)) => {
                        portfolio.strike_off(method);
                        refusals.push((method, refusal));
                    }
                    Some(error) => return self.give_up(method, error, conclusion),
                }
            }
        }
        conclusion.troubles.append(&mut refusals);
        Ok(())
    }

    fn give_up(&self, method: Method, error: Error, conclusion: &mut Conclusion) -> Result<()> {
        if matches!(error, Error::Contradiction(_))
            || method == Method::Bfs && !self.coordinator.0.comm.survives(&error)
        {
            return Err(error);
        }
        conclusion.troubles.push((method, error));
        Ok(())
    }
}
