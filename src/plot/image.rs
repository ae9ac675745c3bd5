//! From a figure to the bytes of a file.

use plotters::prelude::*;
use svg2pdf::usvg;

use super::canvas::{Canvas, FONT, Figure};
use crate::error::{Error, IoContext, Result};

/// DejaVu Sans with Latin, Greek and Cyrillic letters, so that no system font is needed.
const FONT_FILE: &[u8] = include_bytes!("font/DejaVuSans-subset.ttf");
/// Sharp in print and on dense screens.
const PNG_PIXELS_PER_POINT: i32 = 2;
/// Such a PNG takes 1.2 GB to draw.
const MAX_PIXELS: u64 = 400_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Image {
    Svg,
    Png,
    Pdf,
}

/// The bytes of the image file. The same figure always gives the same bytes.
pub(crate) fn render(figure: &impl Figure, image: Image) -> Result<Vec<u8>> {
    plotters::style::register_font(FONT, FontStyle::Normal, FONT_FILE)
        .map_err(|_| failure("the built-in font is damaged"))?;
    match image {
        Image::Svg => svg(figure).map(String::into_bytes),
        Image::Png => png(figure),
        Image::Pdf => pdf(&svg(figure)?),
    }
}

fn svg(figure: &impl Figure) -> Result<String> {
    let (mut svg, (width, height)) = (String::new(), figure.size());
    let area = SVGBackend::with_string(&mut svg, (width as u32, height as u32)).into_drawing_area();
    paint(figure, Canvas { area, scale: 1, text_lift: 1 })?;
    Ok(svg)
}

fn png(figure: &impl Figure) -> Result<Vec<u8>> {
    let [width, height] = <[i32; 2]>::from(figure.size()).map(|points| (points * PNG_PIXELS_PER_POINT) as u32);
    if u64::from(width) * u64::from(height) > MAX_PIXELS {
        return Err(Error::TooLarge(format!("{width} by {height} pixels are more than the {MAX_PIXELS} of a PNG")));
    }
    // plotters encodes only into a file that it opens itself, and so cannot replace ours atomically.
    let scratch = tempfile::Builder::new().suffix(".png").tempfile().doing("create a temporary file")?;
    let area = BitMapBackend::new(scratch.path(), (width, height)).into_drawing_area();
    paint(figure, Canvas { area, scale: PNG_PIXELS_PER_POINT, text_lift: 5 })?;
    std::fs::read(scratch.path()).on("read", scratch.path())
}

fn pdf(svg: &str) -> Result<Vec<u8>> {
    let mut options = usvg::Options::default();
    options.fontdb_mut().load_font_data(FONT_FILE.to_vec());
    options.fontdb_mut().set_sans_serif_family("DejaVu Sans");
    let tree = usvg::Tree::from_str(svg, &options).map_err(failure)?;
    svg2pdf::to_pdf(&tree, svg2pdf::ConversionOptions::default(), svg2pdf::PageOptions::default()).map_err(failure)
}

fn paint<B: DrawingBackend>(figure: &impl Figure, canvas: Canvas<B>) -> Result<()> {
    canvas.area.fill(&WHITE).and_then(|()| figure.draw(&canvas)).and_then(|()| canvas.area.present()).map_err(failure)
}

fn failure(cause: impl ToString) -> Error {
    Error::Io { action: "draw the figure".to_owned(), cause: std::io::Error::other(cause.to_string()) }
}
