//! One numeric column of a table or of censuses: as a list, a grid of boards or a sequence.

mod measure;
mod sequence;
mod slice;

pub(crate) use measure::Measure;
pub(crate) use sequence::{Along, Sequence};
pub(crate) use slice::{Slice, SliceCell};
