//! Everything about a search that is fixed before it starts, and what uses only that: the walk over chunks that every
//! pass shares, and reading blocks one configuration at a time.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use super::gather::Scratch;
use super::index::{Address, BlockIndex};
use super::moves::ChunkMoves;
use super::reflections::Reflections;
use super::shape::BlockShape;
use crate::error::{Error, Result};
use crate::puzzle::Puzzle;
use crate::ranking::subsets::members;
use crate::search::bfs::kernel::{Chunk, CompiledKernel, Sieve};
use crate::search::bfs::layout::{BlockParams, LevelReader};
use crate::search::bfs::masks::{Bitboards, MaskGraph, Numbering};
use crate::system::control::{Cancel, WorkLoop};
use crate::system::storage::mapping::FileWords;
use crate::system::storage::snapshot::Snapshot;
use crate::system::storage::{FilePrefix, SpillMap};

/// Enough tasks that the last one leaves little idle time, on any number of threads.
const TASKS_PER_THREAD: usize = 64;
/// About 10 ms of work, so that a stop is noticed at once.
const LARGEST_TASK_WORDS: usize = 1 << 19;
/// About 20 µs of work: less is not worth handing to another thread.
const SMALLEST_TASK_WORDS: usize = 1 << 10;

pub(super) struct BlockTables {
    pub(super) index: BlockIndex,

    pub(super) moves: ChunkMoves,
    pub(super) reflections: Reflections,
    pub(super) kernel: CompiledKernel,
    /// By piece, then side.
    pub(super) sieves: Vec<[Sieve; 2]>,
    pub(super) full_block: Vec<u64>,
}

impl BlockTables {
    pub(super) fn new(index: BlockIndex, kernel: CompiledKernel) -> Self {
        let shape = &index.shape;
        let sieves = || Sieve::all(shape.pieces, index.masks.white, shape.stride, kernel.needs_networks());
        let (moves, (sieves, reflections)) =
            rayon::join(|| ChunkMoves::new(&index), || rayon::join(sieves, || Reflections::new(&index)));

        Self { full_block: Sieve::full_block(&sieves), index, moves, reflections, kernel, sieves }
    }

    /// The most that `new` and the search allocate beside the arrays.
    pub(super) fn bytes(masks: &MaskGraph, shape: &BlockShape, kernel: &CompiledKernel, half_depth: bool) -> u128 {
        BlockIndex::bytes(shape)
            + ChunkMoves::bytes(masks, shape)
            + Reflections::bytes(masks, shape, half_depth)
            + kernel.sieve_bytes(shape.pieces, shape.stride)
            + Scratch::bytes(shape) * WorkLoop::workers() as u128
    }

    /// Hands each chunk of an array to `work`, and adds up what that returns. `after_task` is told how many words
    /// are done. Gives `None` once `go_on` says no.
    pub(super) fn sum_over_chunks(
        &self,
        (mut words, scratch, tasks): (&mut [u64], &mut [Scratch], &mut WorkLoop),
        go_on: impl Fn() -> bool + Sync,
        work: impl Fn(usize, &mut [u64], &mut Scratch) -> u64 + Sync,
        after_task: impl Fn(usize) + Sync,
    ) -> Option<u64> {
        let (index, mut span) = (&self.index, 0..words.len());
        let task_words =
            (words.len() / (TASKS_PER_THREAD * scratch.len())).clamp(SMALLEST_TASK_WORDS, LARGEST_TASK_WORDS);
        let shares = std::iter::from_fn(|| {
            let chunks = index.chunks_in(span.start..span.end.min(span.start + task_words));
            let end = index.words(chunks.clone().next_back()?).end;
            let start = std::mem::replace(&mut span.start, end);
            // One task takes each, so nobody waits for the lock.
            Some((chunks, Mutex::new(words.split_off_mut(..end - start)?)))
        });
        let (shares, sum): (Vec<_>, _) = (shares.collect(), AtomicU64::new(0));
        let Ok(done) = tasks.run::<_, std::convert::Infallible>(scratch, shares.len(), &go_on, |scratch, task| {
            let (chunks, words) = &shares[task];
            let mut words = std::mem::take(&mut *words.lock().unwrap_or_else(PoisonError::into_inner));
            let size = words.len();
            let each = |chunk| Some(work(chunk, words.split_off_mut(..index.words(chunk).len())?, scratch));
            sum.fetch_add(chunks.clone().filter_map(each).sum(), Relaxed);
            after_task(size);
            Ok(())
        });
        (done == shares.len()).then(|| sum.into_inner())
    }
}

impl BlockTables {
    pub(super) fn snapshot_level(&self, array: &[u64], level: &mut SpillMap) -> Result<()> {
        let index = &self.index;
        (0..index.chunks()).try_for_each(|part| {
            let low_count = index.low_count(part);
            let chunk = Chunk::new(&index.shape, low_count, &array[index.words(part)]);
            if chunk.full_blocks() == index.lows(low_count).len() {
                return level.put(part, &[]);
            }
            let is_empty = chunk.blocks.iter().all(|&word| word == 0);
            if is_empty { Ok(()) } else { level.put(part, bytemuck::cast_slice(chunk.blocks)) }
        })
    }

    fn word(&self, bytes: &[u8], at: usize) -> u64 {
        let full = || self.full_block[at % self.full_block.len()];
        bytes.as_chunks().0.get(at).map_or_else(full, |word| u64::from_ne_bytes(*word))
    }
}

/// A part is a chunk.
impl LevelReader for BlockTables {
    fn masks(&self) -> &MaskGraph {
        &self.index.masks
    }

    fn contains(&self, _: u32, level: &SpillMap, pieces: Bitboards) -> Result<bool> {
        let Address { chunk, block, colouring } = self.index.address(pieces);
        let at = block * self.index.shape.stride + colouring / 64;
        Ok(level.get(chunk)?.is_some_and(|bytes| self.word(&bytes, at) >> (colouring % 64) & 1 == 1))
    }

    fn parts(&self, _: u32) -> usize {
        self.index.chunks()
    }

    fn common_squares(&self, _: u32, part: usize) -> Option<u64> {
        Some(self.index.high(part))
    }

    fn each_new(&self, _: u32, chunk: usize, newer: &[u8], older: Option<&[u8]>, take: &mut dyn FnMut(Bitboards)) {
        let (index, stride) = (&self.index, self.index.shape.stride);
        for at in 0..index.lows(index.low_count(chunk)).len() * stride {
            for bit in members(self.word(newer, at) & !older.map_or(0, |older| self.word(older, at))) {
                let pieces = index.pieces(Address { chunk, block: at / stride, colouring: at % stride * 64 + bit });
                take(pieces);
                if index.is_doubled(chunk) {
                    take(index.masks.mirror_image(pieces));
                }
            }
        }
    }
}

/// The array of a checkpoint, left in its files, for a search that goes on with tiles.
pub(crate) struct SavedBlocks {
    index: BlockIndex,
    parts: Vec<FileWords>,
}

impl SavedBlocks {
    pub(crate) fn open(
        puzzle: &Puzzle,
        (params, snapshot): &(BlockParams, Snapshot),
        prefix: &FilePrefix,
        stop: &Cancel,
    ) -> Result<Self> {
        let shaped = |masks| Some((BlockShape::new(&masks, *params)?, masks));
        let unfit = || Error::damaged(&prefix.folder.join(&prefix.name), "has a layout that does not fit this puzzle");
        let (shape, masks) = MaskGraph::new(puzzle, Numbering::ByRows).and_then(shaped).ok_or_else(unfit)?;
        snapshot.read(prefix, shape.array_words() as usize, stop, |_| {})?;
        Ok(Self { index: BlockIndex::new(masks, shape), parts: snapshot.map(prefix)? })
    }

    /// The masks are numbered by rows.
    pub(crate) fn contains(&self, pieces: Bitboards) -> bool {
        let address = self.index.address(pieces);
        let (word, bit) = self.index.bit(address);
        let mut at = self.index.words(address.chunk).start + word;
        for part in &self.parts {
            match part.get(at) {
                Some(word) => return word & bit != 0,
                None => at -= part.len(),
            }
        }
        false
    }
}
