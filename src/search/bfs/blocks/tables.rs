//! Everything about a search that is fixed before it starts, and the walk over chunks that every pass shares.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use super::gather::Scratch;
use super::index::BlockIndex;
use crate::search::bfs::kernel::{CompiledKernel, Sieve};
use crate::search::bfs::masks::MaskGraph;

use super::moves::ChunkMoves;
use super::reflections::Reflections;
use super::shape::BlockShape;

use crate::system::control::WorkLoop;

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
