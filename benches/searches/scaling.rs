//! How well a search could use many threads, from the times of its tasks.

use crate::product::Result;

pub const MANY_THREADS: f64 = 64.0;

/// Seconds, added up over the levels.
#[derive(Default)]
pub struct Division {
    pub all: f64,
    pub serial: f64,
    pub longest: f64,
    /// A level takes its serial time, and then its longest task or an equal share of all, whichever is longer.
    pub on_many_threads: f64,
}

impl Division {
    /// From a log in which each level's line has `N tasks of T ms, longest L ms, serial S ms`.
    pub fn read(log: &str) -> Result<Self> {
        let mut division = Self::default();
        for line in log.lines().filter(|line| line.contains(" tasks of ")) {
            let after = |label: &str| -> Result<f64> {
                let number =
                    line.split_once(label).and_then(|(_, rest)| rest.split_once(" ms")).ok_or("a time is missing")?;
                Ok(number.0.parse::<f64>()? / 1e3)
            };
            let (tasks, longest, serial) = (after("tasks of ")?, after("longest ")?, after("serial ")?);
            division.all += tasks + serial;
            division.serial += serial;
            division.longest += longest;
            division.on_many_threads += serial + longest.max(tasks / MANY_THREADS);
        }
        Ok(division)
    }
}
