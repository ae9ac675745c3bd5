//! Errors, numbers and columns between the two languages.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::str::FromStr;
use std::time::Duration;

use num_bigint::BigUint;
use pyo3::exceptions::{PyOSError, PyRuntimeError, PyValueError};
use pyo3::import_exception;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyInt, PyList};
use rookswap::{Error, Position, Puzzle, Side, Table, Values};

import_exception!(rookswap._errors, ContradictionError);
import_exception!(rookswap._errors, LimitError);

/// Its name, its pandas type, and its cells.
pub(crate) type Column<'py> = (String, &'static str, Bound<'py, PyList>);

pub(crate) fn exception(error: Error) -> PyErr {
    let message = error.to_string();
    match error {
        Error::Input(_) => PyValueError::new_err(message),
        Error::Contradiction(_) => ContradictionError::new_err(message),
        Error::TooLarge(_) | Error::Unsupported(_) => LimitError::new_err(message),
        Error::Io { .. } | Error::Locked(_) | Error::Damaged { .. } => PyOSError::new_err(message),
        _ => PyRuntimeError::new_err(message),
    }
}

/// Calls the library. A panic would otherwise be an exception that `except Exception` lets through.
pub(crate) fn guarded<T>(call: impl FnOnce() -> rookswap::Result<T>) -> PyResult<T> {
    let outcome = catch_unwind(AssertUnwindSafe(call)).map_err(|panic| {
        let cause = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
        PyRuntimeError::new_err(format!("a fault in rookswap: {}", cause.unwrap_or_default()))
    });
    outcome?.map_err(exception)
}

pub(crate) fn parsed<T: FromStr<Err = Error>>(text: &str) -> PyResult<T> {
    guarded(|| text.parse())
}

/// pyo3 would raise an `OverflowError` that names no argument.
pub(crate) fn natural<T: TryFrom<i128>>(name: &str, value: i128) -> PyResult<T> {
    let cause = if value < 0 { "negative" } else { "too large" };
    value.try_into().map_err(|_| PyValueError::new_err(format!("{name} is {value}, which is {cause}")))
}

pub(crate) fn seconds(name: &str, value: f64) -> PyResult<Duration> {
    match Duration::try_from_secs_f64(value) {
        Err(_) if value > 0.0 => Ok(Duration::MAX),
        time => time.map_err(|_| PyValueError::new_err(format!("{name} is {value}, which is no number of seconds"))),
    }
}

/// A FEN board, with the side to play wherever a reader might take it for the other.
pub(crate) fn record(puzzle: &Puzzle, position: &Position, to_play: Option<Side>) -> String {
    puzzle.fen(position)
        + match (to_play, puzzle.first()) {
            (Some(Side::Black), _) => " b",
            (Some(Side::White), Side::Black) => " w",
            _ => "",
        }
}

pub(crate) fn integer<'py>(py: Python<'py>, count: &BigUint) -> PyResult<Bound<'py, PyAny>> {
    py.get_type::<PyInt>().call_method1("from_bytes", (PyBytes::new(py, &count.to_bytes_le()), "little"))
}

pub(crate) fn columns<'py>(py: Python<'py>, table: &Table) -> PyResult<Vec<Column<'py>>> {
    guarded(|| table.columns())?.into_iter().map(|(name, values)| column(py, name, values)).collect()
}

pub(crate) fn column(py: Python<'_>, name: String, values: Values) -> PyResult<Column<'_>> {
    let (kind, cells) = match values {
        Values::Integers(cells) => ("Int64", PyList::new(py, cells)),
        Values::Reals(cells) => ("float64", PyList::new(py, cells)),
        Values::Flags(cells) => ("boolean", PyList::new(py, cells)),
        Values::Texts(cells) => ("text", PyList::new(py, cells)),
        Values::Counts(cells) => {
            let cells = cells.iter().map(|count| count.as_ref().map(|count| integer(py, count)).transpose());
            ("object", PyList::new(py, cells.collect::<PyResult<Vec<_>>>()?))
        }
    };
    Ok((name, kind, cells?))
}
