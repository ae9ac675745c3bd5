//! The orientations of a die, found by turning one in space until nothing new appears, and the numbers that they show.

use std::fmt;

use rookswap::{Error, Result};

/// Towards the last file, towards the last row, and up from the table.
type Vector = [isize; 3];

const TOP: Vector = [0, 0, 1];
const FRONT: Vector = [0, -1, 0];
const RIGHT: Vector = [1, 0, 0];

/// One tip over an edge. `Up` leads away from row 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Roll {
    Up,
    Down,
    Left,
    Right,
}

impl Roll {
    pub(super) const ALL: [Self; 4] = [Self::Up, Self::Down, Self::Left, Self::Right];

    pub(crate) fn letter(self) -> char {
        ['u', 'd', 'l', 'r'][self as usize]
    }

    pub(super) fn reverse(self) -> Self {
        [Self::Down, Self::Up, Self::Right, Self::Left][self as usize]
    }

    /// Rows up and files to the right.
    pub(super) fn step(self) -> (isize, isize) {
        [(1, 0), (-1, 0), (0, -1), (0, 1)][self as usize]
    }

    /// The quarter turn that tips what pointed upwards forwards, and what pointed forwards downwards.
    fn turn(self, [x, y, z]: Vector) -> Vector {
        let (forward_y, forward_x) = self.step();
        let forward = x * forward_x + y * forward_y;
        [x + (z - forward) * forward_x, y + (z - forward) * forward_y, -forward]
    }
}

/// One of a die's orientations, numbered from 0 in the order in which they were found.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Orientation(pub(super) usize);

pub(crate) struct Die {
    hand: Hand,
    /// For each orientation, where the faces 1, 2 and 3 point.
    normals: Vec<[Vector; 3]>,
    after_roll: Vec<[Orientation; 4]>,
}

impl Die {
    pub(crate) fn new(hand: Hand) -> Self {
        let mut normals = vec![[TOP, FRONT, if hand == Hand::Right { RIGHT } else { opposite(RIGHT) }]];
        let mut after_roll = Vec::new();
        while let Some(&current) = normals.get(after_roll.len()) {
            after_roll.push(Roll::ALL.map(|roll| {
                let turned = current.map(|normal| roll.turn(normal));
                Orientation(normals.iter().position(|&known| known == turned).unwrap_or_else(|| {
                    normals.push(turned);
                    normals.len() - 1
                }))
            }));
        }
        Self { hand, normals, after_roll }
    }

    pub(super) fn orientations(&self) -> impl ExactSizeIterator<Item = Orientation> + use<> {
        (0..self.normals.len()).map(Orientation)
    }

    pub(super) fn after(&self, orientation: Orientation, roll: Roll) -> Orientation {
        self.after_roll[orientation.0][roll as usize]
    }

    pub(crate) fn faces(&self, orientation: Orientation) -> Faces {
        let number_facing = |direction: Vector| {
            (1..).zip(self.normals[orientation.0]).find_map(|(number, normal)| {
                (normal == direction).then_some(number).or((opposite(normal) == direction).then_some(7 - number))
            })
        };
        Faces { top: number_facing(TOP), front: number_facing(FRONT), right: number_facing(RIGHT) }
    }

    pub(crate) fn start(&self, top: u8, front: u8) -> Result<Orientation> {
        Ok(self.showing(Faces { top: Some(top), front: Some(front), right: None }, "start")?[0])
    }

    /// The orientations that show `faces`: at least one.
    pub(crate) fn ends(&self, faces: Faces) -> Result<Vec<Orientation>> {
        self.showing(faces, "end")
    }

    fn showing(&self, faces: Faces, verb: &str) -> Result<Vec<Orientation>> {
        faces.check(verb)?;
        let found: Vec<_> = self.orientations().filter(|&orientation| faces.allows(self.faces(orientation))).collect();
        if found.is_empty() {
            let hand = self.hand;
            return Err(Error::input(format!("a {hand} die cannot {verb} with {faces}: only its mirror image can")));
        }
        Ok(found)
    }
}

fn opposite(vector: Vector) -> Vector {
    vector.map(|part| -part)
}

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
