//! Betza's notation for the moves of a piece, and the normal form that all its spellings share.

use std::fmt;
use std::str::FromStr;

use super::Side;

/// A basic leap, which stands for all its reflections.
#[derive(Clone, Copy)]
struct Atom {
    letter: char,
    /// The shorter side first.
    leap: (isize, isize),
    /// The square halfway must hold a piece.
    hops: bool,
}

const fn atom(letter: char, leap: (isize, isize), hops: bool) -> Atom {
    Atom { letter, leap, hops }
}

/// In the order of the canonical spelling. `A` stands before `N`, since `NA` reads as a missing value.
const ATOMS: [Atom; 11] = [
    atom('W', (0, 1), false),
    atom('F', (1, 1), false),
    atom('D', (0, 2), false),
    atom('D', (0, 2), true),
    atom('A', (2, 2), false),
    atom('A', (2, 2), true),
    atom('H', (0, 3), false),
    atom('G', (3, 3), false),
    atom('N', (1, 2), false),
    atom('C', (1, 3), false),
    atom('Z', (2, 3), false),
];

/// Each with its atoms and their range.
const COMPOUNDS: [(char, &str, u8); 4] =
    [('Q', "WF", UNLIMITED), ('K', "WF", 1), ('R', "W", UNLIMITED), ('B', "F", UNLIMITED)];

/// Forward, backward and exactly sideways.
const DIRECTIONS: [char; 3] = ['f', 'b', 's'];
const UNLIMITED: u8 = u8::MAX;
const MAX_RANGE: u8 = 99;

pub(super) const NOTATION: &str = "the letters W F D N A H C Z G R B Q K, doubled or with a number for a rider, \
    after f, b or s for one direction, and jD or jA for a hop";

impl Atom {
    /// Those of its leaps that go in a direction, for white, as (rows up, columns right).
    fn steps(self, direction: usize) -> impl Iterator<Item = (isize, isize)> {
        let (a, b) = self.leap;
        let images = [(a, b), (b, a)].into_iter().flat_map(|(up, right)| [(up, right), (up, -right)]);
        images
            .flat_map(|(up, right)| [(up, right), (-up, right)])
            .filter(move |it| it.0.signum() == [1, -1, 0][direction])
    }

    /// How many of `shorter`'s leaps make one of its own, if it goes along the same lines.
    fn multiple_of(self, shorter: Self) -> Option<u8> {
        let is_multiple =
            |&times: &u8| (shorter.leap.0 * isize::from(times), shorter.leap.1 * isize::from(times)) == self.leap;
        (1..=3).find(is_multiple)
    }
}

/// One way for a piece to go.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Leap {
    /// Rows up, and columns right.
    pub(crate) step: (isize, isize),
    /// The most times that one move repeats the step.
    pub(crate) range: usize,
    /// The square halfway must hold a piece.
    pub(crate) hops: bool,
}

impl Leap {
    /// The step to the square that a hop goes over.
    pub(crate) fn hurdle(self) -> Option<(isize, isize)> {
        self.hops.then_some((self.step.0 / 2, self.step.1 / 2))
    }
}

/// For each atom and direction, the most leaps in one move. No move is there that another makes needless.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Betza([[u8; DIRECTIONS.len()]; ATOMS.len()]);

impl Betza {
    pub(super) fn within(self, range: u8) -> Self {
        Self(self.0.map(|ranges| ranges.map(|own| own.min(range)))).normalised()
    }

    /// Atom by atom, each in the order of its steps. Which of several shortest lines is found depends on that.
    pub(super) fn leaps(&self, side: Side) -> Vec<Leap> {
        let mut all = Vec::new();
        for (&atom, ranges) in ATOMS.iter().zip(self.0) {
            let mut leaps = Vec::new();
            for (direction, range) in ranges.into_iter().enumerate().filter(|&(_, range)| range > 0) {
                let range = if range == UNLIMITED { usize::MAX } else { range.into() };
                let turned = |(up, right): (isize, isize)| (if side == Side::White { up } else { -up }, right);
                leaps.extend(atom.steps(direction).map(|step| Leap { step: turned(step), range, hops: atom.hops }));
            }
            leaps.sort_by_key(|leap| leap.step);
            leaps.dedup();
            all.append(&mut leaps);
        }
        all
    }

    /// The moves of one letter with its modifiers.
    fn term(modifiers: &str, letter: char, range: Option<u8>) -> Result<Self, String> {
        let compound = COMPOUNDS.iter().find(|compound| compound.0 == letter);
        let is_meant = |atom: &Atom| compound.map_or(atom.letter == letter, |it| it.1.contains(atom.letter));
        let (range, hops) = (range.or(compound.map(|it| it.2)).unwrap_or(1), modifiers.contains('j'));
        let is_wanted = |direction: char| modifiers.contains(direction) || !modifiers.contains(DIRECTIONS);
        let refusal = match modifiers.chars().find(|&it| it != 'j' && !DIRECTIONS.contains(&it)) {
            _ if !ATOMS.iter().any(is_meant) => Some(format!("{letter:?} is none of Betza's letters")),
            Some(modifier) => Some(format!("the modifier {modifier:?} is not supported")),
            None if hops && (!"DA".contains(letter) || range != 1) => Some("only jD and jA hop, and once".to_owned()),
            None if "NCZ".contains(letter) && modifiers.contains(DIRECTIONS) => {
                Some(format!("f, b and s are not supported before {letter}, where Betza gives them other meanings"))
            }
            None => None,
        };
        refusal.map_or(Ok(()), Err)?;
        let mut term = Self::default();
        for (atom, ranges) in ATOMS.iter().zip(&mut term.0).filter(|(atom, _)| is_meant(atom) && atom.hops == hops) {
            let has_steps = |direction| is_wanted(DIRECTIONS[direction]) && atom.steps(direction).next().is_some();
            *ranges = std::array::from_fn(|direction| if has_steps(direction) { range } else { 0 });
        }
        if term == Self::default() {
            return Err(format!("{modifiers}{letter} has no move, since no diagonal goes exactly sideways"));
        }
        Ok(term)
    }

    /// Drops a hop beside its leap, and a rider's last step where a longer leap gets there as freely.
    fn normalised(mut self) -> Self {
        for (at, atom) in ATOMS.iter().enumerate() {
            for direction in 0..DIRECTIONS.len() {
                let is_covered = |all: &Self, steps: u8| {
                    let others = ATOMS.iter().enumerate().filter(|&(other, longer)| other != at && !longer.hops);
                    let mut multiples = others.filter_map(|(other, it)| Some((other, it.multiple_of(*atom)?)));
                    multiples
                        .any(|(other, times)| steps.is_multiple_of(times) && steps / times <= all.0[other][direction])
                };
                while (1..UNLIMITED).contains(&self.0[at][direction]) && is_covered(&self, self.0[at][direction]) {
                    self.0[at][direction] -= 1;
                }
            }
        }
        self
    }
}

/// The error says what is wrong, and at which character.
impl FromStr for Betza {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (mut all, mut rest) = (Self::default(), text);
        while !rest.is_empty() {
            let place = 1 + text[..text.len() - rest.len()].chars().count();
            let placed = |cause: String| format!("at character {place}, {cause}");
            let (modifiers, after) = rest.split_at(rest.bytes().take_while(u8::is_ascii_lowercase).count());
            let letter =
                after.chars().next().ok_or_else(|| placed(format!("no capital letter follows {modifiers}")))?;
            let once = &after[letter.len_utf8()..];
            let after = once.strip_prefix(letter).unwrap_or(once);
            let digits;
            (digits, rest) = after.split_at(after.bytes().take_while(u8::is_ascii_digit).count());
            let range = match digits.parse() {
                _ if digits.is_empty() => (after != once).then_some(UNLIMITED),
                Ok(0) => Some(UNLIMITED),
                Ok(range @ ..=MAX_RANGE) => Some(range),
                _ => return Err(placed(format!("a range is at most {MAX_RANGE}, or 0 for no limit"))),
            };
            let term = Self::term(modifiers, letter, range).map_err(placed)?;
            all.0.as_flattened_mut().iter_mut().zip(term.0.as_flattened()).for_each(|(all, &new)| *all = new.max(*all));
        }
        if text.is_empty() { Err("it has no move".to_owned()) } else { Ok(all.normalised()) }
    }
}

/// The canonical spelling.
impl fmt::Display for Betza {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut rest = *self;
        for (letter, ..) in COMPOUNDS {
            let compound = Self::term("", letter, None).unwrap_or_default();
            let atoms = || (0..ATOMS.len()).filter(|&at| compound.0[at] != [0; 3]);
            if atoms().all(|at| rest.0[at] == compound.0[at]) {
                atoms().for_each(|at| rest.0[at] = [0; 3]);
                write!(f, "{letter}")?;
            }
        }
        for (atom, ranges) in ATOMS.iter().zip(rest.0) {
            let is_first = |&(at, range): &(usize, u8)| range > 0 && !ranges[..at].contains(&range);
            for (_, range) in ranges.into_iter().enumerate().filter(is_first) {
                let has_all = (0..DIRECTIONS.len()).all(|at| ranges[at] == range || atom.steps(at).next().is_none());
                let directions = DIRECTIONS.iter().zip(ranges).filter(|it| it.1 == range && !has_all).map(|it| it.0);
                write!(f, "{}{}{}", String::from_iter(directions), if atom.hops { "j" } else { "" }, atom.letter)?;
                match range {
                    1 => {}
                    UNLIMITED => write!(f, "{}", atom.letter)?,
                    range => write!(f, "{range}")?,
                }
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use crate::puzzle::{Kind, random_kind};

    #[test]
    fn spellings_of_the_same_moves_are_one_piece() {
        for (canonical, spellings) in [
            ("rook", "R WW W0 RR R0 fRbRsR fbsWW RW ROOKS"),
            ("king", "K WF FW Q1 R1B1"),
            ("queen", "RB KK WWFF K0"),
            ("nightrider", "NN N0 NNN"),
            ("archbishop", "BN NB NFF"),
            ("amazon", "QN RBN"),
            ("AN", "NA"),
            ("W2", "R2 WW2 W2W"),
            ("WD", "DW W2D WDjD"),
            ("WDH", "W3DH W2HD"),
            ("W3D2", "W4D2"),
            ("FA", "B2A fbFA"),
            ("fWfjD", "jfDfW"),
            ("fWWbsW", "WfR"),
            ("sW", "sK"),
        ] {
            for spelling in spellings.split(' ').chain([canonical]) {
                assert_eq!(spelling.parse::<Kind>().unwrap().to_string(), canonical, "{spelling}");
            }
        }
        let mut rng = fastrand::Rng::with_seed(1);
        for kind in (0..500).map(|_| random_kind(&mut rng)) {
            assert_eq!(kind.to_string().parse::<Kind>().unwrap(), kind);
        }
    }

    #[test]
    fn a_bad_spelling_names_its_place_and_what_is_accepted() {
        for (text, cause) in [
            ("WX", "at character 2, 'X' is none of Betza's letters"),
            ("Wé", "at character 2, 'é' is none"),
            ("WpR", "at character 2, the modifier 'p' is not supported"),
            ("fN", "not supported before N"),
            ("jW", "only jD and jA hop"),
            ("jDD", "only jD and jA hop"),
            ("sF", "sF has no move"),
            ("Wf", "no capital letter follows f"),
            ("W100", "at most 99"),
            ("2W", "'2' is none"),
            ("", "it has no move"),
            ("pawn", "\"pawn\" is not a piece: write rook, knight"),
        ] {
            let error = text.parse::<Kind>().unwrap_err().to_string();
            assert!(error.contains(cause) && error.contains("camel") && error.contains("W F D N"), "{error}");
        }
    }
}
