//! The names of one search's files in a work folder.

use std::fs;
use std::path::PathBuf;

use super::comm::Communicator;
use crate::error::Result;
use crate::system::files::durable;

pub(super) const SLOTS: [char; 2] = ['a', 'b'];

/// What the names of one search's files start with.
#[derive(Clone)]
pub(crate) struct FilePrefix {
    pub(crate) folder: PathBuf,
    pub(crate) name: String,
    /// The files are only a copy of what the search holds in memory, so that it can go on whatever becomes of them.
    pub(crate) is_copy: bool,
}

impl FilePrefix {
    pub(super) fn bits(&self, slot: char, process: usize) -> PathBuf {
        self.folder.join(format!("{}.{slot}.{process}.bits", self.name))
    }

    pub(super) fn tiles(&self, generation: u32, bucket: usize) -> PathBuf {
        self.folder.join(format!("{}.{generation}.{bucket}.tiles", self.name))
    }

    /// Every file of bits or of tiles, whichever run left it.
    fn files(&self, extension: &str) -> impl Iterator<Item = PathBuf> {
        let is_own = |path: &PathBuf| {
            let middle = path.file_stem()?.to_str()?.strip_prefix(&self.name)?.strip_prefix('.')?;
            let (first, second) = middle.split_once('.')?;
            let second = second.parse().ok()?;
            let is_bits = SLOTS.iter().any(|&slot| self.bits(slot, second) == *path);
            Some(is_bits || self.tiles(first.parse().ok()?, second) == *path)
        };
        let paths = fs::read_dir(&self.folder).into_iter().flatten().flatten().map(|entry| entry.path());
        paths.filter(move |path| path.extension().is_some_and(|found| found == extension) && is_own(path) == Some(true))
    }

    /// Returns once every process has its `outcome`. They can go on after a copy has failed, so they fail together.
    /// Any other failure ends the job at once.
    pub(crate) fn in_step(&self, comm: &dyn Communicator, outcome: Result<()>) -> Result<()> {
        if self.is_copy { comm.agree(outcome) } else { outcome.map(|()| comm.wait()) }
    }

    pub(crate) fn bytes(&self) -> u64 {
        self.files("bits")
            .chain(self.files("tiles"))
            .filter_map(|path| fs::metadata(path).ok())
            .map(|file| file.len())
            .sum()
    }

    pub(crate) fn remove_bits(&self) -> Result<()> {
        self.files("bits").try_for_each(|path| durable::remove(&path))
    }

    pub(crate) fn remove_tiles(&self, but: &[PathBuf]) -> Result<()> {
        self.files("tiles").filter(|path| !but.contains(path)).try_for_each(|path| durable::remove(&path))
    }
}
