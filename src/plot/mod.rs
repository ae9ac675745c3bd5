//! Figures of tables, censuses, lines and lists, as SVG, PNG or PDF.

mod boards;
mod canvas;
mod curves;
mod grid;
mod scale;
mod spread;

use crate::error::{Error, Result};
use crate::output::Image;
use crate::search::Report;
use crate::table::{Filter, Table, TableContents, advise_choosing};
pub(crate) use boards::list;
use canvas::svg;
pub use curves::Against;
use grid::Grids;
pub use grid::Shade;

/// What to draw of a table. The default is a grid of each kind of swap, or the curves of censuses.
///
/// ```
/// use rookswap::{Against, Figure, Image, Table};
///
/// let mut figure = Figure::default();
/// figure.against = Some(Against::Cols);
/// assert!(Table::published().draw(&figure, Image::Svg)?.starts_with(b"<svg"));
/// # Ok::<(), rookswap::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Figure {
    /// Its rows.
    pub filter: Filter,
    /// Any numeric column. The default is `plies` of a table, `count` of a census, and `max_ply` of a summary.
    pub column: Option<String>,
    /// For a grid.
    pub shade: Option<Shade>,
    /// For curves instead of a grid.
    pub against: Option<Against>,
    /// An empty one is left out.
    pub title: Option<String>,
}

impl Table {
    /// The bytes of a figure's file.
    ///
    /// # Errors
    /// If it has no such rows or column, or too much to draw at once.
    pub fn draw(&self, figure: &Figure, image: Image) -> Result<Vec<u8>> {
        let data = figure.filter.narrow(self);
        if data.len() == 0 {
            return Err(figure.filter.no_rows(self));
        }
        let drawn = figure.draw(&data).and_then(|svg| image.encode(svg));
        drawn.map_err(|error| if error.is_refusal() { advise_choosing(error) } else { error })
    }
}

impl Report {
    /// Its line with an arrow for each move, or else the start and the goal.
    ///
    /// # Errors
    /// If that is too large for a PNG.
    pub fn draw(&self, image: Image) -> Result<Vec<u8>> {
        image.encode(boards::line(&self.puzzle, self.outcome()))
    }
}

impl Figure {
    fn draw(&self, data: &TableContents) -> Result<String> {
        let title = self.title.as_deref();
        let is_by_board = self.shade.is_some() || self.against.is_some();
        if let Some(censuses) = data.by_ply()
            && self.column.as_ref().map_or(!is_by_board, |name| name.trim().eq_ignore_ascii_case("count"))
        {
            if is_by_board {
                return Err(Error::input(
                    "--shade and --against need one number for each board, such as --column max_ply",
                ));
            }
            return svg(&curves::by_ply(censuses, title)?);
        }
        let measure = self.column.as_ref().map_or_else(|| Ok(data.usual_measure()), |name| data.measure(name, true))?;
        let mut slices = data.slices()?;
        slices.iter().map(|slice| slice.rule).min().into_iter().try_for_each(|rule| measure.check_rule(rule))?;
        slices.retain(|slice| measure.check_rule(slice.rule).is_ok());
        match (self.against, self.shade.unwrap_or(Shade::Status)) {
            (Some(against), _) => svg(&curves::against(&slices, &measure, against, title)?),
            (None, shade) => svg(&Grids::new(&slices, &measure, shade, title)),
        }
    }
}
