//! The text of a proof file: words, between which any space or line break will do.

use std::fmt;
use std::iter::Peekable;

use super::{Ceiling, Floor, Proof};
use crate::error::{Error, Result};
use crate::puzzle::answer::Length;
use crate::puzzle::{Board, Kind, Move, Swap};

const VERSION: &str = "1";
const MOVES_PER_LINE: usize = 12;

impl fmt::Display for Proof {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "rookswap proof {VERSION}\nboard {}\nrule {}", self.board(), self.rule())?;
        for claim in &self.claims {
            let length = claim.length;
            match claim.floor {
                Some(Floor::Columns(plies)) => writeln!(f, "{length} at least {plies} by columns")?,
                Some(Floor::Exhaustion(plies)) => writeln!(f, "{length} at least {plies} by exhaustion")?,
                Some(Floor::Unreachable) => writeln!(f, "{length} impossible by exhaustion")?,
                None => {}
            }
            if let Some(Ceiling { plies, line }) = &claim.ceiling {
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
        words(text).map(|(_, word)| word).take(2).eq(["rookswap", "proof"])
    }

    /// `name` is the file's, for messages.
    pub(crate) fn parse(text: &str, name: &str) -> Result<Self> {
        let mut reader = Reader { words: words(text).peekable(), line: 1 };
        reader.proof().map_err(|error| Error::input(format!("{name}, line {}: {error}", reader.line)))
    }
}

/// The words outside comments, in lower case, each with its line number.
fn words(text: &str) -> impl Iterator<Item = (usize, String)> {
    (1..).zip(text.lines()).flat_map(|(number, line)| {
        let code = line.split('#').next().unwrap_or_default();
        code.split_whitespace().map(move |word| (number, word.to_lowercase()))
    })
}

struct Reader<I: Iterator> {
    words: Peekable<I>,
    /// Of the last word taken.
    line: usize,
}

impl<I: Iterator<Item = (usize, String)>> Reader<I> {
    fn proof(&mut self) -> Result<Proof> {
        self.expect(&["rookswap", "proof"])?;
        let version = self.word()?;
        if version != VERSION {
            return Err(Error::input(format!(
                "the proof has format version {version}, and this rookswap reads {VERSION}"
            )));
        }
        self.expect(&["board"])?;
        // A board may be written with spaces.
        let mut name = self.word()?;
        while let Some((_, word)) = self.words.next_if(|(line, word)| *line == self.line && word != "rule") {
            name += &format!(" {word}");
        }
        let board: Board = name.parse()?;
        board.check_swap()?;
        self.expect(&["rule"])?;
        let mut proof = Proof::empty(Swap::new(board, Kind::Rook, self.word()?.parse()?)?);

        let lengths = Length::under(proof.rule());
        let names: Vec<String> = lengths.iter().map(Length::to_string).collect();
        let openings: Vec<&str> = names.iter().map(String::as_str).chain(["end"]).collect();
        while let Some(&length) = lengths.get(self.one_of(&openings)?) {
            self.statement(length, &mut proof)?;
        }
        match self.word() {
            Ok(word) => Err(Error::input(format!("{word:?} follows \"end\"; a file holds one proof"))),
            Err(_) => Ok(proof),
        }
    }

    fn statement(&mut self, length: Length, proof: &mut Proof) -> Result<()> {
        let claim = proof.claim_mut(length);
        let is_repeat = if self.one_of(&["impossible", "at"])? == 0 {
            self.expect(&["by", "exhaustion"])?;
            claim.floor.replace(Floor::Unreachable).is_some()
        } else if self.one_of(&["least", "most"])? == 0 {
            let plies = self.plies()?;
            self.expect(&["by"])?;
            let reason = [Floor::Columns, Floor::Exhaustion][self.one_of(&["columns", "exhaustion"])?];
            claim.floor.replace(reason(plies)).is_some()
        } else {
            let plies = self.plies()?;
            self.expect(&["by", "line"])?;
            claim.ceiling.replace(Ceiling { plies, line: self.moves()? }).is_some()
        };
        if is_repeat { Err(Error::input(format!("{length} is bounded twice from the same side"))) } else { Ok(()) }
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
        let plies = word.parse::<u16>().map(u32::from);
        plies.map_err(|_| Error::input(format!("{word:?} is not a number of plies from 0 to {}", u16::MAX)))
    }

    fn expect(&mut self, phrase: &[&str]) -> Result<()> {
        phrase.iter().try_for_each(|&word| self.one_of(&[word]).map(drop))
    }

    /// Which of the choices comes next.
    fn one_of(&mut self, choices: &[&str]) -> Result<usize> {
        let word = self.word()?;
        choices.iter().position(|&choice| choice == word).ok_or_else(|| {
            let choices: Vec<String> = choices.iter().map(|choice| format!("{choice:?}")).collect();
            Error::input(format!("expected {}, found {word:?}", choices.join(" or ")))
        })
    }

    fn word(&mut self) -> Result<String> {
        let (line, word) = self.words.next().ok_or_else(|| Error::input("the proof stops before its \"end\""))?;
        self.line = line;
        Ok(word)
    }
}
