//! `rookswap status`.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::exit::{self, Exit};
use super::output::Output;
use super::reporter::Reporter;
use crate::error::{Error, Result};
use crate::solvers::bfs::{self, SavedSearch};
use crate::system::files;
use crate::system::storage::work_dir::Lock;

/// Show what is running in a work folder, and how old its checkpoints are
#[derive(clap::Args)]
#[command(after_help = "Example:\n  rookswap status work")]
pub(super) struct StatusArgs {
    /// The --work-dir of a run
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

pub(super) fn run(StatusArgs { folder }: &StatusArgs, _: &Reporter) -> Result<Exit> {
    let searches = bfs::saved_searches(folder)
        .map_err(|error| Error::input(format!("cannot read the work folder {}: {error}", folder.display())))?;
    let mut lines = vec![Lock::holder(folder).map_or("not running".to_owned(), |doing| format!("running: {doing}"))];
    let bounds = saved_bounds(folder);
    if searches.is_empty() && bounds.is_empty() {
        lines.push("no checkpoint".to_owned());
    }
    let mut exit = Exit::Answered;
    for search in searches {
        match search {
            Ok(SavedSearch { name, ply, finished, age }) => {
                let state = if finished { "finished" } else { "checkpoint" };
                lines.push(format!("{name}: {state} at ply {ply}, {}", ago(age)));
            }
            Err(error) => exit = exit::report(&error),
        }
    }
    lines.extend(bounds);
    let mut output = Output::open(None)?;
    output.print(lines.join("\n") + "\n")?;
    output.finish().map(|()| exit)
}

/// A line for each board that the bound method has begun. It has no plies, and keeps nothing once it is done.
fn saved_bounds(folder: &Path) -> Vec<String> {
    let describe = |entry: fs::DirEntry| {
        let name = entry.file_name().to_str()?.strip_suffix(".bound")?.replace('-', " ");
        let age = files::age(&entry.metadata().ok()?);
        Some(format!("{name} bound: checkpoint, {}", ago(age)))
    };
    let mut lines: Vec<_> = fs::read_dir(folder).into_iter().flatten().flatten().filter_map(describe).collect();
    lines.sort();
    lines
}

fn ago(age: Option<Duration>) -> String {
    format!("{} ago", humantime::format_duration(Duration::from_secs(age.unwrap_or_default().as_secs())))
}
