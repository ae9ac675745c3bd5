//! The colours of a grid's cells, and their legend.

use std::collections::BTreeSet;

use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::canvas::{
    Canvas, DEEP_BLUE, Drawn, LIGHT_GREY, MARGIN, ORANGE, Point, TEXT_SIZE, VERMILION, font, stroke, width_of,
};
use super::scale::{Scale, label};

const SWATCH: i32 = 16;
const BAR_STEPS: i32 = 32;
const BAR_STEP_WIDTH: i32 = 4;

/// What the colour of a cell tells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Shade {
    /// What is known of it
    Status,
    /// Its value
    Value,
}

/// These differ in lightness or outline too, so that they survive a grey printer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Standing {
    Published,
    New,
    /// Where nothing was published to be new beside.
    Exact,
    Bounded,
    Partial,
    Impossible,
    Open,
    Unknown,
    Disputed,
}

impl Standing {
    fn legend(self) -> &'static str {
        match self {
            Self::Published => "published",
            Self::New => "new, exact",
            Self::Exact => "exact",
            Self::Bounded => "bounded only",
            Self::Partial => "census not known to be whole",
            Self::Impossible => "unreachable",
            Self::Open => "skipped or failed",
            Self::Unknown => "not known",
            Self::Disputed => "contradicts the published table",
        }
    }

    /// The fill, the outline and the text.
    fn colours(self) -> [RGBColor; 3] {
        const PALE_BLUE: RGBColor = RGBColor(0xbb, 0xe1, 0xf6);
        const PALE_ORANGE: RGBColor = RGBColor(0xfd, 0xf3, 0xdc);
        match self {
            Self::Published => [DEEP_BLUE, DEEP_BLUE, WHITE],
            Self::New | Self::Exact => [PALE_BLUE, PALE_BLUE, BLACK],
            Self::Bounded | Self::Partial => [PALE_ORANGE, ORANGE, BLACK],
            Self::Impossible => [LIGHT_GREY, LIGHT_GREY, BLACK],
            Self::Open | Self::Unknown => [WHITE, LIGHT_GREY, BLACK],
            Self::Disputed => [VERMILION, BLACK, WHITE],
        }
    }

    fn legend_width(self) -> i32 {
        SWATCH + 6 + width_of(self.legend(), TEXT_SIZE) + MARGIN
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Tint {
    Of(Standing),
    /// From 0 for the least value to 1 for the greatest.
    Share(f64),
}

impl Tint {
    /// Gives the colour that text on it should have.
    pub(super) fn paint(self, canvas: &Canvas, corner: Point, size: Point) -> Drawn<RGBColor> {
        let [fill, outline, text] = match self {
            Self::Of(standing) => standing.colours(),
            Self::Share(share) => {
                let fill = ViridisRGB::get_color(1.0 - share);
                [fill, fill, if share > 0.45 { WHITE } else { BLACK }]
            }
        };
        canvas.rectangle(corner, size, fill.filled())?;
        if outline != fill {
            canvas.rectangle(corner, size, stroke(outline))?;
        }
        Ok(text)
    }
}

pub(super) struct Legend {
    /// The labels at the two ends of a colour bar.
    bar: Option<[String; 2]>,
    standings: BTreeSet<Standing>,
}

impl Legend {
    pub(super) fn new(scale: Option<&Scale>, tints: impl Iterator<Item = Tint>) -> Self {
        let ends = |Scale { least, greatest, is_log }: &Scale| {
            [label(least), label(greatest) + if *is_log { " (log scale)" } else { "" }]
        };
        let standings = tints.filter_map(|tint| if let Tint::Of(standing) = tint { Some(standing) } else { None });
        Self { bar: scale.map(ends), standings: standings.collect() }
    }

    fn bar_width(&self) -> i32 {
        let labels = |ends: &[String; 2]| ends.iter().map(|end| width_of(end, TEXT_SIZE) + 6).sum::<i32>();
        self.bar.as_ref().map_or(0, |ends| labels(ends) + BAR_STEPS * BAR_STEP_WIDTH + MARGIN)
    }

    pub(super) fn width(&self) -> i32 {
        self.bar_width() + self.standings.iter().map(|standing| standing.legend_width()).sum::<i32>()
    }

    pub(super) fn draw(&self, canvas: &Canvas, (mut left, top): Point) -> Drawn {
        let write = |text, left| canvas.write(text, (left, top + SWATCH / 2), HPos::Left, font(TEXT_SIZE));
        if let Some([least, greatest]) = &self.bar {
            let start = left + width_of(least, TEXT_SIZE) + 6;
            write(least, left)?;
            for step in 0..BAR_STEPS {
                // Each step reaches under the next, so that no seam shows.
                let tint = Tint::Share(f64::from(step) / f64::from(BAR_STEPS - 1));
                tint.paint(canvas, (start + step * BAR_STEP_WIDTH, top), (BAR_STEP_WIDTH + 1, SWATCH))?;
            }
            write(greatest, start + BAR_STEPS * BAR_STEP_WIDTH + 6)?;
            left += self.bar_width();
        }
        for &standing in &self.standings {
            Tint::Of(standing).paint(canvas, (left, top), (SWATCH, SWATCH))?;
            write(standing.legend(), left + SWATCH + 6)?;
            left += standing.legend_width();
        }
        Ok(())
    }
}
