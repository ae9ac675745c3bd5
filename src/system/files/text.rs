//! The one reader of text files.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use bytesize::ByteSize;
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::error::{Error, Result};

/// What messages call the input at `path`.
pub(crate) fn name(path: &Path) -> String {
    if path == Path::new("-") { "standard input".to_owned() } else { path.display().to_string() }
}

/// Reads a file of at most `limit` bytes, or standard input for `-`, as [`decode`] gives it.
pub(crate) fn read(path: &Path, limit: u64) -> Result<String> {
    decode(&read_bytes(path, limit)?, path)
}

/// Hands `parse` the text of a file and its name.
pub(crate) fn parse<T>(path: &Path, limit: u64, parse: impl FnOnce(&str, &str) -> Result<T>) -> Result<T> {
    let text = read(path, limit)?;
    parse(&text, &name(path)).map_err(|error| Error::input(format!("{error}{}", encoding_advice(&text))))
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

/// The start of a regular file, by which to tell what it is, even if it is damaged further on.
pub(crate) fn head(path: &Path) -> Option<Vec<u8>> {
    const BYTES: u64 = 1 << 20;
    let mut text = Vec::new();
    decoder(File::open(Some(path).filter(|path| path.is_file())?).ok()?.take(BYTES)).read_to_end(&mut text).ok()?;
    Some(text)
}

fn decoder(source: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(source)
}

/// The text, with `\n` for every line end, and U+FFFD for each byte that is not UTF-8.
pub(crate) fn decode(bytes: &[u8], path: &Path) -> Result<String> {
    Ok(String::from_utf8_lossy(&transcode(bytes, path)?).replace("\r\n", "\n").replace('\r', "\n"))
}

/// Drops a byte order mark, and makes UTF-8 of the UTF-16 that one announces. Other bytes stay as they are.
pub(crate) fn transcode(bytes: &[u8], path: &Path) -> Result<Vec<u8>> {
    let mut text = Vec::with_capacity(bytes.len());
    match decoder(bytes).read_to_end(&mut text) {
        Ok(_) if !text.contains(&0) => Ok(text),
        _ => Err(Error::input(format!(
            "{} is not a text file, or is UTF-16 without a byte order mark; {SAVE_AS_UTF_8}",
            name(path)
        ))),
    }
}

const SAVE_AS_UTF_8: &str = "save it as UTF-8";

/// What to add to an error about this decoded text, if its encoding may be the cause.
pub(crate) fn encoding_advice(text: &str) -> String {
    let advice = format!("; the file has a letter in another encoding: {SAVE_AS_UTF_8}");
    if text.contains(char::REPLACEMENT_CHARACTER) { advice } else { String::new() }
}

#[test]
fn a_byte_order_mark_names_the_encoding() {
    let decode = |bytes: &[u8]| decode(bytes, Path::new("t")).map_err(|error| error.to_string());
    let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect::<Vec<_>>();
    for bytes in [
        "3×7\rb\r".as_bytes().to_vec(),
        "\u{feff}3×7\r\nb\r\n".as_bytes().to_vec(),
        utf16("\u{feff}3×7\r\nb\r\n", u16::to_le_bytes),
        utf16("\u{feff}3×7\nb\n", u16::to_be_bytes),
    ] {
        assert_eq!(decode(&bytes).as_deref(), Ok("3×7\nb\n"));
    }
    assert!(decode(&utf16("3×7", u16::to_le_bytes)).unwrap_err().contains("UTF-16 without a byte order mark"));
}
