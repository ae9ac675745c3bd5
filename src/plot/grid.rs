//! One column as grids of labelled and shaded cells, with a panel for each variant and rule, and a legend.

use std::collections::BTreeSet;

use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::canvas::{
    Canvas, DEEP_BLUE, Drawing, Drawn, LIGHT_GREY, MARGIN, ORANGE, Point, TEXT_SIZE, TITLE_SIZE, VERMILION, font,
    stroke, width_of,
};
use super::scale::{Scale, label};
use super::spread::Spread;
use crate::puzzle::{Board, Variant};
use crate::table::{Measure, Number, Origin, Slice, SliceCell, Status, published};

const CELL_HEIGHT: i32 = 28;
const MIN_CELL_WIDTH: i32 = 36;
/// Room for the labels to the left of a panel's cells, and above them.
const LABELS: Point = (52, 48);
const CAPTION_HEIGHT: i32 = 28;
const LEGEND_HEIGHT: i32 = 34;

struct GridCell {
    /// Across and down, in cells.
    place: Point,
    label: String,
    tint: Tint,
}

struct Panel {
    caption: Option<String>,
    rows: Vec<usize>,
    cols: Vec<usize>,
    tiles: Vec<GridCell>,
}

impl Panel {
    fn new(slice: &Slice, caption: Option<String>, measure: &Measure, tint: impl Fn(&SliceCell) -> Tint) -> Self {
        let [rows, cols] = slice.sides();
        let index = |sides: &[usize], side| sides.partition_point(|&other| other < side) as i32;
        let tile = |(board, spot): (&Board, &SliceCell)| {
            let place = (index(&cols, board.cols()), index(&rows, board.rows()));
            GridCell { place, label: label(&measure.of(spot)), tint: tint(spot) }
        };
        Self { caption, tiles: slice.spots.iter().map(tile).collect(), rows, cols }
    }

    fn cell_width(&self) -> i32 {
        self.tiles.iter().map(|tile| width_of(&tile.label, TEXT_SIZE) + 8).fold(MIN_CELL_WIDTH, i32::max)
    }

    fn top(&self) -> i32 {
        LABELS.1 + if self.caption.is_some() { CAPTION_HEIGHT } else { 0 }
    }
}

impl Drawing for Panel {
    fn size(&self) -> Point {
        let caption = self.caption.as_ref().map_or(0, |caption| width_of(caption, TITLE_SIZE));
        let width = (self.cols.len() as i32 * self.cell_width()).max(caption);
        (LABELS.0 + width + MARGIN, self.top() + self.rows.len() as i32 * CELL_HEIGHT + MARGIN)
    }

    fn draw(&self, canvas: &Canvas) -> Drawn {
        let (left, top, width) = (LABELS.0, self.top(), self.cell_width());
        let middle =
            |(across, down): Point| (left + across * width + width / 2, top + down * CELL_HEIGHT + CELL_HEIGHT / 2);
        if let Some(caption) = &self.caption {
            canvas.write(caption, (left, 10), HPos::Left, font(TITLE_SIZE))?;
        }
        let font = font(TEXT_SIZE);
        let (across, down) = (self.cols.len() as i32 * width, self.rows.len() as i32 * CELL_HEIGHT);
        canvas.write("columns", (left + across / 2, top - 34), HPos::Center, font.clone())?;
        canvas.write("rows", (left - 42, top + down / 2), HPos::Center, font.transform(FontTransform::Rotate270))?;
        for (across, cols) in (0..).zip(&self.cols) {
            canvas.write(&cols.to_string(), (middle((across, 0)).0, top - 12), HPos::Center, font.clone())?;
        }
        for (down, rows) in (0..).zip(&self.rows) {
            canvas.write(&rows.to_string(), (left - 8, middle((0, down)).1), HPos::Right, font.clone())?;
        }
        for GridCell { place, label, tint } in &self.tiles {
            let corner = (left + place.0 * width + 1, top + place.1 * CELL_HEIGHT + 1);
            let ink = tint.paint(canvas, corner, (width - 2, CELL_HEIGHT - 2))?;
            canvas.write(label, middle(*place), HPos::Center, font.color(&ink))?;
        }
        Ok(())
    }
}

pub(crate) struct Grids {
    spread: Spread<Panel>,
    legend: Legend,
}

impl Grids {
    /// There is at least one slice.
    pub(crate) fn new(slices: &[Slice], measure: &Measure, shade: Shade, title: Option<&str>) -> Self {
        let published = published();
        let scale = (shade == Shade::Value).then(|| Scale::new(slices, measure)).flatten();
        let is_all_rooks = slices.iter().all(|slice| slice.origin == Origin::Swap(Variant::PLAIN_ROOKS));
        let tint = |spot: &SliceCell| {
            let number = &measure.of(spot);
            let ours = spot.row.filter(|_| measure.is_length());
            let theirs = ours.and_then(|row| published.get(row.swap));
            if ours.zip(theirs).is_some_and(|(ours, theirs)| ours.answer.intersect(theirs.answer).is_none()) {
                return Tint::Of(Standing::Disputed);
            }
            let standing = match (number, ours) {
                (Number::Never, _) => Standing::Impossible,
                (Number::Whole(_), _) if theirs.is_some() => Standing::Published,
                (Number::Whole(_), Some(_)) if is_all_rooks => Standing::New,
                (Number::Whole(_) | Number::Real(..), _) => Standing::Exact,
                (Number::Unknown, None) => Standing::Unknown,
                (Number::Unknown, Some(row)) if row.status != Status::Bounded => Standing::Open,
                _ if spot.row.is_none() => Standing::Partial,
                _ => Standing::Bounded,
            };
            scale.as_ref().and_then(|scale| scale.share(number)).map_or(Tint::Of(standing), Tint::Share)
        };
        let spread = Spread::of_slices(slices, measure, title, MARGIN, |slice, caption| {
            Panel::new(slice, caption, measure, tint)
        });
        let legend =
            Legend::new(scale.as_ref(), spread.panels.iter().flat_map(|panel| &panel.tiles).map(|tile| tile.tint));
        Self { spread, legend }
    }
}

impl Drawing for Grids {
    fn size(&self) -> Point {
        let (width, height) = self.spread.size();
        (width.max(MARGIN + LABELS.0 + self.legend.width()), height + LEGEND_HEIGHT)
    }

    fn draw(&self, canvas: &Canvas) -> Drawn {
        self.spread.draw(canvas)?;
        self.legend.draw(canvas, (MARGIN + LABELS.0 + 1, self.spread.size().1))
    }
}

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
enum Standing {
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
enum Tint {
    Of(Standing),
    /// From 0 for the least value to 1 for the greatest.
    Share(f64),
}

impl Tint {
    /// Gives the colour that text on it should have.
    fn paint(self, canvas: &Canvas, corner: Point, size: Point) -> Drawn<RGBColor> {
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

struct Legend {
    /// The labels at the two ends of a colour bar.
    bar: Option<[String; 2]>,
    standings: BTreeSet<Standing>,
}

impl Legend {
    fn new(scale: Option<&Scale>, tints: impl Iterator<Item = Tint>) -> Self {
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

    fn width(&self) -> i32 {
        self.bar_width() + self.standings.iter().map(|standing| standing.legend_width()).sum::<i32>()
    }

    fn draw(&self, canvas: &Canvas, (mut left, top): Point) -> Drawn {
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::table::{Column, SwapTable};

    fn tiles(text: &str, shade: Shade) -> Vec<(Point, String, Tint)> {
        let data = crate::table::TableContents::SwapTable(SwapTable::parse(text, "t").unwrap());
        let grids = Grids::new(&data.slices().unwrap(), &Measure::Ours(Column::Plies), shade, None);
        grids.spread.panels.into_iter().flat_map(|panel| panel.tiles).map(|it| (it.place, it.label, it.tint)).collect()
    }

    #[test]
    fn cells_are_told_apart_by_what_is_known_of_them() {
        let text = "size,w,b,status\n2x2,,,unreachable\n3x2,12,13,exact\n3x3,18,17,exact\n3x4,>=18,>=19,bounded\n\
                    3x5,,,skipped\n6x6,26,27,exact\n7x7,28..30,29..31,bounded";
        let mut expected = [
            ((0, 0), "∞", Standing::Impossible),
            ((0, 1), "12", Standing::Published),
            ((1, 1), "17", Standing::Disputed),
            ((2, 1), "≥18", Standing::Bounded),
            ((3, 1), "?", Standing::Open),
            ((4, 2), "26", Standing::New),
            ((5, 3), "28–30", Standing::Bounded),
        ]
        .map(|(place, label, standing)| (place, label.to_owned(), Tint::Of(standing)));
        assert_eq!(tiles(text, Shade::Status), expected);
        (expected[1].2, expected[5].2) = (Tint::Share(0.0), Tint::Share(1.0));
        assert_eq!(tiles(text, Shade::Value), expected);
    }

    #[test]
    fn no_other_piece_is_held_to_the_published_table() {
        let expected = ((0, 0), "8".to_owned(), Tint::Of(Standing::Exact));
        assert_eq!(tiles("size,piece,w,b\n3x3,king,8,9\n", Shade::Status), [expected]);
    }
}
