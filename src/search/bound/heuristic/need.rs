//! What a bound says of a position.

use crate::puzzle::{Rule, Side};

/// Moves that every line from a position to the goal has at the least.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct MoveBound {
    /// White's and black's.
    pub(super) sides: [u32; 2],
    /// Of both together: at least the sum of the two.
    pub(super) total: u32,
}

impl MoveBound {
    pub(super) fn add(&mut self, side: Side, moves: u32) {
        self.sides[side as usize] += moves;
        self.total += moves;
    }

    pub(super) fn remove(&mut self, side: Side, moves: u32) {
        self.sides[side as usize] -= moves;
        self.total -= moves;
    }

    /// What both say together.
    pub(super) fn max(self, other: Self) -> Self {
        let sides = [0, 1].map(|side| self.sides[side].max(other.sides[side]));
        Self { sides, total: self.total.max(other.total).max(sides[0] + sides[1]) }
    }

    /// The fewest further plies after `ply` that give each side turns enough.
    #[inline]
    pub(super) fn plies(self, rule: Rule, ply: u32) -> u32 {
        let next = Side::to_play_after(ply);
        let [first, second] = [next, next.other()].map(|side| 2 * self.sides[side as usize]);
        if rule == Rule::Free { self.total } else { self.total.max(first.saturating_sub(1)).max(second) }
    }
}
