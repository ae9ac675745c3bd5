//! What is proved about a board so far, kept in the work folder after every step.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::Instant;

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::proof::{Claim, Proof};
use crate::puzzle::{Board, RookSwap, Rule};
use crate::system::control::Context;
use crate::system::files::durable;
use crate::system::files::record::Record;

#[derive(Serialize, Deserialize)]
struct Saved {
    seconds: f64,
    /// The text of a proof file.
    proof: String,
}

impl Record for Saved {
    const KIND: &str = "bound";
    const VERSION: u32 = 1;
}

pub(super) struct Journal {
    pub(super) earlier_seconds: f64,
    started: Instant,
    path: Option<PathBuf>,
    proof: Mutex<Proof>,
}

impl Journal {
    pub(super) fn open(board: Board, rule: Rule, ctx: &Context) -> Result<Self> {
        let path = path(board, rule, ctx);
        let earlier = path.as_deref().map(|path| load(path, board, rule)).transpose()?.flatten();
        if let Some((proof, _)) = &earlier {
            ctx.progress.note(&format!("{board} {rule} bound: resuming from {}", proof.answer()));
        }
        let (proof, earlier_seconds) = earlier.unwrap_or((Proof::empty(RookSwap::new(board, rule)?.swap()), 0.0));
        Ok(Self { earlier_seconds, started: Instant::now(), path, proof: Mutex::new(proof) })
    }

    pub(super) fn remove(board: Board, rule: Rule, ctx: &Context) -> Result<()> {
        path(board, rule, ctx).map_or(Ok(()), |path| durable::remove(&path))
    }

    pub(super) fn proof(&self) -> Proof {
        self.proof.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// Replaces what is known about the claim's length.
    pub(super) fn enter(&self, claim: &Claim, ctx: &Context) -> Result<()> {
        // Held while saving, so that an older state never replaces a newer one.
        let mut proof = self.proof.lock().unwrap_or_else(PoisonError::into_inner);
        let previous = std::mem::replace(proof.claim_mut(claim.length), claim.clone());
        if let Some(path) = self.path.as_ref().filter(|_| previous != *claim) {
            let seconds = self.earlier_seconds + self.started.elapsed().as_secs_f64();
            Saved { seconds, proof: proof.to_string() }.save(path)?;
            ctx.progress.checkpointed();
        }
        Ok(())
    }
}

fn path(board: Board, rule: Rule, ctx: &Context) -> Option<PathBuf> {
    ctx.work_dir.as_ref().map(|folder| folder.join(format!("{board}-{rule}.bound")))
}

fn load(path: &Path, board: Board, rule: Rule) -> Result<Option<(Proof, f64)>> {
    let Some(saved) = Saved::load(path)? else { return Ok(None) };
    let damaged = |reason: String| Error::damaged(path, reason + "; remove it to do that work again");
    let proof = Proof::parse(&saved.proof, "its proof").map_err(|error| damaged(error.to_string()))?;
    if (proof.board(), proof.rule()) != (board, rule) {
        return Err(damaged(format!("is about {} {}", proof.board(), proof.rule())));
    }
    proof.check_all_but_exhaustion().map_err(|error| damaged(error.to_string()))?;
    Ok(Some((proof, saved.seconds)))
}
