//! Judging a written line by the rule book.

mod judge;
mod replay;
mod resolver;
mod verdict;
mod view;

#[cfg(test)]
pub(crate) use judge::Convention;
#[cfg(any(test, fuzzing))]
pub(crate) use judge::judge;
pub use verdict::Verdict;
