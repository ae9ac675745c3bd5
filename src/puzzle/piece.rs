//! Colours and pieces.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::str::FromStr;

use super::Kind;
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

/// Pieces that are equal cannot be told apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Piece {
    /// Its colour.
    pub side: Side,
    /// How it moves.
    pub kind: Kind,
    /// The capital letter that its puzzle has for its kind, unless that is the usual one.
    capital: Option<u8>,
    /// A printable ASCII symbol that sets it apart from others of its colour and kind.
    pub(crate) label: Option<u8>,
}

/// Within a puzzle, a letter stands for one piece.
impl Hash for Piece {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.letter().hash(state);
    }
}

impl Piece {
    /// One without a label. A chess piece has its usual letter, and any other has `X`.
    pub const fn new(side: Side, kind: Kind) -> Self {
        Self { side, kind, capital: None, label: None }
    }

    /// The piece that a letter stands for where its capital is this kind: white for the capital, and else black.
    ///
    /// # Errors
    /// Unless that is an ASCII letter.
    pub fn lettered(letter: char, kind: Kind) -> Result<Self> {
        if !letter.is_ascii_alphabetic() {
            return Err(Error::input(format!("{letter:?} is no letter for a piece: write one from A to Z")));
        }
        let capital = Some(letter.to_ascii_uppercase() as u8).filter(|&capital| capital != kind.letter());
        Ok(Self { capital, ..Self::new(if letter.is_ascii_uppercase() { Side::White } else { Side::Black }, kind) })
    }

    /// The letter of its kind, as SAN writes it.
    pub(crate) fn capital(self) -> char {
        self.capital.unwrap_or(self.kind.letter()).into()
    }

    /// Its label, or else its kind's letter: upper case for white, lower case for black.
    pub(crate) fn letter(self) -> char {
        match (self.label, self.side) {
            (Some(label), _) => label.into(),
            (None, Side::White) => self.capital(),
            (None, Side::Black) => self.capital().to_ascii_lowercase(),
        }
    }

    pub(crate) fn with_label(self, label: Option<u8>) -> Self {
        Self { label, ..self }
    }

    /// Its like in the other colour.
    pub(crate) fn opposite(self) -> Self {
        Self { side: self.side.other(), ..self }
    }

    /// The chess piece that has this letter.
    pub(crate) fn from_letter(letter: char) -> Option<Self> {
        let kind = Kind::ALL.into_iter().find(|kind| char::from(kind.letter()) == letter.to_ascii_uppercase())?;
        Self::lettered(letter, kind).ok()
    }

    /// Whether its letter means it without a key in a puzzle file.
    pub(crate) fn is_usual(self) -> bool {
        Self::from_letter(self.letter()) == Some(self)
    }
}
