//! How the squares of a board are joined, and where that lets a piece go by the rule book.

use std::collections::BTreeSet;
use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use super::betza::Leap;
use super::{Board, Cell, Move, Piece, Position, Square};
use crate::error::{Error, Result};

/// Which edges of a board are joined. It parses from `none`, `cylinder` and `torus`.
///
/// ```
/// use rookswap::{Kind, Rule, Search, Swap, Wrap};
///
/// let swap = Swap::new("3x3".parse()?, Kind::Rook, Rule::Free)?.with_wrap(Wrap::Torus);
/// assert_eq!(swap.to_string(), "3x3 rook on a torus free");
/// assert!(Search::new().shortest(&swap.puzzle())?.plies() < Some(14));
/// # Ok::<(), rookswap::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Wrap {
    /// None.
    #[default]
    Plain,
    /// The left and the right.
    Cylinder,
    /// Those, and the top and the bottom too.
    Torus,
}

impl Wrap {
    /// The square `up` rows and `right` columns away, unless an edge lies between.
    #[inline]
    pub(super) fn step(self, board: Board, from: Square, (up, right): (isize, isize)) -> Option<Square> {
        let around = |at: usize, by: isize, size: usize| (at as isize + by).rem_euclid(size as isize) - at as isize;
        let up = if self == Self::Torus { around(from.row(), up, board.rows()) } else { up };
        board.step(from, (up, if self == Self::Plain { right } else { around(from.col(), right, board.cols()) }))
    }

    /// `None` for a plain board, which goes without saying.
    pub(crate) fn joined(self) -> Option<Self> {
        (self != Self::Plain).then_some(self)
    }

    /// As in ` on a torus`, to follow a name. Empty for a plain board.
    pub(crate) fn phrase(self) -> String {
        self.joined().map(|wrap| format!(" on a {wrap}")).unwrap_or_default()
    }
}

impl FromStr for Wrap {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.trim().to_ascii_lowercase().as_str() {
            "none" | "plain" => Ok(Self::Plain),
            "cylinder" => Ok(Self::Cylinder),
            "torus" => Ok(Self::Torus),
            _ => Err(Error::input(format!("{text:?} is not a wrap: write cylinder, torus or none"))),
        }
    }
}

impl fmt::Display for Wrap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Plain => "none",
            Self::Cylinder => "cylinder",
            Self::Torus => "torus",
        })
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Topology {
    /// Each piece moves as its kind does.
    Grid(Wrap),
    /// Each piece steps along one edge. Every edge is here both ways.
    Graph(Arc<BTreeSet<Move>>),
}

impl Topology {
    pub(crate) const PLAIN: Self = Self::Grid(Wrap::Plain);

    /// No edge joins a square to itself.
    pub(crate) fn graph(edges: impl IntoIterator<Item = Move>) -> Self {
        let both_ways = edges.into_iter().flat_map(|edge @ Move { from, to }| [edge, Move { from: to, to: from }]);
        Self::Graph(Arc::new(both_ways.collect()))
    }

    pub(crate) fn wrap(&self) -> Wrap {
        if let Self::Grid(wrap) = self { *wrap } else { Wrap::Plain }
    }

    /// Each edge of a graph once.
    pub(crate) fn edges(&self) -> impl Iterator<Item = Move> {
        let all = if let Self::Graph(edges) = self { Some(edges.iter()) } else { None };
        all.into_iter().flatten().copied().filter(|edge| edge.from < edge.to)
    }

    /// Upside down.
    pub(super) fn flipped(&self, board: Board) -> Self {
        let flipped = |Move { from, to }| Move { from: board.flipped(from), to: board.flipped(to) };
        if let Self::Grid(_) = self { self.clone() } else { Self::graph(self.edges().map(flipped)) }
    }

    /// The ways that a piece can set out from a square.
    pub(super) fn leaps(&self, piece: Piece, from: Square) -> impl Iterator<Item = Leap> {
        let (leaps, edges) = match self {
            Self::Grid(_) => (piece.kind.leaps(piece.side), None),
            Self::Graph(edges) => (&[][..], Some(edges.range(Move { from, to: Square::new(0, 0) }..))),
        };
        let along = move |edge: &Move| Leap {
            step: (edge.to.row() as isize - from.row() as isize, edge.to.col() as isize - from.col() as isize),
            range: 1,
            hops: false,
        };
        let edges = edges.into_iter().flatten().take_while(move |edge| edge.from == from);
        leaps.iter().copied().chain(edges.map(along))
    }

    /// For each of those, the square that it hops over, and those that it lands on with nothing in its way.
    pub(crate) fn rays(
        &self,
        board: Board,
        piece: Piece,
        from: Square,
    ) -> impl Iterator<Item = (Option<Square>, impl Iterator<Item = Square> + Clone)> {
        let wrap = self.wrap();
        self.leaps(piece, from).map(move |leap| {
            let onwards = move |&at: &Square| wrap.step(board, at, leap.step).filter(|&to| to != from);
            let hurdle = leap.hurdle().and_then(|half| wrap.step(board, from, half));
            (hurdle, std::iter::successors(onwards(&from), onwards).take(leap.range))
        })
    }

    /// The squares that the piece on `from` reaches: the empty ones, and the first piece on each ray. One that several
    /// rays lead to comes as often.
    pub(crate) fn targets(&self, position: &Position, from: Square) -> Vec<Square> {
        let mut targets = Vec::new();
        for (hurdle, ray) in position[from].piece().into_iter().flat_map(|it| self.rays(position.board(), it, from)) {
            if hurdle.is_some_and(|over| position[over].piece().is_none()) {
                continue;
            }
            for to in ray.take_while(|&to| position[to] != Cell::Hole) {
                targets.push(to);
                if position[to] != Cell::Empty {
                    break;
                }
            }
        }
        targets
    }

    /// An attack on a piece of the other colour, if there is one.
    pub(crate) fn attack(&self, position: &Position) -> Option<Move> {
        position.pieces().find_map(|(from, piece)| {
            let is_enemy = |&to: &Square| position[to].piece().is_some_and(|other| other.side != piece.side);
            self.targets(position, from).into_iter().find(is_enemy).map(|to| Move { from, to })
        })
    }
}

/// For the texts that stored hashes are made of. Empty for a plain board, as it was before there were others.
impl fmt::Display for Topology {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Grid(wrap) => f.write_str(&wrap.phrase()),
            Self::Graph(_) => {
                f.write_str(" on the graph").and_then(|()| self.edges().try_for_each(|it| write!(f, " {it}")))
            }
        }
    }
}
