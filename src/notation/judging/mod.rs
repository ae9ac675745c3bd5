//! Judging a written line by the rule book.

mod judge;
mod referee;
mod replay;
mod view;

pub(crate) use judge::{Convention, Verdict, judge};
