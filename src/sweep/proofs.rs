//! A folder with a proof for each swap.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::builder::Sweep;
use super::queue::Job;
use crate::error::{Error, IoContext, Result};
use crate::proof::Proof;
use crate::puzzle::Swap;
use crate::system::control::Context;
use crate::system::files::{durable, text};
use crate::table::{self, Row};

/// Checking a proof may take this long, or as long as its search did. After that, making it again is likely quicker.
const LEAST_PATIENCE: Duration = Duration::from_secs(1);

fn path(folder: &Path, swap: Swap) -> PathBuf {
    folder.join(format!("{}.proof", swap.file_stem()))
}

fn read(folder: &Path, swap: Swap) -> Option<Proof> {
    let path = Some(path(folder, swap)).filter(|path| path.is_file())?;
    let text = text::read(&path, table::MAX_BYTES).ok()?;
    Proof::parse(&text, "").ok().filter(|proof| proof.swap() == swap)
}

impl Sweep {
    /// Creates the folder, and fails if the proofs of these jobs could not be written.
    pub(super) fn prepare_proofs<'a>(&self, jobs: impl Iterator<Item = &'a Job>) -> Result<()> {
        let swaps: Vec<_> = jobs.filter(|job| job.request.proof).filter_map(|job| job.puzzle().swap()).collect();
        self.proofs.iter().try_for_each(|folder| Proof::prepare_folder(folder, &swaps))
    }

    /// Whether the folder has a proof of the settled row that was checked to its end just now.
    pub(super) fn has_proof_of(&self, row: &Row, context: &Context) -> bool {
        let Some(folder) = self.proofs.as_ref().filter(|_| row.answer.is_settled()) else { return false };
        let Some(proof) = read(folder, row.swap).filter(|proof| proof.answer() == row.answer) else { return false };
        let search_time = row.seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
        let outcome = proof.check(&context.within(Some(search_time.unwrap_or_default().max(LEAST_PATIENCE))));
        if let (Err(error), None) = (&outcome, context.stop.reason()) {
            let cause =
                if matches!(error, Error::Stopped(_)) { "it is slow to check".to_owned() } else { error.to_string() };
            context.progress.note(&format!("{} is to be made again: {cause}", path(folder, row.swap).display()));
        }
        outcome.is_ok()
    }
}

impl Proof {
    /// Creates a folder for the proofs of these swaps, so that a bad path costs no search.
    ///
    /// # Errors
    /// If they could not be written there.
    pub fn prepare_folder(folder: &Path, swaps: &[Swap]) -> Result<()> {
        fs::create_dir_all(folder).on("create the folder", folder)?;
        swaps.iter().try_for_each(|&swap| durable::check_replaceable(&path(folder, swap)).map(drop))?;
        if swaps.is_empty() { Ok(()) } else { durable::try_out_folder(folder) }
    }

    /// Writes it to a folder, as in `8x8-alternating.proof`. One that was cut short does not replace one that says more.
    ///
    /// # Errors
    /// If it cannot be written.
    pub fn save_in(&self, folder: &Path) -> Result<()> {
        let answer = self.answer();
        if !answer.is_settled()
            && read(folder, self.swap()).is_some_and(|old| old.answer().intersect(answer) != Some(answer))
        {
            return Ok(());
        }
        durable::replace(&path(folder, self.swap()), self.to_string().as_bytes())
    }
}
