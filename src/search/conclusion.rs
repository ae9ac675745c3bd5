//! What the solvers that were tried on one question have found together.

use num_bigint::BigUint;

use super::lines::AllLines;
use super::solver::{Counts, Finding, Method};
use crate::error::{Error, Result};
use crate::proof::Proof;
use crate::puzzle::answer::{Answer, Length};
use crate::puzzle::{Move, Rule};
use crate::system::control::Provenance;

pub(crate) struct Conclusion {
    pub(crate) answer: Answer,
    /// The first solver that by itself proved all that `answer` says of the lengths asked for, if any did.
    pub(crate) method: Option<Method>,
    /// The shortest line known among the lengths asked for.
    pub(crate) line: Option<Vec<Move>>,
    /// With the solver that gave them.
    pub(super) all_lines: Option<(Box<dyn AllLines>, Method)>,
    /// The number of shortest lines, and the solver that gave them.
    pub(crate) solutions: Option<(BigUint, Option<Method>)>,
    pub(crate) counts: Option<Counts>,
    pub(crate) proof: Option<Proof>,
    /// Of all that were tried.
    pub(crate) seconds: f64,
    /// `None` if no solver got to run.
    pub(crate) provenance: Option<Provenance>,
    /// Why each part of the question that is open is so, by the solvers that gave up on it.
    pub(crate) troubles: Vec<(Method, Error)>,
}

impl Conclusion {
    /// No more than its answer and who proved it.
    pub(crate) fn outline(&self) -> Self {
        Self { answer: self.answer, method: self.method, ..Self::new(self.answer.rule()) }
    }

    pub(super) fn new(rule: Rule) -> Self {
        let (method, line, all_lines, solutions, counts, proof, seconds, provenance, troubles) = Default::default();
        Self {
            answer: Answer::unknown(rule),
            method,
            line,
            all_lines,
            solutions,
            counts,
            proof,
            seconds,
            provenance,
            troubles,
        }
    }

    /// Adds a finding, and gives what cut it short.
    pub(super) fn take_in(&mut self, method: Method, finding: Finding, asked: &[Length]) -> Result<Option<Error>> {
        let Some(answer) = self.answer.intersect(finding.answer) else {
            let earlier = self.method.map_or("the searches before it".to_owned(), |method| method.to_string());
            return Err(Error::Contradiction(format!(
                "{method} finds {}, but {earlier} found {}",
                finding.answer, self.answer
            )));
        };
        let asked = if asked.is_empty() { Length::under(answer.rule()) } else { asked };
        let says_as_much = |other: Answer| asked.iter().all(|length| length.of(other) == length.of(answer));
        if !says_as_much(self.answer) || self.method.is_none() {
            self.method = says_as_much(finding.answer).then_some(method);
            self.provenance = Some(finding.provenance);
        }
        self.answer = answer;
        self.seconds += finding.seconds;
        // Of two lines of one length the first stays, so that counting the lines does not change which is shown.
        self.line = self.line.take().into_iter().chain(finding.line).min_by_key(Vec::len);
        self.all_lines = finding.all_lines.map(|lines| (lines, method)).or(self.all_lines.take());
        self.counts = self.counts.take().or(finding.counts);
        self.proof = finding.proof.or(self.proof.take());
        Ok(finding.cut_short)
    }

    /// Gives back the memory of the levels that hold all lines.
    pub(crate) fn without_levels(self) -> Self {
        Self { all_lines: None, ..self }
    }

    pub(crate) fn is_stopped(&self) -> bool {
        self.troubles.iter().any(|(_, trouble)| matches!(trouble, Error::Stopped(_)))
    }

    /// All its troubles as one error: the gravest, or else every refusal.
    pub(crate) fn take_error(&mut self) -> Option<Error> {
        let mut refusals = Vec::new();
        for (method, trouble) in self.troubles.drain(..) {
            match trouble {
                Error::TooLarge(reason) => refusals.push((method, reason)),
                graver => return Some(graver),
            }
        }
        let reasons = match &refusals[..] {
            [(_, reason)] => vec![reason.clone()],
            _ => refusals.iter().map(|(method, reason)| format!("{method}: {reason}")).collect(),
        };
        (!reasons.is_empty()).then(|| Error::TooLarge(reasons.join("; ")))
    }
}
