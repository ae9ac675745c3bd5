//! Chooses the search that finds a puzzle's shortest lines.

use num_bigint::BigUint;

use super::reverse::{AnyKinds, OneKind, Source};
use super::walk::AllLines;
use crate::error::{Error, Result};
use crate::puzzle::{Move, Puzzle, Rule, Side};
use crate::solvers::{bfs, bound, hashed};
use crate::system::control::Context;

/// Up to this many squares, lines can be counted and listed.
const MAX_SQUARES: usize = 64;

/// Up to this size, the bit arrays stand in where the bounded search runs out of memory. They can use the disk.
const MAX_FALLBACK_CONFIGS: u64 = 10_000_000_000;

/// A shortest line, and the way to all the others.
pub(crate) struct Solution<'a> {
    puzzle: &'a Puzzle,
    line: Vec<Move>,
    /// `None` until it is needed, where one line is much cheaper than all.
    all: Option<Box<dyn AllLines>>,
}

impl<'a> Solution<'a> {
    /// Finds a shortest line that leaves `to_play` to play (either side for `None`). `None` if there is none.
    /// Which line it is depends on neither threads nor budget.
    pub(crate) fn find(puzzle: &'a Puzzle, to_play: Option<Side>, context: &Context) -> Result<Option<Self>> {
        if puzzle.plain_rooks().is_some() {
            // The few mebibytes that this takes are always granted. To fall back on another search under a smaller
            // budget would give another line.
            let memory = context.memory.max(bound::estimate(puzzle.board(), puzzle.rule())?.memory);
            let line =
                bound::shortest_line(puzzle.board(), puzzle.rule(), to_play, &Context { memory, ..context.clone() })?;
            return Ok(line.map(|line| Self { puzzle, line, all: None }));
        }
        let all = search_levels(puzzle, to_play, context)?;
        all.map(|all| Ok(Self { puzzle, line: first_line(&*all, context)?, all: Some(all) })).transpose()
    }

    pub(crate) fn line(&self) -> &[Move] {
        &self.line
    }

    /// The number of distinct shortest move sequences.
    pub(crate) fn count(&mut self, context: &Context) -> Result<BigUint> {
        let title = format!("{} count", self.puzzle.title());
        self.all(context)?.count(&title, context)
    }

    /// Visits every shortest line, in an order that depends on the puzzle alone.
    pub(crate) fn for_each(&mut self, context: &Context, mut visit: impl FnMut(&[Move]) -> Result<()>) -> Result<()> {
        self.all(context)?.visit(context, &mut |line| visit(line).map(|()| true))
    }

    pub(super) fn all(&mut self, context: &Context) -> Result<&dyn AllLines> {
        let all = match self.all.take() {
            Some(all) => all,
            None if self.puzzle.board().area() > MAX_SQUARES => {
                return Err(Error::TooLarge(format!("all lines are found only on up to {MAX_SQUARES} squares")));
            }
            None => rook_swap_levels(self.puzzle, self.line.len() as u32, context)?,
        };
        Ok(&**self.all.insert(all))
    }
}

/// The levels of a rook swap whose shortest length is known.
fn rook_swap_levels(puzzle: &Puzzle, plies: u32, context: &Context) -> Result<Box<dyn AllLines>> {
    let (board, rule) = (puzzle.board(), puzzle.rule());
    match bound::positions_on_lines(board, rule, plies, context) {
        Err(Error::TooLarge(_)) if puzzle.configurations() <= BigUint::from(MAX_FALLBACK_CONFIGS) => {
            let to_play = (rule == Rule::Alternating).then(|| Side::to_play_after(plies));
            let levels = search_levels(puzzle, to_play, context)?.filter(|levels| levels.length() == plies);
            levels
                .ok_or_else(|| Error::Contradiction(format!("the two searches disagree on {plies} plies for {board}")))
        }
        lists => {
            let sets = lists?.into_iter().map(|list| context.stop.check().map(|()| list.into_iter().collect()));
            Ok(Box::new(OneKind::new(puzzle, Source::Sets(sets.collect::<Result<_>>()?))))
        }
    }
}

fn search_levels(puzzle: &Puzzle, to_play: Option<Side>, context: &Context) -> Result<Option<Box<dyn AllLines>>> {
    Ok(if bfs::supports(puzzle) {
        let layers = bfs::Layers::search(puzzle, to_play, context)?;
        layers.map(|layers| Box::new(OneKind::new(puzzle, Source::BitArrays(Box::new(layers)))) as _)
    } else {
        let layers = hashed::Layers::search(puzzle, to_play, context)?;
        layers.map(|layers| Box::new(AnyKinds { puzzle: puzzle.clone(), layers }) as _)
    })
}

fn first_line(all: &dyn AllLines, context: &Context) -> Result<Vec<Move>> {
    let mut first = Vec::new();
    all.visit(context, &mut |line| {
        first = line.to_vec();
        Ok(false)
    })?;
    Ok(first)
}
