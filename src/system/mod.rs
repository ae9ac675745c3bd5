//! The machine: files, platform calls, budgets, stops, progress, and the team of processes.

pub(crate) mod control;
pub(crate) mod files;
pub(crate) mod platform;
pub(crate) mod storage;
