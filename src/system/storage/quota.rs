//! What an exchange holds, counted against its budgets. That decides where each frame goes, and whether it is
//! compressed.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

use bytesize::ByteSize;

use super::bucket::{Bucket, FileExtent, FrameRecord, RECORD_HEADER};
use super::frame::Frame;
use super::work_dir::FilePrefix;
use crate::error::{Error, IoContext, Result};
use crate::system::files::durable;

/// The budgets of one process.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Limits {
    /// For frames that wait in memory.
    pub(crate) memory: u64,
    pub(crate) disk: u64,
    /// The most that the tasks under way can still add.
    pub(crate) under_way: u64,
    /// For frames on their way to other processes.
    pub(crate) outgoing: u64,
    /// How many buckets are read ahead.
    pub(crate) lookahead: usize,
}

pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[derive(Default)]
pub(super) struct Quota {
    pub(super) limits: Limits,
    /// The work folder, if there is one that takes what exceeds the memory.
    folder: Option<PathBuf>,
    /// Of `held`, what the files have a copy of.
    copied: AtomicU64,
    /// In memory. Frames count as large as their records.
    held: AtomicU64,
    /// In files, the spent ones included.
    filed: AtomicU64,
    /// Files that only the last checkpoint needs.
    spent: Mutex<Vec<PathBuf>>,
    spent_bytes: AtomicU64,
    /// A frame has found no room and is lost. The processes must fail together, so this is no error yet.
    pub(super) has_overflowed: AtomicBool,
    pub(super) unsynced: AtomicU64,
    pub(super) bytes_in: AtomicU64,
    pub(super) bytes_out: AtomicU64,
}

impl Quota {
    pub(super) fn new(limits: Limits, prefix: Option<&FilePrefix>) -> Self {
        let folder = prefix.filter(|prefix| !prefix.is_copy).map(|prefix| prefix.folder.clone());
        Self { limits, folder, ..Self::default() }
    }

    /// Takes up a bucket's file: where it is, or if it is only a copy, into memory.
    pub(super) fn adopt(&self, bucket: &mut Bucket, filed: FileExtent) -> Result<()> {
        bucket.adopt(filed)?;
        if self.folder.is_some() {
            self.filed.fetch_add(filed.bytes, Relaxed);
            return Ok(());
        }
        for frame in bucket.read_file()? {
            let frame = self.fitted(Frame::copy_of(&frame))?;
            self.has_overflowed.fetch_or(!take(&self.held, record_size(&frame), self.limits.memory), Relaxed);
            if !self.has_overflowed.load(Relaxed) {
                self.copied.fetch_add(record_size(&frame), Relaxed);
                bucket.held.push(frame);
            }
        }
        bucket.copied = bucket.held.len();
        Ok(())
    }

    /// What the next checkpoint would leave in the work folder, before any of it is compressed.
    fn live(&self) -> u64 {
        self.held.load(Relaxed) + self.filed.load(Relaxed).saturating_sub(self.spent_bytes.load(Relaxed))
    }

    pub(super) fn unsaved(&self) -> u64 {
        self.held.load(Relaxed) - self.copied.load(Relaxed) + self.unsynced.load(Relaxed)
    }

    /// Whether a checkpoint might not fit after a few more tasks. One that is taken now frees the spent files.
    pub(super) fn is_cramped(&self) -> bool {
        let needed = self.held.load(Relaxed) + self.filed.load(Relaxed) + self.limits.under_way;
        self.folder.is_some() && needed > self.limits.disk
    }

    pub(super) fn outgrown(&self) -> Error {
        let [memory, disk] = [self.limits.memory, self.limits.disk].map(ByteSize);
        Error::TooLarge(match self.folder.as_ref().map(|folder| folder.display()) {
            Some(folder) => {
                format!("has outgrown its {disk} of disk space in {folder}; with more it goes on from its checkpoint")
            }
            None => format!("has outgrown the {memory} of memory left for its arrays, and needs more or a work folder"),
        })
    }

    /// Compressing costs about as much as searching, so it waits until room is short.
    fn fitted(&self, frame: Frame) -> Result<Frame> {
        let Limits { memory, disk, under_way, .. } = self.limits;
        let room = if self.folder.is_some() { disk.saturating_sub(under_way) } else { memory };
        if self.live() > room / 4 * 3 { frame.compressed().doing("pack a frame") } else { Ok(frame) }
    }

    pub(super) fn put(&self, bucket: &Mutex<Bucket>, frame: Frame) -> Result<()> {
        let frame = self.fitted(frame)?;
        let size = record_size(&frame);
        if take(&self.held, size, self.limits.memory) {
            lock(bucket).held.push(frame);
            return Ok(());
        }
        let record = FrameRecord::new(&frame);
        if self.take_disk(size) { lock(bucket).file(&record) } else { Ok(()) }
    }

    fn take_disk(&self, size: u64) -> bool {
        let fits = self.folder.is_some() && take(&self.filed, size, self.limits.disk);
        if fits {
            self.unsynced.fetch_add(size, Relaxed);
            self.bytes_out.fetch_add(size, Relaxed);
        } else {
            self.has_overflowed.store(true, Relaxed);
        }
        fits
    }

    /// Moves or copies all of a bucket to its file, and syncs that. A copy that fails loses nothing.
    pub(super) fn save(&self, bucket: &mut Bucket) -> Result<()> {
        while let Some(record) = bucket.held.get(bucket.copied).filter(|_| self.folder.is_none()).map(FrameRecord::new)
        {
            bucket.file(&record)?;
            self.copied.fetch_add(record_size(&bucket.held[bucket.copied]), Relaxed);
            bucket.copied += 1;
        }
        while let Some(frame) = bucket.held.pop_if(|_| self.folder.is_some()) {
            let size = record_size(&frame);
            self.held.fetch_sub(size, Relaxed);
            if self.take_disk(size) {
                bucket.file(&FrameRecord::new(&frame))?;
            }
        }
        bucket.sync()
    }

    /// Lets go of a bucket whose receivers have all had their messages.
    pub(super) fn retire(&self, bucket: Bucket) -> Result<()> {
        self.held.fetch_sub(bucket.held.iter().map(record_size).sum(), Relaxed);
        if self.folder.is_none() {
            self.copied.fetch_sub(bucket.held[..bucket.copied].iter().map(record_size).sum(), Relaxed);
            lock(&self.spent).extend((bucket.filed.bytes > 0).then_some(bucket.path));
            return Ok(());
        }
        self.unsynced.fetch_sub(bucket.filed.bytes - bucket.synced, Relaxed);
        if bucket.synced > 0 {
            self.spent_bytes.fetch_add(bucket.filed.bytes, Relaxed);
            lock(&self.spent).push(bucket.path);
        } else if bucket.filed.bytes > 0 {
            durable::remove(&bucket.path)?;
            self.filed.fetch_sub(bucket.filed.bytes, Relaxed);
        }
        Ok(())
    }

    /// For when a checkpoint no longer names the spent files.
    pub(super) fn remove_spent(&self) -> Result<()> {
        lock(&self.spent).drain(..).try_for_each(|path| durable::remove(&path))?;
        self.filed.fetch_sub(self.spent_bytes.swap(0, Relaxed), Relaxed);
        Ok(())
    }
}

fn record_size(frame: &Frame) -> u64 {
    frame.size() + RECORD_HEADER
}

/// Adds to a gauge, unless that would pass its limit.
fn take(gauge: &AtomicU64, amount: u64, limit: u64) -> bool {
    gauge.fetch_update(Relaxed, Relaxed, |used| Some(used + amount).filter(|&total| total <= limit)).is_ok()
}
