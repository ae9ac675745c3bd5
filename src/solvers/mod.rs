//! The searches.

pub(crate) mod bfs;
pub(crate) mod bound;
pub(crate) mod hashed;
pub(crate) mod lines;
