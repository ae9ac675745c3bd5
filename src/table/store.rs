//! A file of results that several processes add to.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use bytesize::ByteSize;

use super::{Column, Comments, Dialect, Extras, MAX_BYTES, Schema, Sheet};
use crate::error::{Error, IoContext, Result};
use crate::system::control::Waiter;
use crate::system::files::durable::{self, Replacement};
use crate::system::files::lock::Lock;
use crate::system::files::text;

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// The bytes of a file as it was last saved, and what they say. While it has them, it need not be parsed again.
pub(crate) type LastSave<T> = Option<(Vec<u8>, T)>;

/// A table, or censuses.
pub(crate) trait Stored: Clone {
    /// What a sheet holds, which must be of the same kind as this. Without one, nothing.
    fn like(&self, sheet: Option<&Sheet>) -> Result<Self>;

    /// Takes in each result of `other` that agrees, and says why the rest do not.
    fn absorb(&mut self, other: &Self) -> Vec<Error>;

    fn len(&self) -> usize;

    fn extras(&mut self) -> &mut Extras;

    /// Those that new results of its kind fill.
    fn columns(&self) -> Vec<Column>;

    /// With the titles and comments of the file that it was read from.
    fn csv(&self) -> Result<Vec<u8>>;

    /// The same, but fails unless that can be read again. Messages call it `name`.
    fn readable_csv(&self, name: &str) -> Result<Vec<u8>> {
        let csv = self.csv()?;
        check_size(&csv, name)?;
        match Sheet::parse(&csv[..], name).and_then(|sheet| self.like(Some(&sheet))) {
            Ok(_) => Ok(csv),
            Err(error) => Err(Error::input(format!("{name} could not be read again once it is written: {error}"))),
        }
    }

    /// What the file holds, which must be of the same kind as this. Nothing if there is no file yet.
    fn read_like(&self, path: &Path) -> Result<Self> {
        self.like(sheet_if_filled(&bytes_if_any(path)?, path)?.as_ref())
    }

    /// Likewise, but fails unless results with the columns of this could be merged into it.
    fn read_to_extend(&self, path: &Path, waiter: &Waiter) -> Result<Self> {
        let check = |kept: &mut Self| {
            kept.absorb(self);
            kept.extras().reserved = self.columns();
            let csv = kept.readable_csv(&text::name(path));
            kept.extras().reserved.clear();
            csv.map(|_| false)
        };
        edit(path, self, waiter, None, check).map(|(_, kept)| kept)
    }

    /// Merges this into the file, and gives all that it then holds.
    fn merge_into(&self, path: &Path, waiter: &Waiter) -> Result<Self> {
        let change =
            |kept: &mut Self| kept.absorb(self).first().map_or(Ok(true), |error| Err(contradiction_in(path, error)));
        edit(path, self, waiter, None, change).map(|(_, kept)| kept)
    }

    /// Merges each result that agrees with the file, and says why the others do not. After an error no result has been
    /// judged, even if that error is a contradiction within the file.
    fn merge_agreeing_into(&self, path: &Path, waiter: &Waiter, last: &mut LastSave<Self>) -> Result<Vec<Error>> {
        let mut clashes = Vec::new();
        let saved = edit(path, self, waiter, last.take(), |kept| {
            clashes = kept.absorb(self).iter().map(|error| contradiction_in(path, error)).collect();
            Ok(clashes.is_empty() || clashes.len() < self.len())
        })?;
        *last = clashes.is_empty().then_some(saved);
        Ok(clashes)
    }

    /// Puts this in place of the file. If that holds anything else, it is first copied, and the copy named.
    fn replace(&self, path: &Path, waiter: &Waiter) -> Result<Option<PathBuf>> {
        loop {
            let (lock, backup) = (lock(path, waiter)?, self.back_up_what_it_lacks(path)?);
            if lock.replace(path, &self.csv()?)? {
                return Ok(backup);
            }
        }
    }

    /// Whether it has all that the file holds, the user's own text included.
    fn has_all_of(&self, path: &Path) -> bool {
        self.read_like(path)
            .is_ok_and(|mut old| old.extras().comments == Comments::default() && adds_nothing(&old, self))
    }

    /// Whether it has every result that the file has.
    fn has_results_of(&self, path: &Path) -> bool {
        let (old, known) = (self.read_like(path).and_then(Self::without_notes), self.clone().without_notes());
        old.is_ok_and(|old| known.is_ok_and(|known| adds_nothing(&old, &known)))
    }

    /// If the file holds anything that this lacks, copies it and names the copy.
    fn back_up_what_it_lacks(&self, path: &Path) -> Result<Option<PathBuf>> {
        (!self.has_all_of(path)).then(|| back_up(path)).transpose()
    }

    /// Its results, without the user's columns.
    fn without_notes(mut self) -> Result<Self> {
        if std::mem::take(&mut self.extras().own_columns).is_empty() {
            return Ok(self);
        }
        self.like(Some(&Sheet::parse(self.csv()?, "its results")?))
    }
}

/// What the file is, if it is a CSV table or census, such as may have taken nights to fill. It is known by its header,
/// and so even if it is damaged or too large to read.
pub(crate) fn kind_at(path: &Path) -> Option<Schema> {
    let sheet = Sheet::parse_header(text::head(path)?, "").ok()?;
    Schema::of(&sheet).ok().filter(|_| matches!(sheet.dialect, Dialect::Delimited(_)))
}

fn contradiction_in(path: &Path, error: &Error) -> Error {
    Error::Contradiction(format!("{error} in {}", path.display()))
}

/// `change` says whether the file is to be written.
fn edit<T: Stored>(
    path: &Path,
    kind: &T,
    waiter: &Waiter,
    mut last: LastSave<T>,
    mut change: impl FnMut(&mut T) -> Result<bool>,
) -> Result<(Vec<u8>, T)> {
    let name = text::name(path);
    loop {
        let (lock, old) = (lock(path, waiter)?, bytes_if_any(path)?);
        let last = last.take().filter(|(bytes, _)| *bytes == old);
        let is_ours = last.is_some();
        let mut kept = last.map_or_else(|| read_to_rewrite(&old, path, kind), |(_, kept)| Ok(kept))?;
        if !change(&mut kept)? {
            return Ok((old, kept));
        }
        // What a run adds to a file that it has just written can only make it too large.
        let csv = if is_ours { kept.csv()? } else { kept.readable_csv(&name)? };
        let is_marked = kept.extras().needs_mark || old.starts_with(BYTE_ORDER_MARK);
        let new = if is_marked { [BYTE_ORDER_MARK, &csv].concat() } else { csv };
        check_size(&new, &name)?;
        if new == old || lock.replace(path, &new)? {
            return Ok((new, kept));
        }
    }
}

fn read_to_rewrite<T: Stored>(bytes: &[u8], path: &Path, kind: &T) -> Result<T> {
    let sheet = sheet_if_filled(bytes, path)?;
    if sheet.as_ref().is_some_and(|sheet| sheet.dialect == Dialect::Markdown) {
        let cause = "is a document, not a table, and writing CSV over it would spoil it; choose another file";
        return Err(Error::input(format!("{} {cause}", path.display())));
    }
    let mut kept = kind.like(sheet.as_ref())?;
    kept.extras().check_theorem().map(|()| kept)
}

fn check_size(csv: &[u8], name: &str) -> Result<()> {
    if csv.len() as u64 > MAX_BYTES {
        return Err(Error::input(format!("{name} would be larger than the limit of {}", ByteSize(MAX_BYTES))));
    }
    Ok(())
}

fn lock(path: &Path, waiter: &Waiter) -> Result<Lock> {
    durable::check_replaceable(path).and_then(|_| Lock::for_editing(path, waiter))
}

fn adds_nothing<T: Stored>(old: &T, known: &T) -> bool {
    let mut both = known.clone();
    both.absorb(old).is_empty() && both.absorb(known).is_empty() && both.csv().ok() == known.csv().ok()
}

/// As `FILE.bak`, or else `FILE.bak.1` and so on.
fn back_up(path: &Path) -> Result<PathBuf> {
    let name = |number| path.with_added_extension(if number == 0 { "bak".to_owned() } else { format!("bak.{number}") });
    let backup = (0_u64..).map(name).find(|name| name.symlink_metadata().is_err()).unwrap_or_default();
    let mut copy = Replacement::new(&backup)?;
    let mut old = File::open(path).on("read", path)?;
    copy.take_after(&old.metadata().on("read", path)?);
    io::copy(&mut old, &mut copy).on("write", &backup)?;
    copy.commit().map(|()| backup)
}

fn bytes_if_any(path: &Path) -> Result<Vec<u8>> {
    if path.try_exists().on("read", path)? { text::read_bytes(path, MAX_BYTES) } else { Ok(Vec::new()) }
}

fn sheet_if_filled(bytes: &[u8], path: &Path) -> Result<Option<Sheet>> {
    let is_blank = text::transcode(bytes, path)?.trim_ascii().is_empty();
    (!is_blank).then(|| Sheet::decode(bytes, path).map(Sheet::keeping_its_index)).transpose()
}
