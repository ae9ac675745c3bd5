//! What a path leads to.

use std::path::{Path, PathBuf};
use std::{fs, iter};

/// As many as Linux follows.
const MAX_LINKS: usize = 40;

/// The path, and then where each link in turn points.
fn hops(path: &Path) -> impl Iterator<Item = PathBuf> {
    let next = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    iter::successors(Some(path.to_owned()), next).take(MAX_LINKS + 1)
}

/// Where the links end, whether or not a file is there yet.
pub(crate) fn target(path: &Path) -> PathBuf {
    hops(path).last().unwrap_or_default()
}

/// The name in `/dev/fd` that a path such as `/dev/stderr` stands for. What is open there is not ours to replace.
pub(crate) fn descriptor(path: &Path) -> Option<PathBuf> {
    let is_of_descriptors =
        |folder: PathBuf| folder.ends_with("fd") && (folder.starts_with("/proc") || folder.starts_with("/dev"));
    hops(path).find(|hop| hop.parent().and_then(|folder| folder.canonicalize().ok()).is_some_and(is_of_descriptors))
}

/// Whether it is `-`, an open descriptor, a pipe or a device: something that cannot be read back or replaced.
pub(crate) fn is_stream(path: &Path) -> bool {
    path == Path::new("-")
        || path == Path::new("/dev/stdout")
        || descriptor(path).is_some()
        || fs::metadata(path).is_ok_and(|found| !found.is_file() && !found.is_dir())
}

/// Whether writing to both would write to one file.
pub(crate) fn is_same(one: &Path, other: &Path) -> bool {
    let resolved = |path: &Path| {
        let target = std::path::absolute(target(path)).ok()?;
        target.canonicalize().ok().or_else(|| Some(target.parent()?.canonicalize().ok()?.join(target.file_name()?)))
    };
    resolved(one).is_some_and(|one| Some(one) == resolved(other))
}
