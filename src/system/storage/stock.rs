//! What a depot holds, held against its budgets: that decides where each parcel goes, and whether it is compressed.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

use bytesize::ByteSize;

use super::band::{Band, Filed, ParcelRecord, RECORD_HEADER};
use super::parcel::Parcel;
use super::stem::Stem;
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
    /// The work folder, if there is one that takes what exceeds the memory.
    folder: Option<PathBuf>,
    /// Of `held`, what the files have a copy of.
    copied: AtomicU64,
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
    pub(super) fn new(allowance: Allowance, stem: Option<&Stem>) -> Self {
        let (held, copied, filed, spent, spent_bytes, has_overflowed, unsynced, bytes_in, bytes_out) =
            Default::default();
        let folder = stem.filter(|stem| !stem.is_copy).map(|stem| stem.folder.clone());
        Self {
            allowance,
            folder,
            copied,
            held,
            filed,
            spent,
            spent_bytes,
            has_overflowed,
            unsynced,
            bytes_in,
            bytes_out,
        }
    }

    /// Takes up a band's file: where it is, or if it is only a copy, into memory.
    pub(super) fn adopt(&self, band: &mut Band, filed: Filed) -> Result<()> {
        band.adopt(filed)?;
        if self.folder.is_some() {
            self.filed.fetch_add(filed.bytes, Relaxed);
            return Ok(());
        }
        for parcel in band.read_file()? {
            let parcel = self.fitted(parcel)?;
            self.has_overflowed.fetch_or(!take(&self.held, record_size(&parcel), self.allowance.memory), Relaxed);
            if !self.has_overflowed.load(Relaxed) {
                self.copied.fetch_add(record_size(&parcel), Relaxed);
                band.held.push(parcel);
            }
        }
        band.copied = band.held.len();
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

    /// Compressing costs about as much as searching, so it waits until room is short.
    fn fitted(&self, parcel: Parcel) -> Result<Parcel> {
        let Allowance { memory, disk, under_way, .. } = self.allowance;
        let room = if self.folder.is_some() { disk.saturating_sub(under_way) } else { memory };
        if self.live() > room / 4 * 3 { parcel.compressed().doing("pack a parcel") } else { Ok(parcel) }
    }

    pub(super) fn put(&self, band: &Mutex<Band>, parcel: Parcel) -> Result<()> {
        let parcel = self.fitted(parcel)?;
        let size = record_size(&parcel);
        if take(&self.held, size, self.allowance.memory) {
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

    /// Moves or copies all of a band to its file, and syncs that. A copy that fails loses nothing.
    pub(super) fn save(&self, band: &mut Band) -> Result<()> {
        while let Some(record) = band.held.get(band.copied).filter(|_| self.folder.is_none()).map(ParcelRecord::new) {
            band.file(&record)?;
            self.copied.fetch_add(record_size(&band.held[band.copied]), Relaxed);
            band.copied += 1;
        }
        while let Some(parcel) = band.held.pop_if(|_| self.folder.is_some()) {
            let size = record_size(&parcel);
            self.held.fetch_sub(size, Relaxed);
            if self.take_disk(size) {
                band.file(&ParcelRecord::new(&parcel))?;
            }
        }
        band.sync()
    }

    /// Lets go of a band whose receivers have all had their letters.
    pub(super) fn retire(&self, band: Band) -> Result<()> {
        self.held.fetch_sub(band.held.iter().map(record_size).sum(), Relaxed);
        if self.folder.is_none() {
            self.copied.fetch_sub(band.held[..band.copied].iter().map(record_size).sum(), Relaxed);
            lock(&self.spent).extend((band.filed.bytes > 0).then_some(band.path));
            return Ok(());
        }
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

fn record_size(parcel: &Parcel) -> u64 {
    parcel.size() + RECORD_HEADER
}

/// Adds to a gauge, unless that would pass its limit.
fn take(gauge: &AtomicU64, amount: u64, limit: u64) -> bool {
    gauge.fetch_update(Relaxed, Relaxed, |used| Some(used + amount).filter(|&total| total <= limit)).is_ok()
}
