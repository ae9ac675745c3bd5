//! The lower bound `by columns`: the first and the last sideways move of a line cost extra (Lemma 3).

use std::collections::HashSet;

use super::charges::{Charges, Crossing};
use crate::error::{Error, Result};
use crate::puzzle::Board;

/// What a column is charged at the least. With its two arrivals, that makes four plies.
const CHEAP: u32 = 2;
/// A history charged `CHEAP + 1` uses at most that many middle rows, so taller columns have no others.
const ENOUGH_ROWS: usize = CHEAP as usize + 3;

/// What matters about the events of one column.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct History {
    pub(super) charge: u32,
    pub(super) first: Option<Crossing>,
    pub(super) last: Option<Crossing>,
}

/// No line has fewer plies, under either rule.
pub(super) fn least_plies(board: Board) -> Result<u32> {
    let histories = histories(&Charges::new(board.rows().min(ENOUGH_ROWS))?);
    let cheap: Vec<_> = histories.iter().filter(|history| history.charge <= CHEAP).collect();
    // So no cheap column receives the line's first sideways move, and none gives its last.
    let is_as_expected = |history: &&History| {
        history.charge == CHEAP
            && history.first.is_some_and(|first| !first.enters)
            && history.last.is_some_and(|last| last.enters)
    };
    if !cheap.iter().all(is_as_expected) {
        return Err(Error::Contradiction("a column has a cheap history that the lemma rules out".into()));
    }
    // With one ply of slack, a single column must do both, each time with a cheap partner.
    let other_end = |end: Option<Crossing>| end.map(|end| Crossing { enters: !end.enters, ..end });
    let does_both = |dear: &History| {
        cheap.iter().any(|partner| other_end(partner.first) == dear.first)
            && cheap.iter().any(|partner| other_end(partner.last) == dear.last)
    };
    let slack = if histories.iter().any(does_both) { 1 } else { 2 };
    Ok((CHEAP + 2) * board.cols() as u32 + slack)
}

/// Every way from the start of a column to its solved state that is charged at most `CHEAP + 1`.
pub(super) fn histories(table: &Charges) -> Vec<History> {
    let start = (table.start(), History { charge: 0, first: None, last: None });
    let (mut seen, mut waiting) = (HashSet::from([start]), vec![start]);
    while let Some((column, past)) = waiting.pop() {
        for event in &table.events[column] {
            let history = History {
                charge: past.charge + event.charge,
                first: past.first.or(event.crossing),
                last: event.crossing.or(past.last),
            };
            if history.charge + table.least[event.result] <= CHEAP + 1 && seen.insert((event.result, history)) {
                waiting.push((event.result, history));
            }
        }
    }
    seen.into_iter().filter(|&(column, _)| column == table.solved()).map(|(_, history)| history).collect()
}
