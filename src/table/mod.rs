//! Tables of answers and censuses: reading them as people save them, merging, comparing and printing them.
//!
//! Text becomes a `sheet` of cells, a `readout` of their values, and then `rows` or a `census`. `column` declares every
//! column, `schema` says which kind of file has which, and `store` merges into a file.

mod cell;
mod census;
mod checksum;
mod column;
mod compare;
mod count;
mod data;
mod entry;
mod facts;
mod form;
mod heading;
mod inexact;
mod margin;
mod notes;
mod number;
mod readout;
mod rounding;
mod row;
mod rows;
mod schema;
mod sheet;
mod status;
mod store;
mod style;
#[cfg(test)]
mod tests;
mod theorem;
mod views;

pub(crate) use census::{Census, CensusFile, Censuses, Origin, Subject, census_header};
pub(crate) use column::Column;
pub(crate) use compare::{Comparison, Submission};
pub(crate) use data::Data;
pub(crate) use facts::Facts;
pub(crate) use number::Number;
pub(crate) use row::{Row, csv_header};
pub(crate) use rows::{Table, published};
pub(crate) use schema::{Schema, With};
pub(crate) use sheet::MAX_BYTES;
pub(crate) use status::Status;
pub(crate) use store::{LastSave, Stored, kind_at};
pub(crate) use style::Format;
pub(crate) use views::{Along, Measure, Sequence, Slice, Spot};
