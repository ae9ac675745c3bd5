//! The checker's search: breadth first, by the rule book.

use std::hash::BuildHasher;

use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::error::{Error, Result};
use crate::puzzle::answer::Length;
use crate::puzzle::{Cell, Position, Puzzle};
use crate::system::control::{Context, Level};

/// Narrow passes come first. They prove nothing, but they find most false claims out long before memory does.
const WIDTHS: [usize; 5] = [4, 16, 256, 4096, usize::MAX];
/// On boards of up to so many squares the second pass is quick too, and finds shorter lines than the first.
const SMALL_AREA: usize = 20;
/// A narrow pass gives up after so many plies that bring it no nearer.
const STALLED_PLIES: u32 = 16;
/// Positions expanded between two looks at the budget.
const BATCH: usize = 64;
/// A ply of so many positions takes about a second.
const WORTH_A_NOTE: usize = 4096;
/// A position's places in the set and in the layer, besides its squares.
const BYTES_PER_POSITION: usize = 160;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Reach {
    /// There is a line of so many plies.
    Line(u32),
    /// No line is short enough.
    TooFar,
    /// There is no line at all.
    Never,
}

impl Reach {
    pub(super) fn line(self) -> Option<u32> {
        if let Self::Line(plies) = self { Some(plies) } else { None }
    }
}

/// Looks for a line that `length` admits, of at most `most` plies. `plies_left` is a lower bound, given a position and
/// the plies played, or `None` if no line goes on from there.
pub(super) fn search(
    puzzle: &Puzzle,
    length: Length,
    most: u32,
    context: &Context,
    plies_left: impl Fn(&Position, u32) -> Option<u32> + Sync,
) -> Result<Reach> {
    let mut widths = WIDTHS.into_iter().skip(usize::from(puzzle.board().area() <= SMALL_AREA));
    context.progress.begin(&format!("checking {} {length}", puzzle.title()), None);
    let found = widths.find_map(|width| pass(puzzle, length, most, context, width, &plies_left).transpose());
    context.progress.end();
    found.expect("the last pass drops nothing")
}

pub(super) fn bytes_per_position(puzzle: &Puzzle) -> u64 {
    (BYTES_PER_POSITION + 2 * size_of::<Cell>() * puzzle.board().area()) as u64
}

/// Keeps at most `width` positions of one ply. `None` if it has dropped positions and found no line.
fn pass(
    puzzle: &Puzzle,
    length: Length,
    most: u32,
    context: &Context,
    width: usize,
    plies_left: &(impl Fn(&Position, u32) -> Option<u32> + Sync),
) -> Result<Option<Reach>> {
    let (bytes_each, title) = (bytes_per_position(puzzle), format!("checking {} {length}", puzzle.title()));
    let (mut seen, mut layer) = (FxHashSet::default(), Vec::new());
    let (mut has_pruned, mut has_dropped) = (false, false);
    let mut admit = |positions: Vec<Position>, ply: u32, layer: &mut Vec<_>| {
        let turn = ply % puzzle.rule().turns();
        let unseen = positions.into_par_iter().map(|position| (position, turn)).filter(|key| !seen.contains(key));
        // On a large board one batch takes seconds. What a stop leaves out is never judged, as the stop is told below.
        let unseen = unseen.filter(|_| context.stop.reason().is_none());
        for (left, key) in unseen.filter_map(|key| Some((plies_left(&key.0, ply)?, key))).collect::<Vec<_>>() {
            if ply + left > most {
                has_pruned = true;
            } else if seen.insert(key.clone()) {
                layer.push((left, key.0));
            }
        }
        if seen.len() as u64 * bytes_each > context.memory {
            return Err(Error::TooLarge(format!("the exhaustion on {} needs more memory", puzzle.board())));
        }
        context.stop.check()
    };
    admit(vec![puzzle.start().clone()], 0, &mut layer)?;
    let (mut nearest, mut nearest_at, mut has_told) = (u32::MAX, 0, false);
    for ply in 0.. {
        if length.admits(ply) && layer.iter().any(|(_, position)| puzzle.is_solved_by(position)) {
            return Ok(Some(Reach::Line(ply)));
        }
        if layer.is_empty() {
            break;
        }
        if let Some(left) = layer.iter().map(|&(left, _)| left).min().filter(|&left| left < nearest) {
            (nearest, nearest_at) = (left, ply);
        }
        if layer.len() > width {
            // It might otherwise wander for as long as the whole search takes.
            if ply - nearest_at > STALLED_PLIES {
                return Ok(None);
            }
            has_dropped = true;
            layer.sort_by_cached_key(|(left, position)| (*left, FxBuildHasher.hash_one(position)));
            layer.truncate(width);
        }
        if layer.len() >= WORTH_A_NOTE && !std::mem::replace(&mut has_told, true) {
            let count = layer.len();
            context
                .progress
                .note(&format!("{title}: ply {ply} has {count} positions, so the exhaustion may take long"));
        }
        context.progress.begin_level(ply + 1, layer.len().div_ceil(BATCH) as u64);
        for batch in std::mem::take(&mut layer).chunks(BATCH) {
            let children = |(_, from): &(u32, Position)| {
                puzzle.moves(from, ply).into_iter().map(|step| from.after(step)).collect::<Vec<_>>()
            };
            admit(batch.par_iter().flat_map_iter(children).collect(), ply + 1, &mut layer)?;
            context.progress.advance(1);
        }
        context.progress.end_level(Level { ply: ply + 1, count: layer.len() as u64, ..Level::default() });
    }
    Ok((!has_dropped).then_some(if has_pruned { Reach::TooFar } else { Reach::Never }))
}
