//! The searches.

pub(crate) mod bfs;
pub(crate) mod bound;
pub(crate) mod hashed;
pub(crate) mod lines;
mod solver;

pub(crate) use solver::{Cost, Counts, Finding, Lines, Listed, Listing, Method, Question, Sighting, Solver};
