//! Words in mapped memory.

use std::fs::File;

use std::ops::{Deref, DerefMut};
use std::path::Path;

use bytesize::ByteSize;
use memmap2::{Mmap, MmapMut, MmapOptions};

use super::WORD_BYTES;
use crate::error::{IoContext, Result};
use crate::system::platform;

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

/// The first words of a file in the work folder.
pub(crate) struct FileWords(Mmap);

impl FileWords {
    #[expect(unsafe_code, reason = "mapping a file")]
    pub(crate) fn open(path: &Path, words: u64) -> Result<Self> {
        // SAFETY: The bytes do not change under the mapping: this run holds the work folder's lock, and does not
        // write to a file that it maps.
        let map = |file: File| unsafe { MmapOptions::new().len((words * WORD_BYTES) as usize).map(&file) };
        File::open(path).and_then(map).map(Self).on("read", path)
    }
}

impl Deref for FileWords {
    type Target = [u64];

    fn deref(&self) -> &[u64] {
        bytemuck::cast_slice(&self.0)
    }
}
