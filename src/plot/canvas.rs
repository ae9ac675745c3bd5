//! What a figure is drawn on and with, and how it becomes the bytes of a file.

use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};
use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg;

use crate::error::{Error, Result};
use crate::output::Image;

/// An SVG leaves the choice of face to its viewer. A PNG or a PDF gets the built-in one.
const FONT: &str = "sans-serif";
pub(super) const TITLE_SIZE: i32 = 20;
pub(super) const TEXT_SIZE: i32 = 15;
pub(super) const MARGIN: i32 = 16;

// The palette of Okabe and Ito, whose colours stay distinct under the usual kinds of colour blindness.
pub(super) const DEEP_BLUE: RGBColor = RGBColor(0x00, 0x72, 0xb2);
pub(super) const SKY_BLUE: RGBColor = RGBColor(0x56, 0xb4, 0xe9);
pub(super) const ORANGE: RGBColor = RGBColor(0xe6, 0x9f, 0x00);
pub(super) const VERMILION: RGBColor = RGBColor(0xd5, 0x5e, 0x00);
pub(super) const SEA_GREEN: RGBColor = RGBColor(0x00, 0x9e, 0x73);
pub(super) const MAUVE: RGBColor = RGBColor(0xcc, 0x79, 0xa7);
pub(super) const LIGHT_GREY: RGBColor = RGBColor(0xe2, 0xe2, 0xe2);

pub(super) type Point = (i32, i32);
pub(super) type Drawn<T = ()> = Result<T, DrawingAreaErrorKind<std::io::Error>>;

pub(crate) trait Drawing {
    /// In points. An SVG has one unit to the point.
    fn size(&self) -> Point;

    fn draw(&self, canvas: &Canvas) -> Drawn;
}

pub(crate) struct Canvas<'a> {
    pub(super) area: DrawingArea<SVGBackend<'a>, Shift>,
}

impl Canvas<'_> {
    /// A rectangle of it, with coordinates of its own.
    pub(super) fn part(&self, corner: Point, size: Point) -> Self {
        Self { area: self.area.clone().shrink(corner, size) }
    }

    pub(super) fn rectangle(&self, (x, y): Point, (width, height): Point, style: ShapeStyle) -> Drawn {
        self.area.draw(&Rectangle::new([(x, y), (x + width, y + height)], style))
    }

    /// Writes `text` with its middle at the height of `y`.
    pub(super) fn write(&self, text: &str, (x, y): Point, side: HPos, style: TextStyle) -> Drawn {
        // plotters sets it a point too high.
        self.area.draw_text(text, &style.pos(Pos::new(side, VPos::Center)), (x, y + 1))
    }
}

pub(super) fn font(size: i32) -> TextStyle<'static> {
    (FONT, size).into_font().into()
}

pub(super) fn stroke(colour: RGBColor) -> ShapeStyle {
    colour.stroke_width(1)
}

/// In points, with room to spare for a viewer's wider face.
pub(super) fn width_of(text: &str, size: i32) -> i32 {
    let measured = (FONT, size).into_font().box_size(text).map_or(0, |(width, _)| width as i32);
    measured + measured / 16
}

/// A user's text on one line, without what XML forbids.
pub(super) fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), " ")
}

/// DejaVu Sans with Latin, Greek and Cyrillic letters, so that no system font is needed.
const FONT_FILE: &[u8] = include_bytes!("font/DejaVuSans-subset.ttf");
/// Sharp in print and on dense screens.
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

pub(crate) fn svg(figure: &impl Drawing) -> Result<String> {
    plotters::style::register_font(FONT, FontStyle::Normal, FONT_FILE)
        .map_err(|_| failure("the built-in font is damaged"))?;
    let (mut svg, (width, height)) = (String::new(), figure.size());
    let canvas = Canvas { area: SVGBackend::with_string(&mut svg, (width as u32, height as u32)).into_drawing_area() };
    canvas.area.fill(&WHITE).map_err(failure)?;
    figure.draw(&canvas).map_err(failure)?;
    canvas.area.present().map_err(failure)?;
    drop(canvas);
    Ok(svg)
}

fn typeset(svg: &str) -> Result<usvg::Tree> {
    let mut options = usvg::Options::default();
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
