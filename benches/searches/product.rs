//! Timing a real binary, start-up included.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::str::FromStr;
use std::time::Instant;

use rayon::prelude::*;

pub type Result<T> = std::result::Result<T, Box<dyn Error + Send + Sync>>;

const ROUNDS: usize = 3;
/// Once a race has taken this many seconds it starts no further round.
const PATIENCE: f64 = 16.0;

#[derive(Default)]
pub struct Timed {
    pub seconds: f64,
    /// The most memory that was resident.
    pub mebibytes: Option<f64>,
    pub output: Vec<u8>,
    pub log: String,
}

impl Timed {
    pub fn of(seconds: f64) -> Self {
        Self { seconds, ..Self::default() }
    }
}

#[derive(Clone)]
pub struct Product {
    pub program: PathBuf,
    pub threads: usize,
}

impl Product {
    /// `path` follows the last of `args`.
    fn run(&self, args: &str, path: Option<&Path>) -> Result<Timed> {
        let mut command = Command::new("time");
        command.args(["-f", "%M"]).arg(&self.program).args(args.split_whitespace()).args(path);
        // A sweep that logs every level takes its boards one by one.
        let is_logged = args.starts_with("census") || args.starts_with("sweep --puzzle");
        command.args([if is_logged { "--verbose" } else { "--quiet" }, "--threads", &self.threads.to_string()]);
        let started = Instant::now();
        let output = command.output().map_err(|error| format!("cannot run GNU time: {error}"))?;
        let (seconds, log) = (started.elapsed().as_secs_f64(), String::from_utf8_lossy(&output.stderr).into_owned());
        if !output.status.success() {
            return Err(format!("rookswap {args}: {log}").into());
        }
        let kibibytes: f64 = log.lines().next_back().unwrap_or_default().parse()?;
        Ok(Timed { seconds, mebibytes: Some(kibibytes / 1024.0), output: output.stdout, log })
    }

    pub fn time(&self, args: &str) -> Result<Timed> {
        self.run(args, None)
    }

    /// The time of so many runs side by side, divided by their number.
    pub fn time_at_once(&self, args: &str, runs: usize) -> Result<Timed> {
        let all: Vec<_> = (0..runs).into_par_iter().map(|_| self.time(args)).collect::<Result<_>>()?;
        let seconds = all.iter().map(|run| run.seconds).sum::<f64>() / (runs * runs) as f64;
        Ok(Timed { seconds, ..median(all) })
    }

    pub fn time_in(&self, work_dir: &Path, args: &str) -> Result<Timed> {
        self.time_with(&format!("{args} --work-dir"), work_dir)
    }

    pub fn time_with(&self, args: &str, path: &Path) -> Result<Timed> {
        self.run(args, Some(path))
    }

    pub fn median(&self, args: &str) -> Result<Timed> {
        Ok(median((0..ROUNDS).map(|_| self.time(args)).collect::<Result<_>>()?))
    }
}

/// Of an even number, the slower of the middle two.
fn median(mut runs: Vec<Timed>) -> Timed {
    runs.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
    runs.swap_remove(runs.len() / 2)
}

/// The median runs of two commands. They take turns, so that a machine's drift falls on both.
pub fn take_turns(ours: impl Fn() -> Result<Timed>, other: impl Fn() -> Result<Timed>) -> Result<[Timed; 2]> {
    let (started, mut runs) = (Instant::now(), [Vec::new(), Vec::new()]);
    while runs[0].len() < ROUNDS && started.elapsed().as_secs_f64() < PATIENCE {
        runs[0].push(ours()?);
        runs[1].push(other()?);
    }
    Ok(runs.map(median))
}

/// The same for two ways to one result.
pub fn race(ours: impl Fn() -> Result<Timed>, other: impl Fn() -> Result<Timed>) -> Result<[Timed; 2]> {
    let runs = take_turns(ours, other)?;
    // A table also has times.
    let result = |run: &Timed| {
        column::<u64>(&run.output, "count").or_else(|_| column(&run.output, "plies")).map_err(|_| run.output.clone())
    };
    if result(&runs[0]) == result(&runs[1]) { Ok(runs) } else { Err("two ways to one result differ".into()) }
}

pub fn column<T: FromStr<Err: Error + Send + Sync + 'static>>(csv: &[u8], name: &str) -> Result<Vec<T>> {
    let mut reader = csv::Reader::from_reader(csv);
    let at = reader.headers()?.iter().position(|header| header == name).ok_or("a column is missing")?;
    reader.records().map(|record| Ok(record?[at].parse()?)).collect()
}
