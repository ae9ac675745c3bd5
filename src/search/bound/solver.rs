//! The bound method as a [`Solver`], and what a work folder holds of its work.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::move_gen::piece_classes;
use super::{infeasibility, pieces, rooks};
use crate::error::{Error, Result};
use crate::proof::{Claims, LowerBound, Proof};
use crate::puzzle::Puzzle;
use crate::puzzle::answer::{Answer, Length};
use crate::search::solver::{Cost, Solver};
use crate::search::{Lines, Method, Report, Request};
use crate::system::control::Context;
use crate::system::files;
use crate::system::files::durable;

/// What the first rounds of a search hold. It takes more as it needs it.
const LEAST_MEMORY: u64 = 1 << 20;
const INFEASIBILITY_SECONDS: f64 = 0.001;

pub(crate) struct Bound;

impl Solver for Bound {
    fn estimate(&self, puzzle: &Puzzle, request: &Request, context: &Context) -> Result<Cost> {
        refuse_census(request)?;
        if let Some(swap) = puzzle.plain_rooks() {
            return rooks::estimate(swap, request, context);
        }
        if request.lengths_are_settled_by(infeasibilities(puzzle).answer()) {
            return Ok(Cost { core_seconds: Some(INFEASIBILITY_SECONDS), ..Cost::default() });
        }
        pieces::check_size(puzzle).map(|()| Cost { memory: LEAST_MEMORY, ..Cost::default() })
    }

    fn run(&self, puzzle: &Puzzle, request: &Request, context: &Context) -> Result<Report> {
        refuse_census(request)?;
        let started = Instant::now();
        let (claims, seconds, cut_short) = if let Some(swap) = puzzle.plain_rooks() {
            // Another search under a smaller budget would give another line.
            let granted = if request.lines == Lines::None { 0 } else { rooks::cost(swap).memory };
            let outcome = rooks::settle(swap, &Context { memory: context.memory.max(granted), ..context.clone() })?;
            (outcome.proof.claims, outcome.earlier_seconds + started.elapsed().as_secs_f64(), outcome.cut_short)
        } else {
            let mut claims = infeasibilities(puzzle);
            let (seconds, cut_short) = match pieces::check_size(puzzle) {
                _ if request.lengths_are_settled_by(claims.answer()) => (started.elapsed().as_secs_f64(), None),
                Err(error) if claims.iter().all(|claim| claim.lower_bound.is_none()) => return Err(error),
                Err(error) => (0.0, Some(error)),
                Ok(()) => pieces::settle(puzzle, request, &mut claims, context)?,
            };
            claims.replay(puzzle)?;
            (claims, seconds, cut_short)
        };

        let asked = claims.iter().filter_map(|claim| claim.upper_bound.as_ref());
        let shortest = asked
            .filter(|upper_bound| request.length_of_lines().admits(upper_bound.plies))
            .min_by_key(|upper_bound| upper_bound.plies);
        let mut report = Report::empty(puzzle, request).by(Method::Bound, claims.answer(), seconds);
        report.cut_short_by(cut_short.filter(|_| !request.lengths_are_settled_by(report.answer)));
        report.line = shortest.map(|upper_bound| upper_bound.line.clone());
        if let Some(upper_bound) = shortest.filter(|_| request.lines == Lines::All && report.unfinished.is_empty()) {
            let started = Instant::now();
            let of_rooks =
                puzzle.plain_rooks().and_then(|swap| rooks::all_lines(swap, upper_bound.plies, request, context));
            match of_rooks.unwrap_or_else(|| pieces::all_lines(puzzle, upper_bound.plies, request.effort, context)) {
                Ok(lines) => report.all_lines = Some((lines, Method::Bound)),
                Err(error) => report.cut_short_by(Some(error)),
            }
            report.seconds += started.elapsed().as_secs_f64();
        }
        report.proof = request.proof.then(|| Proof::new(puzzle.clone(), claims));
        Ok(report)
    }

    fn forget(&self, puzzle: &Puzzle, request: &Request, context: &Context) -> Result<()> {
        let files = journal_files(puzzle, context);
        // One that cannot be read is of no use either.
        let is_unfinished = |claims: Claims| !request.lengths_are_settled_by(claims.answer());
        if files.last().and_then(|path| read(path)?.ok()).is_some_and(|(_, claims)| is_unfinished(claims)) {
            return Ok(());
        }
        files.iter().try_for_each(|path| durable::remove(path))
    }
}

fn refuse_census(request: &Request) -> Result<()> {
    if request.census.is_some() {
        return Err(Error::Unsupported("the bound method skips most configurations, so it takes no census".into()));
    }
    Ok(())
}

/// What the simple reasons prove.
fn infeasibilities(puzzle: &Puzzle) -> Claims {
    let (mut claims, classes) = (Claims::empty(puzzle.rule()), piece_classes(puzzle));
    for &length in Length::under(puzzle.rule()) {
        claims[length].lower_bound =
            infeasibility::find(puzzle, &classes, length).map(|(reason, _)| LowerBound::Impossible(reason));
    }
    claims
}

/// One puzzle's journal.
pub(crate) struct SavedBound {
    /// The puzzle's title, or the file's name if it cannot be read.
    pub(crate) title: String,
    /// What is proved so far.
    pub(crate) answer: Result<Answer>,
    pub(crate) age: Option<Duration>,
}

/// The journals in a folder, by title.
pub(crate) fn saved(folder: &Path) -> Vec<SavedBound> {
    let describe = |entry: fs::DirEntry| {
        let (title, answer) = match read(&entry.path())? {
            Ok((title, claims)) => (title, Ok(claims.answer())),
            Err(error) => (entry.file_name().to_string_lossy().into_owned(), Err(error)),
        };
        Some(SavedBound { title, answer, age: entry.metadata().ok().as_ref().and_then(files::age) })
    };
    let mut journals: Vec<_> = fs::read_dir(folder).into_iter().flatten().flatten().filter_map(describe).collect();
    journals.sort_by(|a, b| a.title.cmp(&b.title));
    journals
}

/// The title and the claims in a journal. `None` if the file is none.
fn read(path: &Path) -> Option<Result<(String, Claims)>> {
    match path.extension()?.to_str()? {
        rooks::EXTENSION => rooks::read(path).transpose(),
        pieces::EXTENSION => pieces::read(path).transpose(),
        _ => None,
    }
}

/// Those of a puzzle in a named work folder, the journal last.
pub(crate) fn journal_files(puzzle: &Puzzle, context: &Context) -> Vec<PathBuf> {
    match (puzzle.plain_rooks(), &context.work_dir) {
        (None, Some(folder)) => pieces::files(puzzle, folder),
        (swap, _) => swap.and_then(|swap| rooks::path(swap, context)).into_iter().collect(),
    }
}
