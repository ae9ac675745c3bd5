//! The facts of a row that a file has only rounded or cut short. They stay in the file until the exact ones come.

use super::column::{Cells, Column};
use super::count::Count;
use super::facts::Facts;

const COLUMNS: [Column; 3] = [Column::Reachable, Column::Antipodes, Column::Solutions];

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct InexactFacts {
    /// Of [`COLUMNS`].
    counts: [Option<Count>; 3],
    /// That of the true `solutions`.
    solutions_check: Option<u32>,
}

impl InexactFacts {
    pub(super) fn of_cells(cells: &Cells) -> Self {
        let counts = [&cells.reachable, &cells.antipodes, &cells.solutions];
        let counts = counts.map(|count| count.clone().filter(|count| count.inexactness.is_some()));
        Self { solutions_check: counts[2].as_ref().and(cells.solutions_check), counts }
    }

    pub(super) fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    pub(super) fn fill(&self, cells: Cells) -> Cells {
        let [reachable, antipodes, solutions] = self.counts.clone();
        Cells {
            reachable: cells.reachable.or(reachable),
            antipodes: cells.antipodes.or(antipodes),
            solutions: cells.solutions.or(solutions),
            solutions_check: cells.solutions_check.or(self.solutions_check),
            ..cells
        }
    }

    pub(super) fn or(&self, other: &Self) -> Self {
        let counts = std::array::from_fn(|at| self.counts[at].clone().or_else(|| other.counts[at].clone()));
        Self { counts, solutions_check: self.solutions_check.or(other.solutions_check) }
    }

    /// Drops those that are known exactly, or says which of them is not what was left of the exact one.
    pub(super) fn settle(&mut self, facts: &Facts) -> Result<(), String> {
        let exact = [&facts.reachable, &facts.antipodes, &facts.solutions];
        for ((column, count), exact) in COLUMNS.into_iter().zip(&mut self.counts).zip(exact) {
            let Some(exact) = exact.clone().map(Count::from) else { continue };
            if let Some(count) = count.take().filter(|count| count.contradicts(&exact)) {
                return Err(format!("{column} {exact} contradicts {count}"));
            }
        }
        let Some(exact) = &facts.solutions else { return Ok(()) };
        match self.solutions_check.take().filter(|&check| check != Count::remainder(exact)) {
            Some(check) => Err(format!("solutions {exact} does not fit the solutions_check {check}")),
            None => Ok(()),
        }
    }
}
