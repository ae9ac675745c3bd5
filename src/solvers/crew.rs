//! The bit-array search for a whole team, seen from its leader as one more solver.
//!
//! Only the leader plans, and only it has the table. Before each call that the processes must make together, it tells
//! the others which. They do nothing but wait for that.

use std::time::Duration;

use super::bfs::Engine;
use super::solver::{Cost, Finding, Lines, Question, Solver};
use super::turned::with_white_first;
use crate::error::Result;
use crate::puzzle::Puzzle;
use crate::puzzle::answer::Length;
use crate::system::control::Context;

#[derive(Clone, Copy, PartialEq)]
enum Order {
    Dismiss,
    /// The calls that follow are about this puzzle of the list, and its clock starts.
    TurnTo,
    CheckStop,
    Estimate,
    Run,
    Forget,
}

const ORDERS: [Order; 6] =
    [Order::Dismiss, Order::TurnTo, Order::CheckStop, Order::Estimate, Order::Run, Order::Forget];
const LENGTHS: [&[Length]; 5] = [&[], &[Length::W], &[Length::B], &[Length::Plies], &[Length::W, Length::B]];

#[derive(Clone, Copy)]
pub(crate) struct Crew<'a>(pub(super) Engine<'a>);

impl Crew<'_> {
    fn tell(&self, order: Order, details: [u64; 2]) {
        self.0.team.sum(&mut [order as u64, details[0], details[1]]);
    }

    pub(crate) fn turn_to(&self, number: usize) {
        self.tell(Order::TurnTo, [number as u64, 0]);
    }

    /// Fails if any process has been told to stop.
    pub(crate) fn check_stop(&self, context: &Context) -> Result<()> {
        self.tell(Order::CheckStop, [0; 2]);
        self.0.team.check(&context.stop)
    }

    /// Has the leader do `work`, while the others serve it. They get `None`.
    pub(crate) fn lead<T>(
        &self,
        puzzles: &[Puzzle],
        board_time_limit: Option<Duration>,
        context: &Context,
        work: impl FnOnce() -> Result<T>,
    ) -> Result<Option<T>> {
        if !self.0.team.is_leader() {
            return self.serve(puzzles, board_time_limit, context).map(|()| None);
        }
        let outcome = work();
        if outcome.as_ref().err().is_none_or(|error| self.0.team.survives(error)) {
            self.tell(Order::Dismiss, [0; 2]);
        }
        outcome.map(Some)
    }

    fn serve(&self, puzzles: &[Puzzle], board_time_limit: Option<Duration>, context: &Context) -> Result<()> {
        let (engine, mut board) = (&self.0, None);
        loop {
            let mut message = [0; 3];
            engine.team.sum(&mut message);
            let [order, first, second] = message;
            let question = || {
                let census = second.checked_sub(1).map(|ply| ply as u32);
                Question { lengths: LENGTHS[first as usize], census, ..Question::default() }
            };
            let outcome = match (ORDERS[order as usize], &board) {
                (Order::TurnTo, _) => {
                    board = Some((with_white_first(&puzzles[first as usize]), context.within(board_time_limit)));
                    Ok(())
                }
                (Order::CheckStop, _) => engine.team.check(&context.stop),
                (Order::Estimate, Some((puzzle, context))) => engine.estimate(puzzle, &question(), context).map(drop),
                (Order::Forget, Some((puzzle, context))) => engine.forget(puzzle, &question(), context),
                (Order::Run, Some((puzzle, context))) => {
                    engine.run(puzzle, &question(), context).and_then(Finding::completed).map(drop)
                }
                (Order::Dismiss, _) | (_, None) => return Ok(()),
            };
            outcome.or_else(|error| if engine.team.survives(&error) { Ok(()) } else { Err(error) })?;
        }
    }

    /// The engine for a call, with the others told. Lines and lists need all of an array in one place.
    fn engine_for(&self, order: Order, question: &Question) -> Engine<'_> {
        if question.lines != Lines::None || question.listing.is_some() {
            return self.0.alone();
        }
        let lengths = LENGTHS.iter().position(|&lengths| lengths == question.lengths).unwrap_or(0);
        self.tell(order, [lengths as u64, question.census.map_or(0, |ply| u64::from(ply) + 1)]);
        self.0
    }
}

impl Solver for Crew<'_> {
    fn estimate(&self, puzzle: &Puzzle, question: &Question, context: &Context) -> Result<Cost> {
        self.engine_for(Order::Estimate, question).estimate(puzzle, question, context)
    }

    fn run(&self, puzzle: &Puzzle, question: &Question, context: &Context) -> Result<Finding> {
        self.engine_for(Order::Run, question).run(puzzle, question, context)
    }

    fn forget(&self, puzzle: &Puzzle, question: &Question, context: &Context) -> Result<()> {
        self.engine_for(Order::Forget, question).forget(puzzle, question, context)
    }
}
