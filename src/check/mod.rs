//! Holds tables, censuses and proofs to themselves, to a reference table and to each other.

mod checker;
mod cross_check;

pub use checker::Check;

/// How a file has fared, from the best to the worst.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Grade {
    /// Nothing is wrong.
    #[default]
    Holds,
    /// Nothing is wrong, but less was confirmed than was asked for.
    Incomplete,
    /// Something is false.
    Refuted,
}

/// What a check finds on one file, or on all of them together.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct CheckResult {
    /// For people.
    pub lines: Vec<String>,
    /// Of the worst of them.
    pub grade: Grade,
}

impl CheckResult {
    fn of(grade: Grade, line: String) -> Self {
        Self { lines: vec![line], grade }
    }

    /// Each line, if there is any, lowers the grade to `grade`.
    fn add(&mut self, grade: Grade, lines: impl IntoIterator<Item = String>) {
        for line in lines {
            self.lines.push(line);
            self.grade = self.grade.max(grade);
        }
    }
}
