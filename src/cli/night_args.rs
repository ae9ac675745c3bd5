//! The flags that `sweep` and `census` share, and how such a run ends.

use std::path::Path;
use std::time::Duration;

use super::exit::Exit;
use super::log;
use super::output::Output;
use super::reporter::Reporter;
use super::search_args::{Role, SearchArgs, advise_room, parse_time};
use crate::error::Result;
use crate::puzzle::Puzzle;
use crate::search::{BfsSolver, CompiledKernel, Kernel, Planner};
use crate::sweep::{Ending, Night};
use crate::system::storage::{Communicator, SingleProcess, work_dir};

#[derive(clap::Args)]
pub(super) struct NightArgs {
    /// Compute boards again even if --out or --work-dir has their results
    #[arg(long)]
    pub(super) recompute: bool,

    /// Leave a board unfinished after this long, and move on
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    board_time_limit: Option<Duration>,

    /// Print each board's method, memory, disk space and expected time, and compute nothing
    #[arg(long)]
    pub(super) dry_run: bool,

    #[command(flatten)]
    search: SearchArgs,

    /// Use this kernel [default: the fastest that the processor runs]
    #[arg(long, value_name = "NAME", help_heading = "Resources")]
    kernel: Option<Kernel>,

    /// Share each board's arrays among the processes that mpirun started
    #[arg(long, help_heading = "Resources")]
    mpi: bool,
}

impl NightArgs {
    /// Runs `work`, in a team only in its leader. `puzzles` is called once the threads are set up.
    pub(super) fn run(
        &self,
        puzzles: impl FnOnce() -> Vec<Puzzle>,
        out: Option<&Path>,
        reporter: &Reporter,
        work: impl FnOnce(&Night) -> Result<Exit>,
    ) -> Result<Exit> {
        let kernel = self.kernel.map_or_else(|| Ok(CompiledKernel::best()), CompiledKernel::named)?;
        let in_comm = |comm: &dyn Communicator, local_processes| {
            reporter.set_muted(!comm.is_leader());
            let role = Role { owns_folder: comm.is_leader() && !self.dry_run, local_processes };
            self.search.run_as(role, self.search.default_dir(out), reporter, |context| {
                // The others wait until the leader has the folder.
                comm.wait();
                if !self.dry_run {
                    work_dir::check_shared(context.work_dir.as_deref(), comm)?;
                }
                let planner = &Planner::new(BfsSolver::new(kernel, comm), self.recompute);
                let night = Night { puzzles: &puzzles(), planner, context, board_time_limit: self.board_time_limit };
                Ok(night.lead(|| work(&night))?.unwrap_or(Exit::Answered))
            })
        };
        if self.mpi { over_mpi(in_comm) } else { in_comm(&SingleProcess, 1) }
    }
}

/// Prints what did not reach `file`, so that no finished board is lost, and gives the exit status.
pub(super) fn conclude(ending: Ending, file: Option<&Path>, night: &Night) -> Result<Exit> {
    if let Some((unsaved, file)) = ending.unsaved.zip(file) {
        log::make_way_for_results();
        night
            .context
            .progress
            .warn(&format!("{} is left as it was; this run's rows follow on standard output", file.display()));
        Output::standard(night.context.waiter())?.print(unsaved)?;
    }
    if ending.was_cramped {
        advise_room(night.context);
    }
    ending.error.map_or(Ok(if ending.unfinished == 0 { Exit::Answered } else { Exit::Incomplete }), Err)
}

#[cfg(feature = "mpi")]
fn over_mpi(work: impl FnOnce(&dyn Communicator, u64) -> Result<Exit>) -> Result<Exit> {
    let world = crate::system::storage::mpi::World::join()?;
    let comm: &dyn Communicator = &world;
    let outcome = work(comm, world.local_processes());
    if let Some(error) = outcome.as_ref().err().filter(|error| !comm.survives(error)) {
        world.abort(super::exit::report(error).status());
    }
    let is_leader = comm.is_leader();
    world.leave();
    // mpirun kills the job at the first failing status, maybe before the leader has said why.
    if is_leader { outcome } else { Ok(Exit::Answered) }
}

#[cfg(not(feature = "mpi"))]
fn over_mpi(_: impl FnOnce(&dyn Communicator, u64) -> Result<Exit>) -> Result<Exit> {
    Err(crate::Error::input(
        "this rookswap was built without MPI; install Open MPI and libclang, then run: cargo build --release --features mpi",
    ))
}
