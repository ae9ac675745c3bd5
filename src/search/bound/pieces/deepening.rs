//! Iterative deepening: closes the gap between the lower and the upper bound, in rounds that each take four times the
//! work of the one before.
//!
//! A round tries two beams at each lower bound, a beam below each upper bound, and then the complete search at the
//! lowest lower bound: breadth first, or for a large and crowded puzzle depth first. Every step is a function of the puzzle and the round, so threads, memory and timing change no
//! answer and no line.

use std::time::{Duration, Instant};

use super::Problem;
use super::additive_pdbs::AdditivePdbs;
use super::beam::{Beam, TieBreak};
use super::budget::{Budget, table_bytes};
use super::depth_first::{DepthFirst, Descent, MOST_PLIES};
use super::journal::SearchJournal;
use super::pruned_bfs::PrunedBfs;
use crate::error::{Error, Result};
use crate::proof::{Impossibility, LowerBound, MAX_PLIES, UpperBound};
use crate::puzzle::answer::Length;
use crate::puzzle::{Move, Puzzle};
use crate::search::bound::heuristic::columns::{self, Columns};
use crate::search::bound::heuristic::{Evaluator, Heuristic};
use crate::search::bound::infeasibility::parity_admits;
use crate::search::bound::move_gen::{MoveGen, PieceList};
use crate::search::{Lines, Request};
use crate::system::control::Context;

/// The positions in a beam of the first round.
const FIRST_WORK: usize = 256;
/// Beams grow no more after this round, in which one takes about a minute. They are not checkpointed.
const LAST_BEAM_ROUND: u32 = 7;
/// A round's complete search may expand this many times the positions of one beam, less what its beams took.
const ROUND_IN_BEAMS: usize = 12;
/// Once complete searches have held this share of all configurations between them, the next is unbounded.
const UNBOUNDED_SHARE: u64 = 64;
/// Beside a depth-first search there are beams up to this round.
const LAST_SIDE_BEAM_ROUND: u32 = 6;
const NOTED_NODES: u64 = 1_000_000;
const WORTH_A_NOTE: Duration = Duration::from_secs(1);

/// The lines that a beam looks for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum BeamTarget {
    LowerBound(u32, TieBreak),
    BelowUpperBound,
}

struct Deepening<'a, const N: usize> {
    puzzle: &'a Puzzle,
    lengths: &'a [Length],
    heuristic: Heuristic,
    pdbs: AdditivePdbs,
    budget: Budget<'a>,
    journal: &'a mut SearchJournal,
    /// The complete search in progress, its length, and the time that it has taken.
    search: Option<(PrunedBfs<N>, Length, Duration)>,
    /// The positions of those that are finished.
    searched: u64,
    depth_first: Option<DepthFirst<'a>>,
    descent: Option<Descent<N>>,
    /// The beams that have run, each with its round.
    tried: Vec<(u32, Length, BeamTarget)>,
    /// The positions that this round may still expand, in searches and for pattern databases.
    allowance: usize,
    table_allowance: usize,
}

/// Settles the request's lengths. Whatever the outcome, the journal has all that is proved.
pub(super) fn deepen<const N: usize>(
    puzzle: &Puzzle,
    request: &Request,
    move_gen: MoveGen,
    journal: &mut SearchJournal,
    context: &Context,
) -> Result<()> {
    let heuristic = Heuristic::new(move_gen);
    let earlier = journal.round.checked_sub(1).map_or(0, |round| work(round).saturating_mul(ROUND_IN_BEAMS));
    let mut deepening = Deepening::<N> {
        puzzle,
        lengths: request.wanted(puzzle.rule()),
        budget: Budget::new(context, request.effort, heuristic.move_gen.slots.len()),
        pdbs: AdditivePdbs::new(&heuristic.move_gen),
        depth_first: DepthFirst::if_suited(puzzle, &heuristic).map(|search| search.after(earlier)),
        descent: None,
        searched: 0,
        heuristic,
        journal,
        search: None,
        tried: Vec::new(),
        allowance: 0,
        table_allowance: 0,
    };
    let outcome = deepening.rounds();
    if let Some(DepthFirst { nodes, .. }) =
        deepening.depth_first.as_ref().filter(|it| it.nodes >= NOTED_NODES && request.lines != Lines::All)
    {
        context.progress.note(&format!("{} bound: {nodes} nodes depth first", puzzle.title()));
    }
    if !deepening.journal.is_worth_saving(matches!(outcome, Err(Error::Stopped(_)))) {
        return outcome;
    }
    if let (Some((search, ..)), Err(Error::Stopped(_) | Error::TooLarge(_))) = (deepening.search.take(), &outcome) {
        deepening.journal.save_search(&search, context);
    }
    deepening.journal.save(context).and(outcome)
}

impl<const N: usize> Deepening<'_, N> {
    fn rounds(&mut self) -> Result<()> {
        let Some(by_assignment) = self.heuristic.plies_by_assignment() else {
            for &length in Length::under(self.puzzle.rule()) {
                self.journal.claims[length].lower_bound = Some(LowerBound::Impossible(Impossibility::Assignment));
            }
            return Ok(());
        };
        let start = self.heuristic.move_gen.start::<N>();
        let by_all_bounds = Evaluator::new(&self.heuristic, &[]).plies_left(&start, 0);
        for &length in Length::under(self.puzzle.rule()) {
            self.raise(length, by_assignment, LowerBound::Assignment);
            self.raise(length, by_all_bounds, LowerBound::Exhaustion);
        }
        while !self.open().is_empty() {
            let work = work(self.journal.round);
            (self.allowance, self.table_allowance) =
                (work.saturating_mul(ROUND_IN_BEAMS), work.saturating_mul(ROUND_IN_BEAMS));
            // The column bound's table is built once a round is about as costly as that.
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
        if let Some(&(lower, length)) = open.first().filter(|it| self.depth_first.is_some() && it.0 <= MOST_PLIES) {
            return self.step_depth_first(length, lower);
        }
        // An unbounded search needs no help, and is not dropped for another length.
        let unbounded = self.search.as_ref().filter(|it| it.0.is_unbounded()).map(|it| it.1);
        let unbounded = open.iter().find(|it| Some(it.1) == unbounded);
        for &(lower, length) in if self.allowance > 0 && unbounded.is_none() { &open[..] } else { &[] } {
            if self.prepare_pdbs(lower)? {
                return Ok(true);
            }
            for target in [
                BeamTarget::LowerBound(lower, TieBreak::Finishing),
                BeamTarget::BelowUpperBound,
                BeamTarget::LowerBound(lower, TieBreak::Clearing),
            ] {
                if !self.tried.contains(&(round, length, target)) {
                    self.tried.push((round, length, target));
                    return self.beam(length, lower, work(round), target).map(|()| true);
                }
            }
        }
        let all = self.puzzle.configurations();
        let is_unbounded = all <= (self.searched * UNBOUNDED_SHARE).into()
            && all * size_of::<PieceList<N>>() / 4u8 <= self.budget.room().into();
        unbounded.or(open.first()).map_or(Ok(false), |&(lower, length)| self.exhaust(length, lower, is_unbounded))
    }

    fn step_depth_first(&mut self, length: Length, lower: u32) -> Result<bool> {
        let (round, target) = (self.journal.round, BeamTarget::BelowUpperBound);
        let has_room = table_bytes::<(PieceList<N>, u32)>(work(round)) <= self.budget.room() / 16;
        if has_room && !self.tried.iter().any(|tried| tried.0 == round) {
            self.tried.push((round, length, target));
            (round <= LAST_SIDE_BEAM_ROUND).then(|| self.beam(length, lower, work(round), target)).transpose()?;
            // In case little can be reached, which no depth-first search would find out.
            let (allowance, open) = (std::mem::replace(&mut self.allowance, work(round)), self.open());
            let kept = open.iter().find(|it| self.search.as_ref().is_some_and(|search| search.1 == it.1));
            kept.or(open.first()).map(|&(lower, length)| self.exhaust(length, lower, true)).transpose()?;
            self.allowance = allowance;
            return Ok(true);
        }
        let (Some(depth_first), context) = (&mut self.depth_first, self.budget.context) else { return Ok(false) };
        let problem = Problem { heuristic: &self.heuristic, pattern_dbs: &[], end: lower };
        self.descent.take_if(|descent| descent.search.plies != lower);
        let descent = match &mut self.descent {
            Some(kept) => kept,
            none => none.insert(Descent::new(problem, false, &mut self.budget)?),
        };
        let key = descent.key();
        descent.done = self.journal.descent.filter(|saved| saved.0 == key).map_or(0, |saved| saved.1);
        let pause = |done| self.journal.save_descent((key, done), context);
        let is_finished =
            depth_first.advance((descent, &self.heuristic), &mut self.allowance, &mut self.budget, pause)?;
        if let Some(Descent { search, .. }) = self.descent.take_if(|_| is_finished) {
            self.conclude(length, search.line(&self.heuristic.move_gen), lower, search.is_exhausted());
        }
        Ok(is_finished)
    }

    /// The lengths that are still to be settled, with their lower bounds, lowest first.
    fn open(&self) -> Vec<(u32, Length)> {
        let is_asked = |length: &&Length| self.lengths.contains(length) || self.lengths == [Length::Plies];
        let asked = Length::under(self.puzzle.rule()).iter().filter(is_asked);
        let lengths = asked.filter_map(|&length| Some((self.journal.claims[length].bounds().min()?, length)));
        let mut open: Vec<_> =
            lengths.filter(|&(lower, length)| self.to_beat(length).is_none_or(|plies| lower < plies)).collect();
        open.sort_by_key(|&(lower, _)| lower);
        open
    }

    /// The plies of the known line that a line of this length must beat to be of interest.
    fn to_beat(&self, length: Length) -> Option<u32> {
        let compared = if self.lengths == [Length::Plies] { Length::Plies } else { length };
        compared.of(self.journal.claims.answer())?.max()
    }

    /// Enters that no line has fewer than `plies`, and moves on to a number that parity allows.
    fn raise(&mut self, length: Length, plies: u32, reason: fn(u32) -> LowerBound) {
        let is_possible =
            |&plies: &u32| length.admits(plies) && parity_admits(self.puzzle, &self.heuristic.move_gen.classes, plies);
        let claim = &mut self.journal.claims[length];
        if let Some((plies, known)) = (plies..plies + 4).find(is_possible).zip(claim.bounds().min())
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

    fn beam(&mut self, length: Length, lower: u32, work: usize, target: BeamTarget) -> Result<()> {
        let most = self.to_beat(length).map_or(MAX_PLIES, |plies| plies - 1);
        let (end, pattern_dbs, tie_break, depth) = match target {
            BeamTarget::LowerBound(_, tie_break) => {
                (lower, self.pdbs.pattern_dbs_for(lower), tie_break, lower.max(1) as usize)
            }
            BeamTarget::BelowUpperBound if most < lower + length.stride() => return Ok(()),
            // Lines are often longer than the lower bound, and such a beam prunes fewer moves.
            BeamTarget::BelowUpperBound => {
                (most - u32::from(!length.admits(most)), &[][..], TieBreak::Finishing, 4 * (lower as usize + 4))
            }
        };
        let problem = Problem { heuristic: &self.heuristic, pattern_dbs, end };
        let beam = Beam { tie_break, problem, length, width: (work / depth).max(1), positions: work.max(depth) };
        let result = self.budget.beside(self.search_bytes(), |budget| beam.run::<N>(budget))?;
        self.allowance = self.allowance.saturating_sub(result.expanded.max(1));
        if result.is_complete {
            self.conclude(length, result.line, end, !result.has_pruned);
        } else if let Some(line) = result.line {
            self.enter(length, line);
        }
        Ok(())
    }

    /// Goes on with the complete search at a lower bound, and says whether it is finished.
    fn exhaust(&mut self, length: Length, lower: u32, is_unbounded: bool) -> Result<bool> {
        let (move_gen, context, started) = (&self.heuristic.move_gen, self.budget.context, Instant::now());
        if lower > MAX_PLIES {
            return Err(Error::Unsupported(format!("the bound method looks at lines of at most {MAX_PLIES} plies")));
        }
        self.search.take_if(|(search, of, _)| *of != length || search.plies != lower && !search.is_unbounded());
        let (search, _, time) = match &mut self.search {
            Some(kept) => kept,
            none => {
                let mut fresh = PrunedBfs::new(move_gen, lower).with_stride(length.stride());
                fresh.plies = fresh.unbounded_end().filter(|_| is_unbounded).unwrap_or(lower);
                none.insert((self.journal.load_search(fresh, &self.budget)?, length, Duration::ZERO))
            }
        };
        let problem = Problem { heuristic: &self.heuristic, pattern_dbs: self.pdbs.pattern_dbs_for(lower), end: lower };
        let pause = |search: &PrunedBfs<N>| self.journal.save_search_if_due(search, context);
        let is_finished = search.advance(problem, &mut self.allowance, &mut self.budget, pause);
        let least = search.least;
        *time += started.elapsed();
        let Some((search, _, time)) = self.search.take_if(|_| matches!(is_finished, Ok(true))) else {
            self.raise(length, least, LowerBound::Exhaustion);
            return is_finished;
        };
        let (line, positions) = (search.line(move_gen), search.layers.iter().map(Vec::len).sum::<usize>());
        if line.is_none() && time > WORTH_A_NOTE {
            let title = self.puzzle.title();
            context.progress.note(&format!("{title} bound: no line of {lower} plies, after {positions} positions"));
        }
        self.searched += positions as u64;
        self.conclude(length, line, search.plies, search.is_exhausted());
        self.journal.drop_search(context)?;
        Ok(true)
    }

    fn search_bytes(&self) -> u64 {
        self.search.as_ref().map_or(0, |(search, ..)| search.bytes())
    }

    /// Works on the pattern databases for a lower bound, and says whether they have raised it.
    fn prepare_pdbs(&mut self, lower: u32) -> Result<bool> {
        // Most puzzles are settled before tables would pay.
        if self.journal.round > 0 {
            let held = self.search_bytes();
            self.budget.beside(held, |budget| self.pdbs.prepare(lower, &mut self.table_allowance, budget))?;
        }
        let least = self.pdbs.least();
        let is_raised = least.is_none_or(|least| least > lower);
        for &length in Length::under(self.puzzle.rule()).iter().filter(|_| is_raised) {
            if self.journal.claims[length].bounds().min().is_some() {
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
