//! The flags that every search takes, and the surroundings that they set up.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use bytesize::ByteSize;
use clap::Args;

use super::reporter::Reporter;
use crate::error::{Error, IoContext, Result};
use crate::system::control::{Context, DefaultDir, Progress};
use crate::system::files::place;
use crate::system::platform;
use crate::system::storage::remove_searches;
use crate::system::storage::work_dir::{self, Activity};

const MAX_THREADS: u16 = 4096;
const ALWAYS_USEFUL_THREADS: usize = 16;

#[derive(Args)]
#[command(next_help_heading = "Resources")]
pub(super) struct SearchArgs {
    /// Worker threads [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=i64::from(MAX_THREADS)))]
    threads: Option<u16>,

    /// Memory budget, such as 512MiB or 8G [default: 60% of what is available]
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    memory: Option<u64>,

    /// Folder for checkpoints, and for arrays that exceed --memory [default: FILE.work beside --out, or else rookswap.work, for the checkpoints of long searches only]
    #[arg(long, value_name = "DIR", overrides_with = "no_work_dir")]
    work_dir: Option<PathBuf>,

    /// Keep no checkpoints
    #[arg(long, overrides_with = "work_dir")]
    no_work_dir: bool,

    /// The most that the work folder may hold, such as 60GB [default: what is free, less a margin]
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    disk: Option<u64>,

    /// Time between checkpoints; 0s means every level [default: as often as costs about 5% of the run, and at least every 5m]
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    checkpoint_every: Option<Duration>,

    /// Stop after this long, such as 90s or 8h
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    time_limit: Option<Duration>,
}

/// How a run stands towards the machine and the work folder.
#[derive(Clone, Copy)]
pub(super) struct Role {
    /// It locks the folder. A dry run does not, nor does any process of a team but its leader.
    pub(super) owns_folder: bool,
    /// The team's processes on this machine, which share its memory.
    pub(super) local_processes: u64,
}

impl SearchArgs {
    /// The folder for checkpoints, if none is named or refused. `out` is where the results go.
    pub(super) fn default_dir(&self, out: Option<&Path>) -> Option<DefaultDir> {
        (self.work_dir.is_none() && !self.no_work_dir)
            .then(|| DefaultDir::beside(out.filter(|out| !place::is_stream(out))))
    }

    /// Sets up the threads, the signals and the work folder, and runs `work` among them.
    pub(super) fn run<T>(
        &self,
        default_dir: Option<DefaultDir>,
        reporter: &Reporter,
        work: impl FnOnce(&Context) -> Result<T>,
    ) -> Result<T> {
        self.run_as(Role { owns_folder: true, local_processes: 1 }, default_dir, reporter, work)
    }

    pub(super) fn run_as<T>(
        &self,
        role: Role,
        default_dir: Option<DefaultDir>,
        reporter: &Reporter,
        work: impl FnOnce(&Context) -> Result<T>,
    ) -> Result<T> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads.map_or(0, useful_threads));
        pool.build_global().map_err(std::io::Error::other).doing("start the worker threads")?;
        let stop = reporter.waiter().stop;
        for signal in platform::stop_signals() {
            signal_hook::flag::register_usize(signal, stop.signal_slot(), signal as usize).doing("handle signals")?;
        }

        let folder = self.work_dir.as_deref().filter(|_| role.owns_folder);
        let lock = folder.map(|folder| work_dir::lock(folder, &reporter.waiter())).transpose()?;
        reporter.leave_traces_in(lock.as_ref().map(Activity::of).transpose()?);
        let default_memory = || platform::default_memory() / role.local_processes;
        let context = Context {
            memory: self.memory.unwrap_or_else(default_memory),
            work_dir: self.work_dir.clone(),
            default_dir: default_dir.map(Arc::new),
            disk: self.disk,
            checkpoint_every: self.checkpoint_every,
            stop,
            progress: reporter,
        };
        let outcome = work(&context);
        match (&outcome, context.checkpoint_dir().filter(|_| reporter.can_resume())) {
            (Ok(_), _) => {
                let default_dir = context.default_dir.as_ref().filter(|_| role.owns_folder);
                default_dir.inspect(|default| remove_searches(default, &default.take_searches(), &context.waiter()));
            }
            (Err(Error::Stopped(_)), _) if reporter.has_given_up_waiting() => {}
            (Err(Error::Stopped(_)), Some(folder)) => reporter
                .warn(&format!("run the same command again to go on from the last checkpoint in {}", folder.display())),
            (Err(Error::Stopped(_)), None) => {
                reporter.warn("this search keeps no checkpoints, so it needs more time in one run")
            }
            _ => {}
        }
        outcome
    }
}

/// Idle threads look for work in each other's queues, so hundreds of them keep a few cores from the search.
fn useful_threads(asked: u16) -> usize {
    let cores = std::thread::available_parallelism().map_or(usize::from(asked), usize::from);
    usize::from(asked).min(ALWAYS_USEFUL_THREADS.max(2 * cores))
}

/// Says which flags would help a search that was too large.
pub(super) fn advise_room(context: &Context) {
    let disk = if context.work_dir.is_none() {
        ", or --work-dir DIR where a work folder is asked for"
    } else {
        ", or a larger --disk where disk space is asked for"
    };
    context.progress.warn(&format!("a larger --memory than {} may help{disk}", ByteSize(context.memory)));
}

/// As in Slurm and `ulimit`, a bare `K`, `M`, `G` or `T` is a power of 1024.
fn parse_size(text: &str) -> Result<u64, String> {
    let text = text.trim();
    if text.ends_with(|last: char| last.is_ascii_digit()) {
        return Err("a size needs a unit, such as 512MiB or 8G".to_owned());
    }
    let binary = if text.ends_with(['K', 'M', 'G', 'T', 'k', 'm', 'g', 't']) { "iB" } else { "" };
    match format!("{text}{binary}").parse() {
        Ok(ByteSize(bytes @ 1..)) => Ok(bytes),
        _ => Err("write a size above zero, such as 512MiB or 8G".to_owned()),
    }
}

pub(super) fn parse_time(text: &str) -> Result<Duration, String> {
    humantime::parse_duration(text.trim()).map_err(|_| "write a time with its unit, such as 90s, 45m or 8h".to_owned())
}
