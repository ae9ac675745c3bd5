//! Where a search keeps its bits: in memory, in files, or spread over processes. Nothing here knows what they mean.

mod band;
mod claim;
mod depot;
pub(crate) mod mapping;
#[cfg(feature = "mpi")]
pub(crate) mod mpi;
mod parcel;
mod shelf;
pub(crate) mod snapshot;
mod stem;
mod stock;
mod team;
pub(crate) mod work_dir;

pub(crate) use claim::{Claim, remove_searches};
pub(crate) use depot::{Depot, Mail, Outbox, SavedDepot};
pub(crate) use parcel::Letter;
pub(crate) use shelf::Shelf;
pub(crate) use stem::Stem;
pub(crate) use stock::{Allowance, Traffic};
pub(crate) use team::{Alone, Team};

pub(crate) const WORD_BYTES: u64 = 8;
