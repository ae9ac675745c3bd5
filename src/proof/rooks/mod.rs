//! The floors of the plain rook swap, by the lemmas of docs/proofs.md.

mod charges;
pub(super) mod ends;
pub(super) mod exhaust;
#[cfg(test)]
mod tests;
