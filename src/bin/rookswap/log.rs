//! Lines on standard error, which must not spoil results that go to the same place.

use std::fs::FileType;
use std::io::{self, IsTerminal, Write};
use std::sync::OnceLock;

use crate::process;

static SHARED: OnceLock<FileType> = OnceLock::new();

/// For when results go to standard output. If the log goes there too, its lines are `#` comments from now on.
pub(crate) fn make_way_for_results() {
    process::shared_output().filter(|_| !io::stdout().is_terminal()).map(|shared| SHARED.set(shared));
}

/// Whether the log goes into the file of results, which not every program could read with comments in it.
pub(crate) fn is_in_results_file() -> bool {
    SHARED.get().is_some_and(FileType::is_file)
}

pub(crate) fn line(text: &str) {
    let mark = if SHARED.get().is_some() { "# " } else { "" };
    let lines: String = text.lines().map(|line| format!("{mark}{line}\n")).collect();
    // A closed or full log must not end a search.
    let _ = io::stderr().write_all(lines.as_bytes());
}
