//! What a checkpoint says of a field's arrays.

use serde::{Deserialize, Serialize};

use crate::system::storage::SavedDepot;
use crate::system::storage::snapshot::Snapshot;

/// What a level has come to, or the part of it that is done.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Harvest {
    /// The configurations in R(d), with the fold undone.
    pub(super) population: u64,
    /// The goal, or at half depth a position together with its colours exchanged.
    pub(super) spotted: bool,
    /// The middle of an odd line.
    pub(super) met: bool,
}

impl Harvest {
    pub(super) fn add(&mut self, other: Self) {
        self.population += other.population;
        self.spotted |= other.spotted;
        self.met |= other.met;
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct SavedTiles {
    pub(super) tiling: Tiling,
    /// Whether the next level has begun to use up the last.
    pub(super) is_within_level: bool,
    /// What that level has come to so far.
    pub(super) harvest: Harvest,
    pub(super) depot: SavedDepot,
}

/// One of the two is there until the question is answered.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Arrays {
    #[serde(rename = "array")]
    pub(super) blocks: Option<(Cut, Snapshot)>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) tiles: Option<SavedTiles>,
}

impl Arrays {
    pub(super) fn are_gone(&self) -> bool {
        self.blocks.is_none() && self.tiles.is_none()
    }
}

/// The choices that fix where blocks lie.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Cut {
    pub(super) low_rows: usize,
    pub(super) folded: bool,
}

/// The choices that fix what each tile holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Tiling {
    /// Of a slab and its mirror image, only one is stored.
    pub(super) folded: bool,
    /// The groups allow for comparing a position with itself upside down, or with its colours exchanged.
    pub(super) half_depth: bool,
    /// Sets that have the wrong number of pieces in some region are left out.
    pub(super) by_regions: bool,
    /// The most sets in a group.
    pub(super) lanes: usize,
}
