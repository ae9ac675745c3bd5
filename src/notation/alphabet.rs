//! What each letter of a position means: a puzzle's labels, then the letters of its pieces, and then the usual ones.

use std::collections::BTreeMap;

use super::typography::excerpt;
use crate::puzzle::{Cell, Kind, Piece, Position, Side};

/// The signs that no label may be, with what they mean.
const RESERVED: [(char, &str); 4] =
    [('.', "is an empty square"), ('#', "is a hole"), ('?', "is an open square"), ('/', "parts the rows of a FEN")];

#[derive(Default)]
pub(super) struct Alphabet {
    labels: BTreeMap<char, Piece>,
    /// By their capitals, those that are not as in chess.
    kinds: BTreeMap<char, Kind>,
    /// The symbols under each unlabelled piece, in the order of the file, with their repeats.
    lists: BTreeMap<Piece, Vec<char>>,
}

impl Alphabet {
    /// The labels and the kinds that stand in a position.
    pub(super) fn of(position: &Position) -> Self {
        let pieces = || position.pieces().map(|(_, piece)| piece);
        let labels = pieces().filter(|piece| piece.label.is_some()).map(|piece| (piece.letter(), piece)).collect();
        let unusual = pieces().filter(|piece| !piece.with_label(None).is_usual());
        Self { labels, kinds: unusual.map(|piece| (piece.capital(), piece.kind)).collect(), ..Self::default() }
    }

    /// Adds one key of a puzzle file's `pieces`.
    pub(super) fn define(&mut self, key: &str, moves: &str) -> Result<(), String> {
        let capital = key.parse().ok().filter(char::is_ascii_uppercase).ok_or_else(|| {
            format!(
                "{} is no key of pieces: write one capital letter, whose small letter is then black's",
                excerpt(key)
            )
        })?;
        self.kinds.insert(capital, moves.parse().map_err(|error| format!("for {capital}, {error}"))?);
        Ok(())
    }

    /// What a letter means, labels aside.
    pub(super) fn plain(&self, letter: char) -> Option<Piece> {
        let kind = self.kinds.get(&letter.to_ascii_uppercase());
        kind.map_or_else(|| Piece::from_letter(letter), |&kind| Piece::lettered(letter, kind).ok())
    }

    /// The letters of the kinds, for messages.
    pub(super) fn letters(&self) -> String {
        let white: String =
            "RBNQK".chars().chain(self.kinds.keys().copied().filter(|&it| !"RBNQK".contains(it))).collect();
        format!("{white} for white, {} for black", white.to_lowercase())
    }

    /// Adds one key of a puzzle file's `labels`, once its pieces are defined.
    pub(super) fn declare(&mut self, key: &str, symbols: &str) -> Result<(), String> {
        let plain = key.parse().ok().and_then(|letter| self.plain(letter));
        let plain = plain
            .ok_or_else(|| format!("{} is not a piece: the keys of labels are {}", excerpt(key), self.letters()))?;
        for symbol in symbols.chars().filter(|symbol| !symbol.is_whitespace()) {
            if let Some((_, meaning)) = RESERVED.iter().find(|(sign, _)| *sign == symbol) {
                return Err(format!("{symbol:?} cannot be a label, since it {meaning}"));
            }
            if !symbol.is_ascii_graphic() {
                return Err(format!("{symbol:?} cannot be a label: use ASCII letters, digits and punctuation"));
            }
            let piece = plain.with_label(Some(symbol as u8));
            if let Some(other) = self.labels.insert(symbol, piece).filter(|&other| other != piece) {
                let other = other.with_label(None).letter();
                return Err(format!("the label {symbol:?} stands under both {other} and {key}: give it one meaning"));
            }
            self.lists.entry(plain).or_default().push(symbol);
        }
        Ok(())
    }

    /// Whether it has symbols that may also spell words, numbers or the names of files.
    pub(super) fn has_own_symbols(&self) -> bool {
        !self.labels.is_empty() || !self.kinds.is_empty()
    }

    /// If so, digits count no empty squares and number no rows.
    pub(super) fn has_digits(&self) -> bool {
        self.labels.range('0'..='9').next().is_some()
    }

    pub(super) fn is_label(&self, letter: char) -> bool {
        self.labels.contains_key(&letter)
    }

    pub(super) fn cell(&self, letter: char) -> Option<Cell> {
        self.labels
            .get(&letter)
            .copied()
            .or_else(|| self.plain(letter))
            .map(Cell::Piece)
            .or_else(|| Cell::from_letter(letter))
    }

    /// Like `cell`, with the reason why a letter means nothing.
    pub(super) fn read(&self, letter: char) -> Result<Cell, String> {
        self.cell(letter).ok_or_else(|| match letter {
            '?' => "'?' leaves a square open, which only a goal may do".to_owned(),
            _ => format!(
                "unknown letter {letter:?}: write {}{}, . for empty, # for a hole",
                self.legend(),
                self.letters()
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
        for &piece in self.lists.keys() {
            let (piece, kind) = (if piece.side == Side::White { piece } else { piece.opposite() }, piece.kind);
            let list = |piece| self.lists.get(&piece).map_or(&[][..], Vec::as_slice);
            let (white, black) = (list(piece), list(piece.opposite()));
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
