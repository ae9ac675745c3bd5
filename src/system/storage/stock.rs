//! What a depot holds, held against its budgets: that decides where each parcel goes, and whether it is compressed.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

use bytesize::ByteSize;

use super::band::{Band, ParcelRecord, RECORD_HEADER};
use super::parcel::Parcel;
use crate::error::{Error, IoContext, Result};
use crate::system::files::durable;

/// The budgets of one process.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Allowance {
    /// For parcels that wait in memory.
    pub(crate) memory: u64,
    pub(crate) disk: u64,
    /// The most that the tasks under way can still add.
    pub(crate) under_way: u64,
    /// For parcels on their way to other processes.
    pub(crate) outgoing: u64,
    /// How many bands are read ahead.
    pub(crate) lookahead: usize,
}

/// Bytes moved to and from files or other processes.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Traffic {
    pub(crate) bytes_in: u64,
    pub(crate) bytes_out: u64,
}

pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(super) struct Stock {
    pub(super) allowance: Allowance,
    /// The work folder, if there is one.
    folder: Option<PathBuf>,
    /// In memory. Parcels count as large as their records.
    held: AtomicU64,
    /// In files, the spent ones included.
    filed: AtomicU64,
    /// Files that only the last checkpoint needs.
    spent: Mutex<Vec<PathBuf>>,
    spent_bytes: AtomicU64,
    /// A parcel has found no room and is lost. The processes of a team must fail together, so this is no error yet.
    pub(super) has_overflowed: AtomicBool,
    pub(super) unsynced: AtomicU64,
    pub(super) bytes_in: AtomicU64,
    pub(super) bytes_out: AtomicU64,
}

impl Stock {
    pub(super) fn new(allowance: Allowance, folder: Option<PathBuf>) -> Self {
        let (held, filed, spent, spent_bytes, has_overflowed, unsynced, bytes_in, bytes_out) = Default::default();
        Self { allowance, folder, held, filed, spent, spent_bytes, has_overflowed, unsynced, bytes_in, bytes_out }
    }

    pub(super) fn count_adopted(&self, band: &Band) {
        self.filed.fetch_add(band.filed.bytes, Relaxed);
    }

    /// What the next checkpoint would leave in the work folder, before any of it is compressed.
    fn live(&self) -> u64 {
        (self.held.load(Relaxed) + self.filed.load(Relaxed)).saturating_sub(self.spent_bytes.load(Relaxed))
    }

    pub(super) fn unsaved(&self) -> u64 {
        self.held.load(Relaxed) + self.unsynced.load(Relaxed)
    }

    /// Whether a checkpoint might not fit after a few more tasks. One that is taken now frees the spent files.
    pub(super) fn is_cramped(&self) -> bool {
        let needed = self.held.load(Relaxed) + self.filed.load(Relaxed) + self.allowance.under_way;
        self.folder.is_some() && needed > self.allowance.disk
    }

    pub(super) fn outgrown(&self) -> Error {
        let Allowance { memory, disk, .. } = self.allowance;
        Error::TooLarge(match &self.folder {
            Some(folder) => format!(
                "has outgrown its {} of disk space in {}; with more it goes on from its checkpoint",
                ByteSize(disk),
                folder.display()
            ),
            None => format!(
                "has outgrown the {} of memory left for its arrays, and needs more or a work folder",
                ByteSize(memory)
            ),
        })
    }

    /// Keeps a parcel. Compressing costs about as much as searching, so it waits until room is short.
    pub(super) fn put(&self, band: &Mutex<Band>, mut parcel: Parcel) -> Result<()> {
        let Allowance { memory, disk, under_way, .. } = self.allowance;
        let room = if self.folder.is_some() { disk.saturating_sub(under_way) } else { memory };
        if self.live() > room / 4 * 3 {
            parcel = parcel.compressed().doing("pack a parcel")?;
        }
        let size = parcel.size() + RECORD_HEADER;
        if take(&self.held, size, memory) {
            lock(band).held.push(parcel);
            return Ok(());
        }
        let record = ParcelRecord::new(&parcel);
        if self.take_disk(size) { lock(band).file(&record) } else { Ok(()) }
    }

    fn take_disk(&self, size: u64) -> bool {
        let fits = self.folder.is_some() && take(&self.filed, size, self.allowance.disk);
        if fits {
            self.unsynced.fetch_add(size, Relaxed);
            self.bytes_out.fetch_add(size, Relaxed);
        } else {
            self.has_overflowed.store(true, Relaxed);
        }
        fits
    }

    /// Moves all of a band to its file, and syncs that.
    pub(super) fn save(&self, band: &mut Band) -> Result<()> {
        while let Some(parcel) = band.held.pop() {
            let size = parcel.size() + RECORD_HEADER;
            self.held.fetch_sub(size, Relaxed);
            if self.take_disk(size) {
                band.file(&ParcelRecord::new(&parcel))?;
            }
        }
        band.sync()
    }

    /// Lets go of a band whose receivers have all had their letters.
    pub(super) fn retire(&self, band: Band) -> Result<()> {
        self.held.fetch_sub(band.held.iter().map(|parcel| parcel.size() + RECORD_HEADER).sum(), Relaxed);
        self.unsynced.fetch_sub(band.filed.bytes - band.synced, Relaxed);
        if band.synced > 0 {
            self.spent_bytes.fetch_add(band.filed.bytes, Relaxed);
            lock(&self.spent).push(band.path);
        } else if band.filed.bytes > 0 {
            durable::remove(&band.path)?;
            self.filed.fetch_sub(band.filed.bytes, Relaxed);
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

/// Adds to a gauge, unless that would pass its limit.
fn take(gauge: &AtomicU64, amount: u64, limit: u64) -> bool {
    gauge.fetch_update(Relaxed, Relaxed, |used| Some(used + amount).filter(|&total| total <= limit)).is_ok()
}
