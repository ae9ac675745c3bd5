//! Censuses: how many configurations are first reached at each ply.

mod collection;
mod goal;
mod judge;
mod read;
mod subject;
mod tally;
#[cfg(test)]
mod tests;

pub(crate) use collection::Censuses;
pub(crate) use read::CensusFile;
pub(crate) use subject::{Origin, Subject};
pub(crate) use tally::{Census, census_header};
