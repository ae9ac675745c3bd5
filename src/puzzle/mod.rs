//! Boards, pieces, positions, moves and rules. No I/O and no search.

pub(crate) mod answer;
mod board;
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
pub(crate) use goal::Goal;
pub(crate) use graph::{MoveGraph, Symmetry};
pub use piece::{Kind, Piece, Side};
pub use position::{Cell, ListedPosition, Position};
#[cfg(test)]
pub(crate) use random::random_puzzle;
pub use rule::Rule;
pub use rule_book::Puzzle;
use rule_book::arrangements;
#[cfg(test)]
pub(crate) use rule_book::big_binomial;
pub use square::{Move, Square};
pub use swap::Swap;
pub(crate) use swap::{RookSwap, Variant};
