//! Timing the real binary, start-up included.

use std::error::Error;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

pub type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// Wall time, and what was printed.
pub type Timed = (f64, Vec<u8>);

pub struct Product {
    pub threads: usize,
}

impl Product {
    /// `path` follows the last of `args`.
    fn run(&self, args: &str, path: Option<&Path>) -> Result<Timed> {
        let mut command = Command::new(env!("CARGO_BIN_EXE_rookswap"));
        command.args(args.split_whitespace()).args(path).args(["--quiet", "--threads", &self.threads.to_string()]);

        let started = Instant::now();
        let output = command.output()?;
        if !output.status.success() {
            return Err(format!("rookswap {args}: {}", String::from_utf8_lossy(&output.stderr)).into());
        }
        Ok((started.elapsed().as_secs_f64(), output.stdout))
    }

    pub fn time(&self, args: &str) -> Result<Timed> {
        self.run(args, None)
    }

    pub fn time_in(&self, work_dir: &Path, args: &str) -> Result<Timed> {
        self.time_with(&format!("{args} --recompute --work-dir"), work_dir)
    }

    pub fn time_with(&self, args: &str, path: &Path) -> Result<Timed> {
        self.run(args, Some(path))
    }

    pub fn median(&self, args: &str) -> Result<Timed> {
        let mut runs = vec![self.time(args)?, self.time(args)?, self.time(args)?];
        runs.sort_by(|a, b| a.0.total_cmp(&b.0));
        Ok(runs.swap_remove(1))
    }

    /// A figure from the plan for one board.
    pub fn planned(&self, args: &str, name: &str) -> Result<f64> {
        Ok(column(&self.time(&format!("{args} --dry-run"))?.1, name)?.iter().sum::<u64>() as f64)
    }
}

/// The median seconds of two ways to print the same. They take turns, so that a machine's drift falls on both.
pub fn race(ours: impl Fn() -> Result<Timed>, other: impl Fn() -> Result<Timed>) -> Result<[f64; 2]> {
    const ROUNDS: usize = 5;
    let mut times = [Vec::new(), Vec::new()];
    for _ in 0..ROUNDS {
        let (ours, other) = (ours()?, other()?);
        if ours.1 != other.1 {
            return Err("two ways to one result differ".into());
        }
        times[0].push(ours.0);
        times[1].push(other.0);
    }
    Ok(times.map(|mut seconds| *seconds.select_nth_unstable_by(ROUNDS / 2, f64::total_cmp).1))
}

pub fn column(csv: &[u8], name: &str) -> Result<Vec<u64>> {
    let mut reader = csv::Reader::from_reader(csv);
    let at = reader.headers()?.iter().position(|header| header == name).ok_or("a column is missing")?;
    reader.records().map(|record| Ok(record?[at].parse()?)).collect()
}
