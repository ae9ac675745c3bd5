//! Saves a table of distances.
//!
//! After a line that gives the version come Zstandard frames with checksums, each after its length in four
//! little-endian bytes. The first is a `Header` in JSON. The others are the entries that are searched for, in chunks.

use std::fs::File;
use std::io::{self, BufReader, Read, Write};
use std::path::PathBuf;
use std::time::Duration;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::Distances;
use super::array::{Array, CHUNK};
use crate::error::{Error, IoContext, Result, StopReason};
use crate::search::bound::file_stem;
use crate::system::control::{Cancel, Context, WORTH_SAVING, WorkLoop};
use crate::system::files::{damaged, durable};
use crate::system::storage::{SearchLock, SingleProcess, work_dir};

pub(crate) const DISTANCES_EXTENSION: &str = "plies";
const VERSION: &[u8; 21] = b"rookswap distances 1\n";
/// By default, work goes on this many times as long as a save is expected to take, but no longer than that.
const WORK_PER_SAVE: u32 = 20;
const LONGEST_UNSAVED: Duration = Duration::from_secs(300);
const BYTES_PER_CORE_SECOND: f64 = 3e8;
/// Whoever interrupts a run waits no longer for its save. The last one then stands.
const PATIENCE: Duration = Duration::from_secs(2);

#[derive(Serialize, Deserialize)]
struct Header {
    puzzle: String,
    width: usize,
    counts: Vec<u64>,
    is_complete: bool,
}

pub(super) struct Journal {
    lock: SearchLock,
    path: PathBuf,
    puzzle: String,
    searched: usize,
    /// Whether an earlier run left the file.
    is_inherited: bool,
    /// The work that the file lacks.
    unsaved: Duration,
}

impl Journal {
    /// `None` if the run keeps no checkpoints.
    pub(super) fn open(table: &Distances, context: &Context) -> Option<Self> {
        let (puzzle, searched) = (&table.index.puzzle, table.searched as usize);
        let name = format!("{}-distances", file_stem(puzzle));
        let lock = SearchLock::new(name.clone(), context, &SingleProcess)?;
        let path = lock.folder().join(format!("{name}.{DISTANCES_EXTENSION}"));
        Some(Self {
            lock,
            is_inherited: path.exists(),
            path,
            puzzle: puzzle.description(),
            searched,
            unsaved: Duration::ZERO,
        })
    }

    /// The entries in an array from `allocate`, the counts, and whether those are all. With `recompute` they are not.
    pub(super) fn load(
        &self,
        allocate: impl Fn(usize) -> Result<Array>,
        recompute: bool,
        context: &Context,
    ) -> Result<Option<(Array, Vec<u64>, bool)>> {
        if !self.lock.is_held() || !self.path.exists() {
            return Ok(None);
        }
        let is_damaged = |cause: io::Error| damaged(&self.path, format!("damaged ({cause})"));
        let load = || {
            let file = &mut BufReader::new(File::open(&self.path).on("read", &self.path)?);
            let header = read_header(file).map_err(is_damaged)?;
            if header.puzzle != self.puzzle || recompute && header.is_complete {
                return Ok(None);
            }
            let mut array = allocate(header.width)?;
            for batch in array.bytes_mut(self.searched).chunks_mut(CHUNK * WorkLoop::workers()) {
                context.stop.check()?;
                let frames = batch.chunks(CHUNK).map(|_| read_frame(file)).collect::<io::Result<Vec<_>>>();
                let unpack = |(chunk, frame): (&mut [u8], Vec<u8>)| {
                    let length = zstd::bulk::decompress_to_buffer(&frame, chunk)?;
                    if length == chunk.len() { Ok(()) } else { Err(io::Error::other("a chunk is too short")) }
                };
                frames.and_then(|all| batch.par_chunks_mut(CHUNK).zip(all).try_for_each(unpack)).map_err(is_damaged)?;
            }
            Ok(Some((array, header.counts, header.is_complete)))
        };
        load().or_else(|error| self.lock.start_afresh(error, context, &SingleProcess).map(|()| None))
    }

    /// Takes note of a level that took this long.
    pub(super) fn is_due(&mut self, took: Duration, context: &Context) -> bool {
        let seconds = self.searched as f64 / BYTES_PER_CORE_SECOND / WorkLoop::workers() as f64;
        let usual = (Duration::from_secs_f64(seconds) * WORK_PER_SAVE).clamp(WORTH_SAVING, LONGEST_UNSAVED);
        self.unsaved += took;
        self.unsaved >= context.checkpoint_every.unwrap_or(usual)
    }

    /// For a search that has ended, with this error or without. The default folder keeps only unfinished work.
    pub(super) fn close(&mut self, table: &Distances, error: Option<&Error>, context: &Context) {
        let least = if self.lock.is_default() { WORTH_SAVING / 30 } else { Duration::ZERO };
        match error {
            None if self.lock.is_default() && self.is_inherited && !table.is_complete => {}
            None if self.lock.is_default() => self.lock.clear(&SingleProcess),
            _ if self.unsaved <= least => {}
            None => self.save(table, context, &context.stop),
            Some(Error::Stopped(StopReason::Cancelled | StopReason::Signal(_))) => {
                self.save(table, context, &Cancel::new().within(Some(PATIENCE)));
            }
            Some(_) => self.save(table, context, &Cancel::new()),
        }
    }

    /// The file may be too large for the disk, and that is no reason to end the search.
    pub(super) fn save(&mut self, table: &Distances, context: &Context, stop: &Cancel) {
        match self.lock.hold(context, &SingleProcess).and_then(|()| self.write(table, context, stop)) {
            Ok(()) => context.progress.checkpointed(),
            Err(Error::Stopped(_)) => return,
            Err(error) => context.progress.warn(&format!("the distances are not saved: {error}")),
        }
        self.unsaved = Duration::ZERO;
    }

    fn write(&self, table: &Distances, context: &Context, stop: &Cancel) -> Result<()> {
        let (Distances { array, counts, is_complete, .. }, path) = (table, &self.path);
        let header = Header {
            puzzle: self.puzzle.clone(),
            width: array.width,
            counts: counts.clone(),
            is_complete: *is_complete,
        };
        let header = serde_json::to_vec(&header).map_err(io::Error::from).and_then(|header| frame(&header));
        let mut file = durable::Replacement::new(path)?.within(work_dir::room(context, 0));
        header.and_then(|header| file.write_all(&[&VERSION[..], &header].concat())).on("write", path)?;
        for batch in array.bytes(self.searched).chunks(CHUNK * WorkLoop::workers()) {
            stop.check()?;
            let frames = batch.par_chunks(CHUNK).map(frame).collect::<io::Result<Vec<_>>>().on("write", path)?;
            frames.iter().try_for_each(|frame| file.write_all(frame)).on("write", path)?;
        }
        file.commit()
    }
}

/// With its length.
fn frame(bytes: &[u8]) -> io::Result<Vec<u8>> {
    let mut compressor = zstd::bulk::Compressor::new(1)?;
    compressor.include_checksum(true)?;
    compressor.compress(bytes).map(|frame| [&(frame.len() as u32).to_le_bytes()[..], &frame].concat())
}

fn read_frame(file: &mut impl Read) -> io::Result<Vec<u8>> {
    let mut length = [0; 4];
    file.read_exact(&mut length)?;
    let mut frame = vec![0; (u32::from_le_bytes(length) as usize).min(2 * CHUNK)];
    file.read_exact(&mut frame).map(|()| frame)
}

fn read_header(file: &mut impl Read) -> io::Result<Header> {
    let (mut version, unknown) =
        ([0; VERSION.len()], || io::Error::other("it is in no format that this rookswap reads"));
    file.read_exact(&mut version)?;
    if version != *VERSION {
        return Err(unknown());
    }
    let header: Header = serde_json::from_slice(&zstd::bulk::decompress(&read_frame(file)?, CHUNK)?)?;
    if matches!(header.width, 1 | 2) && header.counts.len() < 1 << (8 * header.width) {
        Ok(header)
    } else {
        Err(unknown())
    }
}
