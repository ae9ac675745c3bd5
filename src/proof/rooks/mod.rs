//! The floors of the plain rook swap, by the lemmas of docs/proofs.md.

mod charges;
mod ends;
mod floors;
#[cfg(test)]
mod tests;

pub(super) use floors::{fault_in_argument, shorter_line};
