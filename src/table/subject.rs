//! What a row or a census is of.

use std::fmt;

use xxhash_rust::xxh3::xxh3_64;

use crate::error::{Error, Result};
use crate::puzzle::{Board, Puzzle, Rule, Swap, Variant, Wrap};
use crate::table::{Cells, Count, Fit, ReadLine, cell, count};

/// What stands on the board.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Origin {
    Swap(Variant),
    Puzzle {
        name: String,
        safe: bool,
        wrap: Wrap,
    },
    /// The first version wrote a puzzle's census like a rook swap's.
    Unknown,
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Swap(variant) => variant.fmt(f),
            Self::Puzzle { name, safe, wrap } => {
                write!(f, "{name}{}{}", wrap.phrase(), if *safe { " (safe)" } else { "" })
            }
            Self::Unknown => f.write_str("unknown origin"),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Subject {
    pub(crate) origin: Origin,
    pub(crate) board: Board,
    pub(crate) rule: Rule,
    /// A swap may lack it, since it takes time.
    pub(super) configs: Option<Count>,
    /// Tells two puzzles of one name apart, such as a file before and after an edit. A census's leaves out the goal.
    pub(crate) fingerprint: Option<u64>,
}

/// What names a subject in a file, and orders it there.
pub(crate) type Key<'a> = (&'a Origin, Board, Rule, Option<u64>);

/// The same, but a puzzle with a fingerprint has no name, since its file may have had several.
pub(crate) type Identity = (Origin, Board, Rule, Option<u64>);

impl From<Swap> for Subject {
    fn from(swap: Swap) -> Self {
        let origin = Origin::Swap(swap.variant());
        Self { origin, board: swap.board(), rule: swap.rule(), configs: None, fingerprint: None }
    }
}

impl Subject {
    pub(crate) fn swap(swap: Swap) -> Self {
        Self { configs: Some(swap.configurations().into()), ..swap.into() }
    }

    /// A puzzle that has a name is no swap here, whatever stands on its board.
    pub(crate) fn of_row(puzzle: &Puzzle) -> Self {
        puzzle.swap().filter(|_| puzzle.name().is_none()).map_or_else(|| Self::puzzle_row(puzzle), Self::from)
    }

    pub(crate) fn of_census(puzzle: &Puzzle) -> Self {
        puzzle.swap().filter(|_| puzzle.name().is_none()).map_or_else(|| Self::puzzle_census(puzzle), Self::swap)
    }

    pub(crate) fn puzzle_row(puzzle: &Puzzle) -> Self {
        let name = puzzle.name().unwrap_or("puzzle").to_owned();
        Self {
            origin: Origin::Puzzle { name, safe: puzzle.is_safe(), wrap: puzzle.wrap() },
            board: puzzle.board(),
            rule: puzzle.rule(),
            configs: Some(puzzle.configurations().into()),
            fingerprint: Some(puzzle.fingerprint()),
        }
    }

    pub(crate) fn puzzle_census(puzzle: &Puzzle) -> Self {
        // Stored files hold the hash of this text.
        let pieces: String =
            puzzle.start().pieces().map(|(_, piece)| format!("{} {},", piece.side, piece.kind)).collect();
        let text = format!("{}\n{pieces}\n{}{}", puzzle.start(), puzzle.first(), puzzle.topology());
        Self { fingerprint: Some(xxh3_64(text.as_bytes())), ..Self::puzzle_row(puzzle) }
    }

    pub(super) fn configurations(&self) -> Option<Count> {
        self.configs.clone().or_else(|| Some(self.as_swap()?.configurations().into()))
    }

    /// A swap's `configs` is left to [`Self::fit_of_configs`].
    pub(super) fn read(ReadLine { board, rule, cells, .. }: &ReadLine) -> Result<Self> {
        let origin = match (&cells.puzzle, cells.piece) {
            (Some(_), Some(_)) => return Err(Error::input("the line names both a piece and a puzzle")),
            (Some(name), None) => {
                let Variant { safe, wrap, .. } = cells.variant();
                Origin::Puzzle { name: name.clone(), safe, wrap }
            }
            (None, Some(_)) => Origin::Swap(Swap::of(cells.variant(), *board, *rule)?.variant()),
            (None, None) => Origin::Unknown,
        };
        let count = |text| Count::read(text).ok_or_else(|| cell::malformed("configs", text, "one whole number"));
        let configs = cells.configs.as_deref().filter(|_| cells.piece.is_none()).map(count).transpose()?;
        // A release kept it on a census that had lost its puzzle's name.
        let fingerprint = cells.fingerprint.filter(|_| cells.piece.is_none());
        Ok(Self { origin, board: *board, rule: *rule, configs, fingerprint })
    }

    /// Adds what the formula says, which takes too long to do for each line.
    pub(super) fn completed(self) -> Self {
        self.as_swap().map_or(self, Self::swap)
    }

    pub(super) fn fit_of_configs(&self, text: &str) -> Option<Fit> {
        Some(count::fit(text, &self.as_swap()?.configurations()).unwrap_or(Fit::Wrong))
    }

    pub(crate) fn as_swap(&self) -> Option<Swap> {
        let Origin::Swap(variant) = self.origin else { return None };
        Swap::of(variant, self.board, self.rule).ok()
    }

    pub(crate) fn key(&self) -> Key<'_> {
        (&self.origin, self.board, self.rule, self.fingerprint)
    }

    pub(crate) fn owned_key(&self) -> Identity {
        (self.origin.clone(), self.board, self.rule, self.fingerprint)
    }

    pub(crate) fn identity(&self) -> Identity {
        let mut origin = self.origin.clone();
        if let (Origin::Puzzle { name, .. }, Some(_)) = (&mut origin, self.fingerprint) {
            name.clear();
        }
        (origin, self.board, self.rule, self.fingerprint)
    }

    /// All that is known of a subject with the same key, unless that is another puzzle.
    pub(super) fn merged_with(&self, newer: &Self) -> Result<Self> {
        let configs = self.configs.as_ref().zip(newer.configs.as_ref());
        if configs.is_some_and(|(old, new)| old.contradicts(new)) {
            return Err(Error::Contradiction(format!("{self}: another puzzle has that name")));
        }
        let configs =
            self.configs.iter().chain(&newer.configs).min_by_key(|count| count.inexactness.is_some()).cloned();
        Ok(Self { configs, ..self.clone() })
    }

    pub(super) fn cells(&self) -> Cells {
        let named = |variant| Cells { fingerprint: self.fingerprint, ..Cells::naming(self.board, self.rule, variant) };
        match &self.origin {
            Origin::Swap(variant) => named(Some(*variant)),
            Origin::Puzzle { name, safe, wrap } => {
                Cells { puzzle: Some(name.clone()), safe: Some(*safe), wrap: wrap.joined(), ..named(None) }
            }
            Origin::Unknown => named(None),
        }
    }
}

/// As in `4x6 knight free`, `3x3 puzzle "guarini" free` or `3x3 free of unknown origin`.
impl fmt::Display for Subject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { board, rule, .. } = self;
        match (&self.origin, self.as_swap()) {
            (_, Some(swap)) => swap.fmt(f),
            (Origin::Puzzle { name, safe, wrap }, _) => {
                write!(f, "{board} {}puzzle {name:?}{} {rule}", if *safe { "safe " } else { "" }, wrap.phrase())
            }
            _ => write!(f, "{board} {rule} of unknown origin"),
        }
    }
}
