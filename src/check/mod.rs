//! Holds tables, censuses and proofs to themselves, to a reference table and to each other.

mod cross_check;

use std::path::Path;

use crate::error::{Error, Result};
use crate::proof::Proof;
use crate::puzzle::answer::Answer;
use crate::puzzle::{Rule, Swap};
use crate::search::Search;
use crate::system::control::Context;
use crate::system::files::text;
use crate::table::{self, CensusFile, CheckedFile, Comparison, Origin, SwapTable};
use cross_check::CrossCheck;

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

/// Holds tables, censuses and proofs to themselves, to a reference table and to each other.
///
/// ```
/// use rookswap::{Check, Grade, Search};
///
/// let mut check = Check::new(None, true)?;
/// check.read("data/published.csv".as_ref());
/// check.run(&Search::new(), |result| Ok(assert_eq!(result?.grade, Grade::Holds)))?;
/// # Ok::<(), rookswap::Error>(())
/// ```
pub struct Check {
    /// Each with its name.
    inputs: Vec<Result<(String, Parsed)>>,
    reference: SwapTable,
    reference_name: String,
    /// The published table speaks of plain rooks only.
    is_published: bool,
    complete: bool,
}

/// A file, or one of its proofs, that has been read and is still to be judged.
enum Parsed {
    Results(Box<CheckedFile>),
    Proof(Proof),
}

impl Check {
    /// Compares with the table at `against`, or else the published one. With `complete`, whatever is left open counts.
    ///
    /// # Errors
    /// If that table cannot be read.
    pub fn new(against: Option<&Path>, complete: bool) -> Result<Self> {
        let (reference, reference_name) = match against {
            Some(path) => (SwapTable::read(path)?, text::name(path)),
            None => (table::published(), "the published table".to_owned()),
        };
        Ok(Self { inputs: Vec::new(), reference, reference_name, is_published: against.is_none(), complete })
    }

    /// Reads one more file, or with `-` standard input. If that fails, [`run`](Self::run) tells of it in its turn.
    pub fn read(&mut self, path: &Path) {
        match self.parse(path) {
            Ok(inputs) => self.inputs.extend(inputs.into_iter().map(Ok)),
            Err(error) => self.inputs.push(Err(error)),
        }
    }

    fn parse(&self, path: &Path) -> Result<Vec<(String, Parsed)>> {
        let (bytes, name) = (text::read_bytes(path, table::MAX_BYTES)?, text::name(path));
        let text = text::decode(&bytes, path)?;
        if !Proof::is_proof(&text) {
            let checked_file = CheckedFile::decode(&bytes, path, &self.reference, &self.reference_name)?;
            return Ok(vec![(name, Parsed::Results(checked_file.into()))]);
        }
        let proofs = Proof::parse_all(&text, &name)?;
        let is_alone = proofs.len() == 1;
        let named = |line| if is_alone { name.clone() } else { format!("{name}, line {line}") };
        Ok(proofs.into_iter().map(|(line, proof)| (named(line), Parsed::Proof(proof))).collect())
    }

    /// Tells of each file in turn, and then of all together. It uses no work folder.
    ///
    /// # Errors
    /// On a stop, or if `tell` fails.
    pub fn run(self, search: &Search, tell: impl FnMut(Result<CheckResult>) -> Result<()> + Send) -> Result<()> {
        search.without_folder().alone(|_, context| self.judge(context, tell))
    }

    fn judge(mut self, context: &Context, mut tell: impl FnMut(Result<CheckResult>) -> Result<()>) -> Result<()> {
        let warn = |warnings: &[String]| warnings.iter().for_each(|warning| context.progress.warn(warning));
        warn(&self.reference.extras.warnings);
        let mut cross_check = CrossCheck::default();
        for input in std::mem::take(&mut self.inputs) {
            let result = input.and_then(|(name, content)| match content {
                Parsed::Results(checked_file) => Ok(match *checked_file {
                    CheckedFile::SwapTable(comparison) => {
                        warn(&comparison.warnings);
                        cross_check.add_table(&name, &comparison.table);
                        self.judge_table(&name, &comparison)
                    }
                    CheckedFile::Censuses(file) => {
                        warn(&file.extras.warnings);
                        let result = self.judge_censuses(&name, &file);
                        file.censuses.into_iter().for_each(|census| cross_check.add_census(census));
                        result
                    }
                }),
                Parsed::Proof(proof) => self.judge_proof(&name, &proof, &mut cross_check, context),
            });
            match result {
                Err(error @ Error::Stopped(_)) => return Err(error),
                result => tell(result)?,
            }
        }
        tell(Ok(cross_check.result()))
    }

    fn judge_table(&self, name: &str, comparison: &Comparison) -> CheckResult {
        let Comparison { differences, confirmed, rounded, unconfirmed, beyond, table, .. } = comparison;
        let mut result = CheckResult::default();
        result.add(Grade::Refuted, differences.clone());
        let others = table.rows().filter(|row| self.is_published && row.swap.plain_rooks().is_none()).count();
        if others > 0 && others == table.rows().len() {
            let open = table.rows().filter(|row| !row.answer.is_settled()).count();
            let line = format!("{name}: no plain rook swap to compare; rows that agree with themselves: {others}");
            result.add(Grade::Holds, [line]);
            result.add(self.if_complete(), counted("rows that are not settled", open));
        } else {
            let total = confirmed + unconfirmed.len();
            let grade = if *confirmed + others == 0 { Grade::Incomplete } else { Grade::Holds };
            result.add(grade, [format!("{name}: confirms {confirmed} of {total} boards of {}", self.reference_name)]);
            result.add(Grade::Holds, counted("confirmed in plies only, since configs is rounded", *rounded));
            let lacking = (total > *confirmed).then(|| format!("  not confirmed: {}", list(unconfirmed)));
            result.add(self.if_complete(), lacking);
            result.add(Grade::Holds, counted("rows beyond those boards", *beyond));
        }
        result.add(self.if_complete(), counted("rows with counts that are not exact", comparison.inexact));
        result.add(Grade::Incomplete, comparison.is_cut.then(|| CUT.to_owned()));
        result
    }

    fn judge_censuses(&self, name: &str, file: &CensusFile) -> CheckResult {
        let CensusFile { schema, censuses, gaps, .. } = file;
        let mut result = CheckResult::default();
        result.add(Grade::Refuted, file.strict_faults().into_iter().chain(gaps.clone()));
        for census in censuses {
            let error = census.subject.as_swap().and_then(|swap| census.check_against(self.reference.get(swap)?).err());
            result
                .add(Grade::Refuted, error.map(|error| format!("{name} contradicts {}: {error}", self.reference_name)));
        }
        result.add(Grade::Refuted, file.extras.refuted.clone());
        if result.grade == Grade::Holds {
            let grade = if censuses.is_empty() { Grade::Incomplete } else { Grade::Holds };
            result.add(grade, [format!("{name}: censuses that agree with themselves: {}", censuses.len())]);
        }
        let count = |is_counted: &dyn Fn(&table::Census) -> bool| censuses.iter().filter(|it| is_counted(it)).count();
        result.add(self.if_complete(), counted("partial", count(&|it| it.is_partial(*schema))));
        result.add(self.if_complete(), counted("with counts that are not exact", count(&|it| it.has_inexact_counts())));
        result.add(self.if_complete(), counted("of unknown origin", count(&|it| it.subject.origin == Origin::Unknown)));
        result.add(Grade::Incomplete, file.is_cut.then(|| CUT.to_owned()));
        result
    }

    fn judge_proof(&self, name: &str, proof: &Proof, all: &mut CrossCheck, context: &Context) -> Result<CheckResult> {
        match proof.check(context) {
            Ok(()) => {}
            Err(Error::Contradiction(why)) => {
                return Ok(CheckResult::of(Grade::Refuted, format!("{name}: does not hold: {why}")));
            }
            Err(Error::TooLarge(why) | Error::Unsupported(why)) => {
                return Ok(CheckResult::of(Grade::Incomplete, format!("{name}: not checked: {why}")));
            }
            Err(error) => return Err(error),
        }
        let (swap, answer) = (proof.swap(), proof.answer());
        all.add_proof(name, swap, answer);
        let proved = format!("{name}: proves {swap}: {answer}");
        Ok(match self.reference.get(swap).filter(|row| row.answer.intersect(answer).is_none()) {
            Some(row) => {
                CheckResult::of(Grade::Refuted, format!("{proved}, but {} has {}", self.reference_name, row.answer))
            }
            None if !answer.is_settled() && (self.complete || answer == Answer::unknown(swap.rule())) => {
                CheckResult::of(Grade::Incomplete, proved + ", which does not settle the board")
            }
            None => CheckResult::of(Grade::Holds, proved),
        })
    }

    /// The grade of something that is left open.
    fn if_complete(&self) -> Grade {
        if self.complete { Grade::Incomplete } else { Grade::Holds }
    }
}

const CUT: &str = "  not confirmed: a number that may be cut short";

fn counted(what: &str, count: usize) -> Option<String> {
    (count > 0).then(|| format!("  {what}: {count}"))
}

fn list(swaps: &[Swap]) -> String {
    const MAX_NAMED: usize = 24;
    let usual_rule = format!(" {}", Rule::default());
    let name = |swap: &Swap| swap.to_string().trim_end_matches(&usual_rule).to_owned();
    let named = swaps.iter().take(MAX_NAMED).map(name).collect::<Vec<_>>().join(", ");
    if swaps.len() > MAX_NAMED { format!("{named} and {} more", swaps.len() - MAX_NAMED) } else { named }
}
