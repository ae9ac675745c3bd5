//! Proof files and their checker, which shares no code with any search. docs/reference.md has the format.
//!
//! `rooks` judges the lower bounds of the plain rook swap, and `pieces` those of every other.

mod check;
mod claims;
mod pieces;
mod reach;
mod rooks;
#[cfg(test)]
pub(crate) mod tests;
mod text;
mod whole;

pub(crate) use claims::{Claim, Claims, Impossibility, LowerBound, MAX_PLIES, UpperBound};
pub(crate) use whole::Proof;
