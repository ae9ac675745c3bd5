//! The lower bounds of every swap but that of plain rooks, by the arguments of docs/bound.md.

mod bounds;
mod lone_piece;
mod lower_bounds;
#[cfg(test)]
mod tests;

pub(super) use lower_bounds::{fault_in_argument, shorter_line};
