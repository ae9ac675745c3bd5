//! Holds tables, censuses and proofs to themselves, to a reference table and to each other.

mod checker;
mod evidence;
mod ruling;

pub(crate) use checker::Checker;
pub(crate) use ruling::{Grade, Ruling};
