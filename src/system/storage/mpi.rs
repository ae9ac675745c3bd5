//! The communicator of an MPI job.

use mpi::collective::SystemOperation;
use mpi::environment::Universe;
use mpi::topology::SimpleCommunicator;
use mpi::traits::{Communicator as _, CommunicatorCollectives, Destination, Source};
use mpi::{Threading, request};

use super::Communicator;
use crate::error::{Error, Result};

/// MPI counts in `int`, and some transports count bytes that way too. Tiny in debug builds, so that tests split.
const MESSAGE_WORDS: usize = if cfg!(debug_assertions) { 1 << 12 } else { 1 << 27 };

/// Only the thread that joined may use it. Dropping it without `leave`, as a panic does, ends the whole job.
pub(crate) struct World {
    universe: Option<Universe>,
    all: SimpleCommunicator,
}

impl World {
    pub(crate) fn join() -> Result<Self> {
        match mpi::initialize_with_threading(Threading::Funneled) {
            Some((universe, level)) if level >= Threading::Funneled => {
                Ok(Self { all: universe.world(), universe: Some(universe) })
            }
            _ => Err(Error::input("this MPI library does not let a process have threads (MPI_THREAD_FUNNELED)")),
        }
    }

    pub(crate) fn local_processes(&self) -> u64 {
        self.all.split_shared(0).size() as u64
    }

    /// Returns once every process has called it.
    pub(crate) fn leave(mut self) {
        self.all.barrier();
        self.universe = None;
    }

    /// Ends every process.
    pub(crate) fn abort(&self, status: u8) -> ! {
        self.all.abort(status.into())
    }
}

impl Drop for World {
    fn drop(&mut self) {
        if self.universe.is_some() {
            self.abort(3);
        }
    }
}

impl Communicator for World {
    fn process(&self) -> usize {
        self.all.rank() as usize
    }

    fn size(&self) -> usize {
        self.all.size() as usize
    }

    fn sum(&self, values: &mut [u64]) {
        for values in values.chunks_mut(MESSAGE_WORDS) {
            let own = values.to_vec();
            self.all.all_reduce_into(&own[..], values, SystemOperation::sum());
        }
    }

    fn exchange(&self, receiver: usize, outgoing: &[u64], sender: usize, incoming: &mut [u64]) {
        let (receiver, sender) = (self.all.process_at_rank(receiver as i32), self.all.process_at_rank(sender as i32));
        // Messages between two processes arrive in the order in which they were sent.
        request::scope(|scope| {
            let receipts = incoming.chunks_mut(MESSAGE_WORDS);
            let mut pending: Vec<_> = receipts.map(|words| sender.immediate_receive_into(scope, words)).collect();
            let messages = outgoing.chunks(MESSAGE_WORDS);
            pending.extend(messages.map(|words| receiver.immediate_send(scope, words)));
            pending.into_iter().for_each(request::Request::wait_without_status);
        });
    }
}
