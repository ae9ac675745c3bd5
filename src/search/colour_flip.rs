//! Solvers know only white as the first mover. A puzzle in which black moves first is turned over for them: upside
//! down, with the colours exchanged. What they find is turned back.

use super::conclusion::Conclusion;
use super::lines::AllLines;
use super::solver::ListedPosition;
use crate::error::Result;
use crate::puzzle::{Board, Move, Puzzle, Side};
use crate::system::control::Context;

pub(super) fn with_white_first(puzzle: &Puzzle) -> Puzzle {
    if puzzle.first() == Side::White { puzzle.clone() } else { puzzle.for_the_other_side() }
}

pub(super) fn listed_position(ListedPosition { ply, to_play, position }: &ListedPosition) -> ListedPosition {
    ListedPosition { ply: *ply, to_play: to_play.map(Side::other), position: position.colours_exchanged().flipped() }
}

pub(super) fn conclusion(mut conclusion: Conclusion, board: Board) -> Conclusion {
    conclusion.line = conclusion.line.map(|moves| line(&moves, board));
    conclusion.all_lines =
        conclusion.all_lines.map(|(lines, method)| (Box::new(TurnedLines(lines, board)) as _, method));
    conclusion
}

fn line(moves: &[Move], board: Board) -> Vec<Move> {
    moves.iter().map(|step| Move { from: board.flipped(step.from), to: board.flipped(step.to) }).collect()
}

struct TurnedLines(Box<dyn AllLines>, Board);

impl AllLines for TurnedLines {
    fn count(&self, title: &str, context: &Context) -> Result<num_bigint::BigUint> {
        self.0.count(title, context)
    }

    fn visit(&self, context: &Context, visit: &mut dyn FnMut(&[Move]) -> Result<bool>) -> Result<()> {
        self.0.visit(context, &mut |moves| visit(&line(moves, self.1)))
    }
}
