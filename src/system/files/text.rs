//! The one reader of text files: any usual encoding and line ending comes out as clean UTF-8.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use bytesize::ByteSize;
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::error::{Error, Result};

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
    decode(bytes).ok_or_else(|| Error::input(format!("{} is not a text file", name(path))))
}

/// Decodes UTF-8, UTF-16 or Windows-1252, drops a byte order mark, and ends lines with `\n`.
/// Gives `None` for binary data.
pub(crate) fn decode(bytes: &[u8]) -> Option<String> {
    let text = encoding_of(bytes).decode_with_bom_removal(bytes).0;
    // DOS editors end a file with Ctrl-Z.
    let text = text.trim_end_matches('\x1a');
    (!text.contains('\0')).then(|| text.replace("\r\n", "\n").replace('\r', "\n"))
}

pub(crate) fn encoding_of(bytes: &[u8]) -> &'static Encoding {
    match (Encoding::for_bom(bytes), bytes) {
        (Some((encoding, _)), _) => encoding,
        (None, [1..=255, 0, ..]) => UTF_16LE,
        (None, [0, 1..=255, ..]) => UTF_16BE,
        _ if str::from_utf8(bytes).is_ok() => UTF_8,
        _ => WINDOWS_1252,
    }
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
