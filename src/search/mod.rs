//! From a [`Request`] to a [`Report`]: the three solvers behind one trait, and the planner that chooses among them.

mod bfs;
mod bound;
mod colour_flip;
mod coordinator;
mod distances;
mod estimate;
mod event;
mod hashed;
mod lines;
mod method;
mod planner;
mod portfolio;
mod report;
mod request;
mod resources;
mod solver;
#[cfg(test)]
pub(crate) mod tests;

pub use bfs::Kernel;
pub(crate) use bfs::{SavedSearch, saved_searches};
pub(crate) use bound::saved as saved_bounds;
pub(crate) use distances::{DISTANCES_EXTENSION, DistanceIndex};
pub use distances::{Distances, Entries, Sample, Selection};
pub use estimate::Estimate;
pub use event::Event;
pub(crate) use lines::COUNT_EXTENSION;
pub use method::Method;
pub(crate) use planner::Planner;
pub(crate) use report::{Counts, SpentFiles};
pub use report::{Report, Shortest};
pub(crate) use request::{Lengths, Lines, Part, Stage, WHOLE};
pub use request::{ListKind, Request};
pub(crate) use resources::Session;
pub use resources::{Search, parse_size};
pub(crate) use solver::LINES_EXTENSION;
