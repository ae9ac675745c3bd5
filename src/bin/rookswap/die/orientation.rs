//! The orientations of a die, found by turning one in space until nothing new appears.

use rookswap::{Error, Result};

use super::{Faces, Hand};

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
