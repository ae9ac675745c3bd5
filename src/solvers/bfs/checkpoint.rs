//! The checkpoint protocol.
//!
//! 1. Every process writes its share of the last finished array to the slot that the manifest does not name, and
//!    syncs it.
//! 2. The leader replaces the manifest atomically, to name that slot.
//!
//! So at every moment the manifest names a whole, synced array. A finished search leaves a manifest with no array,
//! from which the same question is answered again at once.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use std::{fs, io};

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::plan::Plan;
use super::shape::Cut;
use super::tally::{Purpose, Tally};
use super::wave::Wave;
use crate::error::{Error, Result};
use crate::puzzle::Puzzle;
use crate::system::control::{Context, Producer};
use crate::system::files::record::Record;
use crate::system::files::{self, durable};
use crate::system::platform;
use crate::system::storage::Team;
use crate::system::storage::snapshot::{Slots, Snapshot};

const EXTENSION: &str = "checkpoint";

/// A slow disk, assumed until a checkpoint has been timed.
const ASSUMED_BYTES_PER_SECOND: f64 = 300e6;
/// By default a search works this many times as long as it saves.
const WORK_PER_SAVE: u32 = 20;
const SHORTEST_DEFAULT_INTERVAL: Duration = Duration::from_secs(10);
/// A checkpoint that is quicker than this is still written once the run has been told to stop.
const GRACE: Duration = Duration::from_secs(3);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Searched {
    start: String,
    goal: String,
    rule: String,
    safe: bool,
    question: Purpose,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Manifest {
    subject: Searched,
    pub(super) tally: Tally,
    /// Wall time of all runs so far.
    pub(super) seconds: f64,
    pub(super) producer: Producer,
    /// `None` once the question is answered.
    pub(super) array: Option<(Cut, Snapshot)>,
}

impl Record for Manifest {
    const KIND: &str = "checkpoint";
    /// Covers the layout of the array too.
    const VERSION: u32 = 1;
}

/// What a manifest says, for people.
pub(crate) struct SavedSearch {
    pub(crate) name: String,
    pub(crate) ply: u32,
    pub(crate) finished: bool,
    pub(crate) age: Option<Duration>,
}

/// The searches that have a manifest in a folder, by name.
pub(crate) fn saved_searches(folder: &Path) -> io::Result<Vec<Result<SavedSearch>>> {
    let mut paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    paths.retain(|path| path.extension().is_some_and(|extension| extension == EXTENSION));
    paths.sort();
    let describe = |path: &Path, manifest: Manifest| SavedSearch {
        name: path.file_stem().unwrap_or_default().to_string_lossy().replace('-', " "),
        ply: manifest.tally.ply(),
        finished: manifest.array.is_none(),
        age: fs::metadata(path).ok().as_ref().and_then(files::age),
    };
    let read = |path: &PathBuf| Some(Manifest::load(path).transpose()?.map(|manifest| describe(path, manifest)));
    Ok(paths.iter().filter_map(read).collect())
}

pub(super) struct Checkpoints<'a> {
    path: PathBuf,
    slots: Slots<'a>,
    subject: Searched,
    /// What the manifest on disk says.
    pub(super) saved: Option<Manifest>,
    saved_at: Instant,
    time_to_save: Duration,
}

impl<'a> Checkpoints<'a> {
    /// `suffix` sets a search apart from another of the same puzzle and purpose.
    pub(super) fn open(
        folder: &'a Path,
        puzzle: &Puzzle,
        question: Purpose,
        suffix: &str,
        team: &'a dyn Team,
    ) -> Result<Self> {
        let (start, goal, rule) = (puzzle.start().to_string(), puzzle.goal().to_string(), puzzle.rule().to_string());
        let asked = format!("{question:?}{suffix}").to_lowercase();
        let hash = xxh3_64(format!("{start}\n{goal}\n{}", puzzle.is_safe()).as_bytes());
        let by_hash = format!("{}-{rule}-{asked}-{hash:016x}", puzzle.board());
        let path_of = |name: &str| folder.join(format!("{name}.{EXTENSION}"));
        // A swap that was begun from a puzzle file may have been saved under its hash.
        let name = puzzle
            .swap()
            .filter(|_| !path_of(&by_hash).exists())
            .map_or(by_hash, |swap| format!("{}-{asked}", swap.file_stem()));
        let path = path_of(&name);
        let subject = Searched { start, goal, rule, safe: puzzle.is_safe(), question };
        let mut saved = Manifest::load(&path)?;
        saved.iter_mut().for_each(|manifest| manifest.tally.watches_goal |= question == Purpose::Shortest);
        if saved.as_ref().is_some_and(|manifest| manifest.subject != subject) {
            return Err(Error::damaged(&path, "is the checkpoint of another puzzle; move it away"));
        }
        // Nobody may replace the manifest while another process has yet to read it.
        team.wait();
        let slots = Slots { folder, name, team };
        Ok(Self { path, slots, subject, saved, saved_at: Instant::now(), time_to_save: Duration::ZERO })
    }

    fn snapshot(&self) -> Option<&Snapshot> {
        self.saved.as_ref()?.array.as_ref().map(|(_, snapshot)| snapshot)
    }

    pub(super) fn check_space(&self, plan: &Plan) -> Result<()> {
        let room = platform::free_space(self.slots.folder).map_or(u64::MAX, |free| free + self.slots.bytes_on_disk());
        let room = self.slots.team.collect(room).into_iter().min().unwrap_or(0);
        if plan.cost.disk > room {
            return Err(Error::no_space(plan.cost.disk, self.slots.folder, room));
        }
        Ok(())
    }

    /// Reserves the slots, and starts the search from the saved array if there is one.
    pub(super) fn start(&mut self, wave: &mut Wave, plan: &Plan) -> Result<()> {
        let seconds = plan.array_bytes as f64 / self.slots.team.size() as f64 / ASSUMED_BYTES_PER_SECOND;
        self.time_to_save = Duration::from_secs_f64(seconds);
        // The last run may have died between renaming the manifest and syncing its name.
        durable::sync_folder_of(&self.path)?;
        self.slots.reserve(wave.tables.buckets.span(&wave.store.own()).len(), self.snapshot())?;
        let Some(Manifest { tally, array: Some((_, snapshot)), .. }) = &self.saved else { return wave.begin() };
        let advice = format!("remove {} to start this search afresh", self.path.display());
        match wave.resume(tally.clone(), &self.slots, snapshot) {
            Ok(true) => Ok(()),
            Ok(false) => {
                Err(Error::damaged(&self.path, "its counts do not match its array; remove it to start afresh"))
            }
            Err(Error::Damaged { path, reason }) => Err(Error::damaged(&path, format!("{reason}; {advice}"))),
            Err(error) => Err(error),
        }
    }

    /// Whether to save now, after a level that took `level`.
    pub(super) fn is_due(&self, context: &Context, level: Duration) -> bool {
        let interval =
            context.checkpoint_every.unwrap_or((self.time_to_save * WORK_PER_SAVE).max(SHORTEST_DEFAULT_INTERVAL));
        // A slow checkpoint cannot wait for the time limit, and the next level can take four times as long.
        let last_chance = context.stop.time_left().is_some_and(|left| left < 4 * level + self.time_to_save);
        let [due] =
            self.slots.team.any([self.saved_at.elapsed() >= interval || last_chance && self.time_to_save > GRACE]);
        due
    }

    /// Saves the last finished level, unless the run is stopping and that would take long.
    pub(super) fn save(&mut self, wave: &mut Wave, context: &Context, seconds: f64) -> Result<()> {
        if self.saved.as_ref().map_or(0, |saved| saved.tally.ply()) == wave.tally.ply() {
            return Ok(());
        }
        let (started, array) = (Instant::now(), wave.array());
        let go_on = || context.stop.reason().is_none() || self.time_to_save.max(started.elapsed()) <= GRACE;
        if let Some(snapshot) = self.slots.save(wave.store.as_mut(), array, self.snapshot(), &go_on)? {
            self.commit(&wave.tally, seconds, Some((wave.tables.layout.shape.cut, snapshot)))?;
            (self.saved_at, self.time_to_save) = (Instant::now(), started.elapsed());
            context.progress.checkpointed();
        }
        Ok(())
    }

    fn commit(&mut self, tally: &Tally, seconds: f64, array: Option<(Cut, Snapshot)>) -> Result<()> {
        let producer = Producer::this_run(self.slots.team.size());
        let manifest = Manifest { subject: self.subject.clone(), tally: tally.clone(), seconds, producer, array };
        if self.slots.team.is_leader() {
            manifest.save(&self.path)?;
        }
        // Nobody may write over the old slot while the manifest still names it.
        self.slots.team.wait();
        self.saved = Some(manifest);
        Ok(())
    }

    /// Keeps the answer and removes the arrays. A census that ends early and has a checkpoint keeps one, for a longer one.
    pub(super) fn finish(&mut self, wave: &mut Wave, context: &Context, seconds: f64) -> Result<()> {
        match (wave.could_go_on(), self.snapshot()) {
            (true, Some(_)) => return self.save(wave, context, seconds),
            (true, None) => {}
            (false, _) => self.commit(&wave.tally, seconds, None)?,
        }
        self.release()
    }

    /// Removes all that was saved.
    pub(super) fn discard(self) -> Result<()> {
        durable::remove(&self.path)?;
        self.release()
    }

    /// Gives back the space of the slots, unless a checkpoint is in one.
    pub(super) fn release(&self) -> Result<()> {
        // After a failed commit it is the file, not `saved`, that knows.
        if self.slots.team.is_leader() && Manifest::load(&self.path)?.is_none_or(|manifest| manifest.array.is_none()) {
            durable::sync_folder_of(&self.path)?;
            self.slots.remove()?;
        }
        Ok(())
    }

    /// Removes the manifest of a finished search.
    pub(super) fn forget_answer(&self) -> Result<()> {
        if self.slots.team.is_leader() && self.saved.is_some() && self.snapshot().is_none() {
            self.release()?;
            durable::remove(&self.path)?;
        }
        self.slots.team.wait();
        Ok(())
    }
}
