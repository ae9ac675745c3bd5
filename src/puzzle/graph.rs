//! Where a puzzle's pieces can go on its empty board, and what follows from that. Every search takes its moves from
//! here. The rule book and the proof checker do not, so that they stay independent checks.

use super::{Board, Cell, Kind, Move, Piece, Position, Square};

/// Where a step off the board, or into a hole, ends.
const NOWHERE: u16 = u16::MAX;

/// A reflection of the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Symmetry {
    Identity,
    /// Left to right.
    Mirror,
    HalfTurn,
    /// Top to bottom.
    Flip,
}

impl Symmetry {
    pub(crate) const ALL: [Self; 4] = [Self::Identity, Self::Mirror, Self::HalfTurn, Self::Flip];

    /// Whether it reverses the rows, and the columns.
    fn reverses(self) -> (bool, bool) {
        (matches!(self, Self::HalfTurn | Self::Flip), matches!(self, Self::HalfTurn | Self::Mirror))
    }

    pub(crate) fn image(self, board: Board, square: Square) -> Square {
        let (rows, cols) = self.reverses();
        let reversed = |is_reversed, at, size: usize| if is_reversed { size - 1 - at } else { at };
        Square::new(reversed(rows, square.row(), board.rows()), reversed(cols, square.col(), board.cols()))
    }
}

#[derive(Debug)]
pub(crate) struct MoveGraph {
    /// The board with its holes, and no pieces.
    pub(crate) blank: Position,
    /// Of the kinds in play, in their order.
    kinds: Vec<(Kind, PieceGraph)>,
}

/// One way to make a move, and what it asks of other squares.
pub(crate) struct Route {
    pub(crate) step: Move,
    pub(crate) empty: Vec<Square>,
    pub(crate) occupied: Vec<Square>,
}

/// The moves of one kind of piece.
#[derive(Debug)]
pub(crate) struct PieceGraph {
    board: Board,
    steps: &'static [(isize, isize)],
    /// Whether a move repeats its step until something is in the way.
    pub(crate) slides: bool,
    /// By square, then by direction: where one step ends.
    next: Vec<u16>,
    /// By square: its component, and its colour there. Components are numbered by their first squares.
    places: Vec<(u16, bool)>,
    /// By component: whether every move in it changes the colour.
    is_bipartite: Vec<bool>,
}

impl MoveGraph {
    pub(super) fn new(start: &Position) -> Self {
        let (blank, mut kinds): (_, Vec<_>) = (start.without_pieces(), start.pieces().map(|it| it.1.kind).collect());
        kinds.sort_unstable();
        kinds.dedup();
        let graph = |kind: Kind| (kind, PieceGraph::new(&blank, kind.steps(), kind.slides()));
        Self { kinds: kinds.into_iter().map(graph).collect(), blank }
    }

    pub(crate) fn kinds(&self) -> impl Iterator<Item = (Kind, &PieceGraph)> {
        self.kinds.iter().map(|(kind, graph)| (*kind, graph))
    }

    /// For a kind that is in play.
    pub(crate) fn of(&self, kind: Kind) -> &PieceGraph {
        self.kinds().find(|&(known, _)| known == kind).expect("a puzzle's pieces are those of its start").1
    }

    /// Every way for a piece that is in play to move, by the square that it leaves.
    pub(crate) fn routes(&self, piece: Piece) -> Vec<Route> {
        let (moves, mut routes) = (self.of(piece.kind), Vec::new());
        for (from, ray) in self.squares().flat_map(|from| moves.rays(from).map(move |ray| (from, ray))) {
            let passed = |steps| ray.clone().take(steps).collect();
            let route = |(steps, to)| Route { step: Move { from, to }, empty: passed(steps), occupied: Vec::new() };
            routes.extend(ray.clone().enumerate().map(route));
        }
        routes
    }

    /// The squares that are no holes, in order.
    pub(crate) fn squares(&self) -> impl Iterator<Item = Square> {
        self.blank.board().squares().filter(|&square| self.blank[square] != Cell::Hole)
    }

    /// Whether every move can be undone, which tracing a line back and searching from the goal rely on.
    pub(crate) fn is_reversible(&self) -> bool {
        self.kinds().all(|(_, graph)| graph.keeps_steps(|(up, right)| (-up, -right), |from, to| (to, from)))
    }

    /// Whether it takes holes to holes, and moves to moves.
    pub(crate) fn has_symmetry(&self, symmetry: Symmetry) -> bool {
        let (image, (rows, cols)) = (|square| symmetry.image(self.blank.board(), square), symmetry.reverses());
        let step = |(up, right): (isize, isize)| (if rows { -up } else { up }, if cols { -right } else { right });
        self.squares().all(|square| self.blank[image(square)] != Cell::Hole)
            && self.kinds().all(|(_, graph)| graph.keeps_steps(step, |from, to| (image(from), image(to))))
    }

    /// The number of moves in any line between two positions, modulo 2, if the colours of the squares fix that.
    pub(crate) fn parity(&self, from: &Position, to: &Position) -> Option<u32> {
        from.pieces().chain(to.pieces()).map(|(square, piece)| self.of(piece.kind).colour(square)).sum()
    }
}

impl PieceGraph {
    fn new(blank: &Position, steps: &'static [(isize, isize)], slides: bool) -> Self {
        let (board, is_open) = (blank.board(), |square: &Square| blank[*square] != Cell::Hole);
        let end = |from, step| board.step(from, step).filter(|to| is_open(&from) && is_open(to));
        let ends = board.squares().flat_map(|from| steps.iter().map(move |&step| end(from, step)));
        let next = ends.map(|to| to.map_or(NOWHERE, |to| board.index(to) as u16)).collect();
        let places = vec![(NOWHERE, false); board.area()];
        let mut graph = Self { board, steps, slides, next, places, is_bipartite: Vec::new() };
        board.squares().filter(is_open).for_each(|square| graph.colour_from(board.index(square)));
        graph
    }

    /// Finds the component of a square, unless that is known.
    fn colour_from(&mut self, first: usize) {
        if self.places[first].0 != NOWHERE {
            return;
        }
        let (component, mut is_bipartite, mut stack) = (self.is_bipartite.len() as u16, true, vec![first]);
        self.places[first] = (component, false);
        while let Some(from) = stack.pop() {
            for direction in 0..self.directions() {
                let Some(to) = self.step(from, direction) else { continue };
                if self.places[to].0 == NOWHERE {
                    self.places[to] = (component, !self.places[from].1);
                    stack.push(to);
                }
                // A slide of two steps keeps the colour.
                let slides_on = self.slides && self.step(to, direction).is_some();
                is_bipartite &= self.places[to].1 != self.places[from].1 && !slides_on;
            }
        }
        self.is_bipartite.push(is_bipartite);
    }

    pub(crate) fn directions(&self) -> usize {
        self.steps.len()
    }

    /// Between the indexes of squares.
    #[inline]
    pub(crate) fn step(&self, from: usize, direction: usize) -> Option<usize> {
        Some(self.next[from * self.steps.len() + direction]).filter(|&to| to != NOWHERE).map(usize::from)
    }

    /// For each direction, the squares that a piece can move to, nearest first. It passes those before.
    pub(crate) fn rays(&self, from: Square) -> impl Iterator<Item = impl Iterator<Item = Square> + Clone> {
        (0..self.directions()).map(move |direction| {
            let onwards = move |&at: &usize| self.step(at, direction).filter(|_| self.slides);
            std::iter::successors(self.step(self.board.index(from), direction), onwards).map(|at| self.board.square(at))
        })
    }

    /// No move leaves a component. `square` is no hole.
    pub(crate) fn component(&self, square: Square) -> usize {
        self.places[self.board.index(square)].0.into()
    }

    /// 0 or 1, if every move in the square's component changes that.
    pub(crate) fn colour(&self, square: Square) -> Option<u32> {
        self.is_bipartite[self.component(square)].then(|| self.places[self.board.index(square)].1.into())
    }

    /// Whether every move goes from a light square of the chessboard to a dark one or back, on any board.
    pub(crate) fn changes_shade(&self) -> bool {
        !self.slides && self.steps.iter().all(|(up, right)| (up + right) % 2 != 0)
    }

    /// Whether the image of each step is again a step, in the image of its direction.
    fn keeps_steps(
        &self,
        direction: impl Fn((isize, isize)) -> (isize, isize),
        image: impl Fn(Square, Square) -> (Square, Square),
    ) -> bool {
        self.steps.iter().enumerate().all(|(old, &step)| {
            let new = self.steps.iter().position(|&other| other == direction(step));
            self.board.squares().all(|from| {
                let Some(to) = self.step(self.board.index(from), old) else { return true };
                let (from, to) = image(from, self.board.square(to));
                new.and_then(|new| self.step(self.board.index(from), new)) == Some(self.board.index(to))
            })
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puzzle::{Side, random_puzzle};

    #[test]
    fn its_moves_are_the_rule_books_and_keep_its_components_and_colours() {
        let mut rng = fastrand::Rng::with_seed(3);
        for puzzle in (0..200).map(|_| random_puzzle(&mut rng, false)) {
            let graph = puzzle.graph();
            assert!(graph.is_reversible() && graph.has_symmetry(Symmetry::Identity));
            assert_eq!(graph.has_symmetry(Symmetry::Mirror), graph.blank == graph.blank.mirrored());
            for ((kind, moves), from) in graph.kinds().flat_map(|kind| graph.squares().map(move |from| (kind, from))) {
                let mut alone = graph.blank.clone();
                alone[from] = Cell::Piece(Piece::new(Side::White, kind));
                assert!(moves.rays(from).flatten().eq(alone.targets(from)));
                for to in alone.targets(from) {
                    assert_eq!(moves.component(to), moves.component(from));
                    assert_eq!(moves.colour(to), moves.colour(from).map(|colour| 1 - colour));
                }
            }
        }
    }

    #[test]
    fn a_piece_that_only_goes_up_has_the_mirror_and_no_way_back() {
        let blank = Position::empty("4x3".parse().unwrap());
        let kinds = vec![(Kind::King, PieceGraph::new(&blank, &[(1, -1), (1, 1)], false))];
        let graph = MoveGraph { blank, kinds };
        assert!(!graph.is_reversible());
        assert_eq!(Symmetry::ALL.map(|symmetry| graph.has_symmetry(symmetry)), [true, true, false, false]);
    }
}
