//! Two large arrays of words, wherever they live: in memory, in files, or spread over processes.
//!
//! Nothing here knows what the words mean. The arrays are cut into buckets, and a store's one job is to show
//! each bucket of the target array together with the buckets of the source array that it needs.

mod disk;
pub(crate) mod mapping;
mod memory;
#[cfg(feature = "mpi")]
pub(crate) mod mpi;
pub(crate) mod snapshot;
mod team;
pub(crate) mod work_dir;

use std::ops::Range;

pub(crate) use disk::DiskStore;
pub(crate) use memory::MemoryStore;
pub(crate) use team::{Alone, Team};

use crate::error::Result;

pub(crate) const WORD_BYTES: u64 = 8;

/// How an array is cut: bucket `b` holds the words from `bounds[b]` up to `bounds[b + 1]`.
#[derive(Clone, Debug)]
pub(crate) struct Buckets {
    bounds: Vec<usize>,
}

impl Buckets {
    pub(crate) fn new(bounds: Vec<usize>) -> Self {
        debug_assert!(bounds.first() == Some(&0) && bounds.is_sorted());
        Self { bounds }
    }

    pub(crate) fn all(&self) -> Range<usize> {
        0..self.bounds.len() - 1
    }

    pub(crate) fn words(&self, bucket: usize) -> Range<usize> {
        self.span(&(bucket..bucket + 1))
    }

    pub(crate) fn holding(&self, word: usize) -> usize {
        self.bounds.partition_point(|&bound| bound <= word) - 1
    }

    pub(crate) fn span(&self, buckets: &Range<usize>) -> Range<usize> {
        self.bounds[buckets.start]..self.bounds[buckets.end]
    }

    /// The buckets that one of several processes holds: a run of about equal size for each, and maybe empty.
    pub(crate) fn share(&self, process: usize, processes: usize) -> Range<usize> {
        let total = self.span(&self.all()).len() as u128;
        let before = |process: usize| {
            let middles = self.bounds.windows(2).map(|bucket| (bucket[0] + bucket[1]) as u128);
            middles.take_while(|middle| middle * (processes as u128) < 2 * total * process as u128).count()
        };
        before(process)..before(process + 1)
    }

    /// Cuts a list of buckets into batches of at most `limit` words, or of one bucket.
    fn batches(&self, buckets: impl Iterator<Item = usize>, limit: usize) -> Vec<Vec<usize>> {
        let mut batches: Vec<Vec<usize>> = Vec::new();
        let mut filled = 0;
        for bucket in buckets {
            let words = self.words(bucket).len();
            match batches.last_mut() {
                Some(batch) if filled + words <= limit => batch.push(bucket),
                _ => {
                    batches.push(vec![bucket]);
                    filled = 0;
                }
            }
            filled += words;
        }
        batches
    }
}

/// A stretch of the source array.
pub(crate) struct Stretch<'a> {
    pub(crate) start: usize,
    pub(crate) words: &'a [u64],
}

/// The stretches of the source array that are at hand, in order.
pub(crate) struct Sources<'a>(Vec<Stretch<'a>>);

impl<'a> Sources<'a> {
    /// The words of a range that lies within one bucket, if that bucket is at hand.
    #[inline]
    pub(crate) fn get(&self, range: Range<usize>) -> Option<&'a [u64]> {
        let window = &self.0[self.0.partition_point(|window| window.start <= range.start).checked_sub(1)?];
        window.words.get(range.start - window.start..range.end - window.start)
    }
}

/// The work of one pass over the arrays.
pub(crate) trait Visitor: Sync {
    /// Whether any of the `targets` needs to see the bucket `source`. Every process answers alike.
    fn wants(&self, targets: &Range<usize>, source: usize) -> bool;

    /// Works on the `words` of the buckets `targets` with the sources at hand. Returns false to end the pass.
    fn visit(&self, targets: &Range<usize>, words: &mut [u64], sources: &Sources) -> bool;

    /// Whether the visits so far have changed a target bucket.
    fn has_changed(&self, target: usize) -> bool;
}

/// Bytes moved to and from files or other processes.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Traffic {
    pub(crate) bytes_in: u64,
    pub(crate) bytes_out: u64,
}

/// Arrays 0 and 1, at first all zero.
pub(crate) trait Store {
    /// The buckets that this process holds.
    fn own(&self) -> Range<usize>;

    /// Whether a pass is a single visit, with the whole source array at hand.
    fn shows_all_at_once(&self) -> bool;

    /// Shows each own bucket of array `target` every bucket of the other array that it wants, once.
    /// If a visit ends the pass, the target array may be left half done.
    fn pass(&mut self, target: usize, visitor: &dyn Visitor) -> Result<Traffic>;

    /// Copies the words from `start` on, which this process holds.
    fn copy(&self, array: usize, start: usize, words: &mut [u64]) -> Result<()>;

    /// Lends out one own bucket.
    fn read(&mut self, array: usize, bucket: usize, reader: &mut dyn FnMut(&[u64]) -> Result<()>) -> Result<()>;

    /// Has `writer` fill one own bucket that is still all zero.
    fn fill(&mut self, array: usize, bucket: usize, writer: &mut dyn FnMut(&mut [u64]) -> Result<()>) -> Result<()>;
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shares_cover_every_bucket_once_however_many_processes_there_are() {
        let buckets = Buckets::new(vec![0, 10, 11, 50, 90, 100]);
        assert_eq!([buckets.share(0, 2), buckets.share(1, 2)], [0..3, 3..5]);
        for processes in 1..12 {
            let covered: Vec<usize> = (0..processes).flat_map(|process| buckets.share(process, processes)).collect();
            assert_eq!(covered, [0, 1, 2, 3, 4]);
        }
    }
}
