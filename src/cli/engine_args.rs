//! The flags of `sweep` and `census` that say how the bit-array search runs.

use super::exit::Exit;
use super::reporter::Reporter;
use super::search_args::{Role, SearchArgs};
use crate::error::Result;
use crate::solvers::bfs::{Engine, Kernel, KernelName};
use crate::system::control::Context;
use crate::system::storage::{Alone, Team};

#[derive(clap::Args)]
pub(super) struct EngineArgs {
    /// Print each board's method, memory, disk space and expected time, and compute nothing
    #[arg(long)]
    pub(super) dry_run: bool,

    #[command(flatten)]
    search: SearchArgs,

    /// Use this kernel [default: the fastest that the processor runs]
    #[arg(long, value_name = "NAME", help_heading = "Resources")]
    kernel: Option<KernelName>,

    /// Share each board's arrays among the processes that mpirun started
    #[arg(long, help_heading = "Resources")]
    mpi: bool,
}

impl EngineArgs {
    /// Runs `work` in every process. Only the leader's result counts.
    pub(super) fn run(
        &self,
        reporter: &Reporter,
        work: impl FnOnce(&Engine, &Context) -> Result<Exit>,
    ) -> Result<Exit> {
        let kernel = self.kernel.map_or_else(|| Ok(Kernel::best()), Kernel::named)?;
        let in_team = |team: &dyn Team, local_processes| {
            reporter.set_muted(!team.is_leader());
            let role = Role { owns_folder: team.is_leader() && !self.dry_run, local_processes };
            self.search.run_as(role, reporter, |context| {
                // The others wait until the leader has the folder.
                team.wait();
                work(&Engine::new(kernel, team), context)
            })
        };
        if self.mpi { over_mpi(in_team) } else { in_team(&Alone, 1) }
    }
}

#[cfg(feature = "mpi")]
fn over_mpi(work: impl FnOnce(&dyn Team, u64) -> Result<Exit>) -> Result<Exit> {
    let world = crate::system::storage::mpi::World::join()?;
    let team: &dyn Team = &world;
    let outcome = work(team, world.local_processes());
    if let Some(error) = outcome.as_ref().err().filter(|error| !team.survives(error)) {
        world.abort(super::exit::report(error).status());
    }
    let is_leader = team.is_leader();
    world.leave();
    // mpirun kills the job at the first failing status, maybe before the leader has said why.
    if is_leader { outcome } else { Ok(Exit::Answered) }
}

#[cfg(not(feature = "mpi"))]
fn over_mpi(_: impl FnOnce(&dyn Team, u64) -> Result<Exit>) -> Result<Exit> {
    Err(crate::Error::input(
        "this rookswap was built without MPI; install Open MPI and libclang, then run: cargo build --release --features mpi",
    ))
}
