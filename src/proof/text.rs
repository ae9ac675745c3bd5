//! The text of a proof file: words, between which any space or line break will do.
//!
//! Version 1 is about the plain rook swap, and version 2 names any swap.

use std::fmt;
use std::iter::Peekable;

use super::Proof;
use super::claims::{Claim, Claims, Impossibility, LowerBound, MAX_PLIES, UpperBound};
use crate::error::{Error, Result};
use crate::puzzle::answer::Length;
use crate::puzzle::{Board, Move, Rule, Swap, Variant};

const MOVES_PER_LINE: usize = 12;
/// Of a proof. It stands nowhere else in one.
const FIRST_WORD: &str = "rookswap";

/// The reasons that may follow `at least N by`, and `impossible by`.
struct Reasons {
    lower_bounds: Keywords<fn(u32) -> LowerBound>,
    impossibilities: Keywords<Impossibility>,
}

type Keywords<Meaning> = &'static [(&'static str, Meaning)];

const FOR_PLAIN_ROOKS: Reasons = Reasons {
    lower_bounds: &[("columns", LowerBound::Columns), ("exhaustion", LowerBound::Exhaustion)],
    impossibilities: &[("exhaustion", Impossibility::Exhaustion)],
};

const FOR_ANY_PIECE: Reasons = Reasons {
    lower_bounds: &[("assignment", LowerBound::Assignment), ("exhaustion", LowerBound::Exhaustion)],
    impossibilities: &[
        ("assignment", Impossibility::Assignment),
        ("parity", Impossibility::Parity),
        ("exhaustion", Impossibility::Exhaustion),
    ],
};

impl fmt::Display for Proof {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let swap = self.swap();
        let version = if swap.plain_rooks().is_some() { 1 } else { 2 };
        writeln!(f, "rookswap proof {version}\nboard {}", swap.board())?;
        if version == 2 {
            writeln!(f, "piece {}\nhome_rows {}\nsafe {}", swap.piece(), swap.home_rows(), swap.is_safe())?;
        }
        write!(f, "rule {}\n{}", swap.rule(), self.claims)
    }
}

impl fmt::Display for Claims {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for Claim { length, lower_bound, upper_bound } in self.iter() {
            match lower_bound {
                Some(LowerBound::Columns(plies)) => writeln!(f, "{length} at least {plies} by columns")?,
                Some(LowerBound::Assignment(plies)) => writeln!(f, "{length} at least {plies} by assignment")?,
                Some(LowerBound::Exhaustion(plies)) => writeln!(f, "{length} at least {plies} by exhaustion")?,
                Some(LowerBound::Impossible(reason)) => {
                    let mut names = FOR_ANY_PIECE.impossibilities.iter().filter(|(_, other)| other == reason);
                    names.try_for_each(|(name, _)| writeln!(f, "{length} impossible by {name}"))?;
                }
                None => {}
            }
            if let Some(UpperBound { plies, line }) = upper_bound {
                writeln!(f, "{length} at most {plies} by line")?;
                for moves in line.chunks(MOVES_PER_LINE) {
                    writeln!(f, "  {}", moves.iter().map(Move::to_string).collect::<Vec<_>>().join(" "))?;
                }
            }
        }
        writeln!(f, "end")
    }
}

impl Proof {
    /// Whether the text claims to be a proof, as opposed to a table.
    pub(crate) fn is_proof(text: &str) -> bool {
        words(text).map(|(_, word)| word).take(2).eq([FIRST_WORD, "proof"])
    }

    /// The one proof of a text. `name` is the file's, for messages.
    pub(crate) fn parse(text: &str, name: &str) -> Result<Self> {
        ProofReader::new(text).naming(name, |reader| reader.proof().and_then(|proof| reader.end(proof)))
    }

    /// Whether a proof starts anywhere in the text.
    pub(crate) fn is_in(text: &str) -> bool {
        let mut follows_first_word = false;
        words(text).any(|(_, word)| std::mem::replace(&mut follows_first_word, word == FIRST_WORD) && word == "proof")
    }

    /// The proofs that follow one another in a text, each with the line that it starts on. One that is malformed costs
    /// no other.
    pub(crate) fn parse_all(text: &str, name: &str) -> Vec<Result<(usize, Self)>> {
        let mut reader = ProofReader::new(text);
        let next = || {
            let line = reader.words.peek()?.0;
            let proof = reader.naming(name, ProofReader::proof);
            while proof.is_err() && reader.word().is_ok() {}
            Some(proof.map(|proof| (line, proof)))
        };
        std::iter::from_fn(next).collect()
    }
}

impl Claims {
    /// Reads what they display as, for anything but a plain rook swap.
    pub(crate) fn parse(text: &str, rule: Rule) -> Result<Self> {
        let mut reader = ProofReader::new(text);
        reader.claims(rule, &FOR_ANY_PIECE).and_then(|claims| reader.end(claims))
    }
}

/// The words outside comments, in lower case, each with its line number.
fn words(text: &str) -> impl Iterator<Item = (usize, String)> {
    (1..).zip(text.lines()).flat_map(|(number, line)| {
        let code = line.split('#').next().unwrap_or_default();
        // Files that were joined keep their byte order marks.
        code.trim_start_matches('\u{feff}').split_whitespace().map(move |word| (number, word.to_lowercase()))
    })
}

struct ProofReader<'a> {
    words: Peekable<Box<dyn Iterator<Item = (usize, String)> + 'a>>,
    /// Of the last word taken.
    line: usize,
}

impl<'a> ProofReader<'a> {
    fn new(text: &'a str) -> Self {
        let words: Box<dyn Iterator<Item = _>> = Box::new(words(text));
        Self { words: words.peekable(), line: 1 }
    }

    /// Gives an error of `read` its file and line.
    fn naming<T>(&mut self, name: &str, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        read(self).map_err(|error| Error::input(format!("{name}, line {}: {error}", self.line)))
    }

    fn end<T>(&mut self, read: T) -> Result<T> {
        let Some((line, word)) = self.words.next() else { return Ok(read) };
        self.line = line;
        Err(Error::input(format!("{word:?} follows \"end\", and this file holds one proof")))
    }

    fn proof(&mut self) -> Result<Proof> {
        match self.words.next_if(|(_, word)| word == FIRST_WORD) {
            Some((line, _)) => self.line = line,
            None => self.expect(&[FIRST_WORD])?,
        }
        self.expect(&["proof"])?;
        let version = self.word()?;
        if version != "1" && version != "2" {
            return Err(Error::input(format!(
                "the proof has format version {version}, and this rookswap reads 1 and 2"
            )));
        }
        self.expect(&["board"])?;
        // A board may be written with spaces.
        let mut name = self.word()?;
        let goes_on = |line: usize, word: &str| line == self.line && word != "rule" && word != "piece";
        while let Some((_, word)) = self.words.next_if(|(line, word)| goes_on(*line, word)) {
            name += &format!(" {word}");
        }
        let board: Board = name.parse()?;
        board.check_swap()?;
        let variant = if version == "1" { Variant::PLAIN_ROOKS } else { self.variant(board)? };
        self.expect(&["rule"])?;
        let swap = Swap::of(variant, board, self.word()?.parse()?)?;
        let reasons = if swap.plain_rooks().is_some() { &FOR_PLAIN_ROOKS } else { &FOR_ANY_PIECE };
        Ok(Proof::new(swap, self.claims(swap.rule(), reasons)?))
    }

    fn variant(&mut self, board: Board) -> Result<Variant> {
        self.expect(&["piece"])?;
        let piece = self.word()?.parse()?;
        self.expect(&["home_rows"])?;
        let word = self.word()?;
        let home_rows = word.parse().map_err(|_| Error::input(format!("{word:?} is not a number of home rows")))?;
        let variant = Swap::of(Variant { piece, home_rows, safe: false }, board, Rule::default())?.variant();
        self.expect(&["safe"])?;
        Ok(Variant { safe: self.choice(&[("true", true), ("false", false)])?, ..variant })
    }

    fn claims(&mut self, rule: Rule, reasons: &Reasons) -> Result<Claims> {
        let mut claims = Claims::empty(rule);
        let lengths = Length::under(rule).iter().map(|&length| (length.name(), Some(length)));
        let openings: Vec<_> = lengths.chain([("end", None)]).collect();
        while let Some(length) = self.choice(&openings)? {
            self.statement(&mut claims[length], reasons)?;
        }
        Ok(claims)
    }

    fn statement(&mut self, claim: &mut Claim, reasons: &Reasons) -> Result<()> {
        let is_repeat = if self.choice(&[("impossible", true), ("at", false)])? {
            self.expect(&["by"])?;
            claim.lower_bound.replace(LowerBound::Impossible(self.choice(reasons.impossibilities)?)).is_some()
        } else if self.choice(&[("least", true), ("most", false)])? {
            let plies = self.plies()?;
            self.expect(&["by"])?;
            claim.lower_bound.replace(self.choice(reasons.lower_bounds)?(plies)).is_some()
        } else {
            let plies = self.plies()?;
            self.expect(&["by", "line"])?;
            claim.upper_bound.replace(UpperBound { plies, line: self.moves()? }).is_some()
        };
        if is_repeat {
            return Err(Error::input(format!("{} is bounded twice from the same side", claim.length)));
        }
        Ok(())
    }

    fn moves(&mut self) -> Result<Vec<Move>> {
        let mut moves = Vec::new();
        // No keyword has a digit or a hyphen.
        while self.words.peek().is_some_and(|(_, word)| !word.chars().all(char::is_alphabetic)) {
            let word = self.word()?;
            let (from, to) = word
                .split_once(['-', '–'])
                .ok_or_else(|| Error::input(format!("{word:?} is not a move: write two squares, such as a1-a3")))?;
            moves.push(Move { from: from.parse()?, to: to.parse()? });
        }
        Ok(moves)
    }

    fn plies(&mut self) -> Result<u32> {
        let word = self.word()?;
        let plies = word.parse().ok().filter(|&plies| plies <= MAX_PLIES);
        plies.ok_or_else(|| Error::input(format!("{word:?} is not a number of plies from 0 to {MAX_PLIES}")))
    }

    fn expect(&mut self, phrase: &[&str]) -> Result<()> {
        phrase.iter().try_for_each(|&word| self.choice(&[(word, ())]))
    }

    /// What the next word stands for.
    fn choice<T: Copy>(&mut self, choices: &[(&str, T)]) -> Result<T> {
        let word = self.word()?;
        choices.iter().find(|(choice, _)| *choice == word).map(|&(_, meaning)| meaning).ok_or_else(|| {
            let choices: Vec<String> = choices.iter().map(|(choice, _)| format!("{choice:?}")).collect();
            Error::input(format!("expected {}, found {word:?}", choices.join(" or ")))
        })
    }

    /// The next of this proof.
    fn word(&mut self) -> Result<String> {
        let next = self.words.next_if(|(_, word)| word != FIRST_WORD);
        let (line, word) = next.ok_or_else(|| Error::input("the proof stops before its \"end\""))?;
        self.line = line;
        Ok(word)
    }
}

impl std::str::FromStr for Proof {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::parse(text, "the proof")
    }
}
