//! Exact answers to swap puzzles.
//!
//! On a board of n rows and m columns, m black rooks on the top row and m white ones on the bottom row must change
//! places. How few plies does it take? And with knights, bishops, queens or kings? Each item below has an example.
//!
//! | to | see |
//! |---|---|
//! | build any swap | [`Swap`] |
//! | load a puzzle file | [`Puzzle::load`] |
//! | find the fewest plies, or count the configurations at each ply | [`Search`] |
//! | get a shortest line | [`Search::line`] |
//! | sweep many swaps into a table | [`Sweep`] |
//! | watch progress, and cancel | [`Search::watch`], [`Cancel`] |
//! | number configurations without gaps | [`Ranking`] |
//!
//! The library never prints or exits. The default feature `cli` is the `rookswap` command, which alone offers proofs,
//! plots and the sibling problems. A program that has no use for it sets `default-features = false`.

// Much of the library is there for the command.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

mod api;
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
mod sweep;
mod system;
mod table;

/// Entry points for the fuzz targets.
#[cfg(fuzzing)]
#[doc(hidden)]
pub mod fuzzing;

// For `benches/`, and like `cli` no part of the interface.
pub use api::{Event, Search, Shortest, Sweep, SweptRow};
pub use error::{Error, StopReason};
pub use puzzle::{Board, Kind, Move, Puzzle, Rule, Side, Square, Swap};
pub use ranking::{Configuration, Ranking};
pub use system::control::Cancel;
