//! Judging a written line by the rule book.

mod judge;
mod replay;
mod resolver;
mod view;

pub(crate) use judge::{Convention, Verdict, judge};
