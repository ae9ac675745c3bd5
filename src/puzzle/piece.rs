//! Colours and kinds of piece.

use std::fmt;
use std::str::FromStr;

use crate::error::{Error, Result};

/// One of the two colours.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
pub enum Side {
    /// Starts on the bottom row, and moves first.
    White,
    /// Starts on the top row.
    Black,
}

impl Side {
    /// The opponent.
    pub fn other(self) -> Self {
        match self {
            Self::White => Self::Black,
            Self::Black => Self::White,
        }
    }

    /// Whose turn it is after `plies` alternating plies.
    pub(crate) fn to_play_after(plies: u32) -> Self {
        if plies.is_multiple_of(2) { Self::White } else { Self::Black }
    }
}

/// Reads `white` or `w`, and `black` or `b`, in any case.
impl FromStr for Side {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.trim().to_ascii_lowercase().as_str() {
            "w" | "white" => Ok(Self::White),
            "b" | "black" => Ok(Self::Black),
            _ => Err(Error::input(format!("{text:?} is not a side: write w or b, or white or black"))),
        }
    }
}

impl fmt::Display for Side {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::White => "white",
            Self::Black => "black",
        })
    }
}

/// How a piece moves: as in chess, but it never captures.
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
}

impl Kind {
    /// The five chess pieces.
    pub const ALL: [Self; 5] = [Self::Rook, Self::Knight, Self::Bishop, Self::Queen, Self::King];

    /// The steps that the piece takes, as (rows up, columns right).
    pub(crate) fn steps(self) -> &'static [(isize, isize)] {
        const AROUND: &[(isize, isize)] = &[(-1, 0), (0, -1), (0, 1), (1, 0), (-1, -1), (-1, 1), (1, -1), (1, 1)];
        match self {
            Self::Rook => &AROUND[..4],
            Self::Bishop => &AROUND[4..],
            Self::Queen | Self::King => AROUND,
            Self::Knight => &[(-2, -1), (-2, 1), (-1, -2), (-1, 2), (1, -2), (1, 2), (2, -1), (2, 1)],
        }
    }

    /// Whether the piece repeats its step until something is in the way.
    pub(crate) fn slides(self) -> bool {
        matches!(self, Self::Rook | Self::Bishop | Self::Queen)
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Rook => "rook",
            Self::Knight => "knight",
            Self::Bishop => "bishop",
            Self::Queen => "queen",
            Self::King => "king",
        }
    }

    pub(crate) fn letter(self) -> char {
        match self {
            Self::Rook => 'R',
            Self::Bishop => 'B',
            Self::Knight => 'N',
            Self::Queen => 'Q',
            Self::King => 'K',
        }
    }
}

/// Reads `knight`, in any case, and `knights` too.
impl FromStr for Kind {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let name = text.trim().to_ascii_lowercase();
        let kind = Self::ALL.into_iter().find(|kind| kind.name() == name.strip_suffix('s').unwrap_or(&name));
        kind.ok_or_else(|| Error::input(format!("{text:?} is not a piece: write rook, knight, bishop, queen or king")))
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// Pieces that are equal cannot be told apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Piece {
    /// Its colour.
    pub side: Side,
    /// How it moves.
    pub kind: Kind,
    /// A printable ASCII symbol that sets it apart from others of its colour and kind.
    pub(crate) label: Option<u8>,
}

impl Piece {
    /// One without a label.
    pub const fn new(side: Side, kind: Kind) -> Self {
        Self { side, kind, label: None }
    }

    /// Its label, or else its kind's letter: upper case for white, lower case for black.
    pub(crate) fn letter(self) -> char {
        match (self.label, self.side) {
            (Some(label), _) => label.into(),
            (None, Side::White) => self.kind.letter(),
            (None, Side::Black) => self.kind.letter().to_ascii_lowercase(),
        }
    }

    pub(crate) fn from_letter(letter: char) -> Option<Self> {
        let kind = Kind::ALL.into_iter().find(|kind| kind.letter() == letter.to_ascii_uppercase())?;
        Some(Self::new(if letter.is_ascii_uppercase() { Side::White } else { Side::Black }, kind))
    }
}
