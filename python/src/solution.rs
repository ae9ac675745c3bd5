//! `rookswap.Solution`.

use pyo3::prelude::*;
use rookswap::{Cancel, Image, LineFormat, Report};

use crate::convert::{guarded, integer};

/// What `solve` has proved, with the shortest line that it knows. In Jupyter it draws that line.
#[pyclass(frozen, module = "rookswap")]
pub(crate) struct Solution(pub(crate) Report);

#[pymethods]
impl Solution {
    /// "exact", "unreachable", or "bounded" if a limit ended the search first.
    #[getter]
    fn status(&self) -> &'static str {
        match (self.0.plies(), self.0.least_plies()) {
            (Some(_), _) => "exact",
            (_, None) => "unreachable",
            _ => "bounded",
        }
    }

    /// The fewest plies. None unless the status is "exact".
    #[getter]
    fn plies(&self) -> Option<u32> {
        self.0.plies()
    }

    /// No line is shorter than this. None if there is no line at all.
    #[getter]
    fn plies_min(&self) -> Option<u32> {
        self.0.least_plies()
    }

    /// Some line is no longer than this. None if none has been found.
    #[getter]
    fn plies_max(&self) -> Option<u32> {
        self.0.most_plies()
    }

    /// The number of shortest lines. None unless they were counted.
    #[getter]
    fn solutions<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        self.0.line_count().map(|count| integer(py, count)).transpose()
    }

    /// The shortest line known, as in ["a1-b3", ...]. None if none is.
    #[getter]
    fn moves(&self) -> Option<Vec<String>> {
        self.0.line().map(|line| line.iter().map(ToString::to_string).collect())
    }

    /// What proved the lengths: "bfs", "bound", "hashed" or "both". None if no one method did.
    #[getter]
    fn method(&self) -> Option<String> {
        self.0.method().map(|method| method.to_string())
    }

    /// Why there is no line, if that is proved.
    #[getter]
    fn reason(&self) -> Option<&str> {
        self.0.why_unreachable()
    }

    /// The position after each ply, as text.
    fn diagrams(&self) -> PyResult<String> {
        let mut text = String::new();
        let add = |piece: &str| {
            text += piece;
            Ok(())
        };
        guarded(|| self.0.write(LineFormat::Diagram, &Cancel::new(), add)).map(|()| text)
    }

    fn __repr__(&self) -> String {
        format!("<Solution {}>", self.0)
    }

    fn _repr_svg_(&self) -> PyResult<String> {
        guarded(|| self.0.draw(Image::Svg)).map(|svg| String::from_utf8_lossy(&svg).into_owned())
    }
}
