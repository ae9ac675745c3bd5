//! Numbered parts that are kept for looking up: in memory as far as that goes, then in a file that has no name.

use std::borrow::Cow;
use std::fs::File;
use std::ops::Range;
use std::path::PathBuf;

use bitvec::vec::BitVec;
use bytesize::ByteSize;
use rustc_hash::FxHashMap;

use crate::error::{Error, IoContext, Result};
use crate::system::platform;

/// A slot of the index with its share of spare slots, and the allocator's header.
const BYTES_PER_PART: u64 = 80;

enum SpillEntry {
    Held(Box<[u8]>),
    Filed(Range<u64>),
}

pub(crate) struct SpillMap {
    /// The parts that have no bytes, of which there can be very many.
    zero_length: BitVec,
    parts: FxHashMap<usize, SpillEntry>,
    memory: u64,
    /// A folder, and the space in it.
    disk: Option<(PathBuf, u64)>,
    file: Option<File>,
    held: u64,
    filed: u64,
}

impl SpillMap {
    pub(crate) fn new(memory: u64, disk: Option<(PathBuf, u64)>) -> Self {
        Self { zero_length: BitVec::new(), parts: FxHashMap::default(), memory, disk, file: None, held: 0, filed: 0 }
    }

    /// The bytes that it takes in memory, and on disk.
    pub(crate) fn size(&self) -> (u64, u64) {
        (self.held + self.zero_length.capacity() as u64 / 8, self.filed)
    }

    pub(crate) fn put(&mut self, part: usize, bytes: &[u8]) -> Result<()> {
        let size = bytes.len() as u64;
        if size == 0 {
            self.zero_length.resize(self.zero_length.len().max(part + 1), false);
            self.zero_length.set(part, true);
            return Ok(());
        }
        self.held += BYTES_PER_PART;
        // Half is left for the index of what goes to the file.
        let entry = if self.held + size <= self.memory >> u32::from(self.disk.is_some()) {
            self.held += size;
            SpillEntry::Held(bytes.into())
        } else {
            SpillEntry::Filed(self.file_away(bytes)?)
        };
        self.parts.insert(part, entry);
        Ok(())
    }

    fn file_away(&mut self, bytes: &[u8]) -> Result<Range<u64>> {
        let Some((folder, space)) = &self.disk else {
            let memory = ByteSize(self.memory);
            return Err(Error::TooLarge(format!(
                "needs a work folder, or more than the {memory} of memory left, to keep a level"
            )));
        };
        let span = self.filed..self.filed + bytes.len() as u64;
        if span.end > *space {
            return Err(Error::no_space(span.end, folder, *space));
        }
        let file = match &mut self.file {
            Some(file) => file,
            none => none.insert(tempfile::tempfile_in(folder).on("create a file in", folder)?),
        };
        platform::write_at(file, bytes, span.start).on("keep a level in", folder)?;
        self.filed = span.end;
        Ok(span)
    }

    pub(crate) fn is_zero_length(&self, part: usize) -> bool {
        self.zero_length.get(part).is_some_and(|bit| *bit)
    }

    pub(crate) fn has(&self, part: usize) -> bool {
        self.is_zero_length(part) || self.parts.contains_key(&part)
    }

    pub(crate) fn get(&self, part: usize) -> Result<Option<Cow<'_, [u8]>>> {
        Ok(match (self.parts.get(&part), self.file.as_ref().zip(self.disk.as_ref())) {
            (Some(SpillEntry::Held(bytes)), _) => Some(Cow::Borrowed(bytes)),
            (Some(SpillEntry::Filed(span)), Some((file, (folder, _)))) => {
                let mut bytes = vec![0; (span.end - span.start) as usize];
                platform::read_at(file, &mut bytes, span.start).on("read a level in", folder)?;
                Some(Cow::Owned(bytes))
            }
            _ => self.is_zero_length(part).then_some(Cow::Borrowed(&[])),
        })
    }
}
