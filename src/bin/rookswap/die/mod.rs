//! A die that tips from square to square: a breadth-first search over squares and orientations.

mod faces;
mod ground;
mod orientation;
mod parity;
mod search;
#[cfg(test)]
mod tests;

pub(crate) use faces::{Faces, Hand};
pub(crate) use ground::Ground;
pub(crate) use orientation::{Die, Orientation, Roll};
pub(crate) use search::{Journey, Reason, RollCounts, Route};
