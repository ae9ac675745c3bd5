//! What a result is credited to.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Provenance {
    /// Of all processes.
    pub(crate) threads: usize,
    pub(crate) version: String,
}

impl Provenance {
    pub(crate) fn this_run(processes: usize) -> Self {
        Self { threads: processes * rayon::current_num_threads(), version: env!("CARGO_PKG_VERSION").to_owned() }
    }
}
