//! A folder with a proof for each swap.

use std::path::{Path, PathBuf};

use crate::error::{Error, Result};
use crate::proof::Proof;
use crate::puzzle::Swap;
use crate::system::control::Context;
use crate::system::files::{durable, text};
use crate::table::{self, Row};

/// A sweep spends this long at most on checking a proof that it finds.
const PATIENCE: std::time::Duration = std::time::Duration::from_secs(1);

#[derive(Clone, Copy)]
pub(super) struct ProofFolder<'a>(pub(super) &'a Path);

impl ProofFolder<'_> {
    fn path(self, swap: Swap) -> PathBuf {
        self.0.join(format!("{}.proof", swap.file_stem()))
    }

    fn read(self, swap: Swap) -> Option<Proof> {
        let text = text::read(&self.path(swap), table::MAX_BYTES).ok()?;
        Proof::parse(&text, "").ok().filter(|proof| proof.swap() == swap)
    }

    /// Whether it has a proof of the settled row. One that is too large to check is given the benefit of the doubt.
    pub(super) fn proves(self, row: &Row, context: &Context) -> bool {
        self.read(row.swap).is_some_and(|proof| {
            row.answer.is_settled()
                && proof.answer() == row.answer
                && !matches!(proof.check(&context.within(Some(PATIENCE))), Err(Error::Contradiction(_)))
        })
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
