//! The lower bounds of the plain rook swap, by the lemmas of docs/proofs.md.

mod charges;
mod ends;
mod lower_bounds;
#[cfg(test)]
mod tests;

pub(super) use lower_bounds::{fault_in_argument, shorter_line};
