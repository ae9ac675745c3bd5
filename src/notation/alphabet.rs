//! What each letter of a position means: a puzzle's labels, and then the usual letters.

use std::collections::BTreeMap;

use super::typography::excerpt;
use crate::puzzle::{Cell, Kind, Piece, Position, Side};

/// The signs that no label may be, with what they mean.
const RESERVED: [(char, &str); 4] =
    [('.', "is an empty square"), ('#', "is a hole"), ('?', "is an open square"), ('/', "parts the rows of a FEN")];

#[derive(Default)]
pub(super) struct Alphabet {
    labels: BTreeMap<char, Piece>,
    /// The symbols under each unlabelled piece, in the order of the file, with their repeats.
    lists: BTreeMap<Piece, Vec<char>>,
}

impl Alphabet {
    /// The labels that stand in a position.
    pub(super) fn of(position: &Position) -> Self {
        let labelled = position.pieces().map(|(_, piece)| piece).filter(|piece| piece.label.is_some());
        Self { labels: labelled.map(|piece| (piece.letter(), piece)).collect(), ..Self::default() }
    }

    /// Adds one key of a puzzle file's `labels`.
    pub(super) fn declare(&mut self, key: &str, symbols: &str) -> Result<(), String> {
        let plain = key.parse().ok().and_then(Piece::from_letter).ok_or_else(|| {
            format!("{} is not a piece: the keys of labels are RBNQK for white and rbnqk for black", excerpt(key))
        })?;
        for symbol in symbols.chars().filter(|symbol| !symbol.is_whitespace()) {
            if let Some((_, meaning)) = RESERVED.iter().find(|(sign, _)| *sign == symbol) {
                return Err(format!("{symbol:?} cannot be a label, since it {meaning}"));
            }
            if !symbol.is_ascii_graphic() {
                return Err(format!("{symbol:?} cannot be a label: use ASCII letters, digits and punctuation"));
            }
            let piece = Piece { label: Some(symbol as u8), ..plain };
            if let Some(other) = self.labels.insert(symbol, piece).filter(|&other| other != piece) {
                let other = Piece { label: None, ..other }.letter();
                return Err(format!("the label {symbol:?} stands under both {other} and {key}: give it one meaning"));
            }
            self.lists.entry(plain).or_default().push(symbol);
        }
        Ok(())
    }

    pub(super) fn has_labels(&self) -> bool {
        !self.labels.is_empty()
    }

    /// If so, digits count no empty squares and number no rows.
    pub(super) fn has_digits(&self) -> bool {
        self.labels.range('0'..='9').next().is_some()
    }

    pub(super) fn is_label(&self, letter: char) -> bool {
        self.labels.contains_key(&letter)
    }

    pub(super) fn cell(&self, letter: char) -> Option<Cell> {
        self.labels.get(&letter).copied().map(Cell::Piece).or_else(|| Cell::from_letter(letter))
    }

    /// Like `cell`, with the reason why a letter means nothing.
    pub(super) fn read(&self, letter: char) -> Result<Cell, String> {
        self.cell(letter).ok_or_else(|| match letter {
            '?' => "'?' leaves a square open, which only a goal may do".to_owned(),
            _ => format!(
                "unknown letter {letter:?}: write {}RBNQK for white, rbnqk for black, . for empty, # for a hole",
                self.legend()
            ),
        })
    }

    /// The labels, to open a list of the letters that may be written.
    pub(super) fn legend(&self) -> String {
        let labels = String::from_iter(self.labels.keys());
        if labels.is_empty() { labels } else { format!("the labels {labels}, ") }
    }

    /// The start with the colours exchanged, and each label with its opposite number.
    pub(super) fn exchanged(&self, start: &Position) -> Result<Position, String> {
        let partners = self.partners()?;
        let mut goal = start.colours_exchanged();
        for (square, piece) in start.pieces().filter(|(_, piece)| piece.label.is_some()) {
            let (symbol, partner) = (piece.letter(), partners[&piece.letter()]);
            let count = |symbol| start.pieces().filter(|(_, piece)| piece.letter() == symbol).count();
            if count(symbol) != count(partner) {
                let (ours, theirs) = (count(symbol), count(partner));
                return Err(format!(
                    "the start has {ours} of {symbol:?} and {theirs} of {partner:?}, so they cannot change places"
                ));
            }
            goal[square] = Cell::Piece(self.labels[&partner]);
        }
        if goal.sorted_pieces() != start.sorted_pieces() {
            return Err("the two sides have different pieces, so they cannot change places".to_owned());
        }
        Ok(goal)
    }

    /// Pairs the i-th white symbol of each kind with the i-th black one, both ways.
    fn partners(&self) -> Result<BTreeMap<char, char>, String> {
        let mut partners = BTreeMap::new();
        for kind in Kind::ALL {
            let list = |side| self.lists.get(&Piece::new(side, kind)).map_or(&[][..], Vec::as_slice);
            let (white, black) = (list(Side::White), list(Side::Black));
            if white.len() != black.len() {
                let (white, black) = (white.len(), black.len());
                return Err(format!(
                    "the {kind}s have {white} white and {black} black labels, so they cannot change places in pairs"
                ));
            }
            for (symbol, partner) in white.iter().zip(black).flat_map(|(&a, &b)| [(a, b), (b, a)]) {
                if let Some(other) = partners.insert(symbol, partner).filter(|&other| other != partner) {
                    return Err(format!(
                        "the label {symbol:?} would change places with both {other:?} and {partner:?}"
                    ));
                }
            }
        }
        Ok(partners)
    }
}
