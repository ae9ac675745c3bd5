//! Kinds of piece: how they move, and what they are called.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;
use std::sync::{LazyLock, Mutex, OnceLock, PoisonError};

use super::Side;
use super::betza::{Betza, Leap, NOTATION};
use crate::error::{Error, Result};

/// The chess pieces come first, in the order of [`Kind::ALL`].
const NAMES: [(&str, &str); 15] = [
    ("rook", "R"),
    ("knight", "N"),
    ("bishop", "B"),
    ("queen", "Q"),
    ("king", "K"),
    ("wazir", "W"),
    ("ferz", "F"),
    ("dabbaba", "D"),
    ("alfil", "A"),
    ("camel", "C"),
    ("zebra", "Z"),
    ("nightrider", "NN"),
    ("archbishop", "BN"),
    ("chancellor", "RN"),
    ("amazon", "QN"),
];

/// The most kinds without a name that one process can know.
const MAX_UNNAMED: usize = 1 << 14;

struct Definition {
    betza: Betza,
    /// Its name, or else its canonical spelling.
    name: String,
    /// By side.
    leaps: [Vec<Leap>; 2],
}

impl Definition {
    fn new(name: String, betza: Betza) -> Self {
        Self { betza, name, leaps: [Side::White, Side::Black].map(|side| betza.leaps(side)) }
    }
}

// Each definition is kept once and named by its number, so that a position takes a few bytes for each square.
static NAMED: LazyLock<[Definition; NAMES.len()]> =
    LazyLock::new(|| NAMES.map(|(name, betza)| Definition::new(name.to_owned(), betza.parse().unwrap_or_default())));
static UNNAMED: [OnceLock<Box<Definition>>; MAX_UNNAMED] = [const { OnceLock::new() }; MAX_UNNAMED];
static UNNAMED_NUMBERS: Mutex<BTreeMap<Betza, usize>> = Mutex::new(BTreeMap::new());

/// How a piece moves. It never captures. It parses from a name, in any case, or from Betza's notation.
///
/// ```
/// use rookswap::Kind;
///
/// assert_eq!("WW".parse::<Kind>()?, Kind::Rook);
/// assert_eq!("C".parse::<Kind>()?.to_string(), "camel");
/// assert_eq!("DW".parse::<Kind>()?.to_string(), "WD");
/// # Ok::<(), rookswap::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Kind {
    /// Slides along rows and columns.
    Rook,
    /// Leaps two squares one way and one the other.
    Knight,
    /// Slides along diagonals.
    Bishop,
    /// Slides along rows, columns and diagonals.
    Queen,
    /// Steps to a neighbouring square.
    King,
    /// Moves as none of those.
    Fairy(Fairy),
}

/// The moves of a piece that chess does not have. Parsing a [`Kind`] makes one.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Fairy([u8; 2]);

impl Fairy {
    fn number(self) -> usize {
        u16::from_le_bytes(self.0).into()
    }
}

/// By their moves, since their numbers depend on which came first.
impl Ord for Fairy {
    fn cmp(&self, other: &Self) -> Ordering {
        let key = |fairy: &Self| (fairy.number().min(NAMES.len()), &Kind::Fairy(*fairy).definition().name);
        key(self).cmp(&key(other))
    }
}

impl PartialOrd for Fairy {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Debug for Fairy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(Kind::Fairy(*self).name())
    }
}

impl Kind {
    /// The five chess pieces.
    pub const ALL: [Self; 5] = [Self::Rook, Self::Knight, Self::Bishop, Self::Queen, Self::King];

    fn numbered(number: usize) -> Self {
        Self::ALL.get(number).copied().unwrap_or(Self::Fairy(Fairy((number as u16).to_le_bytes())))
    }

    fn moving_as(betza: Betza) -> Result<Self> {
        if let Some(number) = NAMED.iter().position(|named| named.betza == betza) {
            return Ok(Self::numbered(number));
        }
        let mut numbers = UNNAMED_NUMBERS.lock().unwrap_or_else(PoisonError::into_inner);
        let number = numbers.get(&betza).copied().unwrap_or(numbers.len());
        let past_limit = || Error::input(format!("{betza} is past the limit of {MAX_UNNAMED} different pieces"));
        UNNAMED.get(number).ok_or_else(past_limit)?.get_or_init(|| Definition::new(betza.to_string(), betza).into());
        numbers.insert(betza, number);
        Ok(Self::numbered(NAMES.len() + number))
    }

    /// The same where no move has more than so many leaps.
    pub(crate) fn within(self, range: u8) -> Result<Self> {
        Self::moving_as(self.definition().betza.within(range))
    }

    fn definition(self) -> &'static Definition {
        let number = match self {
            Self::Rook => 0,
            Self::Knight => 1,
            Self::Bishop => 2,
            Self::Queen => 3,
            Self::King => 4,
            Self::Fairy(fairy) => fairy.number(),
        };
        NAMED.get(number).unwrap_or_else(|| UNNAMED[number - NAMES.len()].wait())
    }

    /// The ways that a piece of this side goes on a grid.
    pub(crate) fn leaps(self, side: Side) -> &'static [Leap] {
        &self.definition().leaps[side as usize]
    }

    /// Whether some move repeats its leap.
    pub(crate) fn rides(self) -> bool {
        self.leaps(Side::White).iter().any(|leap| leap.range > 1)
    }

    pub(crate) fn name(self) -> &'static str {
        &self.definition().name
    }

    /// White's, unless a puzzle gives it another.
    pub(crate) const fn letter(self) -> u8 {
        match self {
            Self::Rook => b'R',
            Self::Knight => b'N',
            Self::Bishop => b'B',
            Self::Queen => b'Q',
            Self::King => b'K',
            Self::Fairy(_) => b'X',
        }
    }
}

impl FromStr for Kind {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let word = text.trim().to_ascii_lowercase();
        let is_named = |name: &str| word.strip_prefix(name).is_some_and(|plural| ["", "s", "es"].contains(&plural));
        if let Some(number) = NAMES.iter().position(|(name, _)| is_named(name)) {
            return Ok(Self::numbered(number));
        }
        Self::moving_as(text.trim().parse().map_err(|cause| {
            // A word in small letters was meant as a name.
            let cause = if word == text.trim() && word.len() > 1 { String::new() } else { format!(" ({cause})") };
            let names = NAMES.map(|(name, _)| name).join(", ");
            Error::input(format!("{text:?} is not a piece{cause}: write {names}, or Betza's notation, with {NOTATION}"))
        })?)
    }
}

/// Its name, or else its canonical spelling.
impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
