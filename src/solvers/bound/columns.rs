//! What one column needs, if rooks may enter and leave it sideways at will.
//!
//! A rook off its target row needs one *arrival*: a move along a column onto that row. Every other move is
//! charged to one column, so a line's length is its arrivals plus the charges of its columns (docs/proofs.md).

use crate::error::Result;
use crate::system::control::Stop;

/// The table has 3^rows entries.
pub(super) const MAX_ROWS: usize = 12;

/// What a move of white and of black counts for in each bound. The uneven ones see that the sides take turns.
pub(super) const WEIGHTS: [[u8; 2]; 3] = [[1, 1], [2, 1], [1, 2]];

/// Sideways moves into and out of a column, as sets of (side, row).
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Traffic {
    entering: u32,
    leaving: u32,
}

impl Traffic {
    pub(super) fn union(self, other: Self) -> Self {
        Self { entering: self.entering | other.entering, leaving: self.leaving | other.leaving }
    }

    /// Whether some rook that leaves has a column to enter.
    pub(super) fn pairs_up(self) -> bool {
        self.entering & self.leaving != 0
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Outlook {
    /// The least arrivals and charges still to come, under each of [`WEIGHTS`].
    pub(super) need: [u8; 3],
    /// Whether one of the cheapest ways on has no sideways move.
    pub(super) self_contained: bool,
    /// The sideways moves that can come first on a cheapest way on.
    pub(super) first: Traffic,
    /// Those that can come last.
    pub(super) last: Traffic,
}

struct Step {
    to: usize,
    side: usize,
    charge: u8,
    /// Empty for a move along the column.
    traffic: Traffic,
}

/// A column is a pair of row masks, white's and black's.
pub(super) struct Columns {
    rows: usize,
    /// A row mask read in base 3.
    ternary: Vec<usize>,
    outlooks: Vec<Outlook>,
}

impl Columns {
    pub(super) fn bytes(rows: usize) -> u64 {
        3u64.pow(rows as u32) * (size_of::<Outlook>() + size_of::<[usize; 2]>() + 1) as u64
    }

    pub(super) fn new(rows: usize, stop: &Stop) -> Result<Self> {
        let read = |mask: usize| (0..rows).rev().fold(0, |number, row| 3 * number + (mask >> row & 1));
        let mut table = Self { rows, ternary: (0..1 << rows).map(read).collect(), outlooks: Vec::new() };
        let mut columns = vec![[0; 2]; 3usize.pow(rows as u32)];
        for white in 0..1 << rows {
            for black in (0..1 << rows).filter(|black| black & white == 0) {
                columns[table.index([white, black])] = [white, black];
            }
        }
        let solved = [1 << (rows - 1), 1];
        table.outlooks = vec![Outlook::default(); columns.len()];

        // Ends with the even weights, whose charges say which steps are cheapest.
        let mut charges = Vec::new();
        for (bound, weights) in WEIGHTS.into_iter().enumerate().rev() {
            charges = vec![u8::MAX; columns.len()];
            charges[table.index(solved)] = 0;
            relax(&columns, &mut charges, stop, |column, charges| {
                let mut least = charges[table.index(column)];
                table.steps(column, |step| {
                    least = least.min(charges[step.to].saturating_add(step.charge * weights[step.side]));
                });
                least
            })?;
            for ((outlook, column), charge) in table.outlooks.iter_mut().zip(&columns).zip(&charges) {
                let arrivals = |side: usize| (column[side] & !solved[side]).count_ones() as u8 * weights[side];
                outlook.need[bound] = charge + arrivals(0) + arrivals(1);
            }
        }

        let mut outlooks = std::mem::take(&mut table.outlooks);
        outlooks[table.index(solved)].self_contained = true;
        relax(&columns, &mut outlooks, stop, |column, outlooks| {
            let index = table.index(column);
            let mut outlook = outlooks[index];
            table.steps(column, |step| {
                if charges[index] == charges[step.to] + step.charge {
                    outlook.allow(step.traffic, &outlooks[step.to]);
                }
            });
            outlook
        })?;
        Ok(Self { outlooks, ..table })
    }

    pub(super) fn outlook(&self, column: [usize; 2]) -> &Outlook {
        &self.outlooks[self.index(column)]
    }

    fn index(&self, [white, black]: [usize; 2]) -> usize {
        self.ternary[white] + 2 * self.ternary[black]
    }

    fn steps(&self, column: [usize; 2], mut visit: impl FnMut(Step)) {
        let is_empty = |row: &usize| (column[0] | column[1]) >> row & 1 == 0;
        for (side, home, target) in [(0, 0, self.rows - 1), (1, self.rows - 1, 0)] {
            let mut step = |changed: usize, charge, traffic| {
                let mut next = column;
                next[side] ^= changed;
                visit(Step { to: self.index(next), side, charge, traffic });
            };
            for row in 0..self.rows {
                let label = 1 << (2 * row + side);
                if is_empty(&row) {
                    step(1 << row, u8::from(row != home), Traffic { entering: label, leaving: 0 });
                } else if column[side] >> row & 1 == 1 {
                    step(1 << row, u8::from(row == home), Traffic { entering: 0, leaving: label });
                    for to in (row + 1..self.rows).take_while(is_empty).chain((0..row).rev().take_while(is_empty)) {
                        step(1 << row | 1 << to, u8::from(to != target) + u8::from(row == target), Traffic::default());
                    }
                }
            }
        }
    }
}

impl Outlook {
    /// Takes in the cheapest ways that start with `traffic` and go on as in `then`.
    fn allow(&mut self, traffic: Traffic, then: &Self) {
        self.last = self.last.union(then.last);
        if traffic == Traffic::default() {
            self.self_contained |= then.self_contained;
            self.first = self.first.union(then.first);
        } else {
            self.first = self.first.union(traffic);
            if then.self_contained {
                self.last = self.last.union(traffic);
            }
        }
    }
}

/// Improves every column's value until none changes.
fn relax<T: PartialEq>(
    columns: &[[usize; 2]],
    values: &mut [T],
    stop: &Stop,
    improve: impl Fn([usize; 2], &[T]) -> T,
) -> Result<()> {
    loop {
        stop.check()?;
        let mut changed = false;
        for (index, &column) in columns.iter().enumerate() {
            let value = improve(column, values);
            changed |= value != values[index];
            values[index] = value;
        }
        if !changed {
            return Ok(());
        }
    }
}
