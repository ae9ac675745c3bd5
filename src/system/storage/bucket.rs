//! The frames for a run of receivers: some in memory, and the rest in a file that only grows.
//!
//! The file is a series of records: a frame's length and its XXH3-64, as little-endian words, then the frame. What
//! lies past the length that a checkpoint names does not count.

use std::fs::{self, File};
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::frame::Frame;
use crate::error::{Error, IoContext, Result};
use crate::system::files::durable;

pub(super) const RECORD_HEADER: u64 = 16;

/// The part of a bucket's file that counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct FileExtent {
    pub(super) bytes: u64,
    /// The sum of its records' checksums, which tells it from any other file.
    pub(super) digest: u64,
}

#[derive(Clone, Default)]
pub(super) struct Bucket {
    pub(super) path: PathBuf,
    pub(super) held: Vec<Frame>,
    pub(super) filed: FileExtent,
    /// Where the file is only a copy, it has the first so many of `held`.
    pub(super) copied: usize,
    /// How much of the file is synced. If any is, a checkpoint may name it.
    pub(super) synced: u64,
}

/// A frame as it stands in a file.
pub(super) struct FrameRecord {
    bytes: Vec<u8>,
    checksum: u64,
}

impl FrameRecord {
    pub(super) fn new(frame: &Frame) -> Self {
        let checksum = xxh3_64(&frame.0);
        Self { bytes: [&frame.size().to_le_bytes()[..], &checksum.to_le_bytes(), &frame.0].concat(), checksum }
    }
}

impl Bucket {
    pub(super) fn file(&mut self, record: &FrameRecord) -> Result<()> {
        durable::append(&self.path, self.filed.bytes, &record.bytes)?;
        self.filed.bytes += record.bytes.len() as u64;
        self.filed.digest = self.filed.digest.wrapping_add(record.checksum);
        Ok(())
    }

    pub(super) fn sync(&mut self) -> Result<()> {
        if self.synced < self.filed.bytes {
            durable::sync_file(&self.path)?;
            self.synced = self.filed.bytes;
        }
        Ok(())
    }

    /// Takes up a file that a checkpoint names. Its contents are checked when they are read.
    pub(super) fn adopt(&mut self, filed: FileExtent) -> Result<()> {
        (self.filed, self.synced) = (filed, filed.bytes);
        match fs::metadata(&self.path) {
            _ if filed.bytes == 0 => Ok(()),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Err(Error::damaged(&self.path, "is missing")),
            Ok(found) if found.len() < filed.bytes => Err(Error::damaged(&self.path, "damaged (it is too short)")),
            found => found.map(drop).on("read", &self.path),
        }
    }

    /// Drops what a run added to the file after its last checkpoint.
    pub(super) fn trim(&self) -> Result<()> {
        if self.filed.bytes == 0 {
            return Ok(());
        }
        let file = File::options().write(true).open(&self.path);
        file.and_then(|file| file.set_len(self.filed.bytes)).on("write", &self.path)
    }

    pub(super) fn is_slow_to_open(&self) -> bool {
        self.has_frames_on_file_only() || self.held.iter().any(Frame::is_compressed)
    }

    pub(super) fn has_frames_on_file_only(&self) -> bool {
        self.filed.bytes > 0 && self.copied == 0
    }

    /// Every frame, plain and checked.
    pub(super) fn open(&self) -> Result<Vec<Frame>> {
        let filed = if self.has_frames_on_file_only() { self.read_file()? } else { Vec::new() };
        self.held.iter().cloned().chain(filed).map(Frame::plain).collect::<io::Result<_>>().doing("unpack a frame")
    }

    /// The frames as they were filed, checked.
    pub(super) fn read_file(&self) -> Result<Vec<Frame>> {
        let mut frames = Vec::new();
        if self.filed.bytes > 0 && !read(&self.path, self.filed, &mut frames).on("read", &self.path)? {
            return Err(Error::damaged(&self.path, "damaged (its checksum does not match)"));
        }
        Ok(frames)
    }
}

/// Says whether the file is whole.
fn read(path: &Path, filed: FileExtent, frames: &mut Vec<Frame>) -> io::Result<bool> {
    let FileExtent { bytes: mut left, mut digest } = filed;
    let (mut file, mut bytes) = (BufReader::new(File::open(path)?), Vec::new());
    while left >= RECORD_HEADER {
        let mut header = [[0; 8]; 2];
        file.read_exact(header.as_flattened_mut())?;
        let [length, checksum] = header.map(u64::from_le_bytes);
        let Some(rest) = (left - RECORD_HEADER).checked_sub(length) else { return Ok(false) };
        bytes.resize(length as usize, 0);
        file.read_exact(&mut bytes)?;
        if xxh3_64(&bytes) != checksum {
            return Ok(false);
        }
        frames.push(Frame(bytes[..].into()));
        (left, digest) = (rest, digest.wrapping_sub(checksum));
    }
    Ok((left, digest) == (0, 0))
}
