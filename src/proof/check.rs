//! Judges each statement of a proof.

use super::claims::{Claim, Floor, Impossibility};
use super::rooks::{ends, exhaust};
use super::whole::Proof;
use crate::error::{Error, Result};
use crate::puzzle::Swap;
use crate::system::control::Context;

impl Proof {
    /// `Contradiction` if a claim does not follow. `TooLarge` if an exhaustion cannot be repeated within the budget.
    pub(crate) fn check(&self, context: &Context) -> Result<()> {
        self.check_all_but_exhaustion()?;
        self.claims.iter().try_for_each(|claim| repeat_exhaustion(self.swap(), claim, context))
    }

    /// The quick part of [`Self::check`]: everything that needs no long search.
    pub(crate) fn check_all_but_exhaustion(&self) -> Result<()> {
        self.claims.replay(&self.swap().puzzle())?;
        self.claims.iter().try_for_each(|claim| check_argument(self.swap(), claim))
    }
}

fn check_argument(swap: Swap, claim: &Claim) -> Result<()> {
    let (board, length) = (swap.board(), claim.length);
    let fault = match claim.floor {
        Some(Floor::Columns(plies)) if swap.plain_rooks().is_some() => {
            let least = length.round_up(ends::least_plies(board)?);
            (plies > least).then(|| format!("the columns give only {least}"))
        }
        Some(Floor::Impossible(Impossibility::Exhaustion)) if swap.plain_rooks().is_some() => {
            // Only these boards have so few positions within reach: about 4,000 on one column of 64 rows.
            let is_cramped = board.rows() == 2 || board.cols() == 1;
            let reached = || exhaust::search(&swap.puzzle(), length, &Context::with_memory(u64::MAX), |_, _| true);
            (!is_cramped || reached()?.is_some()).then(|| format!("{board} has a line"))
        }
        Some(Floor::Exhaustion(_)) | None if swap.plain_rooks().is_some() => None,
        _ => return Err(Error::TooLarge(format!("the checker has no argument for {swap}"))),
    };
    fault.map_or(Ok(()), |fault| Err(claim.unproved_floor(&fault)))
}

fn repeat_exhaustion(swap: Swap, claim: &Claim, context: &Context) -> Result<()> {
    let found = match claim.floor {
        Some(Floor::Exhaustion(plies)) => {
            exhaust::shorter_line(swap.board(), swap.rule(), claim.length, plies, context)?
        }
        _ => None,
    };
    found.map_or(Ok(()), |plies| Err(claim.unproved_floor(&format!("a line has {plies} plies"))))
}
