//! A file of results that several processes add to.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};

use super::dialect::Separator;
use super::heading::is_index;
use super::notes::Margin;
use super::schema::Schema;
use super::sheet::{MAX_BYTES, Sheet};
use crate::error::{Error, IoContext, Result};
use crate::system::control::Waiter;
use crate::system::files::durable::{self, Replacement};
use crate::system::files::lock::EditLock;
use crate::system::files::text;

/// The bytes of a file as it was last saved, and what they say. While it has them, it need not be parsed again.
pub(crate) type LastSave<T> = Option<(Vec<u8>, T)>;

/// A table, or censuses.
pub(crate) trait Stored: Clone {
    /// What a sheet holds, which must be of the same kind as this. Without one, nothing.
    fn like(&self, sheet: Option<&Sheet>) -> Result<Self>;

    /// Takes in each result of `other` that agrees, and says why the rest do not.
    fn absorb(&mut self, other: &Self) -> Vec<Error>;

    fn len(&self) -> usize;

    fn margin(&mut self) -> &mut Margin;

    fn csv(&self) -> Result<Vec<u8>>;

    /// What the file holds, which must be of the same kind as this. Nothing if there is no file yet.
    fn read_like(&self, path: &Path) -> Result<Self> {
        self.like(sheet_if_filled(&bytes_if_any(path)?, path)?.as_ref())
    }

    /// Likewise, but fails unless results could be merged into it.
    fn read_to_extend(&self, path: &Path, waiter: &Waiter) -> Result<Self> {
        edit(path, self, waiter, None, |_| Ok(false)).map(|(_, kept)| kept)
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

    /// Its results, without the user's columns.
    fn without_notes(mut self) -> Result<Self> {
        if std::mem::take(&mut self.margin().own_columns).is_empty() {
            return Ok(self);
        }
        self.like(Some(&Sheet::decode(&self.csv()?, Path::new("its results"))?))
    }
}

/// What the file is, if it is a CSV table or census, such as may have taken nights to fill. One that is damaged or too
/// large to read is known by its header.
pub(crate) fn kind_at(path: &Path) -> Option<Schema> {
    const LONGEST_HEADER: u64 = 64 << 10;
    let by_header = || {
        let mut header = Vec::new();
        BufReader::new(File::open(path).ok()?.take(LONGEST_HEADER)).read_until(b'\n', &mut header).ok()?;
        let sheet = Sheet::decode(&header, path).ok()?;
        Schema::of(&sheet).ok().filter(|_| matches!(sheet.dialect, Separator::Delimited(_)))
    };
    path.is_file().then(|| by_header().or_else(|| Schema::kept_at(path)))?
}

fn contradiction_in(path: &Path, error: &Error) -> Error {
    Error::Contradiction(format!("{error} in {}", path.display()))
}

/// `change` says whether the file is to be written.
fn edit<T: Stored>(
    path: &Path,
    kind: &T,
    waiter: &Waiter,
    last: LastSave<T>,
    change: impl FnOnce(&mut T) -> Result<bool>,
) -> Result<(Vec<u8>, T)> {
    let _lock = lock(path, waiter)?;
    let old = bytes_if_any(path)?;
    let mut kept = match last.filter(|(bytes, _)| *bytes == old) {
        Some((_, kept)) => kept,
        None => {
            let sheet = sheet_if_filled(&old, path)?;
            let warnings = sheet.as_ref().map(losses_in_rewriting).transpose()?;
            let mut kept = kind.like(sheet.as_ref())?;
            kept.margin().warnings.extend(warnings.into_iter().flatten());
            kept
        }
    };
    if !change(&mut kept)? {
        return Ok((old, kept));
    }
    let new = kept.csv()?;
    if new != old {
        durable::replace(path, &new)?;
    }
    Ok((new, kept))
}

/// No temporary file is there during the wait, so a kill leaves none.
fn lock(path: &Path, waiter: &Waiter) -> Result<EditLock> {
    durable::try_out(path).and_then(|()| EditLock::acquire(path, waiter))
}

/// Puts `new` in place of the file. Unless `is_spare` says so of what it held, that is first copied, and the copy named.
pub(super) fn replace<T: Stored>(
    path: &Path,
    new: &T,
    waiter: &Waiter,
    is_spare: impl FnOnce(T) -> bool,
) -> Result<Option<PathBuf>> {
    let _lock = lock(path, waiter)?;
    let mut replacement = Replacement::new(path)?;
    replacement.write_all(&new.csv()?).on("write", path)?;
    let backup = if new.read_like(path).is_ok_and(is_spare) { None } else { Some(back_up(path)?) };
    replacement.commit().map(|()| backup)
}

pub(super) fn has_results_of<T: Stored>(path: &Path, known: &T) -> bool {
    let (old, known) = (known.read_like(path).and_then(T::without_notes), known.clone().without_notes());
    old.is_ok_and(|old| known.is_ok_and(|known| adds_nothing(&old, &known)))
}

/// Copies the file, and names the copy, unless `known` has all that it holds.
pub(super) fn back_up_unless_known<T: Stored>(path: &Path, known: &T) -> Result<Option<PathBuf>> {
    if known.read_like(path).is_ok_and(|old| adds_nothing(&old, known)) { Ok(None) } else { back_up(path).map(Some) }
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
    let is_blank = text::decode(bytes).is_some_and(|text| text.trim().is_empty());
    (!is_blank).then(|| Sheet::decode(bytes, path)).transpose()
}

/// Only cells are written back, so a document that merely holds a table is refused.
fn losses_in_rewriting(sheet: &Sheet) -> Result<Vec<String>> {
    const MAX_LINES_OF_TEXT: usize = 5;
    let name = &sheet.name;
    if sheet.dialect == Separator::Markdown || sheet.lines_of_text > MAX_LINES_OF_TEXT {
        return Err(Error::input(format!(
            "{name} is a document, not a table, and writing CSV over it would lose its text; choose another file"
        )));
    }
    let mut losses = Vec::new();
    if sheet.lines_of_text > 0 {
        losses.push(format!("{name}: titles and comments are dropped when the table is written"));
    }
    if (0..sheet.keys.len()).any(|at| is_index(sheet, at) && sheet.filled_cells(at).next().is_some()) {
        let advice = "give it a name to keep it";
        losses.push(format!("{name}: the column of row numbers is dropped when the table is written; {advice}"));
    }
    Ok(losses)
}
