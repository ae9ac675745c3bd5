//! A puzzle, and which moves it allows.

use std::fmt;
use std::sync::{Arc, OnceLock};

use num_bigint::BigUint;
use xxhash_rust::xxh3::xxh3_64;

use super::answer::Length;
use super::{Board, Cell, Goal, Move, MoveGraph, Position, Rule, Side, Square, Topology, Wrap};
use crate::error::{Error, Result};

/// A start, a goal, and the rules that lead from one to the other.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Puzzle {
    start: Position,
    goal: Goal,
    rule: Rule,
    safe: bool,
    /// White under the free rule.
    first: Side,
    topology: Topology,
    name: Uncompared<Option<Arc<str>>>,
    graph: Uncompared<OnceLock<Arc<MoveGraph>>>,
}

/// It tells no two puzzles apart.
#[derive(Clone, Default)]
struct Uncompared<T>(T);

impl<T> PartialEq for Uncompared<T> {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl<T> Eq for Uncompared<T> {}

impl<T> fmt::Debug for Uncompared<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("..")
    }
}

impl Puzzle {
    /// With alternating moves, white first, and no `safe`. Fails unless the goal has the start's board and pieces.
    pub(crate) fn new(start: Position, goal: impl Into<Goal>) -> Result<Self> {
        let ((rule, safe, name, graph), topology) = (Default::default(), Topology::PLAIN);
        let puzzle = Self { start, goal: goal.into(), rule, safe, first: Side::White, topology, name, graph };
        puzzle.goal.mismatch(&puzzle.start).map_or(Ok(puzzle), |mismatch| Err(Error::Input(mismatch.cause)))
    }

    /// The puzzle with this start and goal, in which white moves first and the sides alternate. [`Position`] has an example.
    ///
    /// # Errors
    /// Unless both have the same board, holes and pieces. There must be a piece, no side may be longer than 64, and no
    /// two kinds may have one letter.
    pub fn from_positions(start: Position, goal: Position) -> Result<Self> {
        let board = start.board();
        if start.pieces().next().is_none() || board.rows().max(board.cols()) > Board::MAX_SWAP_SIDE {
            return Err(Error::input(format!(
                "a puzzle has a piece, and at most {} rows and columns",
                Board::MAX_SWAP_SIDE
            )));
        }
        let mut kinds: Vec<_> = start.pieces().map(|(_, piece)| (piece.capital(), piece.kind)).collect();
        kinds.sort_unstable();
        if let Some([(letter, one), (_, other)]) = kinds.array_windows().find(|[a, b]| a.0 == b.0 && a.1 != b.1) {
            let remedy = "give one another with Piece::lettered";
            return Err(Error::input(format!("the {one} and the {other} both have the letter {letter}: {remedy}")));
        }
        Self::new(start, goal)
    }

    /// The same on a board with these edges joined.
    ///
    /// # Errors
    /// If its board is a graph.
    pub fn with_wrap(self, wrap: Wrap) -> Result<Self> {
        match self.topology {
            Topology::Grid(_) => Ok(self.with_topology(Topology::Grid(wrap))),
            Topology::Graph(_) if wrap == Wrap::Plain => Ok(self),
            Topology::Graph(_) => Err(Error::input(format!("a board with edges is a graph, and cannot be a {wrap}"))),
        }
    }

    /// A graph's edges join squares of the board.
    pub(crate) fn with_topology(self, topology: Topology) -> Self {
        Self { topology, graph: Uncompared::default(), ..self }
    }

    /// The same under the name that its row and its census get. [`load`](Self::load) gives it that of its file.
    pub fn with_name(self, name: &str) -> Self {
        // As a table will read it back.
        let name = Some(name.replace(char::is_control, " ").trim().into()).filter(|name: &Arc<str>| !name.is_empty());
        Self { name: Uncompared(name), ..self }
    }

    /// Its name, if it was given one.
    pub fn name(&self) -> Option<&str> {
        self.name.0.as_deref()
    }

    /// Which edges of its board are joined.
    pub fn wrap(&self) -> Wrap {
        self.topology.wrap()
    }

    pub(crate) fn topology(&self) -> &Topology {
        &self.topology
    }

    /// The same under this rule.
    pub fn with_rule(self, rule: Rule) -> Self {
        let first = self.first;
        Self { rule, ..self }.with_first(first)
    }

    /// The same, in which no piece may ever attack the other colour if `safe` is set.
    pub fn with_safe(self, safe: bool) -> Self {
        Self { safe, ..self }
    }

    /// The same with this side to move first, which means nothing under the free rule.
    pub fn with_first(self, first: Side) -> Self {
        Self { first: if self.rule == Rule::Free { Side::White } else { first }, ..self }
    }

    /// The same goal and rules from another start.
    ///
    /// # Errors
    /// Unless that has the same board, holes and pieces.
    pub fn with_start(self, start: Position) -> Result<Self> {
        let Self { start, goal, graph, .. } = Self::new(start, self.goal)?;
        Ok(Self { start, goal, graph, ..self })
    }

    /// The board that the puzzle is played on.
    pub fn board(&self) -> Board {
        self.start.board()
    }

    /// Who may move when.
    pub fn rule(&self) -> Rule {
        self.rule
    }

    /// Where the pieces stand at first.
    pub fn start(&self) -> &Position {
        &self.start
    }

    pub(crate) fn goal(&self) -> &Goal {
        &self.goal
    }

    /// Whether no position may have a piece that attacks the other colour.
    pub fn is_safe(&self) -> bool {
        self.safe
    }

    /// The side that moves first.
    pub fn first(&self) -> Side {
        self.first
    }

    /// The sides that may move after `plies` plies.
    pub(crate) fn movers(&self, plies: u32) -> &'static [Side] {
        self.rule.movers(plies + u32::from(self.first == Side::Black))
    }

    /// Whether a position keeps the `safe` rule. Only a start can break it, and then it has no moves and meets no goal.
    pub(crate) fn allows(&self, position: &Position) -> bool {
        !self.safe || self.topology.attack(position).is_none()
    }

    /// Whether a position of its board is the goal.
    pub fn is_solved_by(&self, position: &Position) -> bool {
        self.goal.is_met_by(position) && self.allows(position)
    }

    /// The legal moves after `plies` plies, by origin square. This is the rule book: plain, and slow.
    pub fn moves(&self, position: &Position, plies: u32) -> Vec<Move> {
        self.moves_of(position, plies, position.board().squares()).collect()
    }

    pub(crate) fn has_a_move(&self, position: &Position, plies: u32) -> bool {
        self.moves_of(position, plies, position.board().squares()).next().is_some()
    }

    /// The move may lie off the board.
    pub(crate) fn is_legal(&self, position: &Position, plies: u32, step: Move) -> bool {
        self.board().contains(step.from)
            && self.moves_of(position, plies, [step.from].into_iter()).any(|legal| legal == step)
    }

    fn moves_of(
        &self,
        position: &Position,
        plies: u32,
        origins: impl Iterator<Item = Square>,
    ) -> impl Iterator<Item = Move> {
        let movers = if self.allows(position) { self.movers(plies) } else { &[] };
        let steps = move |from| {
            let mut targets = self.topology.targets(position, from);
            targets.retain(|&to| position[to] == Cell::Empty);
            let count = targets.len();
            // A move counts once, however many ways lead there.
            let is_first =
                move |at: usize| (!targets[..at].contains(&targets[at])).then(|| Move { from, to: targets[at] });
            (0..count).filter_map(is_first)
        };
        origins
            .filter(move |&from| position[from].piece().is_some_and(|piece| movers.contains(&piece.side)))
            .flat_map(steps)
            .filter(|&step| !self.safe || self.allows(&position.after(step)))
    }

    /// The length of the lines after which `side` is to play. Lengths go by parity, so `W` is the first mover's.
    pub(crate) fn length_leaving(&self, side: Side) -> Length {
        Length::for_plies(u32::from(side != self.first), self.rule)
    }

    /// Whether the start has no move.
    pub(crate) fn is_stuck(&self) -> bool {
        !self.has_a_move(&self.start, 0)
    }

    pub(crate) fn graph(&self) -> &Arc<MoveGraph> {
        self.graph.0.get_or_init(|| Arc::new(MoveGraph::new(&self.start, &self.topology)))
    }

    /// Whether parity leaves no line of this length, as each move of a knight changes the shade of its square.
    pub(crate) fn rules_out(&self, length: Length) -> bool {
        self.goal
            .position()
            .and_then(|goal| self.graph().parity(&self.start, goal))
            .is_some_and(|it| !length.admits(it))
    }

    /// The ways to place its pieces, times its turns.
    pub fn configurations(&self) -> BigUint {
        let squares = self.board().squares().filter(|&square| self.start[square] != Cell::Hole).count();
        arrangements(squares, self.start.sorted_pieces().chunk_by(PartialEq::eq).map(<[_]>::len)) * self.rule.turns()
    }

    /// The puzzle upside down, with the colours exchanged: the same but for who moves first. A swap stays a swap.
    pub(crate) fn for_the_other_side(&self) -> Self {
        let (start, goal) = (self.start.colours_exchanged().flipped(), self.goal.for_the_other_side());
        let flipped = Self { start, goal, ..self.clone() }.with_topology(self.topology.flipped(self.board()));
        flipped.with_first(self.first.other())
    }

    /// Itself, or if black moves first the same [`for_the_other_side`](Self::for_the_other_side).
    pub(crate) fn with_white_first(&self) -> Self {
        if self.first == Side::White { self.clone() } else { self.for_the_other_side() }
    }

    /// All of it but who moves first. Stored journals hold this text, and the names of files its hash.
    pub(crate) fn description(&self) -> String {
        let Self { start, goal, rule, safe, topology, .. } = self;
        let pieces = start.sorted_pieces();
        let names: Vec<String> = pieces.iter().map(|piece| format!("{} {}", piece.side, piece.kind)).collect();
        let labels: String = pieces.iter().map(|piece| piece.letter()).collect();
        format!("{start}\nto\n{goal}\n{rule}, safe {safe}\n{labels}: {}{topology}", names.join(", "))
    }

    /// A hash of its rules, start and goal. Stored tables hold it.
    pub(crate) fn fingerprint(&self) -> u64 {
        // Keys in another order, or other letters for the kinds of labelled pieces, make no other puzzle.
        let pieces: String = self.start.pieces().map(|(_, piece)| format!("{} {},", piece.side, piece.kind)).collect();
        let Self { start, goal, rule, safe, first, topology, .. } = self;
        xxh3_64(format!("{start}\n{goal}\n{pieces}{topology}\n{rule} {safe} {first}").as_bytes())
    }
}

pub(crate) fn big_binomial(n: usize, k: usize) -> BigUint {
    if k > n {
        return BigUint::ZERO;
    }
    (0..k.min(n - k)).fold(BigUint::from(1u8), |product, i| product * (n - i) / (i + 1))
}

/// The ways to put groups of like pieces, of these sizes, on `squares` squares.
pub(crate) fn arrangements(mut squares: usize, groups: impl IntoIterator<Item = usize>) -> BigUint {
    groups.into_iter().fold(1u8.into(), |count, alike| {
        let ways = big_binomial(squares, alike);
        squares = squares.saturating_sub(alike);
        count * ways
    })
}
