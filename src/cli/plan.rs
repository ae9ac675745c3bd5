//! What `--dry-run` prints.

use std::time::Duration;

use bytesize::ByteSize;
use indicatif::HumanDuration;

use super::exit::Exit;
use super::output::Output;
use crate::batch::Job;
use crate::error::Result;
use crate::solvers::bfs::Engine;
use crate::system::control::Context;
use crate::system::platform;
use crate::table::Format;

const COLUMNS: [&str; 9] = ["rows", "cols", "rule", "configs", "method", "memory", "disk", "seconds", "note"];

pub(super) fn print(jobs: &[Job], format: Option<Format>, engine: &Engine, context: &Context) -> Result<Exit> {
    if !engine.team.is_leader() {
        return Ok(Exit::Answered);
    }
    let mut output = Output::open(None)?;
    let format = format.unwrap_or(if output.is_terminal() { Format::Text } else { Format::Csv });
    let size = |bytes: u64| if format == Format::Csv { bytes.to_string() } else { ByteSize(bytes).to_string() };
    let cores = std::thread::available_parallelism().map_or(1, usize::from).min(rayon::current_num_threads());
    let seconds = |job: &Job| job.cost.core_seconds / (cores * engine.team.size()) as f64;
    // The work folder may not exist yet.
    let folder = context.work_dir.as_deref().and_then(|folder| std::path::absolute(folder).ok());
    let free = folder.and_then(|folder| folder.ancestors().find_map(platform::free_space)).unwrap_or(u64::MAX);

    let mut lines = vec![COLUMNS.map(str::to_owned).to_vec()];
    for job @ Job { puzzle, cost, .. } in jobs {
        let note = match (&job.refusal, job.methods()) {
            (Some(reason), _) => format!("skips bfs: {reason}"),
            (None, None) => "already settled".to_owned(),
            (None, _) if cost.disk > free => format!("the disk has only {} free", ByteSize(free)),
            (None, _) if cost.on_disk => "arrays on disk".to_owned(),
            (None, _) => String::new(),
        };
        lines.push(vec![
            puzzle.board().rows().to_string(),
            puzzle.board().cols().to_string(),
            puzzle.rule().to_string(),
            puzzle.configurations().to_string(),
            job.methods().map(|method| method.to_string()).unwrap_or_default(),
            size(cost.memory),
            size(cost.disk),
            format!("{:.2}", seconds(job)),
            note,
        ]);
    }
    output.print(format.lay_out(&lines))?;
    let total = Duration::try_from_secs_f64(jobs.iter().map(seconds).sum::<f64>().abs()).unwrap_or(Duration::MAX);
    let total =
        if total.as_secs() == 0 { "under a second".to_owned() } else { format!("about {}", HumanDuration(total)) };
    context.progress.note(&format!("{total} in all, with a memory budget of {}", ByteSize(context.memory)));
    output.finish().map(|()| Exit::Answered)
}
