//! Exact answers to rook-swap puzzles.
//!
//! On a board of n rows and m columns, m black rooks on the top row and m white ones on the bottom row must change
//! places. [`Puzzle`] sets that up, [`Search`] finds the fewest plies or counts the configurations at each ply, and
//! [`Ranking`] numbers configurations without gaps. The last two each have an example.
//!
//! The library never prints or exits. Tables, proofs, plots and the sibling problems are offered by the `rookswap`
//! command alone.

mod batch;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
#[cfg(feature = "cli")]
mod die;
mod error;
mod notation;
#[cfg(feature = "cli")]
mod placements;
#[cfg(feature = "cli")]
mod plot;
mod proof;
mod puzzle;
mod ranking;
mod search;
mod solvers;
mod system;
mod table;

/// Entry points for the fuzz targets.
#[cfg(fuzzing)]
#[doc(hidden)]
pub mod fuzzing;

// For `benches/`, and like `cli` no part of the interface.
pub use error::{Error, StopReason};
pub use puzzle::{Board, Kind, Move, Puzzle, Rule, Side, Square, Swap};
pub use ranking::{Configuration, Ranking};
pub use search::{Search, Shortest};
#[doc(hidden)]
pub use solvers::bfs::Workbench;
