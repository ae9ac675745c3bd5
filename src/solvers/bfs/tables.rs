//! Everything about a search that is fixed before it starts, and the walk over chunks that every pass shares.

use std::ops::Range;
use std::sync::{Mutex, OnceLock, PoisonError};

use rayon::prelude::*;

use super::geometry::Geometry;
use super::kernel::{Kernel, Sieve};
use super::layout::Layout;
use super::scratch::Scratch;

use super::reflections::Reflections;
use super::routes::Routes;
use super::shape::Shape;
use crate::error::Result;
use crate::system::storage::Buckets;

/// Enough tasks that the last one leaves little idle time, on any number of threads.
const TASKS_PER_THREAD: usize = 64;
/// About 10 ms of work, so that a stop is noticed at once.
const LARGEST_TASK_WORDS: usize = 1 << 19;
/// About 20 µs of work: less is not worth handing to another thread.
const SMALLEST_TASK_WORDS: usize = 1 << 10;

pub(super) struct Tables {
    pub(super) layout: Layout,
    pub(super) buckets: Buckets,
    pub(super) routes: Routes,
    pub(super) reflections: Reflections,
    pub(super) kernel: Kernel,
    /// By piece, then side.
    pub(super) sieves: Vec<[Sieve; 2]>,
    pub(super) full_block: Vec<u64>,
    /// The buckets that each bucket exchanges moves with, ascending. One process in memory never asks.
    neighbours: OnceLock<Vec<Vec<usize>>>,
    scratch: Vec<Mutex<Scratch>>,
}

impl Tables {
    pub(super) fn new(layout: Layout, bucket_words: usize, kernel: Kernel) -> Result<Self> {
        let shape = &layout.shape;
        let sieves = || Sieve::all(shape.pieces, layout.geometry.white, shape.stride, kernel.needs_networks());
        let (routes, (sieves, reflections)) =
            rayon::join(|| Routes::new(&layout), || rayon::join(sieves, || Reflections::new(&layout)));
        let scratch = (0..rayon::current_num_threads()).map(|_| Scratch::new(shape).map(Mutex::new));
        Ok(Self {
            buckets: layout.buckets(bucket_words),
            scratch: scratch.collect::<Result<_>>()?,
            neighbours: OnceLock::new(),
            full_block: Sieve::full_block(&sieves),
            layout,
            routes,
            reflections,
            kernel,
            sieves,
        })
    }

    /// The most that `new` and the search allocate beside the arrays.
    pub(super) fn bytes(geometry: &Geometry, shape: &Shape, kernel: &Kernel, half_depth: bool) -> u128 {
        Layout::bytes(shape)
            + Routes::bytes(geometry, shape)
            + Reflections::bytes(geometry, shape, half_depth)
            + kernel.sieve_bytes(shape.pieces, shape.stride)
            + Scratch::bytes(shape) * rayon::current_num_threads() as u128
    }

    pub(super) fn chunks_of(&self, buckets: &Range<usize>) -> Range<usize> {
        self.layout.chunks_in(self.buckets.span(buckets))
    }

    /// Whether a move, seen directly or in the mirror, joins `bucket` to any of `others`.
    pub(super) fn are_neighbours(&self, bucket: usize, others: &Range<usize>) -> bool {
        let all = self.neighbours.get_or_init(|| self.buckets.all().into_par_iter().map(|b| self.near(b)).collect());
        let neighbours = &all[bucket];
        neighbours
            .get(neighbours.partition_point(|&other| other < others.start))
            .is_some_and(|other| others.contains(other))
    }

    fn near(&self, bucket: usize) -> Vec<usize> {
        let layout = &self.layout;
        let mut found = std::collections::BTreeSet::from([bucket]);
        for chunk in self.chunks_of(&(bucket..bucket + 1)) {
            self.routes.each_leading_to(layout.high(chunk), layout.low_count(chunk), |approach| {
                let high = approach.source_high;
                let source = layout.chunk(high).or_else(|| layout.chunk(layout.geometry.mirrored(high)));
                found.extend(source.map(|source| self.buckets.holding(layout.words(source).start)));
            });
        }
        found.into_iter().collect()
    }

    /// Hands each chunk of `buckets`, whose words these are, to `work`, and adds up what that returns.
    /// `after_task` is told which words are done. Gives `None` once `go_on` says no.
    ///
    /// Threads take tasks in array order, so that they read the same neighbours while those are in the cache.
    pub(super) fn sum_over_chunks(
        &self,
        buckets: &Range<usize>,
        mut words: &mut [u64],
        go_on: impl Fn() -> bool + Sync,
        work: impl Fn(usize, &mut [u64], &mut Scratch) -> u64 + Sync,
        after_task: impl Fn(Range<usize>) + Sync,
    ) -> Option<u64> {
        let layout = &self.layout;
        let tasks = TASKS_PER_THREAD * self.scratch.len();
        let task_words = (words.len() / tasks).clamp(SMALLEST_TASK_WORDS, LARGEST_TASK_WORDS);
        let mut span = self.buckets.span(buckets);
        let tasks = std::iter::from_fn(|| {
            let chunks = layout.chunks_in(span.start..span.end.min(span.start + task_words));
            let end = layout.words(chunks.clone().next_back()?).end;
            let start = std::mem::replace(&mut span.start, end);
            Some((chunks, start..end, words.split_off_mut(..end - start)?))
        });
        let run = |(chunks, span, mut words): (Range<usize>, Range<usize>, &mut [u64])| {
            go_on().then_some(())?;
            let scratch = &self.scratch[rayon::current_thread_index().unwrap_or(0) % self.scratch.len()];
            let mut scratch = scratch.lock().unwrap_or_else(PoisonError::into_inner);
            let each = |chunk| Some(work(chunk, words.split_off_mut(..layout.words(chunk).len())?, &mut scratch));
            let sum = chunks.map(each).sum::<Option<u64>>();
            after_task(span);
            sum
        };
        tasks.par_bridge().map(run).sum()
    }
}
