//! How a layout's messages share out the budgets.

use bytesize::ByteSize;

use super::layout::Setup;
use crate::error::Error;
use crate::system::storage::Limits;

/// Compressing leaves about this share of a packed level.
const COMPRESSED_SHARE: f64 = 0.7;
/// What the allocator wastes, with frames of every size coming and going.
const ALLOCATOR_SHARE: f64 = 0.15;
/// For the manifest, twice, and the lock.
const SMALL_FILE_BYTES_PER_BUCKET: f64 = 512.0;

/// The headers of a small search's frames can take more than its bits.
const SMALL_FRAMES_BYTES: f64 = 1e5;

/// Estimates, in bytes.
#[derive(Clone, Copy)]
pub(super) struct Footprint<'a> {
    pub(super) setup: Setup<'a>,
    /// The widest level, in all processes.
    pub(super) packed: f64,
    /// What the largest task gets or sends.
    pub(super) task_bytes: f64,
    pub(super) tasks_per_bucket: f64,
    pub(super) buckets: f64,
}

/// What a search is expected to take.
#[derive(Clone, Copy)]
pub(super) struct Needs {
    pub(super) limits: Limits,
    /// The widest level in all, and the memory of one process.
    pub(super) level_bytes: u64,
    pub(super) memory: u64,
    pub(super) on_disk: bool,
    /// Processor time for a level in the middle of the search.
    pub(super) level_seconds: f64,
    /// What its time is multiplied by when plans are compared. One that barely fits may outgrow the memory.
    pub(super) penalty: f64,
}

impl Footprint<'_> {
    fn processes(self) -> f64 {
        self.setup.solver.comm.size() as f64
    }

    fn share(self) -> f64 {
        self.packed / self.processes()
    }

    /// In buckets. A single worker has nobody to read ahead for.
    fn lookahead(self, workers: usize) -> usize {
        if workers == 1 { 0 } else { workers.div_ceil(self.tasks_per_bucket as usize) }
    }

    /// What may wait for the other processes.
    fn outgoing(self) -> f64 {
        let most = self.task_bytes.max(256e6);
        if self.processes() > 1.0 { (self.share() / 8.0).clamp(self.task_bytes, most) } else { 0.0 }
    }

    /// The memory of the buckets that are open.
    pub(super) fn open_bytes(self, workers: usize) -> f64 {
        ((2 * self.lookahead(workers) + 1) as f64).min(self.buckets) * self.tasks_per_bucket * self.task_bytes
    }

    /// The memory of the frames between processes.
    pub(super) fn transit_bytes(self, workers: usize) -> f64 {
        if self.processes() > 1.0 { 3.0 * (self.outgoing() + workers as f64 * self.task_bytes) } else { 0.0 }
    }

    /// Whether the budgets do, if all but the frames at rest takes `fixed` bytes of memory.
    pub(super) fn fits(self, fixed: f64) -> bool {
        let Setup { puzzle, memory, disk, .. } = self.setup;
        // Under the safe rule there is no telling how little is reached.
        let at_rest = if disk.is_some() || puzzle.is_safe() { 0.0 } else { self.share() * COMPRESSED_SHARE };
        fixed + at_rest * (1.0 + ALLOCATOR_SHARE) <= memory as f64
    }

    /// `level_seconds` is for a level that is neither compressed nor on disk.
    pub(super) fn needs(self, workers: usize, fixed: f64, level_seconds: f64) -> Needs {
        const SECONDS_PER_FILED_BYTE: f64 = 1.5e-9;
        const SECONDS_PER_COMPRESSED_BYTE: f64 = 4e-9;
        let (Setup { memory, disk, .. }, processes, share) = (self.setup, self.processes(), self.share());
        let spare = (memory as f64 - fixed) / (1.0 + ALLOCATOR_SHARE);
        let small_files = ((self.buckets + 8.0) * SMALL_FILE_BYTES_PER_BUCKET) as u64;
        let limits = Limits {
            memory: spare as u64,
            disk: disk.map_or(u64::MAX, |disk| (disk / processes as u64).saturating_sub(small_files)),
            under_way: (workers as f64 * self.task_bytes * processes + self.outgoing()) as u64,
            outgoing: if processes > 1.0 { self.outgoing() as u64 } else { u64::MAX },
            lookahead: self.lookahead(workers),
        };
        let seconds_per_byte = if disk.is_some() { SECONDS_PER_FILED_BYTE } else { SECONDS_PER_COMPRESSED_BYTE };
        Needs {
            limits,
            level_bytes: self.packed as u64,
            memory: (fixed + share.min(spare) * (1.0 + ALLOCATOR_SHARE)) as u64,
            penalty: if disk.is_some() {
                1.0
            } else {
                ((1.25 * share + SMALL_FRAMES_BYTES) / spare.max(1.0)).max(1.0).powi(4)
            },
            on_disk: disk.is_some() && share > spare,
            level_seconds: level_seconds + (share - spare).max(0.0) * processes * seconds_per_byte,
        }
    }

    /// `fixed` is `None` if no budget would do.
    pub(super) fn refusal(self, fixed: Option<f64>) -> Error {
        let size = |bytes: f64| {
            if bytes >= u64::MAX as f64 { "over 16 EiB".to_owned() } else { ByteSize(bytes as u64).to_string() }
        };
        let (disk, processes, budget) = (size(self.packed), self.processes(), ByteSize(self.setup.memory));
        let Some(fixed) = fixed else {
            return Error::TooLarge(format!(
                "needs {disk} of memory, which is more than the bit-array search can address"
            ));
        };
        let (memory, window) = (size(fixed + self.share()), size(fixed));
        let place = if self.setup.disk.is_some() { "" } else { " in a work folder" };
        let each = if processes > 1.0 { format!(" in each of {processes} processes") } else { String::new() };
        Error::TooLarge(format!(
            "needs about {memory} of memory{each}, or {window} and {disk} of disk{place}; the memory budget is {budget}"
        ))
    }
}
