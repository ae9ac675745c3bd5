//! Holds the tables and proofs that are checked together to each other.

use std::collections::BTreeMap;

use super::rows::Table;
use crate::puzzle::Swap;
use crate::puzzle::answer::Answer;

#[derive(Default)]
pub(crate) struct Evidence {
    statements: BTreeMap<Swap, Vec<Statement>>,
}

/// What one file says about one board.
struct Statement {
    file: String,
    answer: Answer,
    is_proof: bool,
}

impl Evidence {
    pub(crate) fn add_table(&mut self, file: &str, table: &Table) {
        table.rows().for_each(|row| {
            self.add(row.swap, Statement { file: file.to_owned(), answer: row.answer, is_proof: false })
        });
    }

    /// Only for a proof that holds.
    pub(crate) fn add_proof(&mut self, file: &str, swap: Swap, answer: Answer) {
        self.add(swap, Statement { file: file.to_owned(), answer, is_proof: true });
    }

    fn add(&mut self, swap: Swap, statement: Statement) {
        self.statements.entry(swap).or_default().push(statement);
    }

    /// Each statement that contradicts an earlier one. Ranges that meet in pairs all meet, so pairs are enough.
    pub(crate) fn clashes(&self) -> Vec<String> {
        let mut clashes = Vec::new();
        for (swap, statements) in &self.statements {
            for (at, Statement { file, answer, .. }) in statements.iter().enumerate() {
                let rival = statements[..at].iter().find(|earlier| earlier.answer.intersect(*answer).is_none());
                clashes
                    .extend(rival.map(|it| format!("{swap}: {file} has {answer}, but {} has {}", it.file, it.answer)));
            }
        }
        clashes
    }

    /// How many of the tables' settled rows have a proof, if there are both.
    pub(crate) fn coverage(&self) -> Option<String> {
        let (mut settled, mut proved, mut has_proofs) = (0, 0, false);
        for statements in self.statements.values() {
            let (proofs, rows): (Vec<_>, Vec<_>) = statements.iter().partition(|statement| statement.is_proof);
            for row in rows.iter().filter(|row| row.answer.is_settled()) {
                settled += 1;
                proved += usize::from(proofs.iter().any(|proof| proof.answer == row.answer));
            }
            has_proofs |= !proofs.is_empty();
        }
        (has_proofs && settled > 0).then(|| format!("the proofs confirm {proved} of {settled} settled rows"))
    }
}
