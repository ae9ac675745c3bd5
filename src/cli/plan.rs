//! What `--dry-run` prints.

use std::time::Duration;

use bytesize::ByteSize;
use indicatif::HumanDuration;

use super::exit::Exit;
use super::output::Output;
use crate::error::Result;
use crate::search::Prospect;
use crate::sweep::{Job, Night};
use crate::table::Format;

const COLUMNS: [&str; 12] =
    ["rows", "cols", "rule", "configs", "method", "memory", "disk", "seconds", "note", "piece", "home_rows", "safe"];

pub(super) fn print(jobs: &[Job], format: Option<Format>, night: &Night) -> Result<Exit> {
    let mut output = Output::standard(night.context.waiter())?;
    let format = format.unwrap_or(if output.is_terminal() { Format::Text } else { Format::Csv });
    let size = |bytes: u64| if format == Format::Csv { bytes.to_string() } else { ByteSize(bytes).to_string() };
    let seconds = |job: &Job| job.cost().core_seconds.map(|seconds| night.wall_seconds(seconds));
    let free = night.free_space();

    let mut lines = vec![COLUMNS.map(str::to_owned).to_vec()];
    for job in jobs {
        let (puzzle, swap, cost) = (job.puzzle, job.puzzle.swap(), job.cost());
        lines.push(vec![
            puzzle.board().rows().to_string(),
            puzzle.board().cols().to_string(),
            puzzle.rule().to_string(),
            puzzle.configurations().to_string(),
            job.method().map(|method| method.to_string()).unwrap_or_default(),
            size(cost.memory),
            size(cost.disk),
            seconds(job).map(|seconds| format!("{seconds:.2}")).unwrap_or_default(),
            note(job, free),
            swap.map(|swap| swap.piece().to_string()).unwrap_or_default(),
            swap.map(|swap| swap.home_rows().to_string()).unwrap_or_default(),
            puzzle.is_safe().to_string(),
        ]);
    }
    output.print(format.lay_out(&lines))?;

    let total =
        Duration::try_from_secs_f64(jobs.iter().filter_map(seconds).sum::<f64>().abs()).unwrap_or(Duration::MAX);
    let total =
        if total.as_secs() == 0 { "under a second".to_owned() } else { format!("about {}", HumanDuration(total)) };
    let open_ended = match jobs.iter().filter(|job| seconds(job).is_none()).count() {
        0 => String::new(),
        boards => format!(", but for {boards} whose time only trying will tell"),
    };
    let budget = ByteSize(night.context.memory);
    let packed =
        if jobs.iter().any(|job| job.cost().is_packed) { "; the sizes of packed arrays are estimates" } else { "" };
    night.context.progress.note(&format!("{total} in all{open_ended}, with a memory budget of {budget}{packed}"));
    output.finish().map(|()| Exit::Answered)
}

fn note(job: &Job, free: u64) -> String {
    let refusal = |Prospect { method, cost, .. }: &Prospect| Some(format!("skips {method}: {}", cost.as_ref().err()?));
    let mut rivals: Vec<String> = job.prospects.iter().flat_map(|it| &it.rivals).map(ToString::to_string).collect();
    rivals.sort();
    rivals.dedup();
    let cost = job.cost();
    let notes = [
        job.prospects.is_empty().then(|| "already settled".to_owned()),
        job.prospects.iter().find_map(refusal),
        (cost.disk > free).then(|| format!("the disk has only {} free", ByteSize(free))),
        (cost.on_disk && cost.disk <= free).then(|| "arrays on disk".to_owned()),
        (!rivals.is_empty()).then(|| format!("{} may be quicker, and get a try", rivals.join(" or "))),
        cost.core_seconds.is_none().then(|| "only trying will tell its time".to_owned()),
    ];
    notes.into_iter().flatten().collect::<Vec<_>>().join("; ")
}
