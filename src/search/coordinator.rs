//! The bit-array search of several processes, seen from their leader as one more solver.
//!
//! Only the leader plans, and only it has the table. Before each call that the processes must make together, it tells
//! the others which. They do nothing but wait for that.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::bfs::BfsSolver;
use super::colour_flip;
use super::report::Report;
use super::request::{Lines, Request};
use super::solver::{Cost, Solver};
use crate::error::Result;
use crate::puzzle::Puzzle;
use crate::system::control::Context;

#[derive(Serialize, Deserialize)]
enum Call {
    Dismiss,
    /// The calls that follow are about this puzzle of the list, and its clock starts.
    TurnTo(usize),
    CheckStop,
    Estimate(Request),
    Run(Request),
    Forget(Request),
}

#[derive(Clone, Copy)]
pub(crate) struct Coordinator<'a>(pub(super) BfsSolver<'a>);

impl Coordinator<'_> {
    fn tell(&self, call: &Call) {
        if self.0.comm.size() > 1 {
            self.0.comm.broadcast(&serde_json::to_vec(call).unwrap_or_default());
        }
    }

    pub(crate) fn turn_to(&self, number: usize) {
        self.tell(&Call::TurnTo(number));
    }

    /// Fails if any process has been told to stop.
    pub(crate) fn check_stop(&self, context: &Context) -> Result<()> {
        self.tell(&Call::CheckStop);
        self.0.comm.check(&context.stop)
    }

    /// Has the leader do `work`, while the others serve it. They get the default.
    pub(crate) fn lead<T: Default>(
        &self,
        puzzles: &[Puzzle],
        board_time_limit: Option<Duration>,
        context: &Context,
        work: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        if !self.0.comm.is_leader() {
            return self.serve(puzzles, board_time_limit, context).map(|()| T::default());
        }
        let outcome = work();
        if outcome.as_ref().err().is_none_or(|error| self.0.comm.survives(error)) {
            self.tell(&Call::Dismiss);
        }
        outcome
    }

    fn serve(&self, puzzles: &[Puzzle], board_time_limit: Option<Duration>, context: &Context) -> Result<()> {
        let (solver, mut board) = (&self.0, None);
        loop {
            let call = serde_json::from_slice(&solver.comm.broadcast(&[])).unwrap_or(Call::Dismiss);
            let outcome = match (call, &board) {
                (Call::TurnTo(number), _) => {
                    let (puzzle, _) = colour_flip::white_first(&puzzles[number], &Request::NOTHING);
                    board = Some((puzzle, context.within(board_time_limit)));
                    Ok(())
                }
                (Call::CheckStop, _) => solver.comm.check(&context.stop),
                (Call::Estimate(request), Some((puzzle, context))) => {
                    solver.estimate(puzzle, &request, context).map(drop)
                }
                (Call::Forget(request), Some((puzzle, context))) => solver.forget(puzzle, &request, context),
                (Call::Run(request), Some((puzzle, context))) => {
                    solver.run(puzzle, &request, context).and_then(Report::completed).map(drop)
                }
                (Call::Dismiss, _) | (_, None) => return Ok(()),
            };
            outcome.or_else(|error| if solver.comm.survives(&error) { Ok(()) } else { Err(error) })?;
        }
    }

    /// The solver for a call, with the others told. Lines and lists need all of an array in one place.
    fn solver_for(&self, call: fn(Request) -> Call, request: &Request) -> BfsSolver<'_> {
        if request.lines != Lines::None || request.list.is_some() {
            return self.0.alone();
        }
        self.tell(&call(*request));
        self.0
    }
}

impl Solver for Coordinator<'_> {
    fn estimate(&self, puzzle: &Puzzle, request: &Request, context: &Context) -> Result<Cost> {
        self.solver_for(Call::Estimate, request).estimate(puzzle, request, context)
    }

    fn run(&self, puzzle: &Puzzle, request: &Request, context: &Context) -> Result<Report> {
        self.solver_for(Call::Run, request).run(puzzle, request, context)
    }

    fn forget(&self, puzzle: &Puzzle, request: &Request, context: &Context) -> Result<()> {
        self.solver_for(Call::Forget, request).forget(puzzle, request, context)
    }
}
