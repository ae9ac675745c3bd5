//! Saves a count of lines in progress. Each solver has its own file, so that two counts stay independent.
//!
//! The file is one Zstandard frame with a checksum. After a line that gives the version come little-endian words of 64
//! bits: a hash of the puzzle, the length of the lines and the solver's encoding; the ply; and two lists, each with its
//! length. They are what is left of that ply, and what there is of the one before. An entry is a state and its number
//! of ways, each as a length and so many words.

use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use num_bigint::BigUint;
use xxhash_rust::xxh3::xxh3_64;

use super::{Layers, Ways};
use crate::error::{IoContext, Result};
use crate::puzzle::Puzzle;
use crate::search::Method;
use crate::search::bound::file_stem;
use crate::system::control::{Context, WORTH_SAVING};
use crate::system::files::{damaged, durable};
use crate::system::storage::{SearchLock, SingleProcess, work_dir};

pub(crate) const COUNT_EXTENSION: &str = "ways";
const HEADER: &[u8; 16] = b"rookswap ways 1\n";
/// By default, work goes on this many times as long as the last save took.
const WORK_PER_SAVE: u32 = 20;
/// No state or count has more words.
const MOST_WORDS: u64 = 1 << 16;

pub(super) struct CountJournal {
    lock: SearchLock,
    name: String,
    method: Method,
    key: u64,
    started: Instant,
    /// When the last save ended, and how long it took.
    last_save: (Instant, Duration),
}

impl CountJournal {
    /// `None` if the run keeps no checkpoints, or these levels have no encoding.
    pub(super) fn open<L: Layers>(levels: &L, puzzle: &Puzzle, context: &Context) -> Option<Self> {
        let ((method, encoding), name) = (levels.encoding()?, format!("{}-count", file_stem(puzzle)));
        let (lock, started) = (SearchLock::new(name.clone(), context, &SingleProcess)?, Instant::now());
        let key = xxh3_64(format!("{}\n{}\n{encoding}", puzzle.description(), levels.plies()).as_bytes());
        Some(Self { lock, name, method, key, started, last_save: (started, Duration::ZERO) })
    }

    fn path(&self, method: Method) -> PathBuf {
        self.lock.folder().join(format!("{}.{method}.{COUNT_EXTENSION}", self.name))
    }

    /// The ply and the two lists, unless nothing is saved of these lines.
    pub(super) fn load<L: Layers>(&self, context: &Context) -> Result<Option<(u32, [Ways<L>; 2])>> {
        let path = self.path(self.method);
        if !self.lock.is_held() || !path.exists() {
            return Ok(None);
        }
        let loaded = File::open(&path)
            .on("read", &path)
            .and_then(|file| read::<L>(file, self.key).map_err(|cause| damaged(&path, format!("damaged ({cause})"))));
        loaded.or_else(|error| self.lock.start_afresh(error, context, &SingleProcess).map(|()| None))
    }

    /// A stop is not worth a file if the count has only just begun.
    pub(super) fn is_due(&self, is_stopped: bool, context: &Context) -> bool {
        let (ended, took) = self.last_save;
        ended.elapsed() >= context.checkpoint_every.unwrap_or(WORTH_SAVING.max(took * WORK_PER_SAVE))
            || is_stopped && self.started.elapsed() > WORTH_SAVING / 30
    }

    /// The file may be too large for the disk, and that is no reason to end the count.
    pub(super) fn save<'a, L: Layers + 'a>(
        &mut self,
        ply: u32,
        lists: [impl ExactSizeIterator<Item = (&'a L::State, &'a BigUint)>; 2],
        context: &Context,
    ) {
        let (began, path) = (Instant::now(), self.path(self.method));
        match self
            .lock
            .hold(context, &SingleProcess)
            .and_then(|()| write::<L>((&path, work_dir::room(context, 0)), [self.key, ply.into()], lists))
        {
            Ok(()) => context.progress.checkpointed(),
            Err(error) => context.progress.warn(&format!("the count in progress is not saved: {error}")),
        }
        self.last_save = (Instant::now(), began.elapsed());
    }

    /// For a finished count. An earlier run may have left another solver's.
    pub(super) fn remove(self) {
        let paths = [Method::Bfs, Method::Bound, Method::Hashed].map(|method| self.path(method));
        paths.iter().filter(|path| self.lock.is_held() && path.exists()).for_each(|path| _ = durable::remove(path));
    }
}

fn write<'a, L: Layers + 'a>(
    (path, room): (&Path, u64),
    numbers: [u64; 2],
    lists: [impl ExactSizeIterator<Item = (&'a L::State, &'a BigUint)>; 2],
) -> Result<()> {
    let mut replacement = durable::Replacement::new(path)?.within(room);
    let write = || {
        let mut frame = zstd::Encoder::new(&mut replacement, 1)?;
        frame.include_checksum(true)?;
        let mut file = BufWriter::new(frame);
        file.write_all(HEADER)?;
        let mut put = |words: &[u64]| words.iter().try_for_each(|word| file.write_all(&word.to_le_bytes()));
        put(&numbers)?;
        for list in lists {
            put(&[list.len() as u64])?;
            for words in list.flat_map(|(state, ways)| [L::words(state), ways.to_u64_digits()]) {
                put(&[words.len() as u64]).and_then(|()| put(&words))?;
            }
        }
        file.into_inner()?.finish().map(drop)
    };
    write().on("write", path)?;
    replacement.commit()
}

fn read<L: Layers>(file: File, key: u64) -> io::Result<Option<(u32, [Ways<L>; 2])>> {
    fn word(file: &mut impl Read) -> io::Result<u64> {
        let mut bytes = [0; 8];
        file.read_exact(&mut bytes).map(|()| u64::from_le_bytes(bytes))
    }
    fn words(file: &mut impl Read) -> io::Result<Vec<u64>> {
        (0..word(file)?.min(MOST_WORDS)).map(|_| word(file)).collect()
    }
    let (file, mut header) = (&mut BufReader::new(zstd::Decoder::new(file)?), [0; HEADER.len()]);
    let malformed = || io::Error::other("it is no count of lines in a format that this rookswap reads");
    file.read_exact(&mut header)?;
    if header != *HEADER {
        return Err(malformed());
    } else if word(file)? != key {
        return Ok(None);
    }
    let (ply, mut lists) = (word(file)? as u32, <[Ways<L>; 2]>::default());
    for list in &mut lists {
        for _ in 0..word(file)? {
            let state = L::state(&words(file)?).ok_or_else(malformed)?;
            let bytes: Vec<_> = words(file)?.into_iter().flat_map(u64::to_le_bytes).collect();
            list.insert(state, BigUint::from_bytes_le(&bytes));
        }
    }
    // The checksum is compared at the end.
    if file.fill_buf()?.is_empty() { Ok(Some((ply, lists))) } else { Err(malformed()) }
}
