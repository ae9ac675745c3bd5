//! Which numbers a die shows, or is asked to show.

use std::fmt;

use rookswap::{Error, Result};

/// How the numbers are laid out. Opposite faces always add up to 7, which leaves two dice, mirror images.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Hand {
    /// With 1 on top and 2 in front, 3 is on the right
    Right,
    /// With 1 on top and 2 in front, 3 is on the left
    Left,
}

impl fmt::Display for Hand {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == Self::Right { "right-handed" } else { "left-handed" })
    }
}

/// The numbers on top, in front (towards row 1) and on the right (away from file `a`). `None` stands for any.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Faces {
    pub(crate) top: Option<u8>,
    pub(crate) front: Option<u8>,
    pub(crate) right: Option<u8>,
}

impl Faces {
    fn numbers(self) -> [Option<u8>; 3] {
        [self.top, self.front, self.right]
    }

    fn given(self) -> impl Iterator<Item = (u8, &'static str)> {
        let places = ["on top", "in front", "on the right"];
        self.numbers().into_iter().zip(places).filter_map(|(number, place)| Some((number?, place)))
    }

    pub(super) fn allows(self, shown: Self) -> bool {
        self.numbers().into_iter().zip(shown.numbers()).all(|(asked, shown)| asked.is_none() || asked == shown)
    }

    /// Refuses what neither die can show. `verb` is `start` or `end`.
    pub(super) fn check(self, verb: &str) -> Result<()> {
        let refuse = |why: String| Err(Error::input(format!("the die cannot {verb} with {self}: {why}")));
        if self.given().any(|(number, _)| !(1..=6).contains(&number)) {
            return refuse("its faces are 1 to 6".to_owned());
        }
        for (at, (one, _)) in self.given().enumerate() {
            for (other, _) in self.given().skip(at + 1) {
                if one == other {
                    return refuse(format!("the faces are equal, and a die has only one {one}"));
                }
                if one + other == 7 {
                    return refuse(format!("{one} and {other} are opposite faces"));
                }
            }
        }
        Ok(())
    }
}

impl fmt::Display for Faces {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts: Vec<String> = self.given().map(|(number, place)| format!("{number} {place}")).collect();
        match parts.split_last() {
            None => f.write_str("any face on top"),
            Some((only, [])) => f.write_str(only),
            Some((last, others)) => write!(f, "{} and {last}", others.join(", ")),
        }
    }
}
