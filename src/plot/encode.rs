//! From an SVG to the bytes of a file.

use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg;

use super::text::FONT_FILE;
use crate::error::{Error, Result};
use crate::output::Image;

/// Sharp on dense screens.
const PNG_PIXELS_PER_POINT: f32 = 2.0;
/// Such a PNG takes 1.6 GB to draw, and as much again to encode.
const MAX_PIXELS: u64 = 400_000_000;

/// PNG and PDF are made from the SVG, so all three look alike.
impl Image {
    /// The bytes of the file. The same SVG always gives the same bytes.
    pub(crate) fn encode(self, svg: String) -> Result<Vec<u8>> {
        match self {
            Self::Svg => Ok(svg.into_bytes()),
            Self::Png => png(&typeset(&svg)?),
            Self::Pdf => svg2pdf::to_pdf(&typeset(&svg)?, Default::default(), Default::default()).map_err(failure),
        }
    }
}

fn typeset(svg: &str) -> Result<usvg::Tree> {
    let mut options = usvg::Options { dpi: 72.0, ..Default::default() };
    options.fontdb_mut().load_font_data(FONT_FILE.to_vec());
    options.fontdb_mut().set_sans_serif_family("DejaVu Sans");
    usvg::Tree::from_str(svg, &options).map_err(failure)
}

fn png(tree: &usvg::Tree) -> Result<Vec<u8>> {
    let [width, height] = [tree.size().width(), tree.size().height()].map(|side| (side * PNG_PIXELS_PER_POINT) as u32);
    if u64::from(width) * u64::from(height) > MAX_PIXELS {
        return Err(Error::TooLarge(format!("{width} by {height} pixels are more than the {MAX_PIXELS} of a PNG")));
    }
    let mut pixels = Pixmap::new(width, height).ok_or_else(|| failure("it is empty"))?;
    resvg::render(tree, Transform::from_scale(PNG_PIXELS_PER_POINT, PNG_PIXELS_PER_POINT), &mut pixels.as_mut());
    pixels.encode_png().map_err(failure)
}

fn failure(cause: impl ToString) -> Error {
    Error::Io { action: "draw the figure".to_owned(), cause: std::io::Error::other(cause.to_string()) }
}
