//! Figures of tables, censuses, lines and lists, as SVG, PNG or PDF.

mod boards;
mod canvas;
mod chart;
mod curves;
mod grid;
mod image;
mod pieces;
mod scale;
mod shading;
mod spread;

pub(crate) use boards::{line, list};
pub(crate) use curves::{Against, against, by_ply};
pub(crate) use grid::Grids;
pub(crate) use image::{Image, svg};
pub(crate) use shading::Shade;
