//! Where a puzzle's pieces can go on its empty board, and what follows from that. Every search takes its moves from
//! here. The rule book and the proof checker do not, so that they stay independent checks.

use std::collections::BTreeSet;
use std::sync::OnceLock;

use super::betza::Leap;
use super::{Board, Cell, Kind, Move, Piece, Position, Side, Square, Topology};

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

    pub(crate) fn image(self, board: Board, square: Square) -> Square {
        let (rows, cols) = (matches!(self, Self::HalfTurn | Self::Flip), matches!(self, Self::HalfTurn | Self::Mirror));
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
    /// What [`Self::maps`] has answered.
    symmetries: [[OnceLock<bool>; 2]; 4],
}

/// One way to make a move, and what it asks of other squares.
pub(crate) struct Route {
    pub(crate) step: Move,
    pub(crate) empty: Vec<Square>,
    pub(crate) occupied: Vec<Square>,
}

/// The moves of one kind of piece.
///
/// Forward is down for black, and no piece tells left from right. So black's moves are white's, taken back.
#[derive(Debug)]
pub(crate) struct PieceGraph {
    board: Board,
    /// By side.
    rays: [Rays; 2],
    /// By square: its component, and its colour there. Components are numbered by their first squares.
    places: Vec<(u16, bool)>,
    /// By component: whether every move in it changes the colour.
    is_bipartite: Vec<bool>,
    changes_shade: bool,
}

/// The moves of one piece, between the indexes of squares. Several rays may lead to one square.
#[derive(Clone, Debug)]
pub(crate) struct Rays {
    /// By square, where its rays start in `rays`.
    starts: Vec<u32>,
    rays: Vec<Ray>,
    /// By leap, then by square: where a rider goes on to.
    next: Vec<u16>,
}

/// The squares that one leap takes a piece to, each by way of those before.
#[derive(Clone, Copy, Debug)]
struct Ray {
    first: u16,
    /// The most squares after the first.
    further: u16,
    /// It must hold a piece, unless it is `NOWHERE`.
    hurdle: u16,
    /// Where the leap starts in `next`.
    leap: u32,
}

impl MoveGraph {
    pub(super) fn new(start: &Position, topology: &Topology) -> Self {
        let (blank, mut kinds): (_, Vec<_>) = (start.without_pieces(), start.pieces().map(|it| it.1.kind).collect());
        kinds.sort_unstable();
        kinds.dedup();
        let kinds = kinds.into_iter().map(|kind| (kind, PieceGraph::new(&blank, topology, kind))).collect();
        Self { blank, kinds, symmetries: Default::default() }
    }

    /// For a kind that is in play.
    pub(crate) fn of(&self, kind: Kind) -> &PieceGraph {
        &self.kinds.iter().find(|(known, _)| *known == kind).expect("a puzzle's pieces are those of its start").1
    }

    /// The moves of a piece that is in play.
    pub(crate) fn rays(&self, piece: Piece) -> &Rays {
        &self.of(piece.kind).rays[piece.side as usize]
    }

    /// Those moves taken back: from where they end to where they begin.
    pub(crate) fn rays_back(&self, piece: Piece) -> &Rays {
        self.rays(piece.opposite())
    }

    /// The ways for a piece that is in play to move, by the square that it leaves. None asks all that another does.
    pub(crate) fn routes(&self, piece: Piece) -> Vec<Route> {
        let (board, mut all) = (self.blank.board(), Vec::new());
        let is_freer = |a: &Route, b: &Route| {
            let is_within = |a: &[Square], b: &[Square]| a.iter().all(|square| b.contains(square));
            a.step == b.step && is_within(&a.empty, &b.empty) && is_within(&a.occupied, &b.occupied)
        };
        for from in self.squares() {
            let mut routes: Vec<Route> = Vec::new();
            for (hurdle, ray) in self.rays(piece).from(board.index(from)) {
                let ray: Vec<_> = ray.map(|at| board.square(at)).collect();
                for (passed, &to) in ray.iter().enumerate() {
                    let occupied = hurdle.iter().map(|&at| board.square(at)).collect();
                    let route = Route { step: Move { from, to }, empty: ray[..passed].to_vec(), occupied };
                    if !routes.iter().any(|known| is_freer(known, &route)) {
                        routes.retain(|known| !is_freer(&route, known));
                        routes.push(route);
                    }
                }
            }
            all.append(&mut routes);
        }
        all
    }

    /// The squares that are no holes, in order.
    pub(crate) fn squares(&self) -> impl Iterator<Item = Square> {
        self.blank.board().squares().filter(|&square| self.blank[square] != Cell::Hole)
    }

    /// Whether every move can be undone.
    pub(crate) fn is_reversible(&self) -> bool {
        self.maps(Symmetry::Identity, true)
    }

    /// Whether some move needs another piece to hop over, so that a piece can do less alone than among others.
    pub(crate) fn has_hops(&self) -> bool {
        self.kinds.iter().any(|(_, graph)| graph.rays[0].has_hops())
    }

    /// Whether it takes holes to holes, and each piece's moves to its own.
    pub(crate) fn has_symmetry(&self, symmetry: Symmetry) -> bool {
        self.maps(symmetry, false)
    }

    /// Likewise, but if it `transposes`, to those of the other colour, which are its own taken back.
    pub(crate) fn maps(&self, symmetry: Symmetry, transposes: bool) -> bool {
        *self.symmetries[symmetry as usize][usize::from(transposes)].get_or_init(|| self.try_map(symmetry, transposes))
    }

    fn try_map(&self, symmetry: Symmetry, transposes: bool) -> bool {
        let board = self.blank.board();
        let image = |at: u16| board.index(symmetry.image(board, board.square(at.into()))) as u16;
        // A ray's first square tells its leap, and so the rest.
        let heads = |rays: &Rays, from: u16, image: &dyn Fn(u16) -> u16| {
            let head = |ray: &Ray| (image(ray.first), ray.further, (ray.hurdle != NOWHERE).then(|| image(ray.hurdle)));
            rays.of(from.into()).iter().map(head).collect::<BTreeSet<_>>()
        };
        self.squares().map(|square| board.index(square) as u16).all(|from| {
            let is_kept = |rays: &[Rays; 2]| {
                heads(&rays[0], from, &image) == heads(&rays[usize::from(transposes)], image(from), &|at| at)
            };
            self.blank[board.square(image(from).into())] != Cell::Hole
                && self.kinds.iter().all(|it| is_kept(&it.1.rays))
        })
    }

    /// The number of moves in any line between two positions, modulo 2, if the colours of the squares fix that.
    pub(crate) fn parity(&self, from: &Position, to: &Position) -> Option<u32> {
        from.pieces().chain(to.pieces()).map(|(square, piece)| self.of(piece.kind).colour(square)).sum()
    }
}

impl PieceGraph {
    fn new(blank: &Position, topology: &Topology, kind: Kind) -> Self {
        let (board, places) = (blank.board(), vec![(NOWHERE, false); blank.board().area()]);
        let rays = [Side::White, Side::Black].map(|side| Rays::new(blank, topology, Piece::new(side, kind)));
        let is_odd = |leap: &Leap| leap.range == 1 && (leap.step.0 + leap.step.1) % 2 != 0;
        let shade = |at: usize| (board.square(at).row() + board.square(at).col()) % 2;
        let changes_shade = kind.leaps(Side::White).iter().all(is_odd)
            && (0..board.area()).all(|from| rays[0].of(from).iter().all(|ray| shade(ray.first.into()) != shade(from)));
        let mut graph = Self { board, rays, places, is_bipartite: Vec::new(), changes_shade };
        board.squares().filter(|&at| blank[at] != Cell::Hole).for_each(|square| graph.colour_from(board.index(square)));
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
            for (_, mut ray) in self.rays.iter().flat_map(|rays| rays.from(from)) {
                let Some(to) = ray.next() else { continue };
                if self.places[to].0 == NOWHERE {
                    self.places[to] = (component, !self.places[from].1);
                    stack.push(to);
                }
                // A move of two leaps keeps the colour.
                is_bipartite &= self.places[to].1 != self.places[from].1 && ray.next().is_none();
            }
        }
        self.is_bipartite.push(is_bipartite);
    }

    /// No move of either colour leaves a component. `square` is no hole.
    pub(crate) fn component(&self, square: Square) -> usize {
        self.places[self.board.index(square)].0.into()
    }

    /// 0 or 1, if every move in the square's component changes that.
    pub(crate) fn colour(&self, square: Square) -> Option<u32> {
        self.is_bipartite[self.component(square)].then(|| self.places[self.board.index(square)].1.into())
    }

    /// Whether every move goes from a light square to a dark one or back, here as on the chessboard.
    pub(crate) fn changes_shade(&self) -> bool {
        self.changes_shade
    }
}

impl Rays {
    fn new(blank: &Position, topology: &Topology, piece: Piece) -> Self {
        let (board, wrap) = (blank.board(), topology.wrap());
        let end = |from, step| {
            let to = wrap.step(board, from, step).filter(|&to| blank[from] != Cell::Hole && blank[to] != Cell::Hole);
            to.map_or(NOWHERE, |to| board.index(to) as u16)
        };
        let leaps = piece.kind.leaps(piece.side).iter();
        let next = leaps.flat_map(|leap| board.squares().map(move |from| end(from, leap.step))).collect();
        let (mut starts, mut rays) = (vec![0], Vec::new());
        for from in board.squares() {
            for (number, leap) in topology.leaps(piece, from).enumerate() {
                let (first, hurdle) = (end(from, leap.step), leap.hurdle().map(|half| end(from, half)));
                if first != NOWHERE && usize::from(first) != board.index(from) && hurdle != Some(NOWHERE) {
                    let (further, hurdle) = ((leap.range - 1).min(board.area()) as u16, hurdle.unwrap_or(NOWHERE));
                    rays.push(Ray { first, further, hurdle, leap: (number * board.area()) as u32 });
                }
            }
            starts.push(rays.len() as u32);
        }
        Self { starts, rays, next }
    }

    #[inline]
    fn of(&self, from: usize) -> &[Ray] {
        &self.rays[self.starts[from] as usize..self.starts[from + 1] as usize]
    }

    /// For each ray, its hurdle, and the squares that it leads to on an empty board, nearest first.
    pub(crate) fn from(
        &self,
        from: usize,
    ) -> impl Iterator<Item = (Option<usize>, impl Iterator<Item = usize> + Clone)> {
        self.of(from).iter().map(move |ray| {
            let onwards = move |&at: &usize| {
                let to = *self.next.get(ray.leap as usize + at)?;
                (to != NOWHERE && usize::from(to) != from).then_some(to.into())
            };
            let squares = std::iter::successors(Some(ray.first.into()), onwards).take(usize::from(ray.further) + 1);
            ((ray.hurdle != NOWHERE).then_some(ray.hurdle.into()), squares)
        })
    }

    /// Visits the squares that a piece on `from` attacks, each with whether it is empty.
    #[inline(always)]
    pub(crate) fn reach(&self, from: usize, is_empty: impl Fn(usize) -> bool, mut visit: impl FnMut(usize, bool)) {
        for ray in self.of(from) {
            if ray.hurdle != NOWHERE && is_empty(ray.hurdle.into()) {
                continue;
            }
            let (mut to, mut further) = (usize::from(ray.first), ray.further);
            loop {
                let is_open = is_empty(to);
                visit(to, is_open);
                if !is_open || further == 0 {
                    break;
                }
                (to, further) = (self.next[ray.leap as usize + to].into(), further - 1);
                if to == usize::from(NOWHERE) || to == from {
                    break;
                }
            }
        }
    }

    /// No square gives more visits to empty squares, if there are only so many.
    pub(crate) fn most_moves(&self, empty: usize) -> usize {
        let moves = |from| self.from(from).map(|(_, ray)| ray.take(empty).count()).sum();
        (0..self.starts.len() - 1).map(moves).max().unwrap_or(0)
    }

    pub(crate) fn has_hops(&self) -> bool {
        self.rays.iter().any(|ray| ray.hurdle != NOWHERE)
    }

    /// Whether a piece can stand in the way of some move.
    pub(crate) fn rides(&self) -> bool {
        self.rays.iter().any(|ray| ray.further > 0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puzzle::{Puzzle, random_rules};

    fn reached(rays: &Rays, position: &Position, from: Square) -> BTreeSet<Square> {
        let (board, mut reached) = (position.board(), BTreeSet::new());
        let is_empty = |at| position[board.square(at)] == Cell::Empty;
        rays.reach(board.index(from), is_empty, |to, _| _ = reached.insert(board.square(to)));
        reached
    }

    #[test]
    fn its_moves_are_the_rule_books_and_keep_its_components_colours_and_symmetries() {
        let mut rng = fastrand::Rng::with_seed(3);
        for puzzle in (0..1000).map(|_| random_rules(&mut rng)) {
            let (graph, start, board) = (puzzle.graph(), puzzle.start(), puzzle.board());
            let targets = |position: &Position, from| BTreeSet::from_iter(puzzle.topology().targets(position, from));
            for (from, piece) in start.pieces() {
                assert_eq!(reached(graph.rays(piece), start, from), targets(start, from), "{puzzle:?}");
                for to in graph.squares().filter(|&to| start[to] == Cell::Empty) {
                    let (step, moves) = (Move { from, to }, graph.of(piece.kind));
                    let (is_move, after) = (targets(start, from).contains(&to), start.after(step));
                    let is_open = |route: &Route| {
                        route.empty.iter().all(|&at| start[at] == Cell::Empty)
                            && route.occupied.iter().all(|&at| start[at].piece().is_some())
                    };
                    assert_eq!(graph.routes(piece).iter().any(|it| it.step == step && is_open(it)), is_move);
                    assert_eq!(reached(graph.rays_back(piece), &after, to).contains(&from), is_move);
                    assert!(!graph.is_reversible() || targets(&after, to).contains(&from) == is_move);
                    assert!(!is_move || moves.component(to) == moves.component(from));
                    assert!(!is_move || moves.colour(to) == moves.colour(from).map(|colour| 1 - colour));
                }
                for (symmetry, transposes) in Symmetry::ALL.into_iter().flat_map(|it| [(it, false), (it, true)]) {
                    let image = |at| symmetry.image(board, at);
                    let other = if transposes { start.colours_exchanged() } else { start.clone() };
                    let imaged = targets(&Position::from_fn(board, |at| other[image(at)]), image(from));
                    let is_kept = imaged == targets(start, from).into_iter().map(image).collect();
                    assert!(is_kept || !graph.maps(symmetry, transposes), "{symmetry:?} {puzzle:?}");
                }
            }
        }
    }

    #[test]
    fn it_finds_the_symmetries_that_there_are() {
        let symmetries = |text: &str| {
            let puzzle: Puzzle = format!("{text}\nstart = 'xxx/3/3/XXX'").parse().unwrap();
            (puzzle.graph().is_reversible(), Symmetry::ALL.map(|symmetry| puzzle.graph().has_symmetry(symmetry)))
        };
        assert_eq!(symmetries("pieces = { X = 'fF' }"), (false, [true, true, false, false]));
        assert_eq!(symmetries("pieces = { X = 'NNjD' }\nwrap = 'torus'"), (true, [true; 4]));
        assert_eq!(symmetries("labels = { R = 'X', r = 'x' }\nedges = '1-4 9-12'"), (true, [true, false, true, false]));
    }
}
