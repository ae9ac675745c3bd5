//! The three searches behind one interface, and the planner that chooses among them.

mod bfs;
mod bound;
mod choice;
mod conclusion;
mod crew;
mod hashed;
mod itinerary;
mod lines;
mod planner;
mod solution;
mod solver;
mod task;
#[cfg(test)]
mod tests;
mod turned;

pub use bfs::Workbench;
pub(crate) use bfs::{Engine, Kernel, KernelName, SavedSearch, saved_searches};
pub(crate) use bound::saved as saved_bounds;
pub(crate) use choice::Choice;
pub(crate) use conclusion::Conclusion;
pub(crate) use planner::{Planner, Prospect};
pub(crate) use solution::{Inquiry, Solution};
pub(crate) use solver::{Cost, Counts, Lines, Listed, Listing, Method, Question, Sighting};
pub(crate) use task::Task;
