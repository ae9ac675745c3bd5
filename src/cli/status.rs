//! `rookswap status`.

use std::path::PathBuf;
use std::time::Duration;

use indicatif::HumanDuration;

use super::exit::{self, Exit};
use super::output::Output;
use super::reporter::Reporter;
use crate::error::{Error, Result};
use crate::search::{self, SavedSearch};
use crate::sweep::QueueStatus;
use crate::system::storage::work_dir;

/// Show what is running in a work folder, what remains, and how old its checkpoints are
#[derive(clap::Args)]
#[command(after_help = "Example:\n  rookswap status work")]
pub(super) struct StatusArgs {
    /// The work folder of a run: its --work-dir, FILE.work beside its --out, or rookswap.work
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

pub(super) fn run(StatusArgs { folder }: &StatusArgs, reporter: &Reporter) -> Result<Exit> {
    let searches = search::saved_searches(folder)
        .map_err(|error| Error::input(format!("cannot read the work folder {}: {error}", folder.display())))?;
    let mut lines: Vec<_> = work_dir::holders(folder).iter().map(|doing| format!("running: {doing}")).collect();
    lines.extend(lines.is_empty().then(|| "not running".to_owned()));
    let mut exit = Exit::Answered;
    match QueueStatus::of(folder) {
        Ok(queue_status) => lines.extend(queue_status.as_ref().map(remaining)),
        Err(error) => exit = exit::report(&error),
    }
    let bounds = search::saved_bounds(folder);
    if searches.is_empty() && bounds.is_empty() {
        lines.push("no checkpoint".to_owned());
    }
    for search in searches {
        match search {
            Ok(SavedSearch { name, ply, finished, age }) => {
                let state = if finished { "finished" } else { "checkpoint" };
                lines.push(format!("{name}: {state} at ply {ply}, {}", ago(age)));
            }
            Err(error) => exit = exit::report(&error),
        }
    }
    for saved in bounds {
        match saved.answer {
            Ok(answer) => lines.push(format!("{} bound: checkpoint, {}, with {answer}", saved.title, ago(saved.age))),
            Err(error) => exit = exit::report(&error),
        }
    }
    let mut output = Output::standard(reporter.waiter())?;
    output.print(lines.join("\n") + "\n")?;
    output.finish().map(|()| exit)
}

fn remaining(&QueueStatus { boards, remaining, ref next, seconds, unknown }: &QueueStatus) -> String {
    let more = if remaining > next.len() { format!(" and {} more", remaining - next.len()) } else { String::new() };
    let time = Duration::try_from_secs_f64(seconds).ok().filter(|time| time.as_secs() > 0);
    let time = time.map(|time| format!("; about {} from their starts", HumanDuration(time))).unwrap_or_default();
    let unknown = if unknown > 0 { format!("; no estimate for {unknown}") } else { String::new() };
    format!("remaining: {remaining} of {boards} boards ({}{more}){time}{unknown}", next.join(", "))
}

fn ago(age: Option<Duration>) -> String {
    format!("{} ago", humantime::format_duration(Duration::from_secs(age.unwrap_or_default().as_secs())))
}
