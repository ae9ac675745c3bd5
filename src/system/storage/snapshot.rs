//! A plain copy of one array on disk, in checksummed parts.
//!
//! There are two slots, written in turn and in place, so their space can be reserved before the work starts and a
//! failed write harms only the slot that nothing refers to.

use std::fs::File;
use std::io::{self, Read};
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use super::WORD_BYTES;
use super::mapping::FileWords;
use super::work_dir::{FilePrefix, SLOTS};
use crate::error::{Error, IoContext, Result};
use crate::system::control::Cancel;
use crate::system::files::durable::{self, Overwrite};

const _: () = assert!(cfg!(target_endian = "little"), "snapshots hold little-endian words");

/// A stop is noticed between reads of this many bytes.
const PIECE: usize = 1 << 20;

/// Where a saved array is, and how to tell that it is whole.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Snapshot {
    slot: char,
    /// In the array's order. There is one, unless several processes wrote it.
    parts: Vec<SavedPart>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct SavedPart {
    words: u64,
    xxh3: u64,
}

impl Snapshot {
    /// Takes the space for an array in each slot, and leaves the contents of `keep` alone.
    pub(crate) fn reserve(prefix: &FilePrefix, words: usize, keep: Option<&Self>) -> Result<()> {
        let mut free_slots = SLOTS.into_iter().filter(|&slot| keep.is_none_or(|snapshot| snapshot.slot != slot));
        free_slots.try_for_each(|slot| durable::reserve(&prefix.bits(slot, 0), words as u64 * WORD_BYTES))
    }

    /// Writes and syncs an array in the slot that `previous` does not use.
    pub(crate) fn save(prefix: &FilePrefix, words: &[u64], previous: Option<&Self>) -> Result<Self> {
        let slot = SLOTS[usize::from(previous.is_some_and(|snapshot| snapshot.slot == SLOTS[0]))];
        let (mut file, bytes, mut xxh3) = (Overwrite::open(&prefix.bits(slot, 0))?, bytemuck::cast_slice(words), 0);
        rayon::in_place_scope(|scope| {
            scope.spawn(|_| xxh3 = xxh3_64(bytes));
            file.write(bytes).and_then(|()| file.sync())
        })?;
        Ok(Self { slot, parts: vec![SavedPart { words: words.len() as u64, xxh3 }] })
    }

    fn paths(&self, prefix: &FilePrefix) -> impl Iterator<Item = (PathBuf, &SavedPart)> {
        self.parts.iter().enumerate().map(|(process, part)| (prefix.bits(self.slot, process), part))
    }

    /// Hands the array of so many words to `take`, piece by piece. After an error they are of no use.
    pub(crate) fn read(
        &self,
        prefix: &FilePrefix,
        words: usize,
        stop: &Cancel,
        mut take: impl FnMut(&[u8]),
    ) -> Result<()> {
        if self.parts.iter().map(|part| part.words).sum::<u64>() != words as u64 {
            return Err(Error::damaged(&prefix.bits(self.slot, 0), "has the wrong size for this puzzle"));
        }
        let mut buffer = vec![0; PIECE.min(words * WORD_BYTES as usize)];
        for (path, part) in self.paths(prefix) {
            let (mut left, mut checksum) = (part.words * WORD_BYTES, Xxh3::new());
            let mut file = match File::open(&path) {
                Err(error) if error.kind() == io::ErrorKind::NotFound => {
                    return Err(Error::damaged(&path, "is missing"));
                }
                other => other.on("read", &path)?,
            };
            if file.metadata().on("read", &path)?.len() < left {
                return Err(Error::damaged(&path, "damaged (it is too short)"));
            }
            while left > 0 {
                stop.check()?;
                let piece = &mut buffer[..left.min(PIECE as u64) as usize];
                file.read_exact(piece).on("read", &path)?;
                checksum.update(piece);
                take(piece);
                left -= piece.len() as u64;
            }
            if checksum.digest() != part.xxh3 {
                return Err(Error::damaged(&path, "damaged (its checksum does not match)"));
            }
        }
        Ok(())
    }

    /// The parts of an array that `read` has found whole.
    pub(crate) fn map(&self, prefix: &FilePrefix) -> Result<Vec<FileWords>> {
        self.paths(prefix)
            .filter(|(_, part)| part.words > 0)
            .map(|(path, part)| FileWords::open(&path, part.words))
            .collect()
    }
}
