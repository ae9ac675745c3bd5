//! Swaps: the puzzles that are swept.

use std::fmt;

use num_bigint::BigUint;

use super::{Board, Cell, Kind, Piece, Position, Puzzle, Rule, Side, Topology, Wrap, arrangements};
use crate::error::{Error, Result};

/// What a swap is but for its board and its rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Variant {
    pub(crate) piece: Kind,
    pub(crate) home_rows: usize,
    pub(crate) safe: bool,
    pub(crate) wrap: Wrap,
}

impl Variant {
    pub(crate) const PLAIN_ROOKS: Self = Self { piece: Kind::Rook, home_rows: 1, safe: false, wrap: Wrap::Plain };

    /// Whether both sides' home rows fit on the board.
    pub(crate) fn fits(self, board: Board) -> bool {
        self.home_rows <= board.rows() / 2
    }
}

/// As in `knight` or `safe bishop on a torus (2 home rows)`.
impl fmt::Display for Variant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let safe = if self.safe { "safe " } else { "" };
        let rows = if self.home_rows > 1 { format!(" ({} home rows)", self.home_rows) } else { String::new() };
        f.pad(&format!("{safe}{}{}{rows}", self.piece, self.wrap.phrase()))
    }
}

/// Each side fills its home rows with one kind of piece, and the two must change places.
///
/// A swap names a row of a table, a census, a checkpoint and a proof. Swaps sort by piece, home rows, `safe` and wrap,
/// then by board, then by rule.
///
/// ```
/// use rookswap::{Kind, Rule, Search, Swap};
///
/// // Dudeney's bishops, which may never attack the other colour.
/// let swap = Swap::new("5x4".parse()?, Kind::Bishop, Rule::Alternating)?.with_safe(true);
/// assert_eq!(swap.to_string(), "5x4 safe bishop alternating");
/// assert_eq!(Search::new().shortest(&swap.puzzle())?.plies(), Some(36));
///
/// // Three home rows a side do not fit on five.
/// assert!(swap.with_home_rows(3).is_err());
/// # Ok::<(), rookswap::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Swap {
    variant: Variant,
    board: Board,
    rule: Rule,
}

impl Swap {
    /// The swap with one home row a side, in which pieces may attack each other.
    ///
    /// # Errors
    /// If the board has one row only, or a side longer than 64.
    pub fn new(board: Board, piece: Kind, rule: Rule) -> Result<Self> {
        Self::of(Variant { piece, ..Variant::PLAIN_ROOKS }, board, rule)
    }

    pub(crate) fn of(variant: Variant, board: Board, rule: Rule) -> Result<Self> {
        board.check_swap()?;
        match variant.home_rows {
            0 => Err(Error::input("a side has at least one home row, not 0")),
            rows if !variant.fits(board) => Err(Error::input(format!(
                "board {board} is too short for {rows} home rows a side: they would overlap on fewer than {} rows",
                rows.saturating_mul(2)
            ))),
            _ => Ok(Self { variant, board, rule }),
        }
    }

    /// The same swap with this many home rows a side.
    ///
    /// # Errors
    /// If that is 0, or the two sides would overlap.
    pub fn with_home_rows(self, home_rows: usize) -> Result<Self> {
        Self::of(Variant { home_rows, ..self.variant }, self.board, self.rule)
    }

    /// The same swap, in which no piece may ever attack the other colour if `safe` is set.
    #[must_use]
    pub fn with_safe(self, safe: bool) -> Self {
        Self { variant: Variant { safe, ..self.variant }, ..self }
    }

    /// The same swap on a board with these edges joined.
    #[must_use]
    pub fn with_wrap(self, wrap: Wrap) -> Self {
        Self { variant: Variant { wrap, ..self.variant }, ..self }
    }

    /// Which edges of its board are joined.
    pub fn wrap(self) -> Wrap {
        self.variant.wrap
    }

    /// The board that it is played on.
    pub fn board(self) -> Board {
        self.board
    }

    /// The one kind of piece.
    pub fn piece(self) -> Kind {
        self.variant.piece
    }

    /// The rows that each side fills.
    pub fn home_rows(self) -> usize {
        self.variant.home_rows
    }

    /// Whether no piece may ever attack the other colour.
    pub fn is_safe(self) -> bool {
        self.variant.safe
    }

    /// Who may move when.
    pub fn rule(self) -> Rule {
        self.rule
    }

    pub(crate) fn variant(self) -> Variant {
        self.variant
    }

    /// The puzzle to be searched.
    pub fn puzzle(self) -> Puzzle {
        let start = Position::from_fn(self.board, |square| match square.row() {
            row if row < self.home_rows() => Cell::Piece(Piece::new(Side::White, self.piece())),
            row if row >= self.board.rows() - self.home_rows() => Cell::Piece(Piece::new(Side::Black, self.piece())),
            _ => Cell::Empty,
        });
        let puzzle = Puzzle::new(start.clone(), start.colours_exchanged()).expect("both sides have the same pieces");
        puzzle.with_rule(self.rule).with_safe(self.is_safe()).with_topology(Topology::Grid(self.wrap()))
    }

    pub(crate) fn configurations(self) -> BigUint {
        arrangements(self.board.area(), [self.home_rows() * self.board.cols(); 2]) * self.rule.turns()
    }

    /// The only way to what the rook theorem takes.
    pub(crate) fn plain_rooks(self) -> Option<RookSwap> {
        (self.variant == Variant::PLAIN_ROOKS).then_some(RookSwap(self))
    }

    /// For the names of its files: `4x6-free` for plain rooks, and otherwise like `6x4-knight-home2-safe-free`.
    pub(crate) fn file_stem(self) -> String {
        let Variant { piece, home_rows, safe, wrap } = self.variant;
        // Some file systems cannot tell `fD` from `FD`.
        let marked = |letter: char| if letter.is_lowercase() { format!("{letter}_") } else { letter.to_string() };
        let is_spelt = piece.name().contains(char::is_uppercase);
        let piece = if is_spelt { piece.name().chars().map(marked).collect() } else { piece.to_string() };
        let parts = [
            Some(self.board.to_string()),
            (self.variant != Variant::PLAIN_ROOKS).then_some(piece),
            (home_rows > 1).then(|| format!("home{home_rows}")),
            safe.then(|| "safe".to_owned()),
            wrap.joined().map(|wrap| wrap.to_string()),
            Some(self.rule.to_string()),
        ];
        parts.into_iter().flatten().collect::<Vec<_>>().join("-")
    }
}

/// As in `4x6 knight free`. Plain rooks go without saying: `4x6 free`.
impl fmt::Display for Swap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let variant = if self.variant == Variant::PLAIN_ROOKS { String::new() } else { format!(" {}", self.variant) };
        f.pad(&format!("{}{variant} {}", self.board, self.rule))
    }
}

/// A swap of rooks on one home row of a plain board, without `safe`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct RookSwap(Swap);

impl RookSwap {
    pub(crate) fn swap(self) -> Swap {
        self.0
    }
}

impl Puzzle {
    /// The rook swap: white rooks fill the bottom row, black ones the top row, and they must change places.
    ///
    /// # Errors
    /// If the board has one row only, or a side longer than 64.
    pub fn rook_swap(board: Board, rule: Rule) -> Result<Self> {
        Swap::new(board, Kind::Rook, rule).map(Swap::puzzle)
    }

    /// The swap that this is, if it is one.
    pub fn swap(&self) -> Option<Swap> {
        let (_, Piece { kind: piece, .. }) = self.start().pieces().next()?;
        let home_rows = self.start().pieces().count() / (2 * self.board().cols());
        let variant = Variant { piece, home_rows, safe: self.is_safe(), wrap: self.wrap() };
        let swap = Swap::of(variant, self.board(), self.rule()).ok()?;
        (swap.puzzle() == *self).then_some(swap)
    }

    pub(crate) fn plain_rooks(&self) -> Option<RookSwap> {
        self.swap()?.plain_rooks()
    }

    /// Its board and rule, with its name, or else with what names its swap.
    pub fn title(&self) -> String {
        let (board, rule) = (self.board(), self.rule());
        let named = self.name().map(|name| format!("{board} puzzle {name:?} {rule}"));
        named.or_else(|| Some(self.swap()?.to_string())).unwrap_or_else(|| format!("{board} {rule}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_swap_is_known_again_from_its_puzzle_and_has_a_name_of_its_own() {
        let mut stems = std::collections::BTreeSet::new();
        let pieces = Kind::ALL.into_iter().chain(["camel", "fD", "FD"].map(|name| name.parse().unwrap()));
        let variants = [(1, Wrap::Plain), (2, Wrap::Plain), (1, Wrap::Cylinder), (1, Wrap::Torus)];
        for (piece, (home_rows, wrap)) in pieces.flat_map(|piece| variants.map(|variant| (piece, variant))) {
            for (safe, rule) in [(false, Rule::Alternating), (true, Rule::Alternating), (false, Rule::Free)] {
                let swap = Swap::of(Variant { piece, home_rows, safe, wrap }, "5x3".parse().unwrap(), rule).unwrap();
                let puzzle = swap.puzzle();
                assert_eq!((puzzle.swap(), puzzle.configurations()), (Some(swap), swap.configurations()));
                assert_eq!(
                    puzzle.plain_rooks().is_some(),
                    (piece, home_rows, safe, wrap) == (Kind::Rook, 1, false, Wrap::Plain)
                );
                assert_eq!(puzzle.clone().with_first(Side::Black).for_the_other_side(), puzzle);
                assert!(stems.insert(swap.file_stem().to_lowercase()));
            }
        }
        assert!(stems.contains("5x3-free") && stems.contains("5x3-king-home2-safe-alternating"));
    }

    #[test]
    fn another_start_or_first_mover_is_no_swap() {
        let puzzle = Puzzle::rook_swap("4x4".parse().unwrap(), Rule::Alternating).unwrap();
        let moved = puzzle.start().after(puzzle.moves(puzzle.start(), 0)[0]);
        assert_eq!(puzzle.clone().with_start(moved).unwrap().swap(), None);
        assert_eq!(puzzle.with_first(Side::Black).swap(), None);
    }
}
