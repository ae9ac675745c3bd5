//! Figures of tables, censuses, lines and lists, as SVG, PNG or PDF.

mod boards;
mod canvas;
mod chart;
mod curves;
mod figure;
mod grid;
mod image;
mod pieces;
mod scale;
mod shading;
mod spread;

pub(crate) use boards::list;
pub use curves::Against;
pub use figure::Figure;
pub use shading::Shade;
