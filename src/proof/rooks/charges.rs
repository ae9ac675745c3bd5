//! The bound's table: the least that a column can still be charged (Lemma 1).

use crate::error::{Error, Result};
use crate::puzzle::{Position, Side, Square};

/// A row, as one side sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Zone {
    Home,
    Middle,
    Target,
}

/// One end of a sideways move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Crossing {
    pub(super) enters: bool,
    pub(super) side: Side,
    pub(super) zone: Zone,
}

/// What a move does to one column.
pub(super) struct ColumnEvent {
    pub(super) result: usize,
    pub(super) charge: u32,
    /// `None` for a move along the column.
    pub(super) crossing: Option<Crossing>,
}

/// A column is a number in base 3, bottom row last: 0 is empty, 1 white and 2 black.
pub(super) struct Charges {
    rows: usize,
    pub(super) events: Vec<Vec<ColumnEvent>>,
    pub(super) least: Vec<u32>,
}

impl Charges {
    /// Builds the table and checks it.
    pub(super) fn new(rows: usize) -> Result<Self> {
        let count = 3usize.pow(rows as u32);
        let mut table = Self { rows, events: Vec::new(), least: vec![u32::MAX / 2; count] };
        table.events = (0..count).map(|column| table.events_of(column)).collect();
        let solved = table.solved();
        table.least[solved] = 0;
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for column in 0..count {
                for event in &table.events[column] {
                    let through = event.charge + table.least[event.result];
                    changed |= through < table.least[column];
                    table.least[column] = table.least[column].min(through);
                }
            }
        }
        table.check()?;
        Ok(table)
    }

    /// Any table that passes is a lower bound, however it was made.
    pub(super) fn check(&self) -> Result<()> {
        let holds = |column: usize| {
            let least = self.least[column];
            (column != self.solved() || least == 0)
                && self.events[column].iter().all(|event| least <= event.charge + self.least[event.result])
        };
        match (0..self.least.len()).find(|&column| !holds(column)) {
            Some(column) => Err(Error::Contradiction(format!("entry {column} of the bound's table is too high"))),
            None => Ok(()),
        }
    }

    pub(super) fn start(&self) -> usize {
        rook(Side::White, 0) + rook(Side::Black, self.rows - 1)
    }

    pub(super) fn solved(&self) -> usize {
        rook(Side::Black, 0) + rook(Side::White, self.rows - 1)
    }

    /// No line from `position` to the goal has fewer plies.
    pub(super) fn bound(&self, position: &Position) -> u32 {
        let needs = |col: usize| {
            let (mut column, mut arrivals) = (0, 0);
            for row in 0..self.rows {
                if let Some(piece) = position[Square::new(row, col)].piece() {
                    column += rook(piece.side, row);
                    arrivals += u32::from(self.zone(piece.side, row) != Zone::Target);
                }
            }
            arrivals + self.least[column]
        };
        (0..position.board().cols()).map(needs).sum()
    }

    fn zone(&self, side: Side, row: usize) -> Zone {
        match (side, row == 0, row == self.rows - 1) {
            (_, false, false) => Zone::Middle,
            (Side::White, true, _) | (Side::Black, _, true) => Zone::Home,
            _ => Zone::Target,
        }
    }

    fn events_of(&self, column: usize) -> Vec<ColumnEvent> {
        let cell = |row: usize| column / 3usize.pow(row as u32) % 3;
        let mut events = Vec::new();
        for (row, side) in (0..self.rows).flat_map(|row| [(row, Side::White), (row, Side::Black)]) {
            let zone = self.zone(side, row);
            let crossing = |enters| Some(Crossing { enters, side, zone });
            if cell(row) == 0 {
                let charge = u32::from(zone != Zone::Home);
                events.push(ColumnEvent { result: column + rook(side, row), charge, crossing: crossing(true) });
            } else if cell(row) == rook(side, 0) {
                let without = column - rook(side, row);
                let charge = u32::from(zone == Zone::Home);
                events.push(ColumnEvent { result: without, charge, crossing: crossing(false) });
                let is_clear = |to: usize| (row.min(to)..=row.max(to)).all(|at| at == row || cell(at) == 0);
                for to in (0..self.rows).filter(|&to| to != row && is_clear(to)) {
                    let charge = match (zone, self.zone(side, to)) {
                        (_, Zone::Target) => 0,
                        (Zone::Target, _) => 2,
                        _ => 1,
                    };
                    events.push(ColumnEvent { result: without + rook(side, to), charge, crossing: None });
                }
            }
        }
        events
    }
}

/// The column that holds just this rook.
fn rook(side: Side, row: usize) -> usize {
    3usize.pow(row as u32) * if side == Side::White { 1 } else { 2 }
}
