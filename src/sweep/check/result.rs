//! What a check finds.

/// From the best to the worst.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Grade {
    #[default]
    Holds,
    /// Nothing is wrong, but less was confirmed than was asked for.
    Incomplete,
    Refuted,
}

/// On one file, or on all of them together.
#[derive(Debug, Default)]
pub(crate) struct CheckResult {
    pub(crate) lines: Vec<String>,
    pub(crate) grade: Grade,
}

impl CheckResult {
    pub(super) fn of(grade: Grade, line: String) -> Self {
        Self { lines: vec![line], grade }
    }

    /// Each line, if there is any, lowers the grade to `grade`.
    pub(super) fn add(&mut self, grade: Grade, lines: impl IntoIterator<Item = String>) {
        for line in lines {
            self.lines.push(line);
            self.grade = self.grade.max(grade);
        }
    }
}
