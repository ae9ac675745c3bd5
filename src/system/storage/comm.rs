//! The processes that share one search.

use crate::error::{Error, Result};
use crate::system::control::{Cancel, StopReason};

/// Every process must make the same calls in the same order.
pub(crate) trait Communicator {
    /// This process's number, from 0.
    fn process(&self) -> usize;

    fn size(&self) -> usize;

    /// Replaces each value by its sum over all processes.
    fn sum(&self, values: &mut [u64]);

    /// Sends `outgoing` to `receiver` while filling `incoming` from `sender`.
    fn exchange(&self, receiver: usize, outgoing: &[u64], sender: usize, incoming: &mut [u64]);
}

impl dyn Communicator + '_ {
    /// The process that writes shared files and speaks for the others.
    pub(crate) fn is_leader(&self) -> bool {
        self.process() == 0
    }

    /// For each flag, whether any process has it set.
    pub(crate) fn any<const N: usize>(&self, flags: [bool; N]) -> [bool; N] {
        let mut votes = flags.map(u64::from);
        self.sum(&mut votes);
        votes.map(|votes| votes > 0)
    }

    /// The leader's bytes. The others give none.
    pub(crate) fn broadcast(&self, bytes: &[u8]) -> Vec<u8> {
        let mut words: Vec<u64> = bytes.iter().map(|&byte| byte.into()).collect();
        words.resize(self.collect(bytes.len() as u64)[0] as usize, 0);
        self.sum(&mut words);
        words.into_iter().map(|word| word as u8).collect()
    }

    /// Every process's value, in order.
    pub(crate) fn collect(&self, value: u64) -> Vec<u64> {
        let mut values = vec![0; self.size()];
        values[self.process()] = value;
        self.sum(&mut values);
        values
    }

    /// Fails alike in every process if any has been told to stop. A stop never goes away, so none is missed.
    pub(crate) fn check(&self, stop: &Cancel) -> Result<()> {
        let code = match stop.reason() {
            None => 0,
            Some(StopReason::TimeLimit) => 1,
            Some(StopReason::Cancelled) => u64::MAX,
            Some(StopReason::Signal(number)) => 1 + u64::from(number),
        };
        match self.collect(code).into_iter().max() {
            Some(u64::MAX) => Err(Error::Stopped(StopReason::Cancelled)),
            Some(code @ 2..) => Err(Error::Stopped(StopReason::Signal((code - 1) as u8))),
            Some(1) => Err(Error::Stopped(StopReason::TimeLimit)),
            _ => Ok(()),
        }
    }

    /// Fails in every process if `outcome` is an error in any, so that they stay in step.
    pub(crate) fn agree<T>(&self, outcome: Result<T>) -> Result<T> {
        match self.collect(outcome.is_err().into()).iter().position(|&has_failed| has_failed == 1) {
            Some(process) if outcome.is_ok() => Err(Error::Io {
                action: "use the work folder".to_owned(),
                cause: std::io::Error::other(format!("process {process} has failed to")),
            }),
            _ => outcome,
        }
    }

    /// Whether work can go on after this error. The processes meet a stop or a refusal together; after any
    /// other error they are out of step.
    pub(crate) fn survives(&self, error: &Error) -> bool {
        self.size() == 1 || error.is_cut_short()
    }

    /// Returns once every process has got here.
    pub(crate) fn wait(&self) {
        self.any([false]);
    }
}

/// The communicator of a run without MPI.
pub(crate) struct SingleProcess;

impl Communicator for SingleProcess {
    fn process(&self) -> usize {
        0
    }

    fn size(&self) -> usize {
        1
    }

    fn sum(&self, _: &mut [u64]) {}

    fn exchange(&self, _: usize, outgoing: &[u64], _: usize, incoming: &mut [u64]) {
        incoming.copy_from_slice(outgoing);
    }
}
