//! The frames for a run of receivers: some in memory, and the rest in a file that only grows.
//!
//! The file is a series of records: a frame's length and its XXH3-64, as little-endian words, then the frame. What
//! lies past the length that a checkpoint names does not count.

use std::fs::File;
use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::frame::Frame;
use super::mapping::{check_length, map_file};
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
        let checksum = xxh3_64(frame);
        Self { bytes: [&frame.size().to_le_bytes()[..], &checksum.to_le_bytes(), frame].concat(), checksum }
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
        if filed.bytes == 0 { Ok(()) } else { check_length(&self.path, filed.bytes) }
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

    /// The frames as they were filed, mapped and checked.
    pub(super) fn read_file(&self) -> Result<Vec<Frame>> {
        if self.filed.bytes == 0 {
            return Ok(Vec::new());
        }
        let (file, mut frames) = (Arc::new(map_file(&self.path, self.filed.bytes)?), Vec::new());
        let (mut rest, mut digest) = (&file[..], self.filed.digest);
        while let Some((header, body)) = rest.split_first_chunk::<{ RECORD_HEADER as usize }>() {
            let [length, checksum] = bytemuck::cast::<_, [[u8; 8]; 2]>(*header).map(u64::from_le_bytes);
            let Some(frame) = body.get(..length as usize).filter(|frame| xxh3_64(frame) == checksum) else { break };
            let start = file.len() - body.len();
            frames.push(Frame::Mapped(Arc::clone(&file), start..start + frame.len()));
            (rest, digest) = (&body[frame.len()..], digest.wrapping_sub(checksum));
        }
        let is_whole = rest.is_empty() && digest == 0;
        if is_whole { Ok(frames) } else { Err(Error::damaged(&self.path, "damaged (its checksum does not match)")) }
    }
}
