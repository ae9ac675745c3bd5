//! The bit-array search for a whole team, seen from its leader as one more solver.
//!
//! Only the leader plans, and only it has the table. Before each call that the processes must make together, it tells
//! the others which. They do nothing but wait for that.

use std::time::Duration;

use super::bfs::BfsSolver;
use super::colour_flip::with_white_first;
use super::solver::{Cost, Finding, Lines, Question, Solver};
use crate::error::Result;
use crate::puzzle::Puzzle;
use crate::puzzle::answer::Length;
use crate::system::control::Context;

#[derive(Clone, Copy, PartialEq)]
enum Command {
    Dismiss,
    /// The calls that follow are about this puzzle of the list, and its clock starts.
    TurnTo,
    CheckStop,
    Estimate,
    Run,
    Forget,
}

const ORDERS: [Command; 6] =
    [Command::Dismiss, Command::TurnTo, Command::CheckStop, Command::Estimate, Command::Run, Command::Forget];
const LENGTHS: [&[Length]; 5] = [&[], &[Length::W], &[Length::B], &[Length::Plies], &[Length::W, Length::B]];

#[derive(Clone, Copy)]
pub(crate) struct Coordinator<'a>(pub(super) BfsSolver<'a>);

impl Coordinator<'_> {
    fn tell(&self, order: Command, details: [u64; 2]) {
        self.0.comm.sum(&mut [order as u64, details[0], details[1]]);
    }

    pub(crate) fn turn_to(&self, number: usize) {
        self.tell(Command::TurnTo, [number as u64, 0]);
    }

    /// Fails if any process has been told to stop.
    pub(crate) fn check_stop(&self, context: &Context) -> Result<()> {
        self.tell(Command::CheckStop, [0; 2]);
        self.0.comm.check(&context.stop)
    }

    /// Has the leader do `work`, while the others serve it. They get `None`.
    pub(crate) fn lead<T>(
        &self,
        puzzles: &[Puzzle],
        board_time_limit: Option<Duration>,
        context: &Context,
        work: impl FnOnce() -> Result<T>,
    ) -> Result<Option<T>> {
        if !self.0.comm.is_leader() {
            return self.serve(puzzles, board_time_limit, context).map(|()| None);
        }
        let outcome = work();
        if outcome.as_ref().err().is_none_or(|error| self.0.comm.survives(error)) {
            self.tell(Command::Dismiss, [0; 2]);
        }
        outcome.map(Some)
    }

    fn serve(&self, puzzles: &[Puzzle], board_time_limit: Option<Duration>, context: &Context) -> Result<()> {
        let (solver, mut board) = (&self.0, None);
        loop {
            let mut message = [0; 3];
            solver.comm.sum(&mut message);
            let [order, first, second] = message;
            let question = || {
                let census = second.checked_sub(1).map(|ply| ply as u32);
                Question { lengths: LENGTHS[first as usize], census, ..Question::default() }
            };
            let outcome = match (ORDERS[order as usize], &board) {
                (Command::TurnTo, _) => {
                    board = Some((with_white_first(&puzzles[first as usize]), context.within(board_time_limit)));
                    Ok(())
                }
                (Command::CheckStop, _) => solver.comm.check(&context.stop),
                (Command::Estimate, Some((puzzle, context))) => solver.estimate(puzzle, &question(), context).map(drop),
                (Command::Forget, Some((puzzle, context))) => solver.forget(puzzle, &question(), context),
                (Command::Run, Some((puzzle, context))) => {
                    solver.run(puzzle, &question(), context).and_then(Finding::completed).map(drop)
                }
                (Command::Dismiss, _) | (_, None) => return Ok(()),
            };
            outcome.or_else(|error| if solver.comm.survives(&error) { Ok(()) } else { Err(error) })?;
        }
    }

    /// The engine for a call, with the others told. Lines and lists need all of an array in one place.
    fn solver_for(&self, order: Command, question: &Question) -> BfsSolver<'_> {
        if question.lines != Lines::None || question.listing.is_some() {
            return self.0.alone();
        }
        let lengths = LENGTHS.iter().position(|&lengths| lengths == question.lengths).unwrap_or(0);
        self.tell(order, [lengths as u64, question.census.map_or(0, |ply| u64::from(ply) + 1)]);
        self.0
    }
}

impl Solver for Coordinator<'_> {
    fn estimate(&self, puzzle: &Puzzle, question: &Question, context: &Context) -> Result<Cost> {
        self.solver_for(Command::Estimate, question).estimate(puzzle, question, context)
    }

    fn run(&self, puzzle: &Puzzle, question: &Question, context: &Context) -> Result<Finding> {
        self.solver_for(Command::Run, question).run(puzzle, question, context)
    }

    fn forget(&self, puzzle: &Puzzle, question: &Question, context: &Context) -> Result<()> {
        self.solver_for(Command::Forget, question).forget(puzzle, question, context)
    }
}
