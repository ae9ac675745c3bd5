//! What the level loop asks of the arrays, however they are laid out, and what a checkpoint says of them.
//!
//! R(d) holds what is reachable in d, d − 2, d − 4, ... plies, or under the free rule in at most d.

use std::sync::Arc;
use std::time::Instant;

use serde::{Deserialize, Serialize};

use super::BfsSolver;
use super::level_loop::BfsState;
use super::masks::{Bitboards, MaskGraph};
use crate::error::Result;
use crate::puzzle::Puzzle;
use crate::system::control::{Cancel, Context, WorkLoop};
use crate::system::storage::snapshot::Snapshot;
use crate::system::storage::{FilePrefix, SavedExchange, SpillMap};

/// What a layout is set up from.
#[derive(Clone, Copy)]
pub(super) struct Setup<'a> {
    pub(super) solver: &'a BfsSolver<'a>,
    pub(super) puzzle: &'a Puzzle,
    pub(super) context: &'a Context<'a>,
    pub(super) half_depth: bool,
}

/// Where a layout starts: its files, if it may have any, and what they hold of the search so far.
pub(super) struct ResumePoint<'a> {
    pub(super) prefix: Option<FilePrefix>,
    /// Whether it will be asked to save.
    pub(super) is_kept: bool,
    pub(super) arrays: &'a SavedArrays,
    pub(super) state: &'a BfsState,
}

/// A layout, and the configurations that it starts with, where it has counted them.
pub(super) type Opened<'a> = (Box<dyn Layout + 'a>, Option<u64>);

/// What one level is to do.
pub(super) struct LevelParams<'a> {
    pub(super) ply: u32,
    /// Whether to look for [`LevelStats::has_goal`], and for [`LevelStats::has_met_image`].
    pub(super) watches: bool,
    pub(super) seeks_odd: bool,
    /// Whether those two answer the request, so that the rest of the level is not needed.
    pub(super) is_answered: &'a (dyn Fn(bool, bool) -> bool + Sync),
    pub(super) stop: &'a Cancel,
    /// When a layout that can be saved within a level is to pause for that.
    pub(super) pause_at: Option<Instant>,
}

/// Every process makes the same calls, and gets the same answers.
pub(super) trait Layout {
    /// How many steps of progress a level makes in this process.
    fn steps(&self, ply: u32) -> u64;

    /// Works towards R(`ply`). Gives what the level has come to so far, and whether it is whole. If it is not, and
    /// neither a stop nor an answer has ended it, the next call goes on with it.
    fn advance(&mut self, params: &LevelParams, tasks: &mut WorkLoop) -> Result<(LevelStats, bool)>;

    /// The bytes that this process has taken in and sent out since the last call.
    fn take_traffic(&self) -> [u64; 2] {
        [0; 2]
    }

    /// Fails if the disk has no room to go on. A checkpoint may make some.
    fn check_room(&self) -> Result<()> {
        Ok(())
    }

    /// Whether a checkpoint taken now would have the whole of the last finished level.
    fn is_between_levels(&self) -> bool {
        true
    }

    /// What this process would have to write for a checkpoint. `None` if that would hold nothing new.
    fn unsaved_bytes(&self) -> Option<u64>;

    /// Writes and syncs all that is needed to go on, and leaves the last checkpoint whole.
    fn save(&mut self) -> Result<SavedArrays>;

    /// Lets go of the last checkpoint, once the manifest names the new one.
    fn settle(&mut self) -> Result<()> {
        Ok(())
    }

    /// Copies the last finished level of a single process, between levels.
    fn snapshot_level(&self, level: &mut SpillMap) -> Result<()>;

    fn level_reader(&self) -> Arc<dyn LevelReader>;
}

/// Reads the snapshots of levels. A part that a snapshot lacks is empty, and one of zero length is full.
pub(super) trait LevelReader: Send + Sync {
    fn masks(&self) -> &MaskGraph;

    /// Whether some configurations are in no part, since they are plainly out of reach.
    fn leaves_some_out(&self) -> bool {
        false
    }

    fn contains(&self, ply: u32, level: &SpillMap, pieces: Bitboards) -> Result<bool>;

    fn parts(&self, ply: u32) -> usize;

    /// Squares that every configuration of a part has occupied, unless it has their mirror image. `None` if it has
    /// no configurations.
    fn common_squares(&self, ply: u32, part: usize) -> Option<u64>;

    /// Hands over the configurations that one packed part has and another lacks, with the fold undone.
    fn each_new(&self, ply: u32, part: usize, newer: &[u8], older: Option<&[u8]>, take: &mut dyn FnMut(Bitboards));
}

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
