//! Holds tables, censuses and proofs to themselves, to a reference table and to each other.

mod checker;
mod cross_check;
mod result;

pub(crate) use checker::Checker;
pub(crate) use result::{CheckResult, Grade};
