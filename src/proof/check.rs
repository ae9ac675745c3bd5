//! Judges each statement of a proof.

use super::Proof;
use super::claims::{Impossibility, LowerBound};
use super::{pieces, rooks};
use crate::error::Result;
use crate::system::control::Context;

impl Proof {
    /// `Contradiction` if a claim does not follow. `TooLarge` if an exhaustion cannot be repeated within the budget.
    pub(crate) fn check(&self, context: &Context) -> Result<()> {
        self.check_all_but_exhaustion()?;
        self.claims.iter().try_for_each(|claim| {
            let found = match (claim.lower_bound, self.swap().plain_rooks()) {
                (Some(LowerBound::Exhaustion(plies)), Some(swap)) => {
                    rooks::shorter_line(swap, claim.length, plies, context)?
                }
                (Some(LowerBound::Exhaustion(_) | LowerBound::Impossible(Impossibility::Exhaustion)), None) => {
                    pieces::shorter_line(self.swap(), claim.length, claim.bounds().min(), context)?
                }
                _ => None,
            };
            found.map_or(Ok(()), |plies| Err(claim.unproved_lower_bound(&format!("a line has {plies} plies"))))
        })
    }

    /// The quick part of [`Self::check`]: everything that needs no long search.
    pub(crate) fn check_all_but_exhaustion(&self) -> Result<()> {
        self.claims.replay(&self.swap().puzzle())?;
        self.claims.iter().try_for_each(|claim| {
            let fault = match (claim.lower_bound, self.swap().plain_rooks()) {
                (Some(lower_bound), Some(swap)) => rooks::fault_in_argument(swap, claim.length, lower_bound)?,
                (Some(lower_bound), None) => pieces::fault_in_argument(self.swap(), claim.length, lower_bound)?,
                (None, _) => None,
            };
            fault.map_or(Ok(()), |fault| Err(claim.unproved_lower_bound(&fault)))
        })
    }
}
