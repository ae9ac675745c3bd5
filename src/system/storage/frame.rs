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
    /// The first so many bytes.
    Held(Arc<[u8]>, usize),
    /// In a bucket's file.
    Mapped(Arc<Mmap>, Range<usize>),
}

impl Deref for Frame {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        match self {
            Self::Held(bytes, length) => &bytes[..*length],
            Self::Mapped(file, range) => &file[range.clone()],
        }
    }
}

impl Frame {
    /// `fill` hands over its bytes piece by piece.
    fn held(length: usize, fill: impl FnOnce(&mut dyn FnMut(&[u8]))) -> Self {
        // The allocator keeps its free blocks sorted, which is slow if they have every size. It and `Arc` add a header.
        const HEADER: usize = 24;
        let room = (length + HEADER).next_multiple_of((length.next_power_of_two() / 32).max(1)) - HEADER;
        let mut bytes: Arc<[u8]> = std::iter::repeat_n(0, room).collect();
        let mut rest = Arc::make_mut(&mut bytes);
        fill(&mut |piece| rest.split_off_mut(..piece.len()).unwrap_or_default().copy_from_slice(piece));
        Self::Held(bytes, length)
    }

    /// A plain frame of these messages, each with its receiver.
    pub(super) fn of<'a>(messages: impl ExactSizeIterator<Item = (usize, Message<'a>)> + Clone) -> Self {
        let (count, length) = (messages.len(), messages.clone().map(|(_, message)| message.bytes.len()).sum::<usize>());
        Self::held(length + count * size_of::<IndexEntry>() + TRAILER, |add| {
            messages.clone().for_each(|(_, message)| add(message.bytes));
            let mut end = 0;
            for (receiver, message) in messages {
                end += message.bytes.len() as u32;
                add([receiver as u32, message.tag, end].map(u32::to_le_bytes).as_flattened());
            }
            add(&(count as u32).to_le_bytes());
            add(&[0]);
        })
    }

    pub(super) fn copy_of(bytes: &[u8]) -> Self {
        Self::held(bytes.len(), |add| add(bytes))
    }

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
        Ok(if bytes.len() < self.len() { Self::copy_of(&bytes) } else { self })
    }

    pub(super) fn plain(self) -> io::Result<Self> {
        let (frame, length) = self.parts();
        Ok(if self.is_compressed() { Self::copy_of(&zstd::bulk::decompress(frame, length)?) } else { self })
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
