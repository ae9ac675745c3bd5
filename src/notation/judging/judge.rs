//! The verdict on a written line, with a hint where it is right under another convention.

use super::replay::{Replay, Replayer};
use super::verdict::Verdict;
use super::view::View;
use crate::error::Result;
use crate::notation::naming::Naming;
use crate::notation::transcript::{Step, Transcript, WrittenPly};
use crate::puzzle::{Board, Puzzle, Rule, Side, Square};

/// Ambiguous plies are reported one by one up to this many.
const MAX_AMBIGUITIES_SHOWN: usize = 20;

/// What a writer may have had in mind, other than what the line was judged by.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Convention {
    Origin(Square),
    RowsFromTop(bool),
    DiagramsUpsideDown,
    FreeRule,
    First(Side),
}

pub(crate) fn judge(puzzle: &Puzzle, transcript: &Transcript, naming: Naming) -> Result<Verdict> {
    let view = View { board: puzzle.board(), naming, diagrams_upside_down: false };
    let (mut reading, (mut lines, mut replay)) = (transcript, replay_all(puzzle, &transcript.steps, view)?);
    if let (Some(failure), Some(alternative)) = (&replay.failure, &transcript.alternative)
        && let Ok(other) = replay_all(puzzle, &alternative.steps, view)
        && other.1.failure.as_ref().is_none_or(|later| (other.0, later.ply) > (lines, failure.ply))
    {
        (reading, (lines, replay)) = (alternative, other);
    }
    let notes = reading.notes.iter().cloned().chain(ambiguity_notes(&replay)).collect();
    let hints = if replay.failure.is_some() { hints(puzzle, &reading.steps, view) } else { Vec::new() };
    Ok(Verdict {
        puzzle: puzzle.clone(),
        naming,
        lines,
        plies: replay.plies,
        failure: replay.failure,
        notes,
        hints,
        optimum: None,
    })
}

/// The number of lines replayed, and the first wrong one or else the longest.
fn replay_all(puzzle: &Puzzle, steps: &[Step], view: View) -> Result<(usize, Replay)> {
    let mut replayer = Replayer::new(puzzle, view);
    let mut longest = replayer.replay(steps, true)?;
    let (mut lines, mut rest) = (1, &steps[longest.steps..]);
    while !rest.is_empty() {
        let replay = replayer.replay(rest, true)?;
        (lines, rest) = (lines + 1, &rest[replay.steps..]);
        if replay.failure.is_some() {
            // It may be a single line after all, which passes through the goal.
            let whole = replayer.replay(steps, false)?;
            return Ok(if whole.failure.is_none() { (1, whole) } else { (lines, replay) });
        }
        if replay.plies > longest.plies {
            longest = replay;
        }
    }
    Ok((lines, longest))
}

fn ambiguity_notes(replay: &Replay) -> Vec<String> {
    let shown = replay.ambiguities.iter().take(MAX_AMBIGUITIES_SHOWN);
    let mut notes: Vec<String> =
        shown.map(|it| format!("Ply {}, {}, is ambiguous, and was read as {}.", it.ply, it.text, it.taken)).collect();
    if notes.is_empty() {
        return notes;
    }
    if replay.ambiguities.len() > notes.len() {
        notes.push(format!("In all, {} plies are ambiguous.", replay.ambiguities.len()));
    }
    notes.push(match (&replay.failure, replay.is_only_reading) {
        (Some(failure), _) => format!("Under every reading the line fails, at ply {} or before.", failure.ply),
        (None, true) => "No other reading stays legal and reaches the goal.".to_owned(),
        (None, false) => "Another reading reaches the goal too.".to_owned(),
    });
    notes
}

/// Tries the conventions that the writer may have had in mind, those with the fewest changes first.
fn hints(puzzle: &Puzzle, steps: &[Step], view: View) -> Vec<Vec<Convention>> {
    let origin = likely_origin(puzzle.board(), steps).filter(|&origin| origin != view.naming.origin);
    let flip = match steps.first().map(|step| &step.ply) {
        Some(WrittenPly::Move(_)) => Some(Convention::RowsFromTop(!view.naming.rows_from_top)),
        Some(WrittenPly::Diagram(_)) => Some(Convention::DiagramsUpsideDown),
        _ => None,
    };
    let turns = match puzzle.rule() {
        Rule::Alternating => vec![Convention::FreeRule, Convention::First(puzzle.first().other())],
        Rule::Free => Vec::new(),
    };
    // At most one change of each sort.
    let mut trials = vec![Vec::new()];
    for sort in [Vec::from_iter(origin.map(Convention::Origin)), Vec::from_iter(flip), turns] {
        let changed = sort.iter().flat_map(|&change| trials.iter().map(move |before| [before, &[change][..]].concat()));
        trials.extend(changed.collect::<Vec<_>>());
    }
    trials.sort_by_key(Vec::len);
    // A swap with its rows upside down is also right under the free rule, so name all that need equally few changes.
    let right = |trials: &[Vec<Convention>]| -> Vec<_> {
        trials.iter().filter(|changes| is_right_with(changes, puzzle.clone(), steps, view)).cloned().collect()
    };
    trials[1..].chunk_by(|a, b| a.len() == b.len()).map(right).find(|ways| !ways.is_empty()).unwrap_or_default()
}

fn is_right_with(changes: &[Convention], mut puzzle: Puzzle, steps: &[Step], mut view: View) -> bool {
    for &change in changes {
        match change {
            Convention::Origin(origin) => view.naming.origin = origin,
            Convention::RowsFromTop(from_top) => view.naming.rows_from_top = from_top,
            Convention::DiagramsUpsideDown => view.diagrams_upside_down = true,
            Convention::FreeRule => puzzle = puzzle.with_rule(Rule::Free),
            Convention::First(side) => puzzle = puzzle.with_first(side),
        }
    }
    replay_all(&puzzle, steps, view).is_ok_and(|(_, replay)| replay.failure.is_none())
}

/// The corner of the squares that the line moves to, if they fit on the board.
fn likely_origin(board: Board, steps: &[Step]) -> Option<Square> {
    let targets = || {
        steps.iter().filter_map(|step| match &step.ply {
            WrittenPly::Move(written) => Some(written.to),
            _ => None,
        })
    };
    let corner = Square::new(targets().map(Square::row).min()?, targets().map(Square::col).min()?);
    let fits = targets().all(|to| board.contains(Square::new(to.row() - corner.row(), to.col() - corner.col())));
    (fits && corner.row().max(corner.col()) < Board::MAX_SIDE).then_some(corner)
}
