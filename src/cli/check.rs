//! `rookswap check`.

use std::path::{Path, PathBuf};

use super::exit::{self, Exit};
use super::output::Output;
use super::reporter::Reporter;
use super::search_args::SearchArgs;
use crate::error::{Error, Result};
use crate::proof::Proof;
use crate::puzzle::answer::Answer;
use crate::puzzle::{Rule, Swap};
use crate::system::control::{Context, Progress};
use crate::system::files::text;
use crate::table::{self, Comparison, Evidence, Table};

/// Check proofs, and compare tables and proofs with the published table and with each other
#[derive(clap::Args)]
#[command(after_help = "Example:\n  rookswap check table.csv --complete\n  rookswap check table.csv proofs/*.proof")]
pub(super) struct Args {
    /// Tables and proofs; - reads standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,

    /// Compare with this table instead of the published one
    #[arg(long, value_name = "TABLE")]
    against: Option<PathBuf>,

    /// Exit 3 unless each table confirms every board of the one that it is compared with, and each proof settles its board
    #[arg(long)]
    complete: bool,

    #[command(flatten)]
    search: SearchArgs,
}

enum Input {
    Table(Comparison),
    Proof(Proof),
}

struct Checker<'a> {
    reference: Table,
    reference_name: String,
    complete: bool,
    reporter: &'a Reporter,
}

pub(super) fn run(args: &Args, reporter: &Reporter) -> Result<Exit> {
    let (reference, reference_name) = match &args.against {
        Some(path) => (Table::read(path)?, text::name(path)),
        None => (table::published(), "the published table".to_owned()),
    };
    reference.warnings().iter().for_each(|warning| reporter.warn(warning));
    let checker = Checker { reference, reference_name, complete: args.complete, reporter };
    // Read before signals are caught, so that Ctrl-C still ends a wait for standard input.
    let inputs: Vec<_> = args.files.iter().map(|path| (text::name(path), checker.read(path))).collect();
    let mut output = Output::open(None)?;
    let (mut exits, mut evidence) = (Vec::new(), Evidence::default());
    args.search.run(reporter, |context| {
        for (name, input) in inputs {
            let verdict = input.and_then(|input| match input {
                Input::Table(comparison) => {
                    evidence.add_table(&name, &comparison.table);
                    Ok(checker.judge_table(&name, &comparison))
                }
                Input::Proof(proof) => checker.judge_proof(&name, &proof, &mut evidence, context),
            });
            exits.push(match verdict {
                Ok((report, exit)) => output.print(report).map(|()| exit)?,
                Err(error @ Error::Stopped(_)) => return Err(error),
                Err(error) => exit::report(&error),
            });
        }
        Ok(())
    })?;
    let clashes = evidence.clashes();
    exits.extend(clashes.first().map(|_| Exit::Refuted));
    clashes.iter().chain(&evidence.coverage()).try_for_each(|line| output.print(format!("{line}\n")))?;
    output.finish()?;
    Ok(exits.into_iter().fold(Exit::Answered, Exit::or_graver))
}

impl Checker<'_> {
    fn read(&self, path: &Path) -> Result<Input> {
        let (text, name) = (text::read(path, table::MAX_BYTES)?, text::name(path));
        if Proof::is_proof(&text) {
            return Proof::parse(&text, &name).map(Input::Proof);
        }
        Comparison::new(&text, &name, &self.reference, &self.reference_name).map(Input::Table)
    }

    fn judge_table(&self, name: &str, comparison: &Comparison) -> (String, Exit) {
        let Comparison { differences, confirmed, rounded, unconfirmed, beyond, warnings, .. } = comparison;
        warnings.iter().for_each(|warning| self.reporter.warn(warning));
        let mut report: String = differences.iter().map(|difference| format!("{difference}\n")).collect();
        let total = confirmed + unconfirmed.len();
        report += &format!("{name}: confirms {confirmed} of {total} boards of {}\n", self.reference_name);
        if *rounded > 0 {
            report += &format!("  confirmed in plies only, since configs is rounded: {rounded}\n");
        }
        if !unconfirmed.is_empty() {
            report += &format!("  not confirmed: {}\n", list(unconfirmed));
        }
        if *beyond > 0 {
            report += &format!("  rows beyond those boards: {beyond}\n");
        }
        let exit = if !differences.is_empty() {
            Exit::Refuted
        } else if *confirmed == 0 || (self.complete && *confirmed < total) {
            Exit::Incomplete
        } else {
            Exit::Answered
        };
        (report, exit)
    }

    fn judge_proof(
        &self,
        name: &str,
        proof: &Proof,
        evidence: &mut Evidence,
        context: &Context,
    ) -> Result<(String, Exit)> {
        match proof.check(context) {
            Ok(()) => {}
            Err(Error::Contradiction(reason)) => {
                return Ok((format!("{name}: does not hold: {reason}\n"), Exit::Refuted));
            }
            Err(Error::TooLarge(reason)) => return Ok((format!("{name}: not checked: {reason}\n"), Exit::Incomplete)),
            Err(error) => return Err(error),
        }
        let (board, answer) = (proof.swap(), proof.answer());
        evidence.add_proof(name, board, answer);
        let proved = format!("{name}: proves {board}: {answer}");
        Ok(match self.reference.get(board).filter(|row| row.answer.intersect(answer).is_none()) {
            Some(row) => (format!("{proved}, but {} has {}\n", self.reference_name, row.answer), Exit::Refuted),
            None if !answer.is_settled() && (self.complete || answer == Answer::unknown(answer.rule())) => {
                (proved + ", which does not settle the board\n", Exit::Incomplete)
            }
            None => (proved + "\n", Exit::Answered),
        })
    }
}

fn list(boards: &[Swap]) -> String {
    const MAX_NAMED: usize = 24;
    let name = |swap: &Swap| {
        let (board, rule) = (swap.board(), swap.rule());
        if rule == Rule::default() { board.to_string() } else { format!("{board} {rule}") }
    };
    let named = boards.iter().take(MAX_NAMED).map(name).collect::<Vec<_>>().join(", ");
    if boards.len() > MAX_NAMED { format!("{named} and {} more", boards.len() - MAX_NAMED) } else { named }
}
