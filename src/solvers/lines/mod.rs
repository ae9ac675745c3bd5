//! Finding, counting and listing lines.

mod find;
mod reverse;
#[cfg(test)]
mod tests;
mod walk;

pub(crate) use find::Solution;
pub(crate) use walk::{AllLines, Levels};
