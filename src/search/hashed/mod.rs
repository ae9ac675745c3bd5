//! The hash search: breadth first, one configuration at a time, and for a length from both ends at once.
//!
//! It takes any puzzle, and pays only for what is reached. It shares no search code with the other solvers, and so
//! also serves to check them.

mod bidirectional;
mod hash_bfs;
mod limiter;
mod listing;
mod packed;
mod run;
mod trace;

pub(crate) use run::Hashed;
