//! What is to be done for one board.

use std::path::{Path, PathBuf};

use crate::error::{Error, Result};
use crate::proof::Proof;
use crate::puzzle::Puzzle;
use crate::solvers::bfs::{Cost, Engine, Question};
use crate::solvers::bound;
use crate::system::control::Context;
use crate::system::files::text;
use crate::table::{self, Method, Row};

/// `auto` searches a bit array up to this many configurations.
const AUTO_BFS_LIMIT: u64 = 10_000_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Choice {
    /// bfs up to 10^10 configurations where that fits, and bound beyond
    Auto,
    /// The bit-array search
    Bfs,
    /// The search pruned by a lower bound
    Bound,
    /// The two, so that each checks the other
    Both,
}

impl Choice {
    /// Whether it would use the bit array if that fits.
    pub(super) fn prefers_bfs(self, puzzle: &Puzzle) -> bool {
        match self {
            Self::Auto => puzzle.configurations() <= AUTO_BFS_LIMIT.into(),
            Self::Bfs | Self::Both => true,
            Self::Bound => false,
        }
    }
}

pub(crate) struct Job {
    pub(crate) puzzle: Puzzle,
    pub(super) bfs: bool,
    pub(super) bound: bool,
    /// Whether the bound method steps in if the bit array turns out not to fit, as on a nearly full disk.
    pub(super) falls_back: bool,
    /// Why the bit-array search, which was asked for, cannot run.
    pub(crate) refusal: Option<String>,
    pub(crate) cost: Cost,
}

impl Job {
    /// A bit-array search alone.
    pub(crate) fn bfs(puzzle: Puzzle, question: Question, engine: &Engine, context: &Context) -> Result<Self> {
        let (cost, refusal) = match engine.estimate(&puzzle, question, context) {
            Ok(cost) => (cost, None),
            Err(Error::TooLarge(reason)) => (Cost::default(), Some(reason)),
            Err(error) => return Err(error),
        };
        Ok(Self { puzzle, bfs: refusal.is_none(), bound: false, falls_back: false, refusal, cost })
    }

    /// Whatever `choice` and `proofs` call for, given the row that the leader already has.
    pub(crate) fn sweep(
        puzzle: Puzzle,
        (choice, proofs): (Choice, Option<&Path>),
        known: Option<&Row>,
        engine: &Engine,
        context: &Context,
    ) -> Result<Self> {
        let settled_by = known.filter(|row| row.answer.is_settled()).and_then(|row| row.method);
        let lacks = |method| settled_by != Some(method) && settled_by != Some(Method::Both);
        let is_leader = engine.team.is_leader();
        let [needs_any, needs_bfs, needs_bound, needs_proof] = engine.team.any([
            is_leader && settled_by.is_none(),
            is_leader && lacks(Method::Bfs),
            is_leader && lacks(Method::Bound),
            is_leader && proofs.is_some_and(|folder| !has_proof(folder, &puzzle, known, context)),
        ]);

        let wants_bfs = choice.prefers_bfs(&puzzle) && if choice == Choice::Auto { needs_any } else { needs_bfs };
        let mut job = if wants_bfs {
            Self::bfs(puzzle, Question::Shortest, engine, context)?
        } else {
            Self { puzzle, bfs: false, bound: false, falls_back: false, refusal: None, cost: Cost::default() }
        };
        job.refusal = job.refusal.filter(|_| choice != Choice::Auto);
        job.bound = needs_proof
            || match choice {
                Choice::Auto => needs_any && !job.bfs,
                Choice::Bfs => false,
                Choice::Bound | Choice::Both => needs_bound,
            };
        job.falls_back = choice == Choice::Auto;
        if job.bound {
            let cost = bound::estimate(job.puzzle.board(), job.puzzle.rule())?;
            job.cost.memory = job.cost.memory.max(cost.memory);
            job.cost.core_seconds += cost.core_seconds;
        }
        Ok(job)
    }

    /// What will run, if anything.
    pub(crate) fn methods(&self) -> Option<Method> {
        match (self.bfs, self.bound) {
            (true, true) => Some(Method::Both),
            (true, false) => Some(Method::Bfs),
            (false, true) => Some(Method::Bound),
            (false, false) => None,
        }
    }
}

/// The jobs with their numbers, cheapest first by the leader's estimates.
pub(crate) fn cheapest_first<'a>(jobs: &'a [Job], engine: &Engine) -> Vec<(usize, &'a Job)> {
    let micros = |job: &Job| if engine.team.is_leader() { (job.cost.core_seconds * 1e6) as u64 } else { 0 };
    let mut costs: Vec<u64> = jobs.iter().map(micros).collect();
    engine.team.sum(&mut costs);
    let mut order: Vec<_> = jobs.iter().enumerate().collect();
    order.sort_by_key(|&(number, _)| costs[number]);
    order
}

pub(super) fn proof_path(folder: &Path, puzzle: &Puzzle) -> PathBuf {
    folder.join(format!("{}-{}.proof", puzzle.board(), puzzle.rule()))
}

pub(super) fn read_proof(folder: &Path, puzzle: &Puzzle) -> Option<Proof> {
    let text = text::read(&proof_path(folder, puzzle), table::MAX_BYTES).ok()?;
    Proof::parse(&text, "").ok().filter(|proof| Some(proof.swap()) == puzzle.swap())
}

/// Whether the folder has a proof of the settled row. One that the budget cannot check is given the benefit of doubt.
fn has_proof(folder: &Path, puzzle: &Puzzle, known: Option<&Row>, context: &Context) -> bool {
    read_proof(folder, puzzle).zip(known).is_some_and(|(proof, row)| {
        row.answer.is_settled()
            && proof.answer() == row.answer
            && !matches!(proof.check(context), Err(Error::Contradiction(_)))
    })
}
