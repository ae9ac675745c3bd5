//! Tables of answers and censuses: reading them as people save them, merging, comparing and printing them.
//!
//! Text becomes a `sheet` of cells, a `cell_reader` of their values, and then `rows` or a `census`. `column` declares every
//! column, `schema` says which kind of file has which, and `store` merges into a file.

mod cell;
mod cell_reader;
mod census;
mod checked_file;
mod claims;
mod codec;
mod column;
mod contents;
mod count;
mod credit;
mod entry;
mod extras;
mod facts;
mod heading;
mod rows;
mod schema;
mod sheet;
mod store;
mod style;
mod subject;
#[cfg(test)]
mod tests;
pub(crate) mod theorem;
mod values;
mod views;

use cell::Decimal;
use cell_reader::{CellReader, ReadLine};
use census::CensusFile;
pub(crate) use census::{Census, Censuses, census_header};
pub(crate) use checked_file::CheckedFile;
pub(crate) use claims::{Knowledge, NumberClaim, Quantity, Statement};
pub(crate) use codec::{Number, Status};
pub(crate) use column::Column;
use column::{Cells, LineKey};
pub(crate) use contents::TableContents;
pub use contents::{SweptRow, Table};
use count::{Count, Fit, Inexact, RoundedCells};
pub(crate) use credit::Credit;
use entry::Entry;
use extras::{Comments, Extras, Note, Notes};
pub(crate) use facts::Facts;
use facts::InexactFacts;
use heading::Heading;
pub(crate) use rows::{Row, RowTable, csv_header, published};
pub(crate) use schema::{ExtraColumns, Schema};
pub(crate) use sheet::MAX_BYTES;
use sheet::{Dialect, Line, Sheet, SheetRow};

pub(crate) use store::{LastSave, Stored, kind_at};
pub use style::Format;
use subject::Key;
pub(crate) use subject::{Identity, Origin, Subject};
pub use values::{TableKind, Values};
pub use views::{Along, Filter, View, ViewKind};
pub(crate) use views::{Measure, Slice, SliceCell, advise_choosing};
