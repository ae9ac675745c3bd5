//! The parity argument, which rules out half of all states without a search.

use rookswap::Square;

use super::{Die, Orientation, Roll};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct State {
    pub(super) square: Square,
    pub(super) orientation: Orientation,
}

/// A division of the orientations into two equal sets, such that every roll changes both the set and the colour of the
/// die's square. So whether the two match never changes.
pub(super) struct Parity {
    in_second_set: Vec<bool>,
}

impl Parity {
    /// Finds the division and checks it against every roll from every orientation. `None` if there is none.
    pub(super) fn prove(die: &Die) -> Option<Self> {
        let mut in_second_set = vec![false; die.orientations().len()];
        let rolls = || die.orientations().flat_map(|from| Roll::ALL.map(|roll| (from.0, die.after(from, roll).0)));
        // Each orientation but the first was found from an earlier one, so its set is settled before it is read.
        for (from, to) in rolls().filter(|(from, to)| from < to) {
            in_second_set[to] = !in_second_set[from];
        }
        let changes_set = rolls().all(|(from, to)| in_second_set[from] != in_second_set[to]);
        let changes_colour = Roll::ALL.map(Roll::step).iter().all(|(up, right)| (up + right) % 2 != 0);
        let is_even_split = 2 * in_second_set.iter().filter(|&&second| second).count() == in_second_set.len();
        (changes_set && changes_colour && is_even_split).then_some(Self { in_second_set })
    }

    /// Whether no path on any board can join the two states.
    pub(super) fn separates(&self, one: State, other: State) -> bool {
        self.invariant(one) != self.invariant(other)
    }

    fn invariant(&self, State { square, orientation }: State) -> bool {
        self.in_second_set[orientation.0] == (square.row() + square.col()).is_multiple_of(2)
    }
}
