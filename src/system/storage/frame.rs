//! The messages that one task sends to one bucket.
//!
//! A plain frame is the messages' bytes; then for each its receiver, its tag and where it ends; their number; and a
//! zero byte. A compressed one is a Zstandard frame of all that, its plain length, and a one. Numbers are
//! little-endian, and have 32 bits.

use std::io;
use std::ops::{Deref, Range};
use std::sync::Arc;

use memmap2::Mmap;

/// Higher levels gain a tenth, and would take longer than the search.
const ZSTD_LEVEL: i32 = 1;
const TRAILER: usize = 5;

type IndexEntry = [[u8; 4]; 3];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Message<'a> {
    pub(crate) tag: u32,
    pub(crate) bytes: &'a [u8],
}

#[derive(Clone)]
pub(super) enum Frame {
    Held(Arc<[u8]>),
    /// In a bucket's file.
    Mapped(Arc<Mmap>, Range<usize>),
}

impl Deref for Frame {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        match self {
            Self::Held(bytes) => bytes,
            Self::Mapped(file, range) => &file[range.clone()],
        }
    }
}

impl Frame {
    pub(super) fn size(&self) -> u64 {
        self.len() as u64
    }

    pub(super) fn is_compressed(&self) -> bool {
        self.last() == Some(&1)
    }

    fn parts(&self) -> (&[u8], usize) {
        let (body, [number @ .., _]) = self.split_last_chunk::<TRAILER>().unwrap_or((&[], &[0; TRAILER]));
        (body, u32::from_le_bytes(*number) as usize)
    }

    /// Compresses it, if that makes it smaller.
    pub(super) fn compressed(self) -> io::Result<Self> {
        if self.is_compressed() {
            return Ok(self);
        }
        let mut bytes = zstd::bulk::compress(&self, ZSTD_LEVEL)?;
        bytes.extend((self.len() as u32).to_le_bytes().into_iter().chain([1]));
        Ok(if bytes.len() < self.len() { Self::Held(bytes.into()) } else { self })
    }

    pub(super) fn plain(self) -> io::Result<Self> {
        let (frame, length) = self.parts();
        Ok(if self.is_compressed() { Self::Held(zstd::bulk::decompress(frame, length)?.into()) } else { self })
    }

    /// Each message of a plain frame, with its receiver.
    pub(super) fn messages(&self) -> impl Iterator<Item = (usize, Message<'_>)> {
        let (body, count) = self.parts();
        let (bytes, entries) = body.split_at(body.len() - count * size_of::<IndexEntry>());
        bytemuck::cast_slice::<_, IndexEntry>(entries).iter().scan(0, |start, entry| {
            let [receiver, tag, end] = entry.map(u32::from_le_bytes);
            Some((
                receiver as usize,
                Message { tag, bytes: &bytes[std::mem::replace(start, end as usize)..end as usize] },
            ))
        })
    }
}

/// A frame in the making. Its buffers serve again once it is sealed.
#[derive(Default)]
pub(super) struct FrameBuilder {
    bytes: Vec<u8>,
    entries: Vec<IndexEntry>,
}

impl FrameBuilder {
    pub(super) fn add(&mut self, receiver: usize, message: Message) {
        self.bytes.extend_from_slice(message.bytes);
        self.entries.push([receiver as u32, message.tag, self.bytes.len() as u32].map(u32::to_le_bytes));
    }

    pub(super) fn len(&self) -> usize {
        self.bytes.len()
    }

    /// `None` if it is empty.
    pub(super) fn seal(&mut self) -> Option<Frame> {
        let count = std::num::NonZero::new(self.entries.len() as u32)?;
        self.bytes.extend_from_slice(bytemuck::cast_slice(&self.entries));
        self.bytes.extend(count.get().to_le_bytes().into_iter().chain([0]));
        let frame = Frame::Held(self.bytes[..].into());
        self.bytes.clear();
        self.entries.clear();
        Some(frame)
    }
}
