//! Boards, pieces, positions, moves and rules. No I/O and no search.

pub(crate) mod answer;
mod board;
mod count;
mod goal;
mod graph;
mod piece;
mod position;
#[cfg(test)]
mod random;
mod rule;
mod rule_book;
mod square;
mod swap;

pub use board::Board;
use count::arrangements;
#[cfg(test)]
pub(crate) use count::big_binomial;
pub(crate) use goal::Goal;
pub(crate) use graph::{MoveGraph, Symmetry};
pub(crate) use piece::Piece;
pub use piece::{Kind, Side};
pub(crate) use position::{Cell, Position};
#[cfg(test)]
pub(crate) use random::random_puzzle;
pub use rule::Rule;
pub use rule_book::Puzzle;
pub use square::{Move, Square};
pub use swap::Swap;
pub(crate) use swap::{RookSwap, Variant};
