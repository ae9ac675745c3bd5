//! A table of distances, which `rookswap.Distances` wraps.

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use rookswap::{Entries, Sample, Selection, Side, Values};

use crate::background;
use crate::convert::{Column, column, guarded, natural, parsed, record};

/// A frame of more would take gigabytes.
const MAX_ROWS: u64 = 10_000_000;

#[pyclass(frozen, module = "rookswap._core")]
pub(crate) struct Distances(pub(crate) rookswap::Distances);

#[pymethods]
impl Distances {
    #[getter]
    fn configs(&self) -> u64 {
        self.0.configurations()
    }

    #[getter]
    fn counts(&self) -> Vec<u64> {
        self.0.counts().to_vec()
    }

    #[getter]
    fn complete(&self) -> bool {
        self.0.is_complete()
    }

    fn index(&self, position: &str, to_play: Option<&str>) -> PyResult<u64> {
        let to_play = to_play.map(parsed).transpose()?;
        guarded(|| self.0.index_of_fen(position, to_play))
    }

    fn plies(&self, position: &str, to_play: Option<&str>) -> PyResult<Option<u32>> {
        self.index(position, to_play).and_then(|index| guarded(|| self.0.plies(index)))
    }

    fn position(&self, index: i128) -> PyResult<String> {
        let (index, count) = (natural("index", index)?, self.configs());
        let (position, to_play) = guarded(|| Ok(self.0.configuration(index)))?.ok_or_else(|| {
            PyValueError::new_err(format!("there are {count} configurations, and so no index {index}"))
        })?;
        Ok(record(self.0.puzzle(), &position, to_play))
    }

    /// `sample` is a size and a seed.
    fn list<'py>(
        &self,
        py: Python<'py>,
        plies: Option<i128>,
        hardest: bool,
        sample: Option<(i128, i128)>,
        limit: Option<i128>,
    ) -> PyResult<Vec<Column<'py>>> {
        let at = plies.map(|plies| natural("plies", plies).map(Selection::At)).transpose()?;
        let selection = at.or(hardest.then_some(Selection::Hardest)).unwrap_or_default();
        let sample = sample.map(|(n, seed)| PyResult::Ok((natural("n", n)?, natural("seed", seed)?))).transpose()?;
        let limit = limit.map_or(Ok(u64::MAX), |limit| natural("limit", limit))?;
        let rows = guarded(|| self.0.count(selection))?.min(limit).min(sample.map_or(u64::MAX, |it| it.0));
        if rows > MAX_ROWS {
            let remedy = "give a limit, draw a sample, or use the array";
            return Err(PyValueError::new_err(format!("a frame has at most {MAX_ROWS} rows, not {rows}: {remedy}")));
        }
        let (mut plies, mut sides, mut positions) = (Vec::new(), Vec::new(), Vec::new());
        background::run(py, None, |task| {
            let sample = sample.map(|(size, seed)| Sample::new(size, seed)).transpose()?;
            self.0.list(selection, sample, &task.cancel, |found| {
                if (plies.len() as u64) < rows {
                    plies.push(found.ply.map(i64::from));
                    sides.push(found.to_play.map(|side| if side == Side::White { "w" } else { "b" }.to_owned()));
                    positions.push(Some(self.0.puzzle().fen(&found.position)));
                }
                Ok((plies.len() as u64) < rows)
            })
        })?;
        let all = [
            ("plies", Values::Integers(plies)),
            ("to_play", Values::Texts(sides)),
            ("position", Values::Texts(positions)),
        ];
        all.into_iter().map(|(name, values)| column(py, name.to_owned(), values)).collect()
    }

    /// NumPy's view keeps this object alive, and the entries never change or move.
    #[getter]
    fn __array_interface__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let (kind, address) = match guarded(|| self.0.entries())? {
            Entries::U8(entries) => ("|u1", entries.as_ptr().expose_provenance()),
            Entries::U16(entries) => ("<u2", entries.as_ptr().expose_provenance()),
        };
        let (interface, is_read_only) = (PyDict::new(py), true);
        interface.set_item("version", 3)?;
        interface.set_item("shape", (self.configs(),))?;
        interface.set_item("typestr", kind)?;
        interface.set_item("data", (address, is_read_only))?;
        Ok(interface)
    }
}
