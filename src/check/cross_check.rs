//! Holds the files that are checked together to each other.

use std::collections::BTreeMap;

use super::{CheckResult, Grade};
use crate::error::Error;
use crate::puzzle::answer::Answer;
use crate::puzzle::{Board, Rule, Swap};
use crate::table::{Census, Facts, Origin, Row, SwapTable};

#[derive(Default)]
pub(super) struct CrossCheck {
    statements: BTreeMap<Swap, Vec<Statement>>,
    censuses: BTreeMap<(Board, Rule), Vec<Census>>,
}

/// What one table or proof says about one swap.
struct Statement {
    file: String,
    row: Row,
    is_proof: bool,
}

impl CrossCheck {
    pub(super) fn add_table(&mut self, file: &str, table: &SwapTable) {
        table.rows().for_each(|row| self.add(file, row.clone(), false));
    }

    /// Only for a proof that holds.
    pub(super) fn add_proof(&mut self, file: &str, swap: Swap, answer: Answer) {
        let mut row = Row::of_facts(swap, Facts::default());
        row.answer = answer;
        self.add(file, row, true);
    }

    fn add(&mut self, file: &str, row: Row, is_proof: bool) {
        self.statements.entry(row.swap).or_default().push(Statement { file: file.to_owned(), row, is_proof });
    }

    pub(super) fn add_census(&mut self, census: Census) {
        self.censuses.entry((census.subject.board, census.subject.rule)).or_default().push(census);
    }

    /// Names each statement that contradicts an earlier one. Ranges that meet in pairs all meet, so pairs are enough.
    pub(super) fn result(&self) -> CheckResult {
        let mut result = CheckResult::default();
        for statements in self.statements.values() {
            for (at, later) in statements.iter().enumerate() {
                result.add(Grade::Refuted, statements[..at].iter().find_map(|earlier| earlier.clash(later)));
            }
        }
        for censuses in self.censuses.values() {
            for (at, census) in censuses.iter().enumerate() {
                if census.subject.origin == Origin::Unknown {
                    result.add(Grade::Holds, likeness(census, censuses, at));
                } else {
                    result.add(Grade::Refuted, self.clash(census, &censuses[..at]));
                }
            }
        }
        result.add(Grade::Holds, self.coverage());
        result
    }

    fn clash(&self, census: &Census, earlier: &[Census]) -> Option<String> {
        let between = |file: &str, error: Error| format!("{} contradicts {file}: {error}", census.source);
        let mut rivals = earlier.iter().filter(|rival| rival.subject.key() == census.subject.key());
        rivals.find_map(|rival| Some(between(&rival.source, rival.merged_with(census).err()?))).or_else(|| {
            let mut statements = self.statements.get(&census.subject.as_swap()?)?.iter();
            statements.find_map(|it| Some(between(&it.file, census.check_against(&it.row).err()?)))
        })
    }

    /// How many of the tables' settled rows have a proof, if there are both.
    fn coverage(&self) -> Option<String> {
        let (mut settled, mut proved, mut has_proofs) = (0, 0, false);
        for statements in self.statements.values() {
            let (proofs, rows): (Vec<_>, Vec<_>) = statements.iter().partition(|statement| statement.is_proof);
            for answer in rows.iter().map(|it| it.row.answer).filter(|answer| answer.is_settled()) {
                settled += 1;
                proved += usize::from(proofs.iter().any(|proof| proof.row.answer == answer));
            }
            has_proofs |= !proofs.is_empty();
        }
        (has_proofs && settled > 0).then(|| format!("the proofs confirm {proved} of {settled} settled rows"))
    }
}

impl Statement {
    fn clash(&self, Self { file, row, .. }: &Self) -> Option<String> {
        let error = self.row.merged_with(row.clone()).err()?;
        Some(match self.row.answer.intersect(row.answer) {
            None => format!("{}: {file} has {}, but {} has {}", row.swap, row.answer, self.file, self.row.answer),
            Some(_) => format!("{file} contradicts {}: {error}", self.file),
        })
    }
}

/// A census of unknown origin contradicts no other, but the user should hear how it stands to those of its board.
fn likeness(unknown: &Census, of_board: &[Census], at: usize) -> Option<String> {
    let mut others = of_board.iter().enumerate().filter(|&(place, _)| place != at).map(|(_, other)| other);
    let name = format!("{}: {}", unknown.source, unknown.subject);
    if let Some(twin) = others.clone().find(|other| other.repeats(unknown) || unknown.repeats(other)) {
        return Some(format!("{name} agrees with {} in {}", twin.subject, twin.source));
    }
    others.next().map(|_| format!("{name} repeats no other census of its board, and may be of another puzzle"))
}
