//! A folder with a proof for each swap.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::error::{Error, IoContext, Result};
use crate::proof::Proof;
use crate::puzzle::Swap;
use crate::system::control::Context;
use crate::system::files::{durable, text};
use crate::table::{self, Row};

/// Checking a proof may take this long, or as long as its search did. After that, making it again is likely quicker.
const LEAST_PATIENCE: Duration = Duration::from_secs(1);

#[derive(Clone, Copy)]
pub(super) struct ProofFolder<'a>(pub(super) &'a Path);

impl ProofFolder<'_> {
    fn path(self, swap: Swap) -> PathBuf {
        self.0.join(format!("{}.proof", swap.file_stem()))
    }

    fn read(self, swap: Swap) -> Option<Proof> {
        let path = Some(self.path(swap)).filter(|path| path.is_file())?;
        let text = text::read(&path, table::MAX_BYTES).ok()?;
        Proof::parse(&text, "").ok().filter(|proof| proof.swap() == swap)
    }

    /// Creates it, and fails if the proofs of these swaps could not be written.
    pub(super) fn prepare(self, swaps: &[Swap]) -> Result<()> {
        fs::create_dir_all(self.0).on("create the folder", self.0)?;
        swaps.iter().try_for_each(|&swap| durable::check_replaceable(&self.path(swap)).map(drop))?;
        if swaps.is_empty() { Ok(()) } else { durable::try_out_folder(self.0) }
    }

    /// Whether it has a proof of the settled row that was checked to its end just now.
    pub(super) fn proves(self, row: &Row, context: &Context) -> bool {
        let Some(proof) = self.read(row.swap).filter(|proof| row.answer.is_settled() && proof.answer() == row.answer)
        else {
            return false;
        };
        let search_time = row.seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
        let outcome = proof.check(&context.within(Some(search_time.unwrap_or_default().max(LEAST_PATIENCE))));
        if let (Err(error), None) = (&outcome, context.stop.reason()) {
            let cause =
                if matches!(error, Error::Stopped(_)) { "it is slow to check".to_owned() } else { error.to_string() };
            context.progress.note(&format!("{} is to be made again: {cause}", self.path(row.swap).display()));
        }
        outcome.is_ok()
    }

    /// A run that was cut short does not replace a proof that says more.
    pub(super) fn put(self, proof: &Proof) -> Result<()> {
        let answer = proof.answer();
        let is_weaker = || self.read(proof.swap()).is_some_and(|old| old.answer().intersect(answer) != Some(answer));
        if !answer.is_settled() && is_weaker() {
            return Ok(());
        }
        durable::replace(&self.path(proof.swap()), proof.to_string().as_bytes())
    }
}
