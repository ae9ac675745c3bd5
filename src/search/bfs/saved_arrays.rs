//! What a checkpoint says of a layout's arrays.

use serde::{Deserialize, Serialize};

use crate::system::storage::SavedExchange;
use crate::system::storage::snapshot::Snapshot;

/// What a level has come to, or the part of it that is done.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct LevelStats {
    /// The configurations in R(d), with the fold undone.
    pub(super) population: u64,
    /// The goal, or at half depth a position together with its colours exchanged.
    #[serde(rename = "spotted")]
    pub(super) has_goal: bool,
    /// The middle of an odd line.
    #[serde(rename = "met")]
    pub(super) has_met_image: bool,
}

impl LevelStats {
    pub(super) fn add(&mut self, other: Self) {
        self.population += other.population;
        self.has_goal |= other.has_goal;
        self.has_met_image |= other.has_met_image;
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct SavedTiles {
    pub(super) tiling: TileParams,
    /// Whether the next level has begun to use up the last.
    pub(super) is_within_level: bool,
    /// What that level has come to so far.
    #[serde(rename = "harvest")]
    pub(super) stats: LevelStats,
    #[serde(rename = "depot")]
    pub(super) exchange: SavedExchange,
}

/// One of the two is there until the request is answered.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct SavedArrays {
    #[serde(rename = "array")]
    pub(super) blocks: Option<(BlockParams, Snapshot)>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) tiles: Option<SavedTiles>,
}

impl SavedArrays {
    pub(super) fn are_gone(&self) -> bool {
        self.blocks.is_none() && self.tiles.is_none()
    }
}

/// The choices that fix where blocks lie.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct BlockParams {
    pub(super) low_rows: usize,
    pub(super) folded: bool,
}

/// The choices that fix what each tile holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct TileParams {
    /// Of a slab and its mirror image, only one is stored.
    pub(super) folded: bool,
    /// The groups allow for comparing a position with itself upside down, or with its colours exchanged.
    pub(super) half_depth: bool,
    /// Sets that have the wrong number of pieces in some region are left out.
    pub(super) by_regions: bool,
    /// The most sets in a group.
    pub(super) lanes: usize,
}
