//! The floors of every swap but that of plain rooks, by the arguments of docs/bound.md.

mod bounds;
mod floors;
mod lone;
#[cfg(test)]
mod tests;

pub(super) use floors::{fault_in_argument, shorter_line};
