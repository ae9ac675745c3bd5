//! The one reader of text files: any usual encoding and line ending comes out as clean UTF-8.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use bytesize::ByteSize;
use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::error::{Error, Result};

/// That of UTF-8.
pub(crate) const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// What messages call the input at `path`.
pub(crate) fn name(path: &Path) -> String {
    if path == Path::new("-") { "standard input".to_owned() } else { path.display().to_string() }
}

/// Reads a file of at most `limit` bytes, or standard input for `-`, and cleans it as [`decode`] does.
pub(crate) fn read(path: &Path, limit: u64) -> Result<String> {
    decode_file(&read_bytes(path, limit)?, path)
}

pub(crate) fn read_bytes(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let source: io::Result<Box<dyn Read>> = if path == Path::new("-") {
        Ok(Box::new(io::stdin()))
    } else {
        File::open(path).map(|file| Box::new(file) as _)
    };
    source
        .and_then(|source| source.take(limit + 1).read_to_end(&mut bytes))
        .map_err(|error| Error::input(format!("cannot read {}: {error}", name(path))))?;
    if bytes.len() as u64 > limit {
        return Err(Error::input(format!("{} is larger than the limit of {}", name(path), ByteSize(limit))));
    }
    Ok(bytes)
}

pub(crate) fn decode_file(bytes: &[u8], path: &Path) -> Result<String> {
    decode(bytes).ok_or_else(|| not_text(path))
}

pub(crate) fn not_text(path: &Path) -> Error {
    Error::input(format!("{} is not a text file", name(path)))
}

/// Decodes UTF-8, UTF-16 or Windows-1252, drops a byte order mark, and ends lines with `\n`.
/// Gives `None` for binary data.
pub(crate) fn decode(bytes: &[u8]) -> Option<String> {
    let plain = plain_bytes(bytes)?;
    let text = if bytes.starts_with(BYTE_ORDER_MARK) { String::from_utf8_lossy(&plain) } else { letters(&plain) };
    Some(if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text.into_owned() })
}

/// The bytes of a text without its byte order mark, and otherwise as they are, but that UTF-16 becomes UTF-8.
/// Gives `None` for binary data.
pub(crate) fn plain_bytes(bytes: &[u8]) -> Option<Cow<'_, [u8]>> {
    // DOS editors end a file with Ctrl-Z.
    let length = |text: &[u8]| text.iter().rposition(|&byte| byte != 0x1a).map_or(0, |last| last + 1);
    let plain: Cow<[u8]> = match utf_16(bytes) {
        Some(encoding) => {
            let mut text = encoding.decode_with_bom_removal(bytes).0.into_owned().into_bytes();
            text.truncate(length(&text));
            text.into()
        }
        None => {
            let text = bytes.strip_prefix(BYTE_ORDER_MARK).unwrap_or(bytes);
            text[..length(text)].into()
        }
    };
    (!plain.contains(&0)).then_some(plain)
}

pub(crate) fn utf_16(bytes: &[u8]) -> Option<&'static Encoding> {
    match bytes {
        [0xff, 0xfe, ..] | [1..=255, 0, ..] => Some(UTF_16LE),
        [0xfe, 0xff, ..] | [0, 1..=255, ..] => Some(UTF_16BE),
        _ => None,
    }
}

/// As UTF-8, or else as Windows-1252, which has a letter for every byte.
pub(crate) fn letters(bytes: &[u8]) -> Cow<'_, str> {
    str::from_utf8(bytes).map_or_else(|_| WINDOWS_1252.decode_without_bom_handling(bytes).0, Cow::Borrowed)
}

/// Undoes [`letters`] for bytes that were not UTF-8.
pub(crate) fn one_byte_each(text: &str) -> Cow<'_, [u8]> {
    WINDOWS_1252.encode(text).0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_reads_alike() {
        let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect::<Vec<_>>();
        for bytes in [
            "3×7\nb\n".as_bytes().to_vec(),
            "\u{feff}3×7\r\nb\r\n".as_bytes().to_vec(),
            b"3\xd77\rb\r".to_vec(),
            utf16("\u{feff}3×7\r\nb\r\n", u16::to_le_bytes),
            utf16("3×7\nb\n", u16::to_le_bytes),
            utf16("\u{feff}3×7\nb\n", u16::to_be_bytes),
        ] {
            assert_eq!(decode(&bytes).as_deref(), Some("3×7\nb\n"));
        }
        assert_eq!(decode(b"PK\x03\x04\0\0\0\0"), None);
    }
}
