//! Closes the gap between lower bound and upper bound, in rounds that each take four times the work of the one before.
//!
//! A round tries two beams at each lower bound, a beam below each upper bound, and then the complete search at the lowest lower bound.
//! Every step is a function of the puzzle and the round, so threads, memory and timing change no answer and no line.

use std::time::{Duration, Instant};

use super::additive_pdbs::AdditivePdbs;
use super::beam::{Beam, TieBreak};
use super::budget::Budget;
use super::expand::Problem;
use super::journal::SearchJournal;
use super::pruned_bfs::PrunedBfs;
use crate::error::{Error, Result};
use crate::proof::{Impossibility, LowerBound, MAX_PLIES, UpperBound};
use crate::puzzle::answer::Length;
use crate::puzzle::{Move, Puzzle};
use crate::search::bound::heuristic::columns::{self, Columns};
use crate::search::bound::heuristic::{Evaluator, Heuristic};
use crate::search::bound::infeasibility::parity_admits;

/// The positions in a beam of the first round.
const FIRST_WORK: usize = 256;
/// Beams grow no more after this round, in which one takes about a minute. They are not checkpointed.
const LAST_BEAM_ROUND: u32 = 7;
/// A round's complete search may expand this many times the positions of one beam, less what its beams took.
const ROUND_IN_BEAMS: usize = 12;
const WORTH_A_NOTE: Duration = Duration::from_secs(1);

/// The lines that a beam looks for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum BeamTarget {
    LowerBound(u32, TieBreak),
    BelowUpperBound,
}

pub(super) struct Deepening<'a, const N: usize> {
    puzzle: &'a Puzzle,
    lengths: &'a [Length],
    heuristic: Heuristic,
    parts: AdditivePdbs,
    budget: Budget<'a>,
    pub(super) journal: SearchJournal,
    /// The complete search in progress, and the time that it has taken.
    pruned_bfs: Option<(PrunedBfs<N>, Duration)>,
    /// The beams that have run, each with its round.
    tried: Vec<(u32, Length, BeamTarget)>,
    /// The positions that this round may still expand, in searches and for the parts' tables.
    allowance: usize,
    table_allowance: usize,
}

impl<'a, const N: usize> Deepening<'a, N> {
    pub(super) fn new(
        puzzle: &'a Puzzle,
        lengths: &'a [Length],
        heuristic: Heuristic,
        budget: Budget<'a>,
        journal: SearchJournal,
    ) -> Self {
        let (parts, tried) = (AdditivePdbs::new(&heuristic.move_gen), Vec::new());
        Self {
            puzzle,
            lengths,
            heuristic,
            parts,
            budget,
            journal,
            pruned_bfs: None,
            tried,
            allowance: 0,
            table_allowance: 0,
        }
    }

    /// Settles the lengths. Whatever the outcome, the journal has all that is proved.
    pub(super) fn run(&mut self) -> Result<()> {
        let outcome = self.rounds();
        let (context, is_stopped) = (self.budget.context, matches!(outcome, Err(Error::Stopped(_))));
        if !self.journal.is_worth_saving(is_stopped) {
            return outcome;
        }
        if let (Some((pruned_bfs, _)), Err(Error::Stopped(_) | Error::TooLarge(_))) = (self.pruned_bfs.take(), &outcome)
        {
            self.journal.save_pruned_bfs(&pruned_bfs, context);
        }
        self.journal.save(context).and(outcome)
    }

    fn rounds(&mut self) -> Result<()> {
        let (by_assignment, start) = (self.heuristic.plies_by_assignment(), self.heuristic.move_gen.start::<N>());
        let by_all_bounds = Evaluator::new(&self.heuristic, &[]).plies_left(&start, 0);
        for &length in Length::under(self.puzzle.rule()) {
            self.raise(length, by_assignment, LowerBound::Assignment);
            self.raise(length, by_all_bounds, LowerBound::Exhaustion);
        }
        while !self.open().is_empty() {
            let work = work(self.journal.round);
            (self.allowance, self.table_allowance) =
                (work.saturating_mul(ROUND_IN_BEAMS), work.saturating_mul(ROUND_IN_BEAMS));
            // The column bound's table is built once a round is about as dear as that.
            if Columns::entries(self.puzzle.board().rows().min(columns::MAX_ROWS)) / 32 <= work {
                self.budget.add_columns(self.puzzle, &mut self.heuristic)?;
            }
            while self.step()? {
                self.journal.save_if_due(self.budget.context)?;
            }
            self.journal.round += u32::from(!self.open().is_empty());
        }
        Ok(())
    }

    /// Takes the next step of the round, and says whether there was one.
    fn step(&mut self) -> Result<bool> {
        let (open, round) = (self.open(), self.journal.round.min(LAST_BEAM_ROUND));
        for &(lower_bound, length) in if self.allowance > 0 { &open[..] } else { &[] } {
            if self.prepare_parts(lower_bound)? {
                return Ok(true);
            }
            for beam_target in [
                BeamTarget::LowerBound(lower_bound, TieBreak::Finishing),
                BeamTarget::BelowUpperBound,
                BeamTarget::LowerBound(lower_bound, TieBreak::Clearing),
            ] {
                if !self.tried.contains(&(round, length, beam_target)) {
                    self.tried.push((round, length, beam_target));
                    return self.beam(length, lower_bound, work(round), beam_target).map(|()| true);
                }
            }
        }
        open.first().map_or(Ok(false), |&(lower_bound, length)| self.exhaust(length, lower_bound))
    }

    /// The lengths that are still to be settled, with their lower bounds, lowest first.
    fn open(&self) -> Vec<(u32, Length)> {
        let is_asked = |length: &&Length| self.lengths.contains(length) || self.lengths == [Length::Plies];
        let asked = Length::under(self.puzzle.rule()).iter().filter(is_asked);
        let lower_bounds = asked.filter_map(|&length| Some((self.journal.claims[length].span().min()?, length)));
        let mut open: Vec<_> = lower_bounds
            .filter(|&(lower_bound, length)| self.to_beat(length).is_none_or(|plies| lower_bound < plies))
            .collect();
        open.sort_by_key(|&(lower_bound, _)| lower_bound);
        open
    }

    /// The plies of the known line that a line of this length must beat to be of interest.
    fn to_beat(&self, length: Length) -> Option<u32> {
        let rival = if self.lengths == [Length::Plies] { Length::Plies } else { length };
        rival.of(self.journal.claims.answer())?.max()
    }

    /// Enters that no line has fewer than `plies`, and moves on to a number that parity allows.
    fn raise(&mut self, length: Length, plies: u32, reason: fn(u32) -> LowerBound) {
        let is_possible =
            |&plies: &u32| length.admits(plies) && parity_admits(self.puzzle, &self.heuristic.move_gen.classes, plies);
        let claim = &mut self.journal.claims[length];
        if let Some((plies, known)) = (plies..plies + 4).find(is_possible).zip(claim.span().min())
            && (plies > known || claim.lower_bound.is_none())
        {
            claim.lower_bound = Some(reason(plies));
        }
    }

    /// Enters the outcome of a complete search for lines of up to `end` plies.
    fn conclude(&mut self, length: Length, line: Option<Vec<Move>>, end: u32, is_exhausted: bool) {
        match line {
            Some(line) => {
                self.raise(length, line.len() as u32, LowerBound::Exhaustion);
                self.enter(length, line);
            }
            None if is_exhausted => {
                self.journal.claims[length].lower_bound = Some(LowerBound::Impossible(Impossibility::Exhaustion))
            }
            None => self.raise(length, end + 1, LowerBound::Exhaustion),
        }
    }

    fn enter(&mut self, length: Length, line: Vec<Move>) {
        self.journal.claims[length].upper_bound = Some(UpperBound { plies: line.len() as u32, line });
    }

    fn beam(&mut self, length: Length, lower_bound: u32, work: usize, beam_target: BeamTarget) -> Result<()> {
        let most = self.to_beat(length).map_or(MAX_PLIES, |plies| plies - 1);
        let (end, pattern_dbs, tie_break, depth) = match beam_target {
            BeamTarget::LowerBound(_, tie_break) => {
                (lower_bound, self.parts.pattern_dbs_for(lower_bound), tie_break, lower_bound.max(1) as usize)
            }
            BeamTarget::BelowUpperBound if most < lower_bound + length.stride() => return Ok(()),
            // Lines are often longer than the lower bound, and such a beam turns fewer moves down.
            BeamTarget::BelowUpperBound => {
                (most - u32::from(!length.admits(most)), &[][..], TieBreak::Finishing, 4 * (lower_bound as usize + 4))
            }
        };
        let problem = Problem { heuristic: &self.heuristic, pattern_dbs, end };
        let beam = Beam { tie_break, problem, length, width: (work / depth).max(1), positions: work.max(depth) };
        let result = self.budget.beside(self.pruned_bfs_bytes(), |budget| beam.run::<N>(budget))?;
        self.allowance = self.allowance.saturating_sub(result.expanded.max(1));
        if result.is_complete {
            self.conclude(length, result.line, end, !result.has_pruned);
        } else if let Some(line) = result.line {
            self.enter(length, line);
        }
        Ok(())
    }

    /// Goes on with the complete search at a lower bound, and says whether it is finished.
    fn exhaust(&mut self, length: Length, lower_bound: u32) -> Result<bool> {
        let (move_gen, context, started) = (&self.heuristic.move_gen, self.budget.context, Instant::now());
        if lower_bound > MAX_PLIES {
            return Err(Error::TooLarge(format!("the bound method looks at lines of at most {MAX_PLIES} plies")));
        }
        self.pruned_bfs.take_if(|(pruned_bfs, _)| pruned_bfs.plies != lower_bound);
        let (pruned_bfs, time) = match &mut self.pruned_bfs {
            Some(kept) => kept,
            none => none.insert((
                self.journal.load_pruned_bfs(PrunedBfs::new(move_gen, lower_bound), &self.budget)?,
                Duration::ZERO,
            )),
        };
        let problem = Problem {
            heuristic: &self.heuristic,
            pattern_dbs: self.parts.pattern_dbs_for(lower_bound),
            end: lower_bound,
        };
        let pause = |pruned_bfs: &PrunedBfs<N>| self.journal.save_pruned_bfs_if_due(pruned_bfs, context);
        let is_finished = pruned_bfs.advance(problem, &mut self.allowance, &mut self.budget, pause)?;
        *time += started.elapsed();
        let Some((pruned_bfs, time)) = self.pruned_bfs.take_if(|_| is_finished) else { return Ok(false) };
        let line = pruned_bfs.line(move_gen);
        if line.is_none() && time > WORTH_A_NOTE {
            let (title, positions) = (self.puzzle.title(), pruned_bfs.layers.iter().map(Vec::len).sum::<usize>());
            context
                .progress
                .note(&format!("{title} bound: no line of {lower_bound} plies, after {positions} positions"));
        }
        self.conclude(length, line, lower_bound, pruned_bfs.is_exhausted());
        self.journal.drop_pruned_bfs(context)?;
        Ok(true)
    }

    fn pruned_bfs_bytes(&self) -> u64 {
        self.pruned_bfs.as_ref().map_or(0, |(pruned_bfs, _)| pruned_bfs.bytes())
    }

    /// Works on the parts' tables for a lower bound, and says whether that has raised the lower bound.
    fn prepare_parts(&mut self, lower_bound: u32) -> Result<bool> {
        // Most puzzles are settled before tables would pay.
        if self.journal.round > 0 {
            let held = self.pruned_bfs_bytes();
            self.budget.beside(held, |budget| self.parts.prepare(lower_bound, &mut self.table_allowance, budget))?;
        }
        let least = self.parts.least();
        let is_raised = least.is_none_or(|least| least > lower_bound);
        for &length in Length::under(self.puzzle.rule()).iter().filter(|_| is_raised) {
            if self.journal.claims[length].span().min().is_some() {
                self.conclude(length, None, least.unwrap_or(1) - 1, least.is_none());
            }
        }
        Ok(is_raised)
    }
}

/// The positions in one beam of a round.
fn work(round: u32) -> usize {
    FIRST_WORK.saturating_mul(4usize.saturating_pow(round))
}
