//! What is proved about a puzzle so far, and how far its search has got, kept in the work folder.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::budget::Budget;
use super::strata::Strata;
use super::strata_file;
use crate::error::Result;
use crate::proof::Claims;
use crate::puzzle::{Puzzle, Rule};
use crate::solvers::bound::damage::damaged;
use crate::system::control::Context;
use crate::system::files::durable;
use crate::system::files::record::Record;

pub(crate) const EXTENSION: &str = "climb";
const STRATA_EXTENSION: &str = "strata";
const DEFAULT_PACE: Duration = Duration::from_secs(60);
/// At the default pace, work goes on this many times as long as the last save took.
const WORK_PER_SAVE: u32 = 10;
/// A complete search that holds less is done again in about a second.
const WORTH_SAVING: u64 = 1 << 20;

#[derive(Serialize, Deserialize)]
struct Page {
    title: String,
    /// The whole puzzle, as text.
    puzzle: String,
    rule: String,
    seconds: f64,
    round: u32,
    /// As in a proof file.
    claims: String,
}

impl Record for Page {
    const KIND: &str = "climb";
    const VERSION: u32 = 1;
}

impl Page {
    fn claims(&self, path: &Path) -> Result<Claims> {
        let claims = self.rule.parse::<Rule>().and_then(|rule| Claims::parse(&self.claims, rule));
        claims.map_err(|error| damaged(path, error))
    }
}

pub(super) struct Logbook {
    pub(super) claims: Claims,
    pub(super) round: u32,
    title: String,
    puzzle: String,
    earlier_seconds: f64,
    started: Instant,
    path: Option<PathBuf>,
    /// A try within an effort neither reads nor replaces the complete search of a longer run.
    keeps_strata: bool,
    /// When the last save ended, and how long it took.
    last_save: (Instant, Duration),
}

impl Logbook {
    pub(super) fn open(puzzle: &Puzzle, keeps_strata: bool, context: &Context) -> Result<Self> {
        let (started, path) = (Instant::now(), path(puzzle, context));
        let mut logbook = Self {
            claims: Claims::empty(puzzle.rule()),
            round: 0,
            title: puzzle.title(),
            puzzle: text(puzzle),
            earlier_seconds: 0.0,
            started,
            path: path.clone(),
            keeps_strata,
            last_save: (started, Duration::ZERO),
        };
        if let Some(path) = &path
            && let Some(page) = Page::load(path)?
        {
            if page.puzzle != logbook.puzzle {
                return Err(damaged(path, format!("is about another puzzle, {}", page.title)));
            }
            (logbook.claims, logbook.round, logbook.earlier_seconds) = (page.claims(path)?, page.round, page.seconds);
            logbook.claims.replay(puzzle).map_err(|error| damaged(path, error))?;
            if keeps_strata {
                context.progress.note(&format!("{} bound: resuming from {}", logbook.title, logbook.claims.answer()));
            }
        }
        Ok(logbook)
    }

    /// The title and the claims of a file.
    pub(super) fn read(path: &Path) -> Result<Option<(String, Claims)>> {
        Page::load(path)?.map(|page| Ok((page.title.clone(), page.claims(path)?))).transpose()
    }

    pub(super) fn remove(puzzle: &Puzzle, context: &Context) -> Result<()> {
        let paths = path(puzzle, context).map(|path| [path.with_extension(STRATA_EXTENSION), path]);
        paths.iter().flatten().try_for_each(|path| durable::remove(path))
    }

    pub(super) fn seconds(&self) -> f64 {
        self.earlier_seconds + self.started.elapsed().as_secs_f64()
    }

    pub(super) fn save(&mut self, context: &Context) -> Result<()> {
        let Some(path) = &self.path else { return Ok(()) };
        let (title, puzzle, claims) = (self.title.clone(), self.puzzle.clone(), self.claims.to_string());
        let rule = self.claims.answer().rule().to_string();
        Page { title, puzzle, rule, seconds: self.seconds(), round: self.round, claims }.save(path)?;
        context.progress.checkpointed();
        Ok(())
    }

    /// Saves the claims alone, which costs little, so that the complete search stays due.
    pub(super) fn save_if_due(&mut self, context: &Context) -> Result<()> {
        if self.is_due(context) { self.save(context) } else { Ok(()) }
    }

    fn is_due(&self, context: &Context) -> bool {
        let (ended, took) = self.last_save;
        ended.elapsed() >= context.checkpoint_every.unwrap_or(DEFAULT_PACE.max(took * WORK_PER_SAVE))
    }

    fn strata_path(&self) -> Option<PathBuf> {
        self.path.as_ref().filter(|_| self.keeps_strata).map(|path| path.with_extension(STRATA_EXTENSION))
    }

    /// The file may be too large for the disk, and that is no reason to end the search.
    pub(super) fn save_strata<const N: usize>(&self, strata: &Strata<N>, context: &Context) {
        let is_worth_it = strata.bytes() >= WORTH_SAVING || context.checkpoint_every.is_some();
        if let Some(path) = self.strata_path().filter(|_| is_worth_it)
            && let Err(error) = strata_file::save(strata, xxh3_64(self.puzzle.as_bytes()), &path)
        {
            context.progress.warn(&format!("{} bound: the search in progress is not saved: {error}", self.title));
        }
    }

    pub(super) fn save_strata_if_due<const N: usize>(&mut self, strata: &Strata<N>, context: &Context) -> Result<()> {
        if self.is_due(context) {
            let started = Instant::now();
            self.save_strata(strata, context);
            self.save(context)?;
            self.last_save = (Instant::now(), started.elapsed());
        }
        Ok(())
    }

    /// Takes `fresh` as far as the saved search got, if that was for the same length.
    pub(super) fn load_strata<const N: usize>(&self, mut fresh: Strata<N>, budget: &Budget) -> Result<Strata<N>> {
        if let Some(path) = self.strata_path() {
            strata_file::load(&mut fresh, xxh3_64(self.puzzle.as_bytes()), &path, budget)?;
        }
        Ok(fresh)
    }

    /// Removes a finished search, once its outcome is safe.
    pub(super) fn drop_strata(&mut self, context: &Context) -> Result<()> {
        let Some(path) = self.strata_path().filter(|path| path.exists()) else { return Ok(()) };
        self.save(context)?;
        durable::remove(&path)
    }
}

fn text(puzzle: &Puzzle) -> String {
    let pieces: Vec<String> =
        puzzle.start().sorted_pieces().iter().map(|piece| format!("{} {}", piece.side, piece.kind)).collect();
    let labels: String = puzzle.start().sorted_pieces().iter().map(|piece| piece.letter()).collect();
    format!(
        "{}\nto\n{}\n{}, safe {}\n{labels}: {}",
        puzzle.start(),
        puzzle.goal(),
        puzzle.rule(),
        puzzle.is_safe(),
        pieces.join(", ")
    )
}

fn path(puzzle: &Puzzle, context: &Context) -> Option<PathBuf> {
    let by_hash = || format!("{}-{}-{:016x}", puzzle.board(), puzzle.rule(), xxh3_64(text(puzzle).as_bytes()));
    let stem = || puzzle.swap().map_or_else(by_hash, |swap| swap.file_stem());
    context.work_dir.as_ref().map(|folder| folder.join(format!("{}.{EXTENSION}", stem())))
}
