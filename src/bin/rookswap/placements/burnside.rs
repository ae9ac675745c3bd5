//! Counting by Burnside's lemma: the number of classes is the mean number of placements that a symmetry fixes.

use num_bigint::BigUint;

use super::Totals;

pub(crate) fn count(side: usize) -> Totals {
    let (total, half_turn, quarter_turn) = (factorial(side), half_turn(side), quarter_turn(side));
    let diagonal = involutions(side);
    // A mirror moves a rook along its own row or file, so it fixes only a lone rook.
    let mirror = u32::from(side == 1);
    let fixed_by_rotations = &total + &half_turn + &quarter_turn * 2u32;
    let fixed_by_reflections = (&diagonal + mirror) * 2u32;
    Totals {
        up_to_rotation: &fixed_by_rotations / 4u32,
        up_to_symmetry: (fixed_by_rotations + fixed_by_reflections) / 8u32,
        total,
        half_turn,
        quarter_turn,
        diagonal,
    }
}

pub(super) fn factorial(number: usize) -> BigUint {
    (1..=number).product()
}

/// Each rook brings its image, and the pair uses up two rows. An odd side has a rook in the centre.
pub(super) fn half_turn(side: usize) -> BigUint {
    (1..=side / 2).map(|pairs_left| 2 * pairs_left).product()
}

/// Each rook but one in the centre brings three images, and stands on neither diagonal, where they would attack it.
pub(super) fn quarter_turn(side: usize) -> BigUint {
    if side % 4 > 1 {
        return BigUint::ZERO;
    }
    (1..=side / 4).map(|fours_left| 4 * fours_left - 2).product()
}

/// The last file's rook stands on the diagonal, or pairs that file with one of the others.
fn involutions(side: usize) -> BigUint {
    let (mut before, mut current) = (BigUint::ZERO, BigUint::from(1u32));
    for others in 0..side {
        let next = &current + before * others;
        before = std::mem::replace(&mut current, next);
    }
    current
}
