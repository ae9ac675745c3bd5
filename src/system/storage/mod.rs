//! Where a search keeps its bits: in memory, in files, or spread over processes. Nothing here knows what they mean.

mod bucket;
mod comm;
mod exchange;
mod frame;
pub(crate) mod mapping;
#[cfg(feature = "mpi")]
pub(crate) mod mpi;
mod quota;
mod search_lock;
mod spill_map;
pub(crate) mod work_dir;

pub(crate) use comm::{Communicator, SingleProcess};
pub(crate) use exchange::{Exchange, Inbox, Outbox, SavedExchange};
pub(crate) use frame::Message;
pub(crate) use quota::Limits;
pub(crate) use search_lock::{SearchLock, remove_searches};
pub(crate) use spill_map::SpillMap;
pub(crate) use work_dir::FilePrefix;

const WORD_BYTES: u64 = 8;
