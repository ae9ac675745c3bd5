//! Words in mapped memory.

use std::fs::File;
use std::io;
use std::ops::{Deref, DerefMut, Range};
use std::path::{Path, PathBuf};

use bytesize::ByteSize;
use memmap2::{Mmap, MmapMut, MmapOptions};
use rayon::prelude::*;

use super::WORD_BYTES;
use crate::error::{IoContext, Result};
use crate::system::platform;

/// Threads read and write a file in pieces of this many words: long enough for a disk to stream.
const PIECE_WORDS: usize = 1 << 19;

/// Zeroed, page-aligned words that take memory only once they are touched.
pub(crate) struct Words(MmapMut);

impl Words {
    pub(crate) fn zeroed(words: usize) -> Result<Self> {
        let bytes = words * WORD_BYTES as usize;
        let map = MmapMut::map_anon(bytes).doing(&format!("map {} of memory", ByteSize(bytes as u64)))?;
        platform::prefer_huge_pages(&map);
        Ok(Self(map))
    }
}

impl Deref for Words {
    type Target = [u64];

    fn deref(&self) -> &[u64] {
        bytemuck::cast_slice(&self.0)
    }
}

impl DerefMut for Words {
    fn deref_mut(&mut self) -> &mut [u64] {
        bytemuck::cast_slice_mut(&mut self.0)
    }
}

/// Words in a file that has no name, so that it vanishes with the process however that ends.
pub(crate) struct WordFile {
    file: File,
    folder: PathBuf,
}

impl WordFile {
    pub(crate) fn zeroed(folder: &Path, words: usize) -> Result<Self> {
        let bytes = words as u64 * WORD_BYTES;
        let file = tempfile::tempfile_in(folder).on("create a file in", folder)?;
        platform::reserve(&file, bytes).on(&format!("reserve {} in", ByteSize(bytes)), folder)?;
        Ok(Self { file, folder: folder.to_owned() })
    }

    pub(crate) fn read(&self, start: usize, words: &mut [u64]) -> Result<()> {
        let read = |(index, piece): (usize, &mut [u64])| {
            platform::read_at(&self.file, bytemuck::cast_slice_mut(piece), offset(start + index * PIECE_WORDS))
        };
        words.par_chunks_mut(PIECE_WORDS).enumerate().try_for_each(read).on("read an array in", &self.folder)
    }

    pub(crate) fn write(&mut self, start: usize, words: &[u64]) -> Result<()> {
        // One thread: file systems let only one write to a file at a time.
        platform::write_at(&self.file, bytemuck::cast_slice(words), offset(start)).on("write an array in", &self.folder)
    }

    #[expect(unsafe_code, reason = "mapping a file")]
    pub(crate) fn map(&self, words: Range<usize>) -> Result<Mapped<'_>> {
        let map = || -> io::Result<Mmap> {
            let mut options = MmapOptions::new();
            options.offset(offset(words.start)).len(offset(words.len()) as usize);
            // SAFETY: The bytes cannot change under the mapping. No other process can open a file without a name,
            // and `write` needs the exclusive borrow that `Mapped` rules out.
            let map = unsafe { options.map(&self.file) }?;
            platform::read_ahead(&map)?;
            Ok(map)
        };
        Ok(Mapped { map: map().on("read an array in", &self.folder)?, _file: self })
    }
}

fn offset(words: usize) -> u64 {
    words as u64 * WORD_BYTES
}

/// A read-only stretch of a [`WordFile`].
pub(crate) struct Mapped<'a> {
    map: Mmap,
    _file: &'a WordFile,
}

impl Deref for Mapped<'_> {
    type Target = [u64];

    fn deref(&self) -> &[u64] {
        bytemuck::cast_slice(&self.map)
    }
}
