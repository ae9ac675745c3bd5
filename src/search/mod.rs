//! The three searches behind one interface, and the planner that chooses among them.

mod bfs;
mod bound;
mod choice;
mod colour_flip;
mod conclusion;
mod coordinator;
mod hashed;
mod lines;
mod planner;
mod portfolio;
mod solution;
mod solver;
mod task;
#[cfg(test)]
mod tests;

pub(crate) use bfs::{BfsSolver, CompiledKernel, Kernel, SavedSearch, saved_searches};
pub(crate) use bound::saved as saved_bounds;
pub(crate) use choice::Choice;
pub(crate) use conclusion::Conclusion;
pub(crate) use planner::{Planner, Prospect};
pub(crate) use solution::{Inquiry, Solution};
pub(crate) use solver::{Cost, Counts, Lines, ListKind, ListedPosition, Listing, Method, Question};
pub(crate) use task::Task;
