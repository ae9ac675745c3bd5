//! The fields of `rookswap.Solution`.

use pyo3::prelude::*;
use rookswap::{Cancel, Image, LineFormat, Report};

use crate::convert::{guarded, integer};

/// It becomes a dict.
#[derive(IntoPyObject)]
pub(crate) struct Solution<'py> {
    status: &'static str,
    plies: Option<u32>,
    plies_min: Option<u32>,
    plies_max: Option<u32>,
    solutions: Option<Bound<'py, PyAny>>,
    moves: Option<Vec<String>>,
    method: Option<String>,
    reason: Option<String>,
    diagrams: String,
    svg: String,
}

impl<'py> Solution<'py> {
    pub(crate) fn new(py: Python<'py>, report: &Report) -> PyResult<Self> {
        let mut diagrams = String::new();
        let add = |piece: &str| {
            diagrams += piece;
            Ok(())
        };
        let svg =
            guarded(|| report.write(LineFormat::Diagram, &Cancel::new(), add).and_then(|()| report.draw(Image::Svg)))?;
        Ok(Self {
            status: match (report.plies(), report.least_plies()) {
                (Some(_), _) => "exact",
                (_, None) => "unreachable",
                _ => "bounded",
            },
            plies: report.plies(),
            plies_min: report.least_plies(),
            plies_max: report.most_plies(),
            solutions: report.line_count().map(|count| integer(py, count)).transpose()?,
            moves: report.line().map(|line| line.iter().map(ToString::to_string).collect()),
            method: report.method().map(|method| method.to_string()),
            reason: report.why_unreachable().map(str::to_owned),
            diagrams,
            svg: String::from_utf8_lossy(&svg).into_owned(),
        })
    }
}
