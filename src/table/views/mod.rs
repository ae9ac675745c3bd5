//! One numeric column of a table or of censuses: as a list, a grid of boards or a sequence.

mod filter;
mod measure;
mod sequence;
mod slice;
mod view;

pub use filter::Filter;
pub use sequence::Along;
pub use view::{View, ViewKind};
#[cfg(feature = "plot")]
pub(crate) use {
    filter::advise_choosing,
    measure::Measure,
    slice::{Slice, SliceCell},
};
