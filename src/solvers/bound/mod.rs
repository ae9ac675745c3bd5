//! The method that prunes by lower bounds. docs/bound.md describes it, and docs/proofs.md the rook theorem.
//!
//! `obstacle` has the reasons that need no search, `rooks` the plain rook swap, and `search` every other puzzle.
//! A search moves in an `arena`, and a `guide` gives it its bounds.

mod arena;
mod damage;
mod forecast;
mod guide;
mod obstacle;
mod rooks;
mod search;
mod solver;
mod status;
mod symmetry;
mod terrain;
#[cfg(test)]
mod tests;

pub(crate) use obstacle::obstacle;
pub(crate) use solver::Bound;
pub(crate) use status::saved;
