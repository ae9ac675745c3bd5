//! What is proved about a board so far, kept in the work folder after every step.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::Instant;

use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::proof::{Claim, Claims, Proof};
use crate::puzzle::RookSwap;
use crate::system::control::Context;
use crate::system::files::damaged;
use crate::system::files::record::Record;

pub(crate) const EXTENSION: &str = "bound";

#[derive(Serialize, Deserialize)]
struct SavedProof {
    seconds: f64,
    /// The text of a proof file.
    proof: String,
}

impl Record for SavedProof {
    const KIND: &str = "bound";
    const VERSION: u32 = 1;
}

pub(super) struct RookJournal {
    pub(super) earlier_seconds: f64,
    started: Instant,
    path: Option<PathBuf>,
    proof: Mutex<Proof>,
}

impl RookJournal {
    pub(super) fn open(rooks: RookSwap, ctx: &Context) -> Result<Self> {
        let (swap, path) = (rooks.swap(), path(rooks, ctx));
        let mut journal = (Proof::empty(swap), 0.0);
        if let Some(path) = &path
            && let Some((proof, seconds)) = load(path)?
        {
            if proof.swap() != swap {
                return Err(damaged(path, format!("is about {}", proof.swap())));
            }
            proof.check_all_but_exhaustion().map_err(|error| damaged(path, error))?;
            ctx.progress.note(&format!("{swap} bound: resuming from {}", proof.answer()));
            journal = (proof, seconds);
        }
        Ok(Self { earlier_seconds: journal.1, started: Instant::now(), path, proof: Mutex::new(journal.0) })
    }

    pub(super) fn proof(&self) -> Proof {
        self.proof.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// Replaces what is known about the claim's length.
    pub(super) fn enter(&self, claim: &Claim, ctx: &Context) -> Result<()> {
        // Held while saving, so that an older state never replaces a newer one.
        let mut proof = self.proof.lock().unwrap_or_else(PoisonError::into_inner);
        let previous = std::mem::replace(&mut proof.claims[claim.length], claim.clone());
        if let Some(path) = self.path.as_ref().filter(|_| previous != *claim) {
            let seconds = self.earlier_seconds + self.started.elapsed().as_secs_f64();
            SavedProof { seconds, proof: proof.to_string() }.save(path)?;
            ctx.progress.checkpointed();
        }
        Ok(())
    }
}

/// The title and the claims in a journal.
pub(crate) fn read(path: &Path) -> Result<Option<(String, Claims)>> {
    Ok(load(path)?.map(|(proof, _)| (proof.swap().to_string(), proof.claims)))
}

pub(crate) fn path(rooks: RookSwap, ctx: &Context) -> Option<PathBuf> {
    ctx.work_dir.as_ref().map(|folder| folder.join(format!("{}.{EXTENSION}", rooks.swap().file_stem())))
}

fn load(path: &Path) -> Result<Option<(Proof, f64)>> {
    let Some(saved) = SavedProof::load(path)? else { return Ok(None) };
    let proof = Proof::parse(&saved.proof, "its proof").map_err(|error| damaged(path, error))?;
    Ok(Some((proof, saved.seconds)))
}
