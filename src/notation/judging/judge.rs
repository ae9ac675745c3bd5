//! The verdict on a written line, with a hint where it is right under another convention.

use super::referee::View;
use super::replay::{Failure, Replay, Replayer};
use crate::error::Result;
use crate::notation::{Claim, Step, Transcript};
use crate::puzzle::{Board, Puzzle, Rule, Square};

/// Ambiguous plies are reported one by one up to this many.
const MAX_AMBIGUITIES_SHOWN: usize = 20;

pub(crate) struct Verdict {
    /// How many lines the text holds, up to the first wrong one. `solve --all` writes many.
    pub(crate) lines: usize,
    /// The length of the wrong line, or else of the longest.
    pub(crate) plies: usize,
    pub(crate) failure: Option<Failure>,
    /// How the text was read, where it left a choice.
    pub(crate) notes: Vec<String>,
    /// What would make a wrong line right.
    pub(crate) hint: Option<String>,
}

/// `origin` is what the writer calls the bottom left square.
pub(crate) fn judge(puzzle: &Puzzle, transcript: &Transcript, origin: Square) -> Result<Verdict> {
    let view = View::new(puzzle.board(), origin);
    let (lines, replay) = replay_all(puzzle, &transcript.steps, view)?;
    let notes = transcript.notes.iter().cloned().chain(ambiguity_notes(&replay)).collect();
    let hint = replay.failure.as_ref().and_then(|_| hint(puzzle, &transcript.steps, view));
    Ok(Verdict { lines, plies: replay.plies, failure: replay.failure, notes, hint })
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
fn hint(puzzle: &Puzzle, steps: &[Step], view: View) -> Option<String> {
    let mut conventions = Vec::new();
    for origin in [Some(view.origin), likely_origin(puzzle.board(), steps).filter(|&it| it != view.origin)] {
        for rule in [Some(puzzle.rule()), Some(Rule::Free).filter(|&it| it != puzzle.rule())] {
            let Some((origin, rule)) = origin.zip(rule) else { continue };
            for rows_from_top in [false, true] {
                let changes = [
                    (origin != view.origin).then(|| format!("with --origin {origin}")),
                    rows_from_top.then(|| "with the rows numbered from the top".to_owned()),
                    (rule != puzzle.rule()).then(|| "under --free".to_owned()),
                ];
                let changes: Vec<String> = changes.into_iter().flatten().collect();
                conventions.push((changes, rule, View { origin, rows_from_top, ..view }));
            }
        }
    }
    conventions.sort_by_key(|(changes, ..)| changes.len());
    // A rook swap with its rows upside down is also right under --free, so name all that need equally few changes.
    let (mut ways, mut fewest) = (Vec::new(), usize::MAX);
    for (changes, rule, view) in conventions.into_iter().skip(1) {
        if changes.len() <= fewest
            && let Ok((_, replay)) = replay_all(&puzzle.clone().with_rule(rule), steps, view)
            && replay.failure.is_none()
        {
            fewest = changes.len();
            ways.push(changes.join(" and "));
        }
    }
    (!ways.is_empty()).then(|| format!("The line would be right {}.", ways.join(", or ")))
}

/// The corner of the squares that the line moves to, if they fit on the board.
fn likely_origin(board: Board, steps: &[Step]) -> Option<Square> {
    let targets = || {
        steps.iter().filter_map(|step| match &step.claim {
            Claim::Move(written) => Some(written.to),
            Claim::Diagram(_) => None,
        })
    };
    let corner = Square::new(targets().map(Square::row).min()?, targets().map(Square::col).min()?);
    let fits = targets().all(|to| board.contains(Square::new(to.row() - corner.row(), to.col() - corner.col())));
    (fits && corner.row().max(corner.col()) < Board::MAX_SIDE).then_some(corner)
}
