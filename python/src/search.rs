//! What a search may use, and the searches.

use std::path::{Path, PathBuf};

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use rookswap::{Error, Method, Request, Sweep};

use crate::background;
use crate::convert::{Column, columns, exception, guarded, natural, parsed, seconds};
use crate::distances::Distances;
use crate::puzzle::Puzzle;
use crate::solution::Solution;

const MAX_THREADS: u16 = 4096;

/// The columns, how many puzzles still lack something, and an error that has cost no result.
type Filled<'py> = (Vec<Column<'py>>, usize, Option<PyErr>);

#[derive(FromPyObject)]
enum Size {
    Text(String),
    Bytes(f64),
}

impl Size {
    fn bytes(self, name: &str) -> PyResult<u64> {
        let text = match self {
            Self::Text(text) => text,
            Self::Bytes(bytes) => format!("{bytes} B"),
        };
        guarded(|| rookswap::parse_size(&text).map_err(|error| Error::input(format!("{name} is {text}: {error}"))))
    }
}

/// `watcher` is called with a kind, a text and the share that is done, on the thread that asked.
#[pyclass(frozen, module = "rookswap._core")]
pub(crate) struct Search {
    search: rookswap::Search,
    method: Method,
    watcher: Py<PyAny>,
}

#[pymethods]
impl Search {
    #[new]
    fn new(
        watcher: Py<PyAny>,
        method: &str,
        threads: Option<i128>,
        memory: Option<Size>,
        work_dir: Option<PathBuf>,
        disk: Option<Size>,
        time_limit: Option<f64>,
    ) -> PyResult<Self> {
        if let Some(threads) = threads.filter(|threads| !(1..=MAX_THREADS.into()).contains(threads)) {
            return Err(PyValueError::new_err(format!("threads is {threads}, which is not from 1 to {MAX_THREADS}")));
        }
        // Always a pool of its own: a forked process would wait for the threads of a shared one.
        let search = rookswap::Search::new().threads(threads.unwrap_or(0) as usize);
        let search =
            memory.map(|it| it.bytes("memory")).transpose()?.into_iter().fold(search, rookswap::Search::memory);
        let search = disk.map(|it| it.bytes("disk")).transpose()?.into_iter().fold(search, rookswap::Search::disk);
        let time_limit = time_limit.map(|limit| seconds("time_limit", limit)).transpose()?;
        let search = time_limit.into_iter().fold(search, rookswap::Search::time_limit);
        Ok(Self {
            search: work_dir.into_iter().fold(search, rookswap::Search::work_dir),
            method: parsed(method)?,
            watcher,
        })
    }

    fn solve<'py>(
        &self,
        py: Python<'py>,
        puzzle: &Puzzle,
        count: bool,
        to_play: Option<&str>,
    ) -> PyResult<Solution<'py>> {
        let request = to_play.map(parsed).transpose()?.map_or(Request::shortest(), Request::leaving);
        let request = if count { request.with_count() } else { request }.with_line().method(self.method);
        let mut report = self.run(py, |search| search.run(&puzzle.0, &request))?;
        report.remove_checkpoints();
        match report.take_error() {
            None | Some(Error::Stopped(_)) => {}
            Some(Error::TooLarge(why)) => drop(self.watcher.call1(py, ("warning", why, 0.0))?),
            Some(error) => return Err(exception(error)),
        }
        Solution::new(py, &report)
    }

    fn sweep<'py>(
        &self,
        py: Python<'py>,
        puzzles: Vec<Puzzle>,
        facts: Vec<String>,
        out: Option<PathBuf>,
        proofs: Option<PathBuf>,
        board_time_limit: Option<f64>,
    ) -> PyResult<Filled<'py>> {
        let mut sweep = proofs.into_iter().fold(self.sweep_of(puzzles, Request::lengths()), Sweep::with_proofs);
        for fact in facts {
            sweep = match fact.as_str() {
                "census" => sweep.with_census(),
                "solutions" => sweep.with_solutions(),
                _ => return Err(PyValueError::new_err(format!("{fact:?} is no fact: write census or solutions"))),
            };
        }
        let limit = board_time_limit.map(|limit| seconds("board_time_limit", limit)).transpose()?;
        self.fill(py, limit.into_iter().fold(sweep, Sweep::board_time_limit), out.as_deref())
    }

    fn census<'py>(
        &self,
        py: Python<'py>,
        puzzles: Vec<Puzzle>,
        max_ply: Option<i128>,
        summary: bool,
        out: Option<PathBuf>,
    ) -> PyResult<Filled<'py>> {
        if matches!(self.method, Method::Bound | Method::Both) {
            return Err(PyValueError::new_err(format!("{} makes no census: write auto, bfs or hashed", self.method)));
        }
        let max_ply = max_ply.map(|ply| natural("max_ply", ply)).transpose()?;
        let sweep = self.sweep_of(puzzles, max_ply.into_iter().fold(Request::census(), Request::with_census_to));
        self.fill(py, if summary { sweep.summary() } else { sweep }, out.as_deref())
    }

    fn distances(&self, py: Python<'_>, puzzle: &Puzzle, max_ply: Option<i128>) -> PyResult<Distances> {
        if !matches!(self.method, Method::Auto | Method::Bfs) {
            return Err(PyValueError::new_err(format!(
                "{} makes no table of distances: write auto or bfs",
                self.method
            )));
        }
        let last_ply = max_ply.map_or(Ok(u32::MAX), |ply| natural("max_ply", ply))?;
        self.run(py, |search| search.distances_to(&puzzle.0, last_ply)).map(Distances)
    }
}

impl Search {
    fn run<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&rookswap::Search) -> rookswap::Result<T> + Send,
    ) -> PyResult<T> {
        background::run(py, Some(&self.watcher), |task| work(&task.attach(&self.search)))
    }

    fn sweep_of(&self, puzzles: Vec<Puzzle>, request: Request) -> Sweep {
        Sweep::of_puzzles(puzzles.into_iter().map(|puzzle| puzzle.0)).request(request.method(self.method))
    }

    fn fill<'py>(&self, py: Python<'py>, sweep: Sweep, out: Option<&Path>) -> PyResult<Filled<'py>> {
        let sweep = if out.is_some() { sweep } else { sweep.no_work_dir() };
        let mut report = self.run(py, |search| sweep.fill(search, out))?;
        let error = report.take_error().filter(|error| !matches!(error, Error::Stopped(_))).map(exception);
        let columns = report.table().map(|table| columns(py, table)).transpose()?.unwrap_or_default();
        Ok((columns, report.unfinished(), error))
    }
}
