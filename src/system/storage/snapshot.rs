//! A copy of one array on disk, in one checksummed part for each process.
//!
//! There are two slots, written in turn and in place, so their space can be reserved before the work starts and a
//! failed write harms only the slot that nothing refers to.

use std::fs::{self, File};
use std::io::{self, Read};
use std::ops::Range;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;

use super::{Buckets, Store, Team, WORD_BYTES};
use crate::error::{Error, IoContext, Result};
use crate::system::files::durable::{self, Overwrite};

const _: () = assert!(cfg!(target_endian = "little"), "snapshots hold little-endian words");

const SLOTS: [char; 2] = ['a', 'b'];

/// Where a saved array is, and how to tell that it is whole.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Snapshot {
    slot: char,
    /// In the array's order.
    parts: Vec<SavedPart>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct SavedPart {
    words: u64,
    xxh3: u64,
}

/// The snapshot files of one search: `NAME.SLOT.PROCESS.bits`.
pub(crate) struct Slots<'a> {
    pub(crate) folder: &'a Path,
    pub(crate) name: String,
    pub(crate) team: &'a dyn Team,
}

impl Slots<'_> {
    fn path(&self, slot: char, process: usize) -> PathBuf {
        self.folder.join(format!("{}.{slot}.{process}.bits", self.name))
    }

    /// Every snapshot file of this search, whichever run left it.
    fn files(&self) -> impl Iterator<Item = PathBuf> {
        let entries = fs::read_dir(self.folder).into_iter().flatten().flatten();
        entries.map(|entry| entry.path()).filter(|path| {
            let process = path.file_stem().map(Path::new).and_then(Path::extension).and_then(|digits| digits.to_str());
            let process = process.and_then(|digits| digits.parse().ok());
            process.is_some_and(|process| SLOTS.iter().any(|&slot| self.path(slot, process) == *path))
        })
    }

    pub(crate) fn bytes_on_disk(&self) -> u64 {
        self.files().filter_map(|path| fs::metadata(path).ok()).map(|file| file.len()).sum()
    }

    /// Takes the space for this process's `words` in each slot, and leaves the contents of `keep` alone.
    pub(crate) fn reserve(&self, words: usize, keep: Option<&Snapshot>) -> Result<()> {
        let mut free_slots = SLOTS.into_iter().filter(|&slot| keep.is_none_or(|snapshot| snapshot.slot != slot));
        free_slots
            .try_for_each(|slot| durable::reserve(&self.path(slot, self.team.process()), words as u64 * WORD_BYTES))
    }

    pub(crate) fn remove(&self) -> Result<()> {
        self.files().try_for_each(|path| durable::remove(&path))
    }

    /// Saves an array in the slot that `previous` does not use. Once this returns a snapshot, every process has
    /// synced its part. It gives `None` if `go_on` said no in any of them.
    pub(crate) fn save(
        &self,
        store: &mut dyn Store,
        array: usize,
        previous: Option<&Snapshot>,
        go_on: &dyn Fn() -> bool,
    ) -> Result<Option<Snapshot>> {
        let slot = SLOTS[usize::from(previous.is_some_and(|snapshot| snapshot.slot == SLOTS[0]))];
        let mut file = Overwrite::open(&self.path(slot, self.team.process()))?;
        let (mut checksum, mut words, mut whole) = (Xxh3::new(), 0, true);
        for bucket in store.own() {
            whole &= go_on();
            if whole {
                store.read(array, bucket, &mut |contents| {
                    words += contents.len() as u64;
                    checksum.update(bytemuck::cast_slice(contents));
                    file.write(bytemuck::cast_slice(contents))
                })?;
            }
        }
        if whole {
            file.sync()?;
        }
        let [abandoned] = self.team.any([!whole]);
        let parts = self.team.collect(words).into_iter().zip(self.team.collect(checksum.digest()));
        Ok((!abandoned)
            .then(|| Snapshot { slot, parts: parts.map(|(words, xxh3)| SavedPart { words, xxh3 }).collect() }))
    }

    /// Fills this process's share of an array, and hands each bucket to `loaded`. The snapshot may come from any
    /// number of processes. After an error the array holds nothing of use.
    pub(crate) fn load(
        &self,
        snapshot: &Snapshot,
        (store, array): (&mut dyn Store, usize),
        buckets: &Buckets,
        loaded: &mut dyn FnMut(usize, &mut [u64]) -> Result<()>,
    ) -> Result<()> {
        let own = bytes(buckets.span(&store.own()));
        let mut readers = Vec::new();
        let mut start = 0;
        for (process, part) in snapshot.parts.iter().enumerate() {
            let held = start..start + part.words * WORD_BYTES;
            start = held.end;
            if held.start.max(own.start) < held.end.min(own.end) {
                readers.push(PartReader::open(self.path(snapshot.slot, process), held, part.xxh3)?);
            }
        }
        if start != bytes(buckets.span(&buckets.all())).end {
            return Err(Error::damaged(&self.path(snapshot.slot, 0), "has the wrong size for this puzzle"));
        }
        for bucket in store.own() {
            let wanted = bytes(buckets.words(bucket));
            store.fill(array, bucket, &mut |words| {
                readers.iter_mut().try_for_each(|reader| reader.copy(&wanted, bytemuck::cast_slice_mut(words)))?;
                loaded(bucket, words)
            })?;
        }
        readers.into_iter().try_for_each(PartReader::verify)
    }
}

fn bytes(words: Range<usize>) -> Range<u64> {
    words.start as u64 * WORD_BYTES..words.end as u64 * WORD_BYTES
}

/// Reads one part from front to back, since its checksum covers all of it.
struct PartReader {
    path: PathBuf,
    file: File,
    /// The bytes of the array that are still to come.
    unread: Range<u64>,
    checksum: Xxh3,
    expected: u64,
}

impl PartReader {
    fn open(path: PathBuf, unread: Range<u64>, expected: u64) -> Result<Self> {
        let file = match File::open(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Err(Error::damaged(&path, "is missing")),
            other => other.on("read", &path)?,
        };
        if file.metadata().on("read", &path)?.len() < unread.end - unread.start {
            return Err(Error::damaged(&path, "damaged (it is too short)"));
        }
        Ok(Self { path, file, unread, checksum: Xxh3::new(), expected })
    }

    fn next(&mut self, buffer: &mut [u8]) -> Result<()> {
        self.file.read_exact(buffer).on("read", &self.path)?;
        self.checksum.update(buffer);
        self.unread.start += buffer.len() as u64;
        Ok(())
    }

    fn skip_to(&mut self, position: u64) -> Result<()> {
        let mut buffer = [0; 1 << 16];
        while self.unread.start < position {
            let length = (position - self.unread.start).min(buffer.len() as u64);
            self.next(&mut buffer[..length as usize])?;
        }
        Ok(())
    }

    /// Copies whatever this part holds of the bytes `wanted` to its place in `buffer`.
    fn copy(&mut self, wanted: &Range<u64>, buffer: &mut [u8]) -> Result<()> {
        let (start, end) = (wanted.start.max(self.unread.start), wanted.end.min(self.unread.end));
        if start < end {
            self.skip_to(start)?;
            self.next(&mut buffer[(start - wanted.start) as usize..(end - wanted.start) as usize])?;
        }
        Ok(())
    }

    fn verify(mut self) -> Result<()> {
        self.skip_to(self.unread.end)?;
        if self.checksum.digest() != self.expected {
            return Err(Error::damaged(&self.path, "damaged (its checksum does not match)"));
        }
        Ok(())
    }
}
