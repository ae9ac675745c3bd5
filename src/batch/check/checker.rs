//! Judges each file by itself and by the reference.

use std::path::Path;

use super::evidence::Evidence;
use super::ruling::{Grade, Ruling};
use crate::error::{Error, Result};
use crate::proof::Proof;
use crate::puzzle::answer::Answer;
use crate::puzzle::{Rule, Swap};
use crate::system::control::Context;
use crate::system::files::text;
use crate::table::{self, CensusFile, Comparison, Origin, Submission, Table};

pub(crate) struct Checker {
    reference: Table,
    reference_name: String,
    /// The published table speaks of plain rooks only.
    is_published: bool,
    complete: bool,
}

/// A file, or one of its proofs, that has been read and is still to be judged.
pub(crate) struct Exhibit {
    name: String,
    content: Content,
}

enum Content {
    Results(Box<Submission>),
    Proof(Proof),
}

impl Checker {
    /// Compares with the table at `against`, or else the published one. With `complete`, whatever is left open counts.
    pub(crate) fn new(against: Option<&Path>, complete: bool) -> Result<Self> {
        let (reference, reference_name) = match against {
            Some(path) => (Table::read(path)?, text::name(path)),
            None => (table::published(), "the published table".to_owned()),
        };
        Ok(Self { reference, reference_name, is_published: against.is_none(), complete })
    }

    pub(crate) fn read(&self, path: &Path) -> Result<Vec<Exhibit>> {
        let (bytes, name) = (text::read_bytes(path, table::MAX_BYTES)?, text::name(path));
        let text = text::decode(&bytes, path)?;
        if !Proof::is_proof(&text) {
            let submission = Submission::decode(&bytes, path, &self.reference, &self.reference_name)?;
            return Ok(vec![Exhibit { name, content: Content::Results(submission.into()) }]);
        }
        let proofs = Proof::parse_all(&text, &name)?;
        let is_alone = proofs.len() == 1;
        let exhibit = |(line, proof)| Exhibit {
            name: if is_alone { name.clone() } else { format!("{name}, line {line}") },
            content: Content::Proof(proof),
        };
        Ok(proofs.into_iter().map(exhibit).collect())
    }

    /// Tells of each file in turn, and then of all together. Fails only on a stop, or if `tell` does.
    pub(crate) fn run(
        &self,
        files: Vec<Result<Vec<Exhibit>>>,
        context: &Context,
        mut tell: impl FnMut(Result<Ruling>) -> Result<()>,
    ) -> Result<()> {
        let warn = |warnings: &[String]| warnings.iter().for_each(|warning| context.progress.warn(warning));
        warn(self.reference.warnings());
        let mut evidence = Evidence::default();
        let exhibits = files.into_iter().flat_map(|file| match file {
            Ok(exhibits) => exhibits.into_iter().map(Ok).collect(),
            Err(error) => vec![Err(error)],
        });
        for exhibit in exhibits {
            let ruling = exhibit.and_then(|Exhibit { name, content }| match content {
                Content::Results(submission) => Ok(match *submission {
                    Submission::Table(comparison) => {
                        warn(&comparison.warnings);
                        evidence.add_table(&name, &comparison.table);
                        self.judge_table(&name, &comparison)
                    }
                    Submission::Censuses(file) => {
                        warn(file.warnings());
                        let ruling = self.judge_censuses(&name, &file);
                        file.censuses.into_iter().for_each(|census| evidence.add_census(census));
                        ruling
                    }
                }),
                Content::Proof(proof) => self.judge_proof(&name, &proof, &mut evidence, context),
            });
            match ruling {
                Err(error @ Error::Stopped(_)) => return Err(error),
                ruling => tell(ruling)?,
            }
        }
        tell(Ok(evidence.ruling()))
    }

    fn judge_table(&self, name: &str, comparison: &Comparison) -> Ruling {
        let Comparison { differences, confirmed, rounded, unconfirmed, beyond, table, .. } = comparison;
        let mut ruling = Ruling::default();
        ruling.add(Grade::Refuted, differences.clone());
        let others = table.rows().filter(|row| self.is_published && row.swap.plain_rooks().is_none()).count();
        if others > 0 && others == table.rows().len() {
            let open = table.rows().filter(|row| !row.answer.is_settled()).count();
            let line = format!("{name}: no plain rook swap to compare; rows that agree with themselves: {others}");
            ruling.add(Grade::Holds, [line]);
            ruling.add(self.if_complete(), counted("rows that are not settled", open));
        } else {
            let total = confirmed + unconfirmed.len();
            let grade = if *confirmed + others == 0 { Grade::Incomplete } else { Grade::Holds };
            ruling.add(grade, [format!("{name}: confirms {confirmed} of {total} boards of {}", self.reference_name)]);
            ruling.add(Grade::Holds, counted("confirmed in plies only, since configs is rounded", *rounded));
            ruling.add(
                self.if_complete(),
                (total > *confirmed).then(|| format!("  not confirmed: {}", list(unconfirmed))),
            );
            ruling.add(Grade::Holds, counted("rows beyond those boards", *beyond));
        }
        ruling.add(self.if_complete(), counted("rows with counts that are not exact", comparison.inexact));
        ruling.add(Grade::Incomplete, comparison.is_cut.then(|| CUT.to_owned()));
        ruling
    }

    fn judge_censuses(&self, name: &str, file: &CensusFile) -> Ruling {
        let CensusFile { schema, censuses, gaps, .. } = file;
        let mut ruling = Ruling::default();
        ruling.add(Grade::Refuted, file.strict_faults().into_iter().chain(gaps.clone()));
        for census in censuses {
            let error = census.subject.as_swap().and_then(|swap| census.check_against(self.reference.get(swap)?).err());
            ruling
                .add(Grade::Refuted, error.map(|error| format!("{name} contradicts {}: {error}", self.reference_name)));
        }
        ruling.add(Grade::Refuted, file.refuted().to_vec());
        if ruling.grade == Grade::Holds {
            let grade = if censuses.is_empty() { Grade::Incomplete } else { Grade::Holds };
            ruling.add(grade, [format!("{name}: censuses that agree with themselves: {}", censuses.len())]);
        }
        let count = |is_counted: &dyn Fn(&table::Census) -> bool| censuses.iter().filter(|it| is_counted(it)).count();
        ruling.add(self.if_complete(), counted("partial", count(&|it| it.is_partial(*schema))));
        ruling.add(self.if_complete(), counted("with counts that are not exact", count(&|it| it.has_doubts())));
        ruling.add(self.if_complete(), counted("of unknown origin", count(&|it| it.subject.origin == Origin::Unknown)));
        ruling.add(Grade::Incomplete, file.is_cut.then(|| CUT.to_owned()));
        ruling
    }

    fn judge_proof(&self, name: &str, proof: &Proof, evidence: &mut Evidence, context: &Context) -> Result<Ruling> {
        match proof.check(context) {
            Ok(()) => {}
            Err(Error::Contradiction(why)) => {
                return Ok(Ruling::of(Grade::Refuted, format!("{name}: does not hold: {why}")));
            }
            Err(Error::TooLarge(why)) => {
                return Ok(Ruling::of(Grade::Incomplete, format!("{name}: not checked: {why}")));
            }
            Err(error) => return Err(error),
        }
        let (swap, answer) = (proof.swap(), proof.answer());
        evidence.add_proof(name, swap, answer);
        let proved = format!("{name}: proves {swap}: {answer}");
        Ok(match self.reference.get(swap).filter(|row| row.answer.intersect(answer).is_none()) {
            Some(row) => {
                Ruling::of(Grade::Refuted, format!("{proved}, but {} has {}", self.reference_name, row.answer))
            }
            None if !answer.is_settled() && (self.complete || answer == Answer::unknown(swap.rule())) => {
                Ruling::of(Grade::Incomplete, proved + ", which does not settle the board")
            }
            None => Ruling::of(Grade::Holds, proved),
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
