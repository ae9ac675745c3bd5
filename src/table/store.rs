//! A file of results that several processes add to.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::dialect::Separator;
use super::heading::is_index;
use super::notes::Margin;
use super::sheet::{MAX_BYTES, Sheet};
use crate::error::{Error, IoContext, Result};
use crate::system::files::durable::Replacement;
use crate::system::files::lock::EditLock;
use crate::system::files::text;

/// A table, or censuses.
pub(super) trait Stored: Sized {
    /// What a sheet holds, which must be of the same kind as this. Without one, nothing.
    fn like(&self, sheet: Option<&Sheet>) -> Result<Self>;

    /// Takes in each result of `other` that agrees, and says why the rest do not.
    fn absorb(&mut self, other: &Self) -> Vec<Error>;

    fn len(&self) -> usize;

    fn margin(&mut self) -> &mut Margin;

    fn csv(&self) -> Result<Vec<u8>>;
}

pub(super) fn read_to_extend<T: Stored>(path: &Path, kind: &T) -> Result<T> {
    edit(path, kind, |_| Ok(false))
}

pub(super) fn merge_into<T: Stored>(path: &Path, new: &T) -> Result<T> {
    edit(path, new, |kept| kept.absorb(new).first().map_or(Ok(true), |error| Err(contradiction_in(path, error))))
}

pub(super) fn merge_agreeing_into<T: Stored>(path: &Path, new: &T) -> Result<Vec<Error>> {
    let mut clashes = Vec::new();
    edit(path, new, |kept| {
        clashes = kept.absorb(new).iter().map(|error| contradiction_in(path, error)).collect();
        Ok(clashes.len() < new.len())
    })?;
    Ok(clashes)
}

fn contradiction_in(path: &Path, error: &Error) -> Error {
    Error::Contradiction(format!("{error} in {}", path.display()))
}

/// `change` says whether the file is to be written.
fn edit<T: Stored>(path: &Path, kind: &T, change: impl FnOnce(&mut T) -> Result<bool>) -> Result<T> {
    let mut replacement = Replacement::new(path)?;
    let _lock = EditLock::acquire(path).on("lock", path)?;
    let sheet = read_if_filled(path)?;
    let warnings = sheet.as_ref().map(losses_in_rewriting).transpose()?;
    let mut kept = kind.like(sheet.as_ref())?;
    kept.margin().warnings.extend(warnings.into_iter().flatten());
    if change(&mut kept)? {
        replacement.write_all(&kept.csv()?).on("write", path)?;
        replacement.commit()?;
    }
    Ok(kept)
}

/// Puts `new` in place of the file. Unless `is_spare` says so of what it held, that is first copied, and the copy named.
pub(super) fn replace<T: Stored>(path: &Path, new: &T, is_spare: impl FnOnce(T) -> bool) -> Result<Option<PathBuf>> {
    let mut replacement = Replacement::new(path)?;
    replacement.write_all(&new.csv()?).on("write", path)?;
    let _lock = EditLock::acquire(path).on("lock", path)?;
    let old = read_if_filled(path).and_then(|sheet| new.like(sheet.as_ref()));
    let backup = if old.is_ok_and(is_spare) { None } else { Some(back_up(path)?) };
    replacement.commit().map(|()| backup)
}

/// Copies the file, and names the copy, unless `known` has all that it holds.
pub(super) fn back_up_unless_known<T: Stored + Clone>(path: &Path, known: &T) -> Result<Option<PathBuf>> {
    let adds_nothing = |old: T| {
        let mut both = known.clone();
        both.absorb(&old).is_empty() && both.absorb(known).is_empty() && both.csv().ok() == known.csv().ok()
    };
    let old = read_if_filled(path).and_then(|sheet| known.like(sheet.as_ref()));
    if old.is_ok_and(adds_nothing) { Ok(None) } else { back_up(path).map(Some) }
}

/// As `FILE.bak`, or else `FILE.bak.1` and so on.
fn back_up(path: &Path) -> Result<PathBuf> {
    let name = |number| path.with_added_extension(if number == 0 { "bak".to_owned() } else { format!("bak.{number}") });
    let backup = (0_u64..).map(name).find(|name| name.symlink_metadata().is_err()).unwrap_or_default();
    let mut copy = Replacement::new(&backup)?;
    File::open(path).and_then(|mut old| io::copy(&mut old, &mut copy)).on("write", &backup)?;
    copy.commit().map(|()| backup)
}

fn read_if_filled(path: &Path) -> Result<Option<Sheet>> {
    let bytes = if path.try_exists().on("read", path)? { text::read_bytes(path, MAX_BYTES)? } else { Vec::new() };
    let is_blank = text::decode(&bytes).is_some_and(|text| text.trim().is_empty());
    (!is_blank).then(|| Sheet::decode(&bytes, path)).transpose()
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
