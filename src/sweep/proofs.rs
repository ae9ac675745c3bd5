//! A folder with a proof for each puzzle.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::builder::Sweep;
use super::queue::Job;
use crate::error::{Error, IoContext, Result};
use crate::proof::Proof;
use crate::puzzle::Puzzle;
use crate::system::control::Context;
use crate::system::files::{durable, text};
use crate::table::{self, Row};

/// Checking a proof may take this long, or as long as its search did. After that, making it again is likely quicker.
const LEAST_PATIENCE: Duration = Duration::from_secs(1);

/// Of a puzzle's name, so many letters go into that of its proof.
const MOST_LETTERS: usize = 48;

fn path(folder: &Path, puzzle: &Puzzle) -> PathBuf {
    let by_fingerprint = || {
        let harmless = |letter: char| if letter.is_alphanumeric() || letter == '-' { letter } else { '_' };
        let name: String = puzzle.name().unwrap_or("puzzle").chars().take(MOST_LETTERS).map(harmless).collect();
        format!("{name}-p{:016x}", puzzle.fingerprint()).trim_start_matches('-').to_owned()
    };
    folder.join(puzzle.swap().map_or_else(by_fingerprint, |swap| swap.file_stem()) + ".proof")
}

/// With whether its checksum shows it to be unchanged.
fn read(folder: &Path, puzzle: &Puzzle) -> Option<(Proof, bool)> {
    let path = Some(path(folder, puzzle)).filter(|path| path.is_file())?;
    let text = text::read(&path, table::MAX_BYTES).ok()?;
    let proof = Proof::parse(&text, "").ok().filter(|proof| proof.puzzle().fingerprint() == puzzle.fingerprint())?;
    let is_unchanged = proof.checksum_line().is_some_and(|line| text.lines().any(|it| it == line));
    Some((proof, is_unchanged))
}

impl Sweep {
    /// Creates the folder, and fails if the proofs of these jobs could not be written.
    pub(super) fn prepare_proofs<'a>(&self, jobs: impl Iterator<Item = &'a Job>) -> Result<()> {
        let puzzles: Vec<_> = jobs.filter(|job| job.request.proof).map(Job::puzzle).collect();
        self.proofs.iter().try_for_each(|folder| Proof::prepare_folder(folder, &puzzles))
    }

    /// Whether the folder has a proof of the settled row that is as a search left it, or was checked to its end just now.
    pub(super) fn has_proof_of(&self, puzzle: &Puzzle, row: &Row, context: &Context) -> bool {
        let Some(folder) = self.proofs.as_ref().filter(|_| row.answer.is_settled()) else { return false };
        let Some((proof, is_unchanged)) = read(folder, puzzle).filter(|it| it.0.answer() == row.answer) else {
            return false;
        };
        if is_unchanged {
            return true;
        }
        let search_time = row.seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
        let outcome = proof.check(&context.within(Some(search_time.unwrap_or_default().max(LEAST_PATIENCE))));
        if let (Err(error), None) = (&outcome, context.stop.reason()) {
            let cause =
                if matches!(error, Error::Stopped(_)) { "it is slow to check".to_owned() } else { error.to_string() };
            context.progress.note(&format!("{} is to be made again: {cause}", path(folder, puzzle).display()));
        }
        outcome.is_ok()
    }
}

impl Proof {
    /// Creates a folder for the proofs of these puzzles, so that a bad path costs no search.
    ///
    /// # Errors
    /// If they could not be written there.
    pub fn prepare_folder(folder: &Path, puzzles: &[&Puzzle]) -> Result<()> {
        fs::create_dir_all(folder).on("create the folder", folder)?;
        puzzles.iter().try_for_each(|puzzle| durable::check_replaceable(&path(folder, puzzle)).map(drop))?;
        if puzzles.is_empty() { Ok(()) } else { durable::try_out_folder(folder) }
    }

    /// Writes it to a folder, as `8x8-alternating.proof` for a swap, and otherwise under its name and fingerprint.
    /// One that was cut short does not replace one that says more.
    ///
    /// # Errors
    /// If it cannot be written.
    pub fn save_in(&self, folder: &Path) -> Result<()> {
        let answer = self.answer();
        if !answer.is_settled()
            && read(folder, self.puzzle()).is_some_and(|(old, _)| old.answer().intersect(answer) != Some(answer))
        {
            return Ok(());
        }
        let checksum = self.checksum_line().map(|line| line + "\n").unwrap_or_default();
        durable::replace(&path(folder, self.puzzle()), format!("{self}{checksum}").as_bytes())
    }
}
