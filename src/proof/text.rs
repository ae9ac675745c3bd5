//! The text of a proof file: words, between which any space or line break will do.
//!
//! Version 1 is about the plain rook swap, and version 2 about any swap of chess pieces on a plain board. Version 3 names
//! any other swap, or quotes a puzzle's file.

use std::fmt;
use std::iter::Peekable;

use xxhash_rust::xxh3::xxh3_64;

use super::Proof;
use super::claims::{Claim, Claims, Impossibility, LowerBound, MAX_PLIES, UpperBound};
use crate::error::{Error, Result};
use crate::puzzle::answer::Length;
use crate::puzzle::{Board, Kind, Move, Puzzle, Rule, Side, Swap, Variant, Wrap};

const MOVES_PER_LINE: usize = 12;
/// Of a proof. It stands nowhere else in one.
const FIRST_WORD: &str = "rookswap";
/// Starts each line of a puzzle's file. Such a line is one word.
const QUOTE: char = '|';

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
        let puzzle = self.puzzle();
        if let Some(swap) = puzzle.swap() {
            let version = self.version();
            writeln!(f, "rookswap proof {version}\nboard {}", swap.board())?;
            if version > 1 {
                writeln!(f, "piece {}\nhome_rows {}\nsafe {}", swap.piece(), swap.home_rows(), swap.is_safe())?;
            }
            if version > 2 {
                writeln!(f, "wrap {}", swap.wrap())?;
            }
        } else {
            writeln!(f, "rookswap proof 3\npuzzle")?;
            // A flag may have made the start unsafe, which no file can say.
            let file = puzzle.clone().with_safe(false).with_rule(Rule::default()).to_string();
            file.lines().try_for_each(|line| writeln!(f, "{QUOTE} {line}"))?;
            writeln!(f, "safe {}", puzzle.is_safe())?;
        }
        writeln!(f, "rule {}", puzzle.rule())?;
        self.claims.write(puzzle.first(), f)
    }
}

/// As for a puzzle in which white moves first.
impl fmt::Display for Claims {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write(Side::White, f)
    }
}

impl Claims {
    fn write(&self, first: Side, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for Claim { length, lower_bound, upper_bound } in self.iter() {
            let length = length.for_first(first);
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
    /// The earliest that can hold it.
    fn version(&self) -> u8 {
        let of_chess = self.puzzle().swap().filter(|it| Kind::ALL.contains(&it.piece()) && it.wrap() == Wrap::Plain);
        of_chess.map_or(3, |swap| 1 + u8::from(swap.plain_rooks().is_none()))
    }

    /// From version 3 on, the comment that ends its file. By it a sweep knows a file that is as a search left it.
    pub(crate) fn checksum_line(&self) -> Option<String> {
        (self.version() >= 3).then(|| format!("# checksum {:016x}", xxh3_64(self.to_string().as_bytes())))
    }

    /// Whether the text claims to be a proof, as opposed to a table.
    pub(crate) fn is_proof(text: &str) -> bool {
        words(text).map(|(_, word)| word.to_lowercase()).take(2).eq([FIRST_WORD, "proof"])
    }

    /// The one proof of a text. `name` is the file's, for messages.
    pub(crate) fn parse(text: &str, name: &str) -> Result<Self> {
        ProofReader::new(text).naming(name, |reader| reader.proof().and_then(|proof| reader.end(proof)))
    }

    /// Whether a proof starts anywhere in the text.
    pub(crate) fn is_in(text: &str) -> bool {
        let mut follows_first_word = false;
        words(text).any(|(_, word)| {
            std::mem::replace(&mut follows_first_word, is_first_word(word)) && word.eq_ignore_ascii_case("proof")
        })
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
        reader.claims(rule, Side::White, &FOR_ANY_PIECE).and_then(|claims| reader.end(claims))
    }
}

/// The words outside comments, each with its line number.
fn words(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..).zip(text.lines()).flat_map(|(number, line)| {
        // Files that were joined keep their byte order marks.
        let line = line.trim_start_matches('\u{feff}').trim();
        let quoted = line.starts_with(QUOTE).then_some(line);
        let code = line.split('#').next().filter(|_| quoted.is_none()).unwrap_or_default();
        quoted.into_iter().chain(code.split_whitespace()).map(move |word| (number, word))
    })
}

fn is_first_word(word: &str) -> bool {
    word.eq_ignore_ascii_case(FIRST_WORD)
}

struct ProofReader<'a> {
    words: Peekable<Box<dyn Iterator<Item = (usize, &'a str)> + 'a>>,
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
        match self.words.next_if(|(_, word)| is_first_word(word)) {
            Some((line, _)) => self.line = line,
            None => self.expect(&[FIRST_WORD])?,
        }
        self.expect(&["proof"])?;
        let version = self.word()?;
        if !["1", "2", "3"].contains(&version) {
            return Err(Error::input(format!(
                "the proof has format version {version}, and this rookswap reads 1 to 3"
            )));
        }
        let openings = [("board", false), ("puzzle", true)];
        let is_quoted = self.choice(&openings[..if version == "3" { 2 } else { 1 }])?;
        let puzzle = if is_quoted { self.quoted_puzzle()? } else { self.swap(version)?.puzzle() };
        self.expect(&["rule"])?;
        let puzzle = puzzle.with_rule(self.word()?.parse()?);
        let reasons = if puzzle.with_white_first().plain_rooks().is_some() { &FOR_PLAIN_ROOKS } else { &FOR_ANY_PIECE };
        let claims = self.claims(puzzle.rule(), puzzle.first(), reasons)?;
        Ok(Proof::new(puzzle, claims))
    }

    fn quoted_puzzle(&mut self) -> Result<Puzzle> {
        let mut file = String::new();
        while let Some((_, line)) = self.words.next_if(|(_, word)| word.starts_with(QUOTE)) {
            file.extend([&line[1..], "\n"]);
        }
        Ok(file.parse::<Puzzle>()?.with_safe(self.safe()?))
    }

    fn safe(&mut self) -> Result<bool> {
        self.expect(&["safe"])?;
        self.choice(&[("true", true), ("false", false)])
    }

    /// Under any rule.
    fn swap(&mut self, version: &str) -> Result<Swap> {
        // A board may be written with spaces.
        let mut name = self.word()?.to_owned();
        let goes_on =
            |line: usize, word: &str| line == self.line && !["rule", "piece"].contains(&&*word.to_lowercase());
        while let Some((_, word)) = self.words.next_if(|(line, word)| goes_on(*line, word)) {
            name += &format!(" {word}");
        }
        let board: Board = name.parse()?;
        let rooks = Swap::of(Variant::PLAIN_ROOKS, board, Rule::default())?;
        if version == "1" {
            return Ok(rooks);
        }
        self.expect(&["piece"])?;
        let piece = self.word()?.parse()?;
        self.expect(&["home_rows"])?;
        let word = self.word()?;
        let home_rows = word.parse().map_err(|_| Error::input(format!("{word:?} is not a number of home rows")))?;
        let swap = Swap::new(board, piece, Rule::default())?.with_home_rows(home_rows)?.with_safe(self.safe()?);
        if version == "2" {
            return Ok(swap);
        }
        self.expect(&["wrap"])?;
        Ok(swap.with_wrap(self.word()?.parse()?))
    }

    fn claims(&mut self, rule: Rule, first: Side, reasons: &Reasons) -> Result<Claims> {
        let mut claims = Claims::empty(rule);
        let lengths = Length::under(rule).iter().map(|&length| (length.name(), Some(length.for_first(first))));
        let openings: Vec<_> = lengths.chain([("end", None)]).collect();
        while let Some(length) = self.choice(&openings)? {
            self.statement(&mut claims[length], first, reasons)?;
        }
        Ok(claims)
    }

    fn statement(&mut self, claim: &mut Claim, first: Side, reasons: &Reasons) -> Result<()> {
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
            return Err(Error::input(format!("{} is bounded twice from the same side", claim.length.for_first(first))));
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
        choices.iter().find(|(choice, _)| choice.eq_ignore_ascii_case(word)).map(|&(_, meaning)| meaning).ok_or_else(
            || {
                let choices: Vec<String> = choices.iter().map(|(choice, _)| format!("{choice:?}")).collect();
                Error::input(format!("expected {}, found {word:?}", choices.join(" or ")))
            },
        )
    }

    /// The next of this proof.
    fn word(&mut self) -> Result<&'a str> {
        let next = self.words.next_if(|(_, word)| !is_first_word(word));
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
