//! The bits that one level adds, caught as it goes: afterwards the array no longer tells them from the older ones.

use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use tempfile::SpooledTempFile;

use crate::error::{IoContext, Result};
use crate::ranking::subsets::members;

/// What one visit added to one chunk: for each 64 words, a mask of those that gained, then their gains.
struct Packet {
    chunk: usize,
    offset: u64,
    words: usize,
}

struct Spool {
    file: SpooledTempFile,
    packets: Vec<Packet>,
    failure: Option<io::Error>,
}

pub(super) struct Gains {
    spool: Mutex<Spool>,
    folder: PathBuf,
    bytes: AtomicU64,
    /// Past this it stops recording, and costs nothing more.
    most_bytes: u64,
}

impl Gains {
    /// What exceeds `memory` goes to a nameless file in `folder`.
    pub(super) fn new(most_bytes: u64, memory: u64, folder: PathBuf) -> Self {
        let file = tempfile::spooled_tempfile_in(memory.try_into().unwrap_or(usize::MAX), &folder);
        let spool = Mutex::new(Spool { file, packets: Vec::new(), failure: None });
        Self { spool, folder, bytes: AtomicU64::new(0), most_bytes }
    }

    pub(super) fn is_whole(&self) -> bool {
        self.bytes.load(Relaxed) <= self.most_bytes
    }

    /// Records what `gathered` is about to add to the blocks of a chunk.
    pub(super) fn record(&self, chunk: usize, gathered: &[u64], blocks: &[u64]) {
        let gains = || gathered.iter().zip(blocks).map(|(gathered, before)| gathered & !before);
        if !self.is_whole() || gains().fold(0, |any, gain| any | gain) == 0 {
            return;
        }
        let (mut packet, mut mask_at) = (Vec::new(), 0);
        for (index, gain) in gains().enumerate() {
            if index % 64 == 0 {
                mask_at = packet.len();
                packet.push(0);
            }
            if gain != 0 {
                packet[mask_at] |= 1 << (index % 64);
                packet.push(gain);
            }
        }
        let mut spool = self.spool.lock().unwrap_or_else(PoisonError::into_inner);
        let offset = self.bytes.fetch_add(size_of_val(&packet[..]) as u64, Relaxed);
        spool.packets.push(Packet { chunk, offset, words: packet.len() });
        if let Err(failure) = spool.file.write_all(bytemuck::cast_slice(&packet)) {
            spool.failure.get_or_insert(failure);
        }
    }

    pub(super) fn into_reader(self) -> Result<GainsReader> {
        let Spool { file, mut packets, failure } = self.spool.into_inner().unwrap_or_else(PoisonError::into_inner);
        failure.map_or(Ok(()), Err).on("keep a level's configurations in", &self.folder)?;
        packets.sort_unstable_by_key(|packet| packet.chunk);
        Ok(GainsReader { file, packets, folder: self.folder })
    }
}

pub(super) struct GainsReader {
    file: SpooledTempFile,
    packets: Vec<Packet>,
    folder: PathBuf,
}

impl GainsReader {
    /// The chunks that gained, some more than once.
    pub(super) fn chunks(&self) -> impl Iterator<Item = usize> {
        self.packets.iter().map(|packet| packet.chunk)
    }

    /// Sets the bits that a chunk gained.
    pub(super) fn add_to(&mut self, chunk: usize, blocks: &mut [u64]) -> Result<()> {
        let first = self.packets.partition_point(|packet| packet.chunk < chunk);
        for packet in self.packets[first..].iter().take_while(|packet| packet.chunk == chunk) {
            let mut words = vec![0u64; packet.words];
            (self.file.seek(SeekFrom::Start(packet.offset)))
                .and_then(|_| self.file.read_exact(bytemuck::cast_slice_mut(&mut words)))
                .on("read a level's configurations in", &self.folder)?;
            let mut words = words.into_iter();
            for group in blocks.chunks_mut(64) {
                members(words.next().unwrap_or(0)).for_each(|index| group[index] |= words.next().unwrap_or(0));
            }
        }
        Ok(())
    }
}
