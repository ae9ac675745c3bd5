//! A table or a census file as `check` reads it: to its end, past any false line.

use std::path::Path;

use super::{CellReader, Census, CensusFile, Entry, InexactFacts, Origin, RowTable, Schema, Sheet, Statement};
use crate::error::Result;

const CUT: &str = "a number that may be cut short";

pub(crate) struct CheckedFile {
    /// One for each row or census that agrees with itself.
    pub(crate) statements: Vec<Statement>,
    /// How the others do not, each with its place.
    pub(crate) faults: Vec<String>,
    /// What keeps it from being complete, and how many of each.
    pub(crate) shortfalls: Vec<(&'static str, usize)>,
    pub(crate) warnings: Vec<String>,
    /// The numbers that are no claims, since it is in doubt what they say.
    pub(crate) doubts: Vec<String>,
    /// Those rows, if it is a table.
    pub(crate) table: Option<RowTable>,
}

impl CheckedFile {
    /// Fails only if the file is malformed.
    pub(crate) fn decode(bytes: &[u8], path: &Path) -> Result<Self> {
        let sheet = Sheet::decode(bytes, path)?;
        match Schema::of(&sheet)? {
            Schema::Table => Self::of_table(&sheet),
            schema => CensusFile::read(&sheet, schema).map(Self::of_censuses),
        }
    }

    fn of_table(sheet: &Sheet) -> Result<Self> {
        let (mut table, mut statements, mut faults) = (RowTable::default(), Vec::new(), Vec::new());
        let CellReader { extras, is_cut, .. } = Entry::read_all(sheet, |entry| {
            let statement = entry.to_row().and_then(|row| {
                let statement = entry.to_statement(&row)?;
                table.merge_row(row).map(|()| statement)
            });
            match statement {
                Ok(statement) => statements.push(statement),
                Err(error) => faults.push(sheet.at(entry.line, error).to_string()),
            }
        })?;
        let doubts = is_cut.then(|| CUT.to_owned()).into_iter().collect();
        let inexact = table.rows().filter(|row| row.inexact != InexactFacts::default()).count();
        let shortfalls = vec![
            ("rows that are not settled", table.rows().filter(|row| !row.answer.is_settled()).count()),
            ("rows with counts that are not exact", inexact),
        ];
        Ok(Self { statements, faults, shortfalls, warnings: extras.warnings, doubts, table: Some(table) })
    }

    fn of_censuses(file: CensusFile) -> Self {
        let mut faults = file.strict_faults();
        let CensusFile { schema, censuses, gaps, is_cut, stray_line, endless_line, extras, .. } = file;
        faults.extend(gaps);
        let stray = stray_line.map(|line| format!("line {line} has a number that only a complete census has"));
        let endless =
            endless_line.map(|line| format!("the census from line {line} is called complete, but has no max_ply"));
        let doubts = is_cut.then(|| CUT.to_owned()).into_iter().chain(stray).chain(endless).collect();
        let count = |is_counted: &dyn Fn(&Census) -> bool| censuses.iter().filter(|it| is_counted(it)).count();
        let shortfalls = vec![
            ("censuses that are partial", count(&|it| it.is_partial(schema))),
            ("censuses with counts that are not exact", count(&Census::has_inexact_counts)),
            ("censuses of unknown origin", count(&|it| it.subject.origin == Origin::Unknown)),
        ];
        let statements = censuses.into_iter().map(|census| census.into_statement(schema)).collect();
        Self { statements, faults, shortfalls, warnings: extras.warnings, doubts, table: None }
    }
}
