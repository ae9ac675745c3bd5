//! The checkpoint protocol.
//!
//! 1. Every process writes and syncs its share of the field, and leaves alone all that the manifest names.
//! 2. The leader replaces the manifest atomically.
//! 3. What only the old manifest named is let go.
//!
//! So at every moment the manifest names whole, synced files. A finished search leaves a manifest with no array,
//! from which the same question is answered again at once.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use std::{fs, io};

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::stored::Arrays;
use super::tally::{Purpose, Tally};
use super::wave::Wave;
use crate::error::{Error, Result};
use crate::puzzle::Puzzle;
use crate::system::control::{Context, Producer, Stop};
use crate::system::files::record::Record;
use crate::system::files::{self, durable};
use crate::system::storage::{Stem, Team};

const EXTENSION: &str = "checkpoint";

/// A slow disk, assumed until a checkpoint has been timed.
const ASSUMED_BYTES_PER_SECOND: f64 = 300e6;
/// By default a search works this many times as long as it saves.
const WORK_PER_SAVE: u32 = 20;
const SHORTEST_DEFAULT_INTERVAL: Duration = Duration::from_secs(10);
/// A kill costs no more work than this.
const LONGEST_DEFAULT_INTERVAL: Duration = Duration::from_secs(300);
/// A checkpoint that is quicker than this may run past the time limit.
const GRACE: Duration = Duration::from_secs(1);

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
    #[serde(flatten)]
    pub(super) arrays: Arrays,
}

impl Record for Manifest {
    const KIND: &str = "checkpoint";
    /// Covers the layout of the arrays too.
    const VERSION: u32 = 2;

    fn version(&self) -> u32 {
        if self.arrays.tiles.is_some() { 2 } else { 1 }
    }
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
        finished: manifest.arrays.are_gone(),
        age: fs::metadata(path).ok().as_ref().and_then(files::age),
    };
    let read = |path: &PathBuf| Some(Manifest::load(path).transpose()?.map(|manifest| describe(path, manifest)));
    Ok(paths.iter().filter_map(read).collect())
}

pub(super) struct Checkpoints<'a> {
    path: PathBuf,
    pub(super) stem: Stem,
    team: &'a dyn Team,
    subject: Searched,
    /// What the manifest on disk says.
    pub(super) saved: Option<Manifest>,
    saved_at: Instant,
    /// How much of the time limit may be set aside for the last save.
    most_reserve: Duration,
    bytes_per_second: f64,
    last_save: Duration,
}

impl<'a> Checkpoints<'a> {
    /// `suffix` sets a search apart from another of the same puzzle and purpose.
    pub(super) fn open(
        folder: &Path,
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
        let stem = Stem { folder: folder.to_owned(), name };
        let (saved_at, most_reserve, bytes_per_second) = (Instant::now(), Duration::ZERO, ASSUMED_BYTES_PER_SECOND);
        Ok(Self {
            path,
            stem,
            team,
            subject,
            saved,
            saved_at,
            most_reserve,
            bytes_per_second,
            last_save: Duration::ZERO,
        })
    }

    fn has_arrays(&self) -> bool {
        self.saved.as_ref().is_some_and(|saved| !saved.arrays.are_gone())
    }

    /// For before any file is touched.
    pub(super) fn start(&mut self, context: &Context) -> Result<()> {
        // Every run keeps half its time for the search, so that it gets further than the last.
        self.most_reserve = context.stop.time_left().unwrap_or_default() / 2;
        // The last run may have died between renaming the manifest and syncing its name.
        durable::sync_folder_of(&self.path)
    }

    /// Says what can be done about damage.
    pub(super) fn advise(&self, error: Error) -> Error {
        let Error::Damaged { path, reason } = error else { return error };
        Error::damaged(&path, format!("{reason}; remove {} to start this search afresh", self.path.display()))
    }

    pub(super) fn inconsistent(&self) -> Error {
        Error::damaged(&self.path, "its counts do not match its array")
    }

    fn time_to_save(&self, wave: &Wave) -> Duration {
        Duration::from_secs_f64(wave.field.unsaved_bytes().unwrap_or(0) as f64 / self.bytes_per_second)
    }

    /// When the next checkpoint is due, unless there is more to save by then.
    pub(super) fn due_at(&self, wave: &Wave, context: &Context) -> Option<Instant> {
        let default = || {
            (self.time_to_save(wave).max(self.last_save) * WORK_PER_SAVE)
                .clamp(SHORTEST_DEFAULT_INTERVAL, LONGEST_DEFAULT_INTERVAL)
        };
        self.saved_at.checked_add(context.checkpoint_every.unwrap_or_else(default))
    }

    /// Whether that time has come in any process.
    pub(super) fn is_due(&self, wave: &Wave, context: &Context) -> bool {
        let [is_due] = self.team.any([self.due_at(wave, context).is_some_and(|time| Instant::now() >= time)]);
        is_due
    }

    /// The run's stop, with its time limit brought forward by what a slow save takes.
    pub(super) fn stop(&self, wave: &Wave, context: &Context) -> Stop {
        let reserve = self.time_to_save(wave).saturating_sub(GRACE).min(self.most_reserve);
        context.stop.within(context.stop.time_left().map(|left| left.saturating_sub(reserve)))
    }

    /// Saves all that is done, however long that takes: a kill meanwhile leaves the last checkpoint.
    pub(super) fn save(&mut self, wave: &mut Wave, context: &Context, seconds: f64) -> Result<()> {
        let (started, Some(bytes)) = (Instant::now(), wave.field.unsaved_bytes()) else { return Ok(()) };
        let (arrays, had_blocks) =
            (wave.field.save()?, self.saved.as_ref().is_some_and(|saved| saved.arrays.blocks.is_some()));
        let drops_blocks = had_blocks && arrays.blocks.is_none();
        self.commit(&wave.tally, seconds, arrays)?;
        wave.field.settle()?;
        if drops_blocks && self.team.is_leader() {
            self.stem.remove_bits()?;
        }
        // A small save says little about the disk.
        if started.elapsed() > GRACE {
            self.bytes_per_second = (bytes as f64 / started.elapsed().as_secs_f64()).max(1e6);
        }
        (self.saved_at, self.last_save) = (Instant::now(), started.elapsed());
        context.progress.checkpointed();
        Ok(())
    }

    fn commit(&mut self, tally: &Tally, seconds: f64, arrays: Arrays) -> Result<()> {
        let producer = Producer::this_run(self.team.size());
        let manifest = Manifest { subject: self.subject.clone(), tally: tally.clone(), seconds, producer, arrays };
        if self.team.is_leader() {
            manifest.save(&self.path)?;
        }
        // Nobody may touch the old files while the manifest still names them.
        self.team.wait();
        self.saved = Some(manifest);
        Ok(())
    }

    /// Keeps the answer and removes the arrays. A census that ends early and has a checkpoint keeps one, for a longer one.
    pub(super) fn finish(&mut self, wave: &mut Wave, context: &Context, seconds: f64) -> Result<()> {
        match (wave.could_go_on(), self.has_arrays()) {
            (true, true) => return self.save(wave, context, seconds),
            (true, false) => self.team.wait(),
            (false, _) => self.commit(&wave.tally, seconds, Arrays::default())?,
        }
        self.release()
    }

    /// Removes all that was saved.
    pub(super) fn discard(self) -> Result<()> {
        durable::remove(&self.path)?;
        self.release()
    }

    /// Gives back the space of the search's files, unless a checkpoint is in them.
    pub(super) fn release(&self) -> Result<()> {
        // After a failed commit it is the file, not `saved`, that knows.
        if self.team.is_leader() && Manifest::load(&self.path)?.is_none_or(|manifest| manifest.arrays.are_gone()) {
            durable::sync_folder_of(&self.path)?;
            self.stem.remove_bits()?;
            self.stem.remove_tiles(&[])?;
        }
        Ok(())
    }

    /// Removes the manifest of a finished search.
    pub(super) fn forget_answer(&self) -> Result<()> {
        if self.team.is_leader() && self.saved.is_some() && !self.has_arrays() {
            self.release()?;
            durable::remove(&self.path)?;
        }
        self.team.wait();
        Ok(())
    }
}
