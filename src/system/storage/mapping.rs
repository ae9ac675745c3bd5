//! Words in mapped memory.

use std::fs::File;
use std::ops::{Deref, DerefMut};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU8, AtomicU16};

use bytesize::ByteSize;
use memmap2::{Mmap, MmapMut, MmapOptions, MmapRaw};

use super::WORD_BYTES;
use crate::error::{Error, IoContext, Result};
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

    /// The same in a file without a name, from which the system fetches what is in use.
    #[expect(unsafe_code, reason = "mapping a file")]
    pub(crate) fn in_folder(words: usize, folder: &Path) -> Result<Self> {
        // SAFETY: Nothing else can reach a file without a name.
        let map = |file: File| unsafe { MmapMut::map_mut(&file) };
        unnamed_file(words, folder).and_then(map).map(Self).on("map an array in", folder)
    }

    /// For threads that write side by side.
    #[expect(unsafe_code, reason = "a mapping that threads share")]
    pub(crate) fn shared<T: Atomic>(&mut self) -> &[T] {
        // SAFETY: The mapping is borrowed alone and starts at a page, and any bytes are an `Atomic`.
        unsafe { std::slice::from_raw_parts(self.0.as_mut_ptr().cast(), self.0.len() / size_of::<T>()) }
    }
}

/// The atomic integers, and nothing else.
pub(crate) trait Atomic: Sync {}
impl Atomic for AtomicU8 {}
impl Atomic for AtomicU16 {}

/// Its space is reserved, since a write to a hole on a full disk would end the process.
fn unnamed_file(words: usize, folder: &Path) -> std::io::Result<File> {
    let file = tempfile::tempfile_in(folder)?;
    platform::reserve(&file, words as u64 * WORD_BYTES).map(|()| file)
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

/// The first bytes of a file that a checkpoint names.
#[expect(unsafe_code, reason = "mapping a file")]
pub(crate) fn map_file(path: &Path, bytes: u64) -> Result<Mmap> {
    check_length(path, bytes)?;
    // SAFETY: The bytes are there and do not change under the mapping: this run holds the search's lock, and only
    // ever adds to such a file.
    let map = |file: File| unsafe { MmapOptions::new().len(bytes as usize).map(&file) };
    File::open(path).and_then(map).on("read", path)
}

pub(super) fn check_length(path: &Path, bytes: u64) -> Result<()> {
    match std::fs::metadata(path) {
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => Err(Error::damaged(path, "is missing")),
        Ok(found) if found.len() < bytes => Err(Error::damaged(path, "damaged (it is too short)")),
        found => found.map(drop).on("read", path),
    }
}

/// Working space that grows as needed: in memory, or in a file in this folder.
pub(crate) struct Buffer {
    words: Box<dyn DerefMut<Target = [u64]> + Send>,
    folder: Option<PathBuf>,
}

impl Buffer {
    pub(crate) fn new(folder: Option<PathBuf>) -> Self {
        Self { words: Box::new(Vec::new()), folder }
    }

    /// At least one item, which holds leftovers like the others.
    pub(crate) fn take<T: bytemuck::Pod>(&mut self, count: usize) -> Result<&mut [T]> {
        let words = count.max(1) * size_of::<T>() / WORD_BYTES as usize;
        if words > self.words.len() {
            let room = words.max(self.words.len() + self.words.len() / 4);
            self.words = Box::new(Vec::new());
            self.words = match &self.folder {
                Some(folder) => Box::new(PagedWords::zeroed(room, folder)?),
                None => Box::new(Words::zeroed(room)?),
            };
        }
        Ok(bytemuck::cast_slice_mut(&mut self.words[..words]))
    }
}

/// Zeroed words in a file without a name, for when not even a part of them may stay in memory.
struct PagedWords(Arc<MmapRaw>);

impl PagedWords {
    fn zeroed(words: usize, folder: &Path) -> Result<Self> {
        let map = unnamed_file(words, folder).and_then(|file| MmapRaw::map_raw(&file));
        let map = Arc::new(map.on("map an array in", folder)?);
        #[cfg(unix)]
        {
            let map = Arc::downgrade(&map);
            std::thread::Builder::new().spawn(move || keep_handing_back(&map)).doing("start a thread")?;
        }
        Ok(Self(map))
    }
}

/// Hands the pages that were touched back to the system's cache, for as long as the mapping lives.
#[cfg(unix)]
#[expect(unsafe_code, reason = "dropping pages")]
fn keep_handing_back(map: &std::sync::Weak<MmapRaw>) {
    const PAUSE: std::time::Duration = std::time::Duration::from_millis(2);
    // SAFETY: The mapping is a shared one of a file, so a page that is dropped comes back with the same bytes.
    let hand_back = |map: Arc<MmapRaw>| unsafe { map.unchecked_advise(memmap2::UncheckedAdvice::DontNeed) };
    while let Some(Ok(())) = map.upgrade().map(hand_back) {
        std::thread::sleep(PAUSE);
    }
}

impl Deref for PagedWords {
    type Target = [u64];

    #[expect(unsafe_code, reason = "a mapping that a thread also advises on")]
    fn deref(&self) -> &[u64] {
        // SAFETY: The mapping lives as long as `self`, through which alone its bytes are reached: the file has no name.
        bytemuck::cast_slice(unsafe { std::slice::from_raw_parts(self.0.as_ptr(), self.0.len()) })
    }
}

impl DerefMut for PagedWords {
    #[expect(unsafe_code, reason = "a mapping that a thread also advises on")]
    fn deref_mut(&mut self) -> &mut [u64] {
        // SAFETY: As in `deref`, and `self` is borrowed mutably.
        bytemuck::cast_slice_mut(unsafe { std::slice::from_raw_parts_mut(self.0.as_mut_ptr(), self.0.len()) })
    }
}
