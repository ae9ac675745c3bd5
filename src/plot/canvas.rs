//! Drawing in points, whatever the resolution of the image.

use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

/// An SVG leaves the choice of face to its viewer. A PNG or a PDF gets the built-in one.
pub(super) const FONT: &str = "sans-serif";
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
pub(super) type Drawn<B, T = ()> = Result<T, DrawingAreaErrorKind<<B as DrawingBackend>::ErrorType>>;

pub(crate) trait Figure {
    /// In points. An SVG has one unit to the point.
    fn size(&self) -> Point;

    fn draw<B: DrawingBackend>(&self, canvas: &Canvas<B>) -> Drawn<B>;
}

pub(crate) struct Canvas<B: DrawingBackend> {
    pub(super) area: DrawingArea<B, Shift>,
    /// Pixels to the point.
    pub(super) scale: i32,
    /// Pixels by which the back end sets text too high.
    pub(super) text_lift: i32,
}

impl<B: DrawingBackend> Canvas<B> {
    pub(super) fn pixel(&self, (x, y): Point) -> Point {
        (x * self.scale, y * self.scale)
    }

    /// A rectangle of it, with coordinates of its own.
    pub(super) fn part(&self, corner: Point, size: Point) -> Self {
        Self { area: self.area.clone().shrink(self.pixel(corner), self.pixel(size)), ..*self }
    }

    pub(super) fn font(&self, size: i32) -> TextStyle<'static> {
        (FONT, size * self.scale).into_font().into()
    }

    pub(super) fn stroke(&self, colour: RGBColor) -> ShapeStyle {
        colour.stroke_width(self.scale as u32)
    }

    pub(super) fn rectangle(&self, (x, y): Point, (width, height): Point, style: ShapeStyle) -> Drawn<B> {
        self.area.draw(&Rectangle::new([self.pixel((x, y)), self.pixel((x + width, y + height))], style))
    }

    /// Writes `text` with its middle at the height of `at`.
    pub(super) fn write(&self, text: &str, at: Point, side: HPos, style: TextStyle) -> Drawn<B> {
        let (x, y) = self.pixel(at);
        self.area.draw_text(text, &style.pos(Pos::new(side, VPos::Center)), (x, y + self.text_lift))
    }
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
