//! The flags that every search takes, and the [`Search`] that they make.

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;
use rookswap::{Error, Kernel, Result, Search, parse_size};

use crate::run::Run;

const MAX_THREADS: u16 = 4096;
const ALWAYS_USEFUL_THREADS: usize = 16;

#[derive(Args)]
#[command(next_help_heading = "Resources")]
pub(crate) struct SearchArgs {
    /// Worker threads [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=i64::from(MAX_THREADS)))]
    threads: Option<u16>,

    /// Memory budget, such as 512MiB or 8G [default: 60% of what is available]
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    memory: Option<u64>,

    /// Folder for checkpoints, and for arrays that exceed --memory [default: FILE.work beside --out, or else rookswap.work, for the checkpoints of long searches only]
    #[arg(long, value_name = "DIR", overrides_with = "no_work_dir")]
    pub(crate) work_dir: Option<PathBuf>,

    /// Keep no checkpoints
    #[arg(long, overrides_with = "work_dir")]
    no_work_dir: bool,

    /// The most that the work folder may hold, such as 60GB [default: what is free, less a margin]
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    disk: Option<u64>,

    /// Time between checkpoints; 0s means every level [default: as often as costs about 5% of the run, and at least every 5m]
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    checkpoint_every: Option<Duration>,

    /// Use this kernel [default: the fastest that the processor runs]
    #[arg(long, value_name = "NAME")]
    kernel: Option<Kernel>,

    /// Stop after this long, such as 90s or 8h
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    time_limit: Option<Duration>,
}

impl SearchArgs {
    /// Starts the threads and catches the signals.
    pub(crate) fn start(&self, run: &Run) -> Result<Search> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads.map_or(0, useful_threads));
        pool.build_global().map_err(|error| Error::io("start the worker threads", std::io::Error::other(error)))?;
        run.cancel.on_signals()?;
        let search = self.memory.into_iter().fold(run.search.clone(), Search::memory);
        let search = self.work_dir.iter().fold(search, Search::work_dir);
        let search = self.disk.into_iter().fold(search, Search::disk);
        let search = self.checkpoint_every.into_iter().fold(search, Search::checkpoint_every);
        Ok(self.kernel.into_iter().fold(search, Search::kernel))
    }

    /// The same, with the default work folder of results that go to `out`.
    pub(crate) fn start_beside(&self, out: Option<&Path>, run: &Run) -> Result<Search> {
        self.start(run).map(|search| if self.no_work_dir { search } else { search.checkpoints_beside(out) })
    }
}

/// For a command that keeps nothing in a work folder. Scripts pass the same flags to every command.
pub(crate) fn hide_folder_flags(arg: clap::Arg) -> clap::Arg {
    let is_unused = matches!(arg.get_long(), Some("work-dir" | "no-work-dir" | "checkpoint-every" | "disk" | "kernel"));
    if is_unused { arg.hide(true) } else { arg }
}

/// Idle threads look for work in each other's queues, so hundreds of them keep a few cores from the search.
fn useful_threads(asked: u16) -> usize {
    let cores = std::thread::available_parallelism().map_or(usize::from(asked), usize::from);
    usize::from(asked).min(ALWAYS_USEFUL_THREADS.max(2 * cores))
}

pub(crate) fn parse_time(text: &str) -> Result<Duration, String> {
    humantime::parse_duration(text.trim()).map_err(|_| "write a time with its unit, such as 90s, 45m or 8h".to_owned())
}
