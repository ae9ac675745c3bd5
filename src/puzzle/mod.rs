//! Boards, pieces, positions, moves and rules. No I/O and no search.

pub(crate) mod answer;
mod betza;
mod board;
mod goal;
mod graph;
mod kind;
mod piece;
mod position;
#[cfg(test)]
mod random;
mod rule;
mod rule_book;
mod square;
mod swap;
mod topology;

pub use board::Board;
pub(crate) use goal::Goal;
pub(crate) use graph::{MoveGraph, Rays, Route, Symmetry};
pub use kind::{Fairy, Kind};
pub use piece::{Piece, Side};
pub use position::{Cell, ListedPosition, Position};
#[cfg(test)]
pub(crate) use random::{random_kind, random_puzzle, random_rules};
pub use rule::Rule;
pub use rule_book::Puzzle;
use rule_book::arrangements;
#[cfg(test)]
pub(crate) use rule_book::big_binomial;
pub use square::{Move, Square};
pub use swap::Swap;
pub(crate) use swap::{RookSwap, Variant};
pub(crate) use topology::Topology;
pub use topology::Wrap;
