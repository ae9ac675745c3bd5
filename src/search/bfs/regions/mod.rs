//! The layout for any puzzle: the board is cut into two outer *regions* and a middle, and a configuration is indexed by
//! the contents of each.
//!
//! - A *class* is the arrangements of one multiset on one region, by rank. `region` has them.
//! - A *matrix* has a bit for each pair of arrangements of two outer classes, with one contents of the middle. Every
//!   bit is a configuration.
//! - A *view* takes one outer region as the rows, and the other as the lanes. A *strip* is all rows of a matrix by up to
//!   256 lanes, and a *slab* all strips that have the same lanes. `index` numbers all that.
//!
//! A move that leaves the lanes' region alone ORs rows of one strip into rows of another of the same slab, by a list
//! of pairs. A *crossing* move, from the lanes' region to the rows', has such a list too, and also moves its `lanes` to
//! those of another class. `moves` has the lists, and is all that knows what the pieces are.
//!
//! A level is two passes. In the first each `slab` plays its moves, and in the second each `matrix` joins what its two
//! views have made. Where the puzzle is left-right symmetric the second view is the mirror image of the first, so only
//! one is played, and of a matrix and its image only one is joined.

mod cuts;
mod index;
mod lanes;
mod matrix;
mod moves;
mod parities;
mod passes;
mod plan;
mod reader;
mod region;
mod sizes;
mod slab;

pub(super) use cuts::RegionParams;
#[cfg(test)]
pub(super) use cuts::random_cut;
pub(super) use parities::Parities;
pub(super) use passes::Regions;
pub(super) use plan::RegionPlan;
