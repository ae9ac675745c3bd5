//! `rookswap.Puzzle`.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};
use rookswap::{Board, Error, Image, Side, Swap, Table, Wrap};

use crate::convert::{guarded, integer, natural, parsed, record};

/// A start, a goal, and the rules that lead from one to the other.
///
/// It takes the keys of a puzzle file: start, goal, rule, safe, first, labels, pieces, wrap and edges. `name` is what
/// its row in a table is called.
///
///     Puzzle(start="n1n/3/N1N", rule="free")
#[pyclass(frozen, eq, from_py_object, module = "rookswap")]
#[derive(Clone, PartialEq)]
pub(crate) struct Puzzle(pub(crate) rookswap::Puzzle);

#[pymethods]
impl Puzzle {
    #[new]
    #[pyo3(signature = (*, name=None, **keys))]
    fn new(name: Option<&str>, keys: Option<&Bound<'_, PyDict>>) -> PyResult<Self> {
        let keys = keys.map(toml_table).transpose()?.unwrap_or_default();
        let text: String = keys.iter().map(|(key, value)| format!("{key:?} = {value}\n")).collect();
        Self::parse(&text, name)
    }

    /// The swap on a board: each side fills its `home_rows`, and the two must change places.
    ///
    /// `piece` is a name or Betza's notation, `rule` is "alternating" or "free", and `wrap` is "cylinder" or "torus".
    /// With `safe`, no piece may ever attack the other colour.
    #[staticmethod]
    #[pyo3(signature = (rows, cols, piece="rook", rule="alternating", home_rows=1, safe=false, wrap=None))]
    fn swap(
        rows: i128,
        cols: i128,
        piece: &str,
        rule: &str,
        home_rows: i128,
        safe: bool,
        wrap: Option<&str>,
    ) -> PyResult<Self> {
        let (rows, cols, home_rows) =
            (natural("rows", rows)?, natural("cols", cols)?, natural("home_rows", home_rows)?);
        guarded(|| {
            let swap = Swap::new(Board::new(rows, cols)?, piece.parse()?, rule.parse()?)?.with_home_rows(home_rows)?;
            Ok(Self(swap.with_safe(safe).with_wrap(wrap.map(str::parse).transpose()?.unwrap_or_default()).puzzle()))
        })
    }

    /// Reads a puzzle file. The puzzle gets the file's name without its extension.
    #[staticmethod]
    fn load(path: PathBuf) -> PyResult<Self> {
        guarded(|| rookswap::Puzzle::load(path).map(Self))
    }

    /// Reads the text of a puzzle file, such as `str` gives.
    #[staticmethod]
    #[pyo3(signature = (text, name=None))]
    fn parse(text: &str, name: Option<&str>) -> PyResult<Self> {
        Ok(Self(name.into_iter().fold(parsed(text)?, rookswap::Puzzle::with_name)))
    }

    /// The rook swaps on the 24 boards of the published table, without its answers.
    #[staticmethod]
    fn published() -> Vec<Self> {
        Table::published().rows().iter().map(|row| Self(row.swap().puzzle())).collect()
    }

    /// The same goal and rules from another position, which is a FEN board or record.
    ///
    /// Where neither that nor `to_play` says who moves first, it is the side that does so here.
    #[pyo3(signature = (position, to_play=None))]
    fn starting_from(&self, position: &str, to_play: Option<&str>) -> PyResult<Self> {
        guarded(|| {
            let ((start, stated), given) = (self.0.read_fen(position)?, to_play.map(str::parse::<Side>).transpose()?);
            if let Some((given, stated)) = given.zip(stated).filter(|(given, stated)| given != stated) {
                return Err(Error::input(format!(
                    "to_play gives {given} the move, and the position gives it to {stated}"
                )));
            }
            Ok(Self(self.0.clone().with_start(start)?.with_first(given.or(stated).unwrap_or(self.0.first()))))
        })
    }

    /// What its row in a table is called. A swap needs no name.
    #[getter]
    fn name(&self) -> Option<&str> {
        self.0.name()
    }

    /// The rows of its board.
    #[getter]
    fn rows(&self) -> usize {
        self.0.board().rows()
    }

    /// The columns of its board.
    #[getter]
    fn cols(&self) -> usize {
        self.0.board().cols()
    }

    /// "alternating" or "free".
    #[getter]
    fn rule(&self) -> String {
        self.0.rule().to_string()
    }

    /// Its start as a FEN board, with " b" if black moves first.
    #[getter]
    fn start(&self) -> String {
        record(&self.0, self.0.start(), Some(self.0.first()))
    }

    /// Its goal as a FEN board, with ? for a square that may hold anything.
    #[getter]
    fn goal(&self) -> String {
        self.0.goal_fen()
    }

    /// The ways to place its pieces, times the sides that may be to play.
    #[getter]
    fn configs<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        integer(py, &self.0.configurations())
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }

    fn __repr__(&self) -> String {
        format!("<Puzzle {}>", self.0.title())
    }

    fn __hash__(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        (self.0.start(), self.0.rule() == rookswap::Rule::Free).hash(&mut hasher);
        hasher.finish()
    }

    /// A swap may be larger than a puzzle file's board.
    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, Bound<'py, PyTuple>)> {
        let (class, puzzle) = (py.get_type::<Self>(), &self.0);
        let Some(swap) = puzzle.swap().filter(|_| puzzle.name().is_none()) else {
            return Ok((class.getattr("parse")?, (puzzle.to_string(), puzzle.name()).into_pyobject(py)?));
        };
        let wrap = (swap.wrap() != Wrap::Plain).then(|| swap.wrap().to_string());
        let args =
            (self.rows(), self.cols(), swap.piece().to_string(), self.rule(), swap.home_rows(), swap.is_safe(), wrap);
        Ok((class.getattr("swap")?, args.into_pyobject(py)?))
    }

    fn _repr_svg_(&self) -> PyResult<String> {
        guarded(|| self.0.draw(Image::Svg)).map(|svg| String::from_utf8_lossy(&svg).into_owned())
    }
}

/// A key that is `None` is left out.
fn toml_table(keys: &Bound<'_, PyDict>) -> PyResult<toml::Table> {
    let entries = keys.iter().filter(|(_, value)| !value.is_none());
    entries.map(|(key, value)| Ok((key.str()?.to_string(), toml_value(&key, &value)?))).collect()
}

fn toml_value(key: &Bound<'_, PyAny>, value: &Bound<'_, PyAny>) -> PyResult<toml::Value> {
    let texts = |table: &Bound<'_, PyDict>| table.extract::<std::collections::BTreeMap<String, String>>().ok();
    let scalar = (value.extract::<String>().map(toml::Value::from))
        .or_else(|_| value.extract::<bool>().map(toml::Value::from))
        .or_else(|_| value.extract::<i64>().map(toml::Value::from))
        .or_else(|_| value.extract::<Vec<String>>().map(toml::Value::from));
    scalar.ok().or_else(|| value.cast().ok().and_then(texts).map(toml::Value::from)).ok_or_else(|| {
        PyValueError::new_err(format!("{key} is {value:?}: write a text, True or False, or a list or dict of texts"))
    })
}
