//! The hash search: breadth first, one configuration at a time, and for a length from both ends at once.
//!
//! It takes any puzzle, and pays only for what is reached. It shares no search code with the other solvers, and so
//! also serves to check them.

mod bidirectional;
mod codec;
mod hash_bfs;
mod layers;
mod limiter;
mod listing;
mod run;

pub(crate) use run::Hashed;
