//! From the report on a puzzle to its row.

use super::builder::Sweep;
use super::queue::Job;
use super::run::Results;
use crate::error::Result;
use crate::puzzle::Puzzle;
use crate::search::{Method, Report, Request, Stage};
use crate::system::control::Context;
use crate::table::{self, Credit, ExtraColumns, Facts, Row, RowTable, Status, Subject};

impl Results for RowTable {
    fn none(sweep: &Sweep) -> Self {
        let mut none = Self::default();
        none.require(columns(sweep));
        none
    }

    fn csv_header(sweep: &Sweep) -> String {
        table::csv_header(columns(sweep))
    }

    fn of(&self, sweep: &Sweep, puzzle: &Puzzle) -> Result<Self> {
        table_of(sweep, self.get(&Subject::of_row(puzzle)).cloned())
    }

    fn csv_lines(&self, sweep: &Sweep, puzzle: &Puzzle) -> String {
        self.get(&Subject::of_row(puzzle)).map(|row| row.csv_line(columns(sweep))).unwrap_or_default()
    }

    fn lacks(&self, sweep: &Sweep, puzzle: &Puzzle, context: &Context) -> Result<Request> {
        let request = sweep.request;
        let Some(row) = self.get(&Subject::of_row(puzzle)) else { return Ok(request) };
        let is_counted_once = row.solutions_credit.method.is_some_and(|method| method != Method::Both);
        let awaits_recount = request.method == Method::Both && is_counted_once && row.answer.plies().min().is_some();
        Ok(Request {
            hint: Some(row.answer),
            settled_by: row.method.filter(|_| row.answer.is_settled()),
            census: request.census.filter(|_| !row.facts.has_census()),
            count: request.count && (row.facts.solutions.is_none() || awaits_recount),
            proof: request.proof && !sweep.has_proof_of(puzzle, row, context),
            ..request
        })
    }

    fn found(&self, sweep: &Sweep, job: &Job, report: Option<&mut Report>, context: &Context) -> Result<Self> {
        let subject = Subject::of_row(job.puzzle());
        let Some(report) = report else {
            let method = job.estimate.method().or(job.estimate.refusals.first().map(|&(method, _)| method));
            let skipped = method.filter(|_| job.request.seeks_lengths());
            return table_of(sweep, skipped.map(|method| Row::unanswered(subject, Status::Skipped, method)));
        };
        let saved = sweep.proofs.as_ref().zip(report.proof()).map(|(folder, proof)| proof.save_in(folder));
        report.unfinished.extend(saved.and_then(Result::err).map(|error| (Stage::Proof, Method::Bound, error)));
        for (stage, method, error) in &report.unfinished {
            let what = match stage {
                _ if !error.is_cut_short() => "failed",
                Stage::Lengths if error.is_refusal() && *method == Method::Bfs => "skipped",
                Stage::Lengths => "left bounded",
                Stage::Confirmation => "did not confirm the lengths",
                Stage::Recount => "did not confirm the count of lines",
                Stage::Proof => "left the proof unfinished",
                _ => "left a fact unknown",
            };
            context.progress.warn(&format!("{subject} {method} {what}: {error}"));
        }
        let row = row_of(subject, report).with_first(job.puzzle().first());
        if report.provenance.is_some() || row.facts != Facts::default() {
            context.progress.end_board(&summary(&row, report));
        }
        table_of(sweep, Some(row))
    }
}

fn columns(sweep: &Sweep) -> ExtraColumns {
    ExtraColumns { census: sweep.request.census.is_some(), solutions: sweep.request.count, ..sweep.names }
}

fn table_of(sweep: &Sweep, row: Option<Row>) -> Result<RowTable> {
    let mut table = RowTable::none(sweep);
    row.map(|row| table.merge_row(row)).transpose().map(|_| table)
}

fn row_of(subject: Subject, report: &Report) -> Row {
    let facts = Facts::of_report(report);
    let (answer, gave_up) = (report.answer, report.unfinished.iter().rfind(|(stage, ..)| *stage == Stage::Lengths));
    let has_failed = gave_up.is_some_and(|(.., error)| !error.is_cut_short());
    let tried = report.method().or(gave_up.map(|&(_, method, _)| method));
    let row = match (&report.provenance, tried) {
        (Some(provenance), _) => {
            let mut row =
                Row::new(subject, answer, tried.unwrap_or(Method::Bound), report.seconds(), provenance.threads);
            row.version = Some(provenance.version.clone());
            row.method = row.method.filter(|_| report.method().is_some() || !answer.is_settled());
            row.status = if row.status == Status::Bounded && has_failed { Status::Failed } else { row.status };
            row
        }
        (None, Some(tried)) => {
            Row::unanswered(subject, if has_failed { Status::Failed } else { Status::Skipped }, tried)
        }
        (None, None) if facts == Facts::default() => Row::of_facts(subject, Facts::default()),
        // The lengths that a search for facts has met are held against the table's, but take no credit.
        (None, None) => Row::of_facts(subject, Facts::default()).met_with(answer),
    };
    let mut row = row.with_facts(facts);
    if row.facts.has_census() {
        row.census_credit = Credit::of_census(report);
    }
    if row.facts.solutions.is_some() {
        row.solutions_credit = Credit::of_solutions(report);
    }
    row
}

/// As in `4x4 alternating: w 18, b 19 by bfs; 4030 shortest lines by bound`.
fn summary(row: &Row, report: &Report) -> String {
    let Facts { reachable, max_ply, solutions, .. } = &row.facts;
    let by = |methods: &[Method]| {
        let names: Vec<String> = methods.iter().map(Method::to_string).collect();
        if names.is_empty() { String::new() } else { format!(" by {}", names.join(" and ")) }
    };
    let parts = [
        row.seconds.map(|_| format!("{}{}", row.shown(), by(row.method.as_slice()))),
        reachable.as_ref().zip(*max_ply).map(|(reachable, ply)| format!("{reachable} reachable within {ply} plies")),
        solutions.as_ref().map(|count| format!("{count} shortest lines{}", by(&report.counted_by))),
    ];
    format!("{}: {}", row.subject, parts.into_iter().flatten().collect::<Vec<_>>().join("; "))
}
