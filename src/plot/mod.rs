//! Figures of tables and censuses, as SVG, PNG or PDF.

mod canvas;
mod chart;
mod curves;
mod grid;
mod image;
mod scale;
mod shading;
mod spread;

pub(crate) use curves::{Against, against, by_ply};
pub(crate) use grid::Grids;
pub(crate) use image::{Image, render};
pub(crate) use shading::Shade;
