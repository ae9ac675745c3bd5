//! The file that holds a complete search in progress.
//!
//! After one line that gives the version come little-endian words of 64 bits: the puzzle's hash, the plies, the
//! positions expanded of the last layer, whether a bound has pruned, and the number of lists. Each list (the layers,
//! then the children so far) is its length and its positions. The XXH3-64 of everything before it ends the file.

use std::fs::File;
use std::io::{self, BufReader, BufWriter, Read, Write};
use std::path::Path;

use xxhash_rust::xxh3::Xxh3;

use super::budget::Budget;
use super::strata::Strata;
use crate::error::{IoContext, Result};
use crate::solvers::bound::arena::Spots;
use crate::solvers::bound::damage::damaged;
use crate::system::files::durable::Replacement;

const HEADER: &[u8; 18] = b"rookswap strata 1\n";
const BUFFER: usize = 1 << 16;

pub(super) fn save<const N: usize>(strata: &Strata<N>, puzzle: u64, path: &Path) -> Result<()> {
    let mut replacement = Replacement::new(path)?;
    let mut write = || {
        let (mut file, mut checksum) = (BufWriter::with_capacity(BUFFER, &mut replacement), Xxh3::new());
        let mut put = |bytes: &[u8]| {
            checksum.update(bytes);
            file.write_all(bytes)
        };
        put(HEADER)?;
        let lists = strata.layers.len() as u64 + 1;
        for word in [puzzle, strata.plies.into(), strata.expanded as u64, strata.has_pruned.into(), lists] {
            put(&word.to_le_bytes())?;
        }
        for list in strata.layers.iter().chain([&strata.children]) {
            put(&(list.len() as u64).to_le_bytes())?;
            list.iter().try_for_each(|spots| put(spots.squares()))?;
        }
        file.write_all(&checksum.digest().to_le_bytes())?;
        file.flush()
    };
    write().on("write", path)?;
    replacement.commit()
}

/// Leaves `strata` as it is if there is no file, or one about another length.
pub(super) fn load<const N: usize>(strata: &mut Strata<N>, puzzle: u64, path: &Path, budget: &Budget) -> Result<()> {
    let file = match File::open(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(()),
        other => other.on("read", path)?,
    };
    let size = file.metadata().on("read", path)?.len();
    let mut source = StrataReader { file: BufReader::with_capacity(BUFFER, file), checksum: Xxh3::new(), path };
    let mut header = [0; HEADER.len()];
    source.fill(&mut header)?;
    if header != *HEADER || source.word()? != puzzle {
        return Err(damaged(path, "is not a search of this puzzle, in a format that this rookswap reads"));
    }
    if source.word()? != u64::from(strata.plies) {
        return Ok(());
    }
    budget.check_room(size)?;
    let (expanded, has_pruned, mut lists) = (source.word()? as usize, source.word()? != 0, Vec::new());
    for _ in 0..source.word()? {
        let mut list = vec![Spots::new([]); source.word()?.min(size / size_of::<Spots<N>>() as u64) as usize];
        list.iter_mut().try_for_each(|spots| source.fill(spots.squares_mut()))?;
        lists.push(list);
    }
    let checksum = source.checksum.digest();
    if source.word()? != checksum || lists.len() < 2 {
        return Err(damaged(path, "damaged (its checksum does not match)"));
    }
    strata.children = lists.pop().unwrap_or_default();
    if !lists.iter().all(|layer| layer.is_sorted()) {
        return Err(damaged(path, "was written on a machine with another byte order"));
    }
    (strata.layers, strata.expanded, strata.has_pruned) = (lists, expanded, has_pruned);
    Ok(())
}

struct StrataReader<'a> {
    file: BufReader<File>,
    checksum: Xxh3,
    path: &'a Path,
}

impl StrataReader<'_> {
    fn fill(&mut self, bytes: &mut [u8]) -> Result<()> {
        match self.file.read_exact(bytes) {
            Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => {
                Err(damaged(self.path, "damaged (it is cut short)"))
            }
            other => other.on("read", self.path).map(|()| self.checksum.update(bytes)),
        }
    }

    fn word(&mut self) -> Result<u64> {
        let mut bytes = [0; 8];
        self.fill(&mut bytes).map(|()| u64::from_le_bytes(bytes))
    }
}
