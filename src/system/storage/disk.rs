//! Arrays in files, for boards larger than memory.
//!
//! A run of target buckets is read into a buffer. The source buckets that it wants are mapped a batch at a time,
//! in file order. Then the targets that changed are written back. So every read and write is a whole bucket.

use std::ops::Range;
use std::path::Path;

use rayon::prelude::*;

use super::mapping::{WordFile, Words};
use super::{Buckets, Sources, Store, Stretch, Traffic, Visitor, WORD_BYTES};
use crate::error::Result;

pub(crate) struct DiskStore {
    buckets: Buckets,
    files: [WordFile; 2],
    buffer: Words,
    source_words: usize,
}

impl DiskStore {
    /// Holds at most `window_words` in memory. No bucket may be larger than a third of that.
    pub(crate) fn new(buckets: Buckets, folder: &Path, window_words: usize) -> Result<Self> {
        let words = buckets.span(&buckets.all()).len();
        // The sources are read again for each run of targets, so the targets get the larger part.
        let source_words = window_words / 3;
        let files = [WordFile::zeroed(folder, words)?, WordFile::zeroed(folder, words)?];
        Ok(Self { buckets, files, buffer: Words::zeroed((window_words - source_words).min(words))?, source_words })
    }
}

impl Store for DiskStore {
    fn own(&self) -> Range<usize> {
        self.buckets.all()
    }

    fn shows_all_at_once(&self) -> bool {
        false
    }

    fn pass(&mut self, target: usize, visitor: &dyn Visitor) -> Result<Traffic> {
        let buckets = &self.buckets;
        let mut traffic = Traffic::default();
        for run in buckets.batches(buckets.all(), self.buffer.len()) {
            let run = run[0]..run[0] + run.len();
            let batches =
                buckets.batches(buckets.all().filter(|&source| visitor.wants(&run, source)), self.source_words);
            if batches.is_empty() {
                continue;
            }
            let span = buckets.span(&run);
            let targets = &mut self.buffer[..span.len()];
            self.files[target].read(span.start, targets)?;
            traffic.bytes_in += span.len() as u64 * WORD_BYTES;

            for batch in batches {
                let source_file = &self.files[1 - target];
                let maps = batch.par_iter().map(|&source| source_file.map(buckets.words(source)));
                let maps = maps.collect::<Result<Vec<_>>>()?;
                traffic.bytes_in += maps.iter().map(|map| map.len() as u64 * WORD_BYTES).sum::<u64>();
                let windows = batch
                    .iter()
                    .zip(&maps)
                    .map(|(&source, words)| Stretch { start: buckets.words(source).start, words });
                if !visitor.visit(&run, targets, &Sources(windows.collect())) {
                    return Ok(traffic);
                }
            }

            for words in run.filter(|&bucket| visitor.has_changed(bucket)).map(|bucket| buckets.words(bucket)) {
                self.files[target].write(words.start, &targets[words.start - span.start..][..words.len()])?;
                traffic.bytes_out += words.len() as u64 * WORD_BYTES;
            }
        }
        Ok(traffic)
    }

    fn copy(&self, array: usize, start: usize, words: &mut [u64]) -> Result<()> {
        self.files[array].read(start, words)
    }

    fn read(&mut self, array: usize, bucket: usize, reader: &mut dyn FnMut(&[u64]) -> Result<()>) -> Result<()> {
        reader(&self.files[array].map(self.buckets.words(bucket))?)
    }

    fn fill(&mut self, array: usize, bucket: usize, writer: &mut dyn FnMut(&mut [u64]) -> Result<()>) -> Result<()> {
        let words = self.buckets.words(bucket);
        let buffer = &mut self.buffer[..words.len()];
        buffer.fill(0);
        writer(buffer)?;
        self.files[array].write(words.start, buffer)
    }
}
