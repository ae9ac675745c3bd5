//! Closes the gap between floor and ceiling, in rounds that each take four times the work of the one before.
//!
//! A round tries two beams at each floor, a beam below each ceiling, and then the complete search at the lowest floor.
//! Every step is a function of the puzzle and the round, so threads, memory and timing change no answer and no line.

use std::time::{Duration, Instant};

use super::beam::{Beam, Taste};
use super::budget::Budget;
use super::expand::Quest;
use super::journal::Logbook;
use super::parts::Parts;
use super::strata::Strata;
use crate::error::{Error, Result};
use crate::proof::{Ceiling, Floor, Impossibility, MAX_PLIES};
use crate::puzzle::answer::Length;
use crate::puzzle::{Move, Puzzle};
use crate::solvers::bound::guide::columns::{self, Columns};
use crate::solvers::bound::guide::{Guide, Scout};
use crate::solvers::bound::obstacle::parity_admits;

/// The positions in a beam of the first round.
const FIRST_WORK: usize = 256;
/// Beams grow no more after this round, in which one takes about a minute. They are not checkpointed.
const LAST_BEAM_ROUND: u32 = 7;
/// A round's complete search may expand this many times the positions of one beam, less what its beams took.
const ROUND_IN_BEAMS: usize = 12;
const WORTH_A_NOTE: Duration = Duration::from_secs(1);

/// The lines that a beam looks for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Quarry {
    Floor(u32, Taste),
    BelowCeiling,
}

pub(super) struct Climb<'a, const N: usize> {
    puzzle: &'a Puzzle,
    lengths: &'a [Length],
    guide: Guide,
    parts: Parts,
    budget: Budget<'a>,
    pub(super) logbook: Logbook,
    /// The complete search in progress, and the time that it has taken.
    strata: Option<(Strata<N>, Duration)>,
    /// The beams that have run, each with its round.
    tried: Vec<(u32, Length, Quarry)>,
    /// The positions that this round may still expand, in searches and for the parts' tables.
    allowance: usize,
    table_allowance: usize,
}

impl<'a, const N: usize> Climb<'a, N> {
    pub(super) fn new(
        puzzle: &'a Puzzle,
        lengths: &'a [Length],
        guide: Guide,
        budget: Budget<'a>,
        logbook: Logbook,
    ) -> Self {
        let (parts, tried) = (Parts::new(&guide.arena), Vec::new());
        Self { puzzle, lengths, guide, parts, budget, logbook, strata: None, tried, allowance: 0, table_allowance: 0 }
    }

    /// Settles the lengths. Whatever the outcome, the logbook has all that is proved.
    pub(super) fn run(&mut self) -> Result<()> {
        let outcome = self.rounds();
        let (context, is_stopped) = (self.budget.context, matches!(outcome, Err(Error::Stopped(_))));
        if !self.logbook.is_worth_saving(is_stopped) {
            return outcome;
        }
        if let (Some((strata, _)), Err(Error::Stopped(_) | Error::TooLarge(_))) = (self.strata.take(), &outcome) {
            self.logbook.save_strata(&strata, context);
        }
        self.logbook.save(context).and(outcome)
    }

    fn rounds(&mut self) -> Result<()> {
        let (by_assignment, start) = (self.guide.plies_by_assignment(), self.guide.arena.start::<N>());
        let by_all_bounds = Scout::new(&self.guide, &[]).plies_left(&start, 0);
        for &length in Length::under(self.puzzle.rule()) {
            self.raise(length, by_assignment, Floor::Assignment);
            self.raise(length, by_all_bounds, Floor::Exhaustion);
        }
        while !self.open().is_empty() {
            let work = work(self.logbook.round);
            (self.allowance, self.table_allowance) =
                (work.saturating_mul(ROUND_IN_BEAMS), work.saturating_mul(ROUND_IN_BEAMS));
            // The column bound's table is built once a round is about as dear as that.
            if Columns::entries(self.puzzle.board().rows().min(columns::MAX_ROWS)) / 32 <= work {
                self.budget.add_columns(self.puzzle, &mut self.guide)?;
            }
            while self.step()? {
                self.logbook.save_if_due(self.budget.context)?;
            }
            self.logbook.round += u32::from(!self.open().is_empty());
        }
        Ok(())
    }

    /// Takes the next step of the round, and says whether there was one.
    fn step(&mut self) -> Result<bool> {
        let (open, round) = (self.open(), self.logbook.round.min(LAST_BEAM_ROUND));
        for &(floor, length) in if self.allowance > 0 { &open[..] } else { &[] } {
            if self.prepare_parts(floor)? {
                return Ok(true);
            }
            for quarry in
                [Quarry::Floor(floor, Taste::Finishing), Quarry::BelowCeiling, Quarry::Floor(floor, Taste::Clearing)]
            {
                if !self.tried.contains(&(round, length, quarry)) {
                    self.tried.push((round, length, quarry));
                    return self.beam(length, floor, work(round), quarry).map(|()| true);
                }
            }
        }
        open.first().map_or(Ok(false), |&(floor, length)| self.exhaust(length, floor))
    }

    /// The lengths that are still to be settled, with their floors, lowest first.
    fn open(&self) -> Vec<(u32, Length)> {
        let is_asked = |length: &&Length| self.lengths.contains(length) || self.lengths == [Length::Plies];
        let asked = Length::under(self.puzzle.rule()).iter().filter(is_asked);
        let floors = asked.filter_map(|&length| Some((self.logbook.claims[length].span().min()?, length)));
        let mut open: Vec<_> =
            floors.filter(|&(floor, length)| self.to_beat(length).is_none_or(|plies| floor < plies)).collect();
        open.sort_by_key(|&(floor, _)| floor);
        open
    }

    /// The plies of the known line that a line of this length must beat to be of interest.
    fn to_beat(&self, length: Length) -> Option<u32> {
        let rival = if self.lengths == [Length::Plies] { Length::Plies } else { length };
        rival.of(self.logbook.claims.answer())?.max()
    }

    /// Enters that no line has fewer than `plies`, and moves on to a number that parity allows.
    fn raise(&mut self, length: Length, plies: u32, reason: fn(u32) -> Floor) {
        let is_possible =
            |&plies: &u32| length.admits(plies) && parity_admits(self.puzzle, &self.guide.arena.troops, plies);
        let claim = &mut self.logbook.claims[length];
        if let Some((plies, known)) = (plies..plies + 4).find(is_possible).zip(claim.span().min())
            && (plies > known || claim.floor.is_none())
        {
            claim.floor = Some(reason(plies));
        }
    }

    /// Enters the outcome of a complete search for lines of up to `end` plies.
    fn conclude(&mut self, length: Length, line: Option<Vec<Move>>, end: u32, is_exhausted: bool) {
        match line {
            Some(line) => {
                self.raise(length, line.len() as u32, Floor::Exhaustion);
                self.enter(length, line);
            }
            None if is_exhausted => {
                self.logbook.claims[length].floor = Some(Floor::Impossible(Impossibility::Exhaustion))
            }
            None => self.raise(length, end + 1, Floor::Exhaustion),
        }
    }

    fn enter(&mut self, length: Length, line: Vec<Move>) {
        self.logbook.claims[length].ceiling = Some(Ceiling { plies: line.len() as u32, line });
    }

    fn beam(&mut self, length: Length, floor: u32, work: usize, quarry: Quarry) -> Result<()> {
        let most = self.to_beat(length).map_or(MAX_PLIES, |plies| plies - 1);
        let (end, corridors, taste, depth) = match quarry {
            Quarry::Floor(_, taste) => (floor, self.parts.corridors_for(floor), taste, floor.max(1) as usize),
            Quarry::BelowCeiling if most < floor + length.stride() => return Ok(()),
            // Lines are often longer than the floor, and such a beam turns fewer moves down.
            Quarry::BelowCeiling => {
                (most - u32::from(!length.admits(most)), &[][..], Taste::Finishing, 4 * (floor as usize + 4))
            }
        };
        let quest = Quest { guide: &self.guide, corridors, end };
        let beam = Beam { taste, quest, length, width: (work / depth).max(1), positions: work.max(depth) };
        let catch = self.budget.beside(self.strata_bytes(), |budget| beam.run::<N>(budget))?;
        self.allowance = self.allowance.saturating_sub(catch.expanded.max(1));
        if catch.is_complete {
            self.conclude(length, catch.line, end, !catch.has_pruned);
        } else if let Some(line) = catch.line {
            self.enter(length, line);
        }
        Ok(())
    }

    /// Goes on with the complete search at a floor, and says whether it is finished.
    fn exhaust(&mut self, length: Length, floor: u32) -> Result<bool> {
        let (arena, context, started) = (&self.guide.arena, self.budget.context, Instant::now());
        if floor > MAX_PLIES {
            return Err(Error::TooLarge(format!("the bound method looks at lines of at most {MAX_PLIES} plies")));
        }
        self.strata.take_if(|(strata, _)| strata.plies != floor);
        let (strata, time) = match &mut self.strata {
            Some(kept) => kept,
            none => none.insert((self.logbook.load_strata(Strata::new(arena, floor), &self.budget)?, Duration::ZERO)),
        };
        let quest = Quest { guide: &self.guide, corridors: self.parts.corridors_for(floor), end: floor };
        let pause = |strata: &Strata<N>| self.logbook.save_strata_if_due(strata, context);
        let is_finished = strata.advance(quest, &mut self.allowance, &mut self.budget, pause)?;
        *time += started.elapsed();
        let Some((strata, time)) = self.strata.take_if(|_| is_finished) else { return Ok(false) };
        let line = strata.line(arena);
        if line.is_none() && time > WORTH_A_NOTE {
            let (title, positions) = (self.puzzle.title(), strata.layers.iter().map(Vec::len).sum::<usize>());
            context.progress.note(&format!("{title} bound: no line of {floor} plies, after {positions} positions"));
        }
        self.conclude(length, line, floor, strata.is_exhausted());
        self.logbook.drop_strata(context)?;
        Ok(true)
    }

    fn strata_bytes(&self) -> u64 {
        self.strata.as_ref().map_or(0, |(strata, _)| strata.bytes())
    }

    /// Works on the parts' tables for a floor, and says whether that has raised the floor.
    fn prepare_parts(&mut self, floor: u32) -> Result<bool> {
        // Most puzzles are settled before tables would pay.
        if self.logbook.round > 0 {
            let held = self.strata_bytes();
            self.budget.beside(held, |budget| self.parts.prepare(floor, &mut self.table_allowance, budget))?;
        }
        let least = self.parts.least();
        let is_raised = least.is_none_or(|least| least > floor);
        for &length in Length::under(self.puzzle.rule()).iter().filter(|_| is_raised) {
            if self.logbook.claims[length].span().min().is_some() {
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
