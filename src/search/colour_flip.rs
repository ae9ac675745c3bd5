//! Solvers know only white as the first mover. A puzzle in which black moves first is flipped for them: upside down,
//! with the colours exchanged. What they find is flipped back.

use super::lines::AllLines;
use super::report::Report;
use super::request::{Lengths, Request};
use crate::error::Result;
use crate::proof::Proof;
use crate::puzzle::{Board, ListedPosition, Move, Puzzle, Side};
use crate::system::control::Context;

pub(super) fn white_first(puzzle: &Puzzle, request: &Request) -> (Puzzle, Request) {
    match (puzzle.first(), request.lengths) {
        (Side::White, _) => (puzzle.clone(), *request),
        (_, Lengths::Leaving(side)) => {
            (puzzle.for_the_other_side(), Request { lengths: Lengths::Leaving(side.other()), ..*request })
        }
        _ => (puzzle.for_the_other_side(), *request),
    }
}

pub(super) fn listed_position(ListedPosition { ply, to_play, position }: &ListedPosition) -> ListedPosition {
    ListedPosition { ply: *ply, to_play: to_play.map(Side::other), position: position.colours_exchanged().flipped() }
}

pub(super) fn report(flipped: Report, puzzle: &Puzzle, request: &Request) -> Report {
    let board = puzzle.board();
    Report {
        puzzle: puzzle.clone(),
        request: *request,
        line: flipped.line.map(|moves| line(&moves, board)),
        proof: flipped.proof.map(|it| Proof::new(puzzle.clone(), it.claims.map_lines(|moves| line(moves, board)))),
        all_lines: flipped.all_lines.map(|(lines, method)| (Box::new(FlippedLines(lines, board)) as _, method)),
        ..flipped
    }
}

fn line(moves: &[Move], board: Board) -> Vec<Move> {
    moves.iter().map(|step| Move { from: board.flipped(step.from), to: board.flipped(step.to) }).collect()
}

struct FlippedLines(Box<dyn AllLines>, Board);

impl AllLines for FlippedLines {
    fn count(&self, puzzle: &Puzzle, context: &Context) -> Result<num_bigint::BigUint> {
        self.0.count(&puzzle.for_the_other_side(), context)
    }

    fn visit(&self, context: &Context, visit: &mut dyn FnMut(&[Move]) -> Result<bool>) -> Result<()> {
        self.0.visit(context, &mut |moves| visit(&line(moves, self.1)))
    }
}
