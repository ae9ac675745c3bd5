//! Small state files that say what they are, and notice damage.
//!
//! A record is one line `rookswap KIND VERSION CHECKSUM`, then JSON. The checksum is the XXH3-64 of the
//! JSON, in lower-case hexadecimal.

use std::path::Path;
use std::{fs, io};

use serde::Serialize;
use serde::de::DeserializeOwned;
use xxhash_rust::xxh3::xxh3_64;

use super::{damaged, durable};
use crate::error::{Error, IoContext, Result};

pub(crate) trait Record: Serialize + DeserializeOwned {
    /// One word.
    const KIND: &str;
    /// The latest. Every earlier one is read as it is.
    const VERSION: u32;

    fn to_text(&self) -> String {
        let body = serde_json::to_string_pretty(self).expect("records hold only plain data") + "\n";
        format!("rookswap {} {} {:016x}\n{body}", Self::KIND, Self::VERSION, xxh3_64(body.as_bytes()))
    }

    fn save(&self, path: &Path) -> Result<()> {
        durable::replace(path, self.to_text().as_bytes())
    }

    /// Gives `None` only if there is no such file.
    fn load(path: &Path) -> Result<Option<Self>> {
        let bytes = match fs::read(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            other => other.on("read", path)?,
        };
        let text = String::from_utf8_lossy(&bytes);
        let (header, body) = text.split_once('\n').unwrap_or_default();
        let (version, checksum) = header
            .strip_prefix(&format!("rookswap {} ", Self::KIND))
            .and_then(|rest| rest.split_once(' '))
            .ok_or_else(|| damaged(path, format!("damaged, or not a rookswap {} file", Self::KIND)))?;
        if !(1..=Self::VERSION).any(|known| version == known.to_string()) {
            let reason = format!("has format version {version}, and this rookswap reads {}", Self::VERSION);
            return Err(Error::damaged(path, reason + "; use the release that wrote it"));
        }
        if checksum != format!("{:016x}", xxh3_64(body.as_bytes())) {
            return Err(damaged(path, "damaged (its checksum does not match)"));
        }
        serde_json::from_str(body).map(Some).map_err(|error| damaged(path, format!("damaged ({error})")))
    }
}
