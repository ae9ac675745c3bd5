//! Judges each statement of a proof.

use super::{Ceiling, Claim, Floor, Proof, ends, exhaust};
use crate::error::{Error, Result};
use crate::puzzle::answer::Length;
use crate::puzzle::{Cell, Puzzle};
use crate::system::control::Context;

impl Proof {
    /// `Contradiction` if the claim does not follow.
    pub(crate) fn check(&self, ctx: &Context) -> Result<()> {
        self.check_all_but_exhaustion()?;
        for claim in &self.claims {
            if let Some(Floor::Exhaustion(plies)) = claim.floor
                && let Some(found) = exhaust::shorter_line(self.board(), self.rule(), claim.length, plies, ctx)?
            {
                return Err(wrong(format!("{} at least {plies}", claim.length), format!("a line has {found} plies")));
            }
        }
        Ok(())
    }

    /// The quick part of [`Self::check`]: everything but `at least ... by exhaustion`.
    pub(crate) fn check_all_but_exhaustion(&self) -> Result<()> {
        let puzzle = self.swap.puzzle();
        self.claims.iter().try_for_each(|claim| {
            if let Some(ceiling) = &claim.ceiling {
                replay(&puzzle, claim.length, ceiling)
                    .map_err(|reason| wrong(format!("{} at most {}", claim.length, ceiling.plies), reason))?;
            }
            check_floor(&puzzle, claim)
        })
    }
}

fn wrong(statement: String, reason: String) -> Error {
    Error::Contradiction(format!("\"{statement}\" is not proved: {reason}"))
}

fn check_floor(puzzle: &Puzzle, claim: &Claim) -> Result<()> {
    let (board, length) = (puzzle.board(), claim.length);
    match claim.floor {
        Some(Floor::Columns(plies)) => {
            let least = length.round_up(ends::least_plies(board)?);
            if plies > least {
                return Err(wrong(format!("{length} at least {plies}"), format!("the columns give only {least}")));
            }
        }
        Some(Floor::Unreachable) => {
            // Only these boards have so few positions within reach: about 4,000 on one column of 64 rows.
            let is_cramped = board.rows() == 2 || board.cols() == 1;
            if !is_cramped || exhaust::search(puzzle, length, &Context::with_memory(u64::MAX), |_, _| true)?.is_some() {
                return Err(wrong(format!("{length} impossible"), format!("{board} has a line")));
            }
        }
        Some(Floor::Exhaustion(plies)) => {
            if let Some(ceiling) = claim.ceiling.as_ref().filter(|ceiling| ceiling.plies < plies) {
                return Err(wrong(format!("{length} at least {plies}"), format!("its own line has {}", ceiling.plies)));
            }
        }
        None => {}
    }
    Ok(())
}

/// Says why the line is not what it is claimed to be.
fn replay(puzzle: &Puzzle, length: Length, Ceiling { plies, line }: &Ceiling) -> Result<(), String> {
    if line.len() != *plies as usize {
        return Err(format!("the line has {} plies", line.len()));
    }
    if !length.admits(*plies) {
        return Err("the line leaves the other side to play".into());
    }
    let mut position = puzzle.start().clone();
    for (ply, &step) in (0..).zip(line) {
        let rook =
            Some(step.from).filter(|&from| puzzle.board().contains(from)).and_then(|from| position[from].piece());
        let is_legal = rook.is_some_and(|rook| puzzle.rule().movers(ply).contains(&rook.side))
            && position.targets(step.from).any(|to| to == step.to && position[to] == Cell::Empty);
        if !is_legal {
            return Err(format!("ply {}, {step}, is not a legal move", ply + 1));
        }
        position = position.after(step);
    }
    if puzzle.is_solved_by(&position) { Ok(()) } else { Err("the line does not end at the goal".into()) }
}
