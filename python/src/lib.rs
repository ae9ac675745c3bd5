//! `rookswap._core`: the library's public items as Python objects. The package in `python/rookswap` makes frames of them.

mod background;
mod convert;
mod distances;
mod puzzle;
mod search;
mod solution;

use pyo3::prelude::*;

/// The compiled half of the package. Import `rookswap` instead.
#[pymodule(name = "_core")]
mod module {
    use std::path::PathBuf;

    use pyo3::prelude::*;
    use rookswap::{Table, TableKind};

    use crate::background;
    use crate::convert::{Column, columns, guarded};
    #[pymodule_export]
    use crate::{distances::Distances, puzzle::Puzzle, search::Search};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    /// The columns of these files together, and what the reader has to say of them.
    #[pyfunction]
    fn read_table(py: Python<'_>, paths: Vec<PathBuf>) -> PyResult<(Vec<Column<'_>>, Vec<String>)> {
        let table = background::run(py, None, |_| Table::read(&paths))?;
        Ok((columns(py, &table)?, table.warnings()))
    }

    /// What a file's header says that it is: "table", "census" (by ply) or "summary". None for any other file.
    #[pyfunction]
    fn table_kind(path: PathBuf) -> PyResult<Option<&'static str>> {
        Ok(guarded(|| Ok(Table::kind_of(&path)))?.map(|kind| match kind {
            TableKind::Rows => "table",
            TableKind::Censuses => "census",
            TableKind::Summaries => "summary",
        }))
    }
}
