//! The entries of a table of distances: a byte each while that will do, and then two.

use std::ops::Range;
use std::path::Path;
use std::sync::atomic::{AtomicU8, AtomicU16, Ordering::Relaxed};

use rayon::prelude::*;

use crate::error::Result;
use crate::system::control::Cancel;
use crate::system::storage::mapping::Words;

/// The bytes that a thread fills, copies or compresses at a time.
pub(super) const CHUNK: usize = 1 << 22;

/// An entry for each configuration. The type's maximum means that there is no line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Entries<'a> {
    /// If no line needs more than 254 plies.
    U8(&'a [u8]),
    /// Otherwise.
    U16(&'a [u16]),
}

pub(super) struct Array {
    words: Words,
    len: usize,
    /// The bytes of an entry.
    pub(super) width: usize,
}

impl Array {
    /// Its entries are zero, and take no memory yet. With a `folder` it is in a file there.
    pub(super) fn new(len: usize, width: usize, folder: Option<&Path>) -> Result<Self> {
        let words = (len * width).div_ceil(size_of::<u64>()).max(1);
        Ok(Self { words: folder.map_or_else(|| Words::zeroed(words), |it| Words::in_folder(words, it))?, len, width })
    }

    /// The entry that means no line.
    pub(super) fn none(&self) -> u32 {
        (1 << (8 * self.width)) - 1
    }

    /// Of the first `len` entries.
    pub(super) fn bytes(&self, len: usize) -> &[u8] {
        &bytemuck::cast_slice(&self.words)[..len * self.width]
    }

    pub(super) fn bytes_mut(&mut self, len: usize) -> &mut [u8] {
        &mut bytemuck::cast_slice_mut(&mut self.words)[..len * self.width]
    }

    pub(super) fn entries(&self) -> Entries<'_> {
        let bytes = self.bytes(self.len);
        if self.width == 1 { Entries::U8(bytes) } else { Entries::U16(bytemuck::cast_slice(bytes)) }
    }

    pub(super) fn get(&self, index: usize) -> Option<u32> {
        let entry = match self.entries() {
            Entries::U8(entries) => (*entries.get(index)?).into(),
            Entries::U16(entries) => (*entries.get(index)?).into(),
        };
        (entry < self.none()).then_some(entry)
    }

    /// How many of these entries have so many plies.
    pub(super) fn count(&self, indexes: Range<usize>, plies: u32) -> usize {
        // Sums of one byte let the compiler use vectors.
        fn count<T: PartialEq>(entries: &[T], wanted: T) -> usize {
            entries.chunks(128).map(|run| usize::from(run.iter().map(|it| u8::from(*it == wanted)).sum::<u8>())).sum()
        }
        match self.entries() {
            Entries::U8(entries) => count(&entries[indexes], plies as u8),
            Entries::U16(entries) => count(&entries[indexes], plies as u16),
        }
    }

    /// Gives the first `len` entries no line.
    pub(super) fn clear(&mut self, len: usize, stop: &Cancel) -> Result<()> {
        self.bytes_mut(len).par_chunks_mut(CHUNK).try_for_each(|chunk| stop.check().map(|()| chunk.fill(u8::MAX)))
    }

    /// The same with two bytes for each of its first `len` entries.
    pub(super) fn widened(&self, len: usize, folder: Option<&Path>) -> Result<Self> {
        let mut wide = Self::new(self.len, 2, folder)?;
        let entries = bytemuck::cast_slice_mut::<_, u16>(wide.bytes_mut(len)).par_iter_mut().zip(self.bytes(len));
        entries.for_each(|(wide, &entry)| *wide = if entry == u8::MAX { u16::MAX } else { entry.into() });
        Ok(wide)
    }

    pub(super) fn copy_first_half(&mut self, stop: &Cancel) -> Result<()> {
        let half = self.len / 2 * self.width;
        let (first, second) = self.bytes_mut(self.len).split_at_mut(half);
        let chunks = second.par_chunks_mut(CHUNK).zip(first.par_chunks(CHUNK));
        chunks.try_for_each(|(to, from)| stop.check().map(|()| to.copy_from_slice(from)))
    }

    /// Its entries from `offset` on.
    pub(super) fn shared(&mut self, offset: usize) -> Shared<'_> {
        match self.width {
            1 => Shared::Narrow(&self.words.shared()[offset..]),
            _ => Shared::Wide(&self.words.shared()[offset..]),
        }
    }
}

/// Entries that threads write side by side, each its own.
#[derive(Clone, Copy)]
pub(super) enum Shared<'a> {
    Narrow(&'a [AtomicU8]),
    Wide(&'a [AtomicU16]),
}

impl Shared<'_> {
    /// Lowers an entry to `plies`, and says whether it then has that. No branch waits for the entry, so that many are
    /// fetched at once.
    #[inline(always)]
    pub(super) fn lower(self, index: usize, plies: u32) -> bool {
        match self {
            Self::Narrow(entries) => {
                let old = entries[index].load(Relaxed);
                entries[index].store(old.min(plies as u8), Relaxed);
                old >= plies as u8
            }
            Self::Wide(entries) => {
                let old = entries[index].load(Relaxed);
                entries[index].store(old.min(plies as u16), Relaxed);
                old >= plies as u16
            }
        }
    }
}
