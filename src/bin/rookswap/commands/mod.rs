//! One file for each command.

pub(crate) mod census;
pub(crate) mod check;
pub(crate) mod completions;
pub(crate) mod distances;
pub(crate) mod merge;
pub(crate) mod placements;
pub(crate) mod plot;
pub(crate) mod roll;
pub(crate) mod show;
pub(crate) mod solve;
pub(crate) mod status;
pub(crate) mod sweep;
pub(crate) mod verify;
