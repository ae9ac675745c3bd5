//! Judging a written line by the rule book.

mod judge;
mod referee;
mod replay;

pub(crate) use judge::{Verdict, judge};
