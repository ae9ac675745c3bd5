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
use super::pruned_bfs::PrunedBfs;
use crate::error::{IoContext, Result};
use crate::search::bound::move_gen::PieceList;
use crate::system::files::damaged;
use crate::system::files::durable::Replacement;

const HEADER: &[u8; 18] = b"rookswap strata 1\n";
const BUFFER: usize = 1 << 16;

pub(super) fn save<const N: usize>(search: &PrunedBfs<N>, puzzle: u64, path: &Path) -> Result<()> {
    let mut replacement = Replacement::new(path)?;
    let mut write = || {
        let (mut file, mut checksum) = (BufWriter::with_capacity(BUFFER, &mut replacement), Xxh3::new());
        let mut put = |bytes: &[u8]| {
            checksum.update(bytes);
            file.write_all(bytes)
        };
        put(HEADER)?;
        let lists = search.layers.len() as u64 + 1;
        for word in [puzzle, search.plies.into(), search.expanded as u64, search.has_pruned.into(), lists] {
            put(&word.to_le_bytes())?;
        }
        for list in search.layers.iter().chain([&search.children]) {
            put(&(list.len() as u64).to_le_bytes())?;
            list.iter().try_for_each(|pieces| put(pieces.squares()))?;
        }
        file.write_all(&checksum.digest().to_le_bytes())?;
        file.flush()
    };
    write().on("write", path)?;
    replacement.commit()
}

/// Leaves `search` as it is if there is no file, or one about another length.
pub(super) fn load<const N: usize>(search: &mut PrunedBfs<N>, puzzle: u64, path: &Path, budget: &Budget) -> Result<()> {
    let file = match File::open(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(()),
        other => other.on("read", path)?,
    };
    let size = file.metadata().on("read", path)?.len();
    let mut source = PrunedBfsReader { file: BufReader::with_capacity(BUFFER, file), checksum: Xxh3::new(), path };
    let mut header = [0; HEADER.len()];
    source.fill(&mut header)?;
    if header != *HEADER || source.word()? != puzzle {
        return Err(damaged(path, "is not a search of this puzzle, in a format that this rookswap reads"));
    }
    if source.word()? != u64::from(search.plies) {
        return Ok(());
    }
    budget.check_room(size)?;
    let (expanded, has_pruned, mut lists) = (source.word()? as usize, source.word()? != 0, Vec::new());
    for _ in 0..source.word()? {
        let mut list = vec![PieceList::new([]); source.word()?.min(size / size_of::<PieceList<N>>() as u64) as usize];
        list.iter_mut().try_for_each(|pieces| source.fill(pieces.squares_mut()))?;
        lists.push(list);
    }
    let checksum = source.checksum.digest();
    if source.word()? != checksum || lists.len() < 2 {
        return Err(damaged(path, "damaged (its checksum does not match)"));
    }
    search.children = lists.pop().unwrap_or_default();
    if !lists.iter().all(|layer| layer.is_sorted()) {
        return Err(damaged(path, "was written on a machine with another byte order"));
    }
    (search.layers, search.expanded, search.has_pruned) = (lists, expanded, has_pruned);
    Ok(())
}

struct PrunedBfsReader<'a> {
    file: BufReader<File>,
    checksum: Xxh3,
    path: &'a Path,
}

impl PrunedBfsReader<'_> {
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
