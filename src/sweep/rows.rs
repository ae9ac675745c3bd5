//! From the conclusions about a swap to its row.

use std::path::Path;

use num_bigint::BigUint;

use super::job::Job;
use super::proofs::ProofFolder;
use crate::error::{Error, Result};
use crate::puzzle::answer::Bounds;
use crate::puzzle::{Puzzle, Swap};
use crate::search::{Conclusion, Method, Task};
use crate::system::control::Context;
use crate::table::{ExtraColumns, Facts, Row, Status};

/// All that a job has found, and whether that is all that was asked. It writes the proof, and tells of the rest.
pub(super) fn row_for(
    job: &Job,
    proofs: Option<&Path>,
    with: ExtraColumns,
    conclusions: &mut [Conclusion],
    context: &Context,
) -> Result<(Row, bool)> {
    let swap = swap_of(job.puzzle)?;
    let mut row = Row::of_facts(swap, Facts::default());
    if conclusions.is_empty() {
        let method = job.method().or(job.prospects.first().map(|prospect| prospect.method));
        let lacks_lengths = job.tasks.iter().any(|task| !task.question.lengths.is_empty());
        return Ok((
            method.filter(|_| lacks_lengths).map_or(row, |method| Row::unanswered(swap, Status::Skipped, method)),
            false,
        ));
    }
    let mut is_finished = true;
    let is_counted = conclusions.iter().any(|conclusion| conclusion.solutions.is_some());
    for (task, conclusion) in job.tasks.iter().zip(&mut *conclusions) {
        if let Some((folder, proof)) = proofs.zip(conclusion.proof.as_ref()) {
            conclusion.troubles.extend(ProofFolder(folder).put(proof).err().map(|error| (Method::Bound, error)));
        }
        let has_lengths = task.question.lengths_are_settled_by(conclusion.answer);
        for (method, trouble) in &conclusion.troubles {
            let is_cut_short = matches!(trouble, Error::TooLarge(_) | Error::Stopped(_));
            let has_census = task.question.census.is_none() || conclusion.counts.is_some();
            let what = match trouble {
                _ if !is_cut_short => "failed",
                _ if has_lengths && has_census && is_counted => "did not confirm the count of lines",
                _ if has_lengths => "left a fact unknown",
                Error::TooLarge(_) if *method == Method::Bfs => "skipped",
                _ => "left bounded",
            };
            context.progress.warn(&format!("{swap} {method} {what}: {trouble}"));
            is_finished &= is_cut_short;
        }
        is_finished &= has_lengths;
        row = row.merged_with(row_of(swap, task, conclusion))?;
    }
    if row.answer.plies() == Bounds::Impossible && with.solutions {
        row.facts.solutions = Some(BigUint::ZERO);
    }
    let asked = ExtraColumns {
        census: job.tasks.iter().any(|task| task.question.census.is_some()),
        solutions: job.tasks.iter().any(|task| task.counts_lines),
    };
    if conclusions.iter().any(|conclusion| conclusion.provenance.is_some()) {
        context.progress.end_board(&summary(&row, conclusions));
    }
    is_finished &= row.facts.has(asked);
    Ok((row, is_finished))
}

pub(super) fn swap_of(puzzle: &Puzzle) -> Result<Swap> {
    puzzle.swap().ok_or_else(|| Error::input(format!("{} is no swap, and a table holds only swaps", puzzle.title())))
}

fn row_of(swap: Swap, task: &Task, conclusion: &Conclusion) -> Row {
    let census = conclusion.counts.as_ref().map(Facts::of_census).unwrap_or_default();
    let facts = Facts { solutions: conclusion.solutions.as_ref().map(|(count, _)| count.clone()), ..census };
    let (answer, trouble) = (conclusion.answer, conclusion.troubles.last());
    let has_failed = trouble.is_some_and(|(_, trouble)| !matches!(trouble, Error::TooLarge(_) | Error::Stopped(_)));
    let tried = conclusion.method.or(trouble.map(|&(method, _)| method)).unwrap_or(Method::Bound);
    let row = match &conclusion.provenance {
        // The lengths that a search for facts has met are held against the table's, but take no credit.
        _ if task.question.lengths.is_empty() && facts == Facts::default() => return Row::of_facts(swap, facts),
        _ if task.question.lengths.is_empty() => return Row::of_facts(swap, facts).met_with(answer),
        None => Row::unanswered(swap, if has_failed { Status::Failed } else { Status::Skipped }, tried),
        Some(provenance) => {
            let mut row = Row::new(swap, answer, tried, conclusion.seconds, provenance.threads);
            row.version = Some(provenance.version.clone());
            row.method = row.method.filter(|_| conclusion.method.is_some() || !answer.is_settled());
            row.status = if row.status == Status::Bounded && has_failed { Status::Failed } else { row.status };
            row
        }
    };
    row.with_facts(facts)
}

/// As in `4x4 alternating: w 18, b 19 by bfs; 4030 shortest lines by bound`.
fn summary(row: &Row, conclusions: &[Conclusion]) -> String {
    let Facts { reachable, max_ply, solutions, .. } = &row.facts;
    let counters: Vec<String> =
        conclusions.iter().filter_map(|it| Some(it.solutions.as_ref()?.1?.to_string())).collect();
    let by = |methods: String| if methods.is_empty() { methods } else { format!(" by {methods}") };
    let parts = [
        row.seconds.map(|_| format!("{}{}", row.answer, by(row.method.iter().map(Method::to_string).collect()))),
        reachable.as_ref().zip(*max_ply).map(|(reachable, ply)| format!("{reachable} reachable within {ply} plies")),
        solutions.as_ref().map(|count| format!("{count} shortest lines{}", by(counters.join(" and ")))),
    ];
    let parts: Vec<String> = parts.into_iter().flatten().collect();
    format!("{}: {}", row.swap, if parts.is_empty() { "nothing new".to_owned() } else { parts.join("; ") })
}
