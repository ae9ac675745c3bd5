//! One column as grids of labelled cells, with a panel for each variant and rule.

use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::canvas::{Canvas, Drawing, Drawn, MARGIN, Point, TEXT_SIZE, TITLE_SIZE, font, width_of};
use super::scale::{Scale, label};
use super::shading::{Legend, Shade, Standing, Tint};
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
            GridCell { place, label: label(&spot.number(measure)), tint: tint(spot) }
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
            let number = &spot.number(measure);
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::table::{Column, SwapTable};

    fn tiles(text: &str, shade: Shade) -> Vec<(Point, String, Tint)> {
        let data = crate::table::Contents::SwapTable(SwapTable::parse(text, "t").unwrap());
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
