//! Columns as grids of labelled and shaded cells, with a panel for each variant and rule.

use std::collections::BTreeSet;

use super::canvas::{
    Anchor, BLACK, Canvas, Colour, DEEP_BLUE, LIGHT_GREY, ORANGE, Paint, Point, THIN, VERMILION, WHITE, viridis,
};
use super::legend::Key;
use super::page::{Page, Panel, Room};
use super::scale::{Scale, label};
use super::text::{LINE, widest, width_of};
use crate::puzzle::{Board, Variant};
use crate::table::{Measure, Number, Origin, Slice, SliceCell, Status, published};

/// Above the cells, for the word and the numbers.
const TOP: f64 = 2.0 * LINE + 0.1;
/// Between cells.
const SEAM: f64 = 0.12;

/// There is at least one slice and one measure.
pub(super) fn page(slices: &[Slice], measures: &[Measure], shade: Shade, title: Option<&str>) -> Page<Grid> {
    let published = published();
    let scale = (shade == Shade::Value).then(|| Scale::new(slices, &measures[..1])).flatten();
    let is_all_rooks = slices.iter().all(|slice| slice.origin == Origin::Swap(Variant::PLAIN_ROOKS));
    let standing = |spot: &SliceCell, measure: &Measure| {
        let ours = spot.row.filter(|_| measure.is_length());
        let theirs = ours.and_then(|row| published.get(&row.subject));
        if ours.zip(theirs).is_some_and(|(ours, theirs)| ours.answer.intersect(theirs.answer).is_none()) {
            return Standing::Disputed;
        }
        match (measure.of(spot), ours) {
            (Number::Never, _) => Standing::Impossible,
            (Number::Whole(_), _) if theirs.is_some() => Standing::Published,
            (Number::Whole(_), Some(_)) if is_all_rooks => Standing::New,
            (Number::Whole(_) | Number::Real(..), _) => Standing::Exact,
            (Number::Unknown, None) => Standing::Unknown,
            (Number::Unknown, Some(row)) if row.status != Status::Bounded => Standing::Open,
            _ if spot.row.is_none() => Standing::Partial,
            _ => Standing::Bounded,
        }
    };
    let tint = |spot: &SliceCell| {
        // A cell claims no more than its weakest number. One impossible length leaves the board reachable.
        let standings = measures.iter().map(|measure| standing(spot, measure));
        let weakest = standings.filter(|&it| it != Standing::Impossible).max().unwrap_or(Standing::Impossible);
        let share = scale.as_ref().and_then(|scale| scale.share(&measures[0].of(spot)));
        share.filter(|_| weakest != Standing::Disputed).map_or(Tint::Of(weakest), Tint::Share)
    };
    let grids: Vec<_> = slices.iter().map(|slice| Grid::new(slice, measures, tint)).collect();
    let tints = grids.iter().flat_map(|grid| &grid.tiles).map(|tile| tile.tint);
    let standings: BTreeSet<_> =
        tints.filter_map(|tint| if let Tint::Of(it) = tint { Some(it) } else { None }).collect();
    let keys = scale.iter().map(colour_bar).chain(standings.into_iter().map(swatch)).collect();
    Page::of_slices(slices, measures, title, grids, keys)
}

struct GridCell {
    /// Across and down, in cells.
    place: (usize, usize),
    label: String,
    tint: Tint,
}

pub(super) struct Grid {
    rows: Vec<String>,
    cols: Vec<String>,
    tiles: Vec<GridCell>,
    widest_label: f64,
}

impl Grid {
    fn new(slice: &Slice, measures: &[Measure], tint: impl Fn(&SliceCell) -> Tint) -> Self {
        let [rows, cols] = slice.sides();
        let index = |sides: &[usize], side| sides.partition_point(|&other| other < side);
        let tile = |(board, spot): (&Board, &SliceCell)| GridCell {
            place: (index(&cols, board.cols()), index(&rows, board.rows())),
            label: spot.text(measures, label),
            tint: tint(spot),
        };
        let tiles: Vec<_> = slice.spots.iter().map(tile).collect();
        let [rows, cols] = [rows, cols].map(|sides| sides.iter().map(usize::to_string).collect::<Vec<_>>());
        Self { widest_label: widest(tiles.iter().map(|tile| &tile.label).chain(&cols)), tiles, rows, cols }
    }

    /// To the left of the cells.
    fn left(&self) -> f64 {
        LINE + widest(&self.rows) + 0.55
    }

    fn cell_width(&self) -> Room {
        let least = (self.widest_label + 0.45).max(width_of("columns") / self.cols.len() as f64);
        Room { least, best: (least + 0.4).max(3.0) }
    }

    fn cell_height(&self) -> Room {
        let least = (width_of("rows") / self.rows.len() as f64).max(1.3);
        Room { least, best: least.max(2.0) }
    }
}

impl Panel for Grid {
    fn width(&self) -> Room {
        self.cell_width().map(|cell| self.left() + cell * self.cols.len() as f64)
    }

    fn height(&self, width: f64) -> Room {
        // Narrow cells are no higher than they are wide.
        let Room { least, best } = self.cell_height();
        let best = ((width - self.left()) / self.cols.len() as f64 * 0.8).clamp(least, best);
        Room { least, best }.map(|cell| TOP + cell * self.rows.len() as f64)
    }

    fn draw(&self, canvas: &mut Canvas, (x, y): Point, room: Point) {
        /// A small grid does not fill a large page.
        const MAX_GROWTH: f64 = 1.6;
        let (cols, rows) = (self.cols.len() as f64, self.rows.len() as f64);
        let width = ((room.0 - self.left()) / cols).min(MAX_GROWTH * self.cell_width().best);
        let height = ((room.1 - TOP) / rows).min(MAX_GROWTH * self.cell_height().best);
        let (left, top) = (x + (room.0 + self.left() - cols * width) / 2.0, y + TOP);
        let middle = |(across, down)| (left + (across as f64 + 0.5) * width, top + (down as f64 + 0.5) * height);
        canvas.write("columns", (left + cols * width / 2.0, y + LINE / 2.0), Anchor::Middle, BLACK);
        canvas.write("rows", (left - self.left() + 0.5, top + rows * height / 2.0), Anchor::Upward, BLACK);
        for (across, cols) in self.cols.iter().enumerate() {
            canvas.write(cols, (middle((across, 0)).0, y + 1.5 * LINE), Anchor::Middle, BLACK);
        }
        for (down, rows) in self.rows.iter().enumerate() {
            canvas.write(rows, (left - 0.3, middle((0, down)).1), Anchor::End, BLACK);
        }
        for GridCell { place, label, tint } in &self.tiles {
            let ink = tint.paint(canvas, middle(*place), (width - SEAM, height - SEAM));
            canvas.write(label, middle(*place), Anchor::Middle, ink);
        }
    }
}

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
    fn colours(self) -> (Colour, Option<Paint>, Colour) {
        const PALE_BLUE: Colour = 0xb4_de_f5;
        const PALE_ORANGE: Colour = 0xfd_f3_dc;
        const PALE_GREY: Colour = 0xf1_f1_f1;
        match self {
            Self::Published => (DEEP_BLUE, None, WHITE),
            Self::New | Self::Exact => (PALE_BLUE, None, BLACK),
            Self::Bounded | Self::Partial => {
                (PALE_ORANGE, Some(Paint::Stroke(ORANGE, 1.5 * THIN, &[0.3, 0.15])), BLACK)
            }
            Self::Impossible => (PALE_GREY, None, BLACK),
            Self::Open | Self::Unknown => (WHITE, Some(Paint::Stroke(LIGHT_GREY, THIN, &[])), BLACK),
            Self::Disputed => (VERMILION, Some(Paint::Stroke(BLACK, 2.5 * THIN, &[])), WHITE),
        }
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
    fn paint(self, canvas: &mut Canvas, middle: Point, size: Point) -> Colour {
        let (fill, outline, text) = match self {
            Self::Of(standing) => standing.colours(),
            Self::Share(share) => (viridis(1.0 - share), None, if share > 0.45 { WHITE } else { BLACK }),
        };
        [Paint::Fill(fill)].into_iter().chain(outline).for_each(|paint| canvas.rectangle(middle, size, paint));
        text
    }
}

fn swatch(standing: Standing) -> Key {
    Key::new(standing.legend(), 1.0, move |canvas, (x, y)| {
        Tint::Of(standing).paint(canvas, (x + 0.5, y), (1.0, 1.0));
    })
}

fn colour_bar(Scale { least, greatest, is_log }: &Scale) -> Key {
    const STEPS: u32 = 24;
    const STEP: f64 = 0.25;
    let (least, greatest) = (label(least), label(greatest) + if *is_log { " (log scale)" } else { "" });
    let start = width_of(&least) + 0.4;
    Key::new(&greatest, start + f64::from(STEPS + 1) * STEP, move |canvas, (x, y)| {
        canvas.write(&least, (x, y), Anchor::Start, BLACK);
        for step in (0..STEPS).map(f64::from) {
            // Each step reaches under the next, so that no seam shows.
            let middle = (x + start + (step + 1.0) * STEP, y);
            Tint::Share(step / f64::from(STEPS - 1)).paint(canvas, middle, (2.0 * STEP, 1.0));
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::table::{Column, RowTable};

    fn tiles(text: &str, shade: Shade) -> Vec<((usize, usize), String, Tint)> {
        let data = crate::table::TableContents::Rows(RowTable::parse(text, "t").unwrap());
        let grids = page(&data.slices().unwrap(), &[Measure::Ours(Column::Plies)], shade, None);
        grids.panels.into_iter().flat_map(|(_, grid)| grid.tiles).map(|it| (it.place, it.label, it.tint)).collect()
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
