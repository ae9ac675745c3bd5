//! A table as a grid of labelled cells, with one panel for each rule.

use std::collections::BTreeSet;

use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::Figure;
use super::canvas::{Canvas, DEEP_BLUE, Drawn, LIGHT_GREY, ORANGE, Point, TEXT_SIZE, TITLE_SIZE, VERMILION, width_of};
use crate::puzzle::Rule;
use crate::puzzle::answer::{Length, Span};
use crate::table::{Format, Number, Row, Status, Table};

const CELL_HEIGHT: i32 = 28;
const MIN_CELL_WIDTH: i32 = 36;
const MARGIN: i32 = 16;
/// Room for the labels to the left of a panel's cells, and for the title and labels above them.
const LABELS: Point = (52, 76);
const LEGEND_HEIGHT: i32 = 34;
const SWATCH: i32 = 16;
/// Panels stand side by side up to this width, and one above the other beyond it.
const MAX_WIDTH: i32 = 1500;

/// The kinds differ in lightness or outline too, so that they survive a grey printer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Published,
    New,
    Bounded,
    Impossible,
    Open,
    Disputed,
}

impl Kind {
    fn of(row: &Row, length: Length, published: &Table) -> Self {
        let theirs = published.get(row.swap);
        match length.of(row.answer).unwrap_or(Span::UNKNOWN) {
            _ if theirs.is_some_and(|theirs| theirs.answer.intersect(row.answer).is_none()) => Self::Disputed,
            Span::Impossible => Self::Impossible,
            span if span.is_settled() => theirs.map_or(Self::New, |_| Self::Published),
            span if Number::from(span).text(Format::Text).is_empty() && row.status != Status::Bounded => Self::Open,
            _ => Self::Bounded,
        }
    }

    fn legend(self) -> &'static str {
        match self {
            Self::Published => "published",
            Self::New => "new, exact",
            Self::Bounded => "bounded only",
            Self::Impossible => "unreachable",
            Self::Open => "skipped or failed",
            Self::Disputed => "contradicts the published table",
        }
    }

    /// The fill, the outline and the text.
    fn colours(self) -> [RGBColor; 3] {
        const PALE_BLUE: RGBColor = RGBColor(0xbb, 0xe1, 0xf6);
        const PALE_ORANGE: RGBColor = RGBColor(0xfd, 0xf3, 0xdc);
        match self {
            Self::Published => [DEEP_BLUE, DEEP_BLUE, WHITE],
            Self::New => [PALE_BLUE, PALE_BLUE, BLACK],
            Self::Bounded => [PALE_ORANGE, ORANGE, BLACK],
            Self::Impossible => [LIGHT_GREY, LIGHT_GREY, BLACK],
            Self::Open => [WHITE, LIGHT_GREY, BLACK],
            Self::Disputed => [VERMILION, BLACK, WHITE],
        }
    }

    fn paint<B: DrawingBackend>(self, canvas: &Canvas<B>, corner: Point, size: Point) -> Drawn<B> {
        let [fill, outline, _] = self.colours();
        canvas.rectangle(corner, size, fill.filled())?;
        if outline == fill { Ok(()) } else { canvas.rectangle(corner, size, canvas.stroke(outline)) }
    }

    fn legend_width(self) -> i32 {
        SWATCH + 6 + width_of(self.legend(), TEXT_SIZE) + MARGIN
    }
}

struct Cell {
    /// Across and down, in cells.
    place: Point,
    label: String,
    kind: Kind,
}

struct Panel {
    title: String,
    rows: Vec<usize>,
    cols: Vec<usize>,
    cells: Vec<Cell>,
}

impl Panel {
    fn new(table: &Table, rule: Rule, length: Length, published: &Table) -> Self {
        let [rows, cols] = table.sides(rule);
        let index = |sides: &[usize], side| sides.partition_point(|&other| other < side) as i32;
        let cell = |row: &Row| Cell {
            place: (index(&cols, row.swap.board().cols()), index(&rows, row.swap.board().rows())),
            label: match length.of(row.answer).unwrap_or(Span::UNKNOWN) {
                Span::Impossible => "∞".to_owned(),
                span => Some(Number::from(span).text(Format::Markdown))
                    .filter(|text| !text.is_empty())
                    .unwrap_or("?".to_owned()),
            },
            kind: Kind::of(row, length, published),
        };
        let what = match length {
            Length::W => "Fewest plies that leave white to play",
            Length::B => "Fewest plies that leave black to play",
            Length::Plies => "Fewest plies",
        };
        Self { title: format!("{what}, {rule} rule"), cells: table.under(rule).map(cell).collect(), rows, cols }
    }

    fn cell_width(&self) -> i32 {
        self.cells.iter().map(|cell| width_of(&cell.label, TEXT_SIZE) + 8).fold(MIN_CELL_WIDTH, i32::max)
    }

    fn size(&self) -> Point {
        let width = (self.cols.len() as i32 * self.cell_width()).max(width_of(&self.title, TITLE_SIZE));
        (LABELS.0 + width + MARGIN, LABELS.1 + self.rows.len() as i32 * CELL_HEIGHT + MARGIN)
    }

    fn draw<B: DrawingBackend>(&self, canvas: &Canvas<B>, corner: Point) -> Drawn<B> {
        let (left, top, width) = (corner.0 + LABELS.0, corner.1 + LABELS.1, self.cell_width());
        let middle =
            |(across, down): Point| (left + across * width + width / 2, top + down * CELL_HEIGHT + CELL_HEIGHT / 2);
        let font = canvas.font(TEXT_SIZE);
        canvas.write(&self.title, (left, corner.1 + 10), HPos::Left, canvas.font(TITLE_SIZE))?;
        let (across, down) = (self.cols.len() as i32 * width, self.rows.len() as i32 * CELL_HEIGHT);
        canvas.write("columns", (left + across / 2, top - 34), HPos::Center, font.clone())?;
        canvas.write("rows", (left - 42, top + down / 2), HPos::Center, font.transform(FontTransform::Rotate270))?;
        for (across, cols) in (0..).zip(&self.cols) {
            canvas.write(&cols.to_string(), (middle((across, 0)).0, top - 12), HPos::Center, font.clone())?;
        }
        for (down, rows) in (0..).zip(&self.rows) {
            canvas.write(&rows.to_string(), (left - 8, middle((0, down)).1), HPos::Right, font.clone())?;
        }
        for Cell { place, label, kind } in &self.cells {
            let corner = (left + place.0 * width + 1, top + place.1 * CELL_HEIGHT + 1);
            kind.paint(canvas, corner, (width - 2, CELL_HEIGHT - 2))?;
            canvas.write(label, middle(*place), HPos::Center, font.color(&kind.colours()[2]))?;
        }
        Ok(())
    }
}

pub(crate) struct Grids {
    panels: Vec<Panel>,
}

impl Grids {
    pub(crate) fn new(table: &Table, rules: &[Rule], length: Length, published: &Table) -> Self {
        Self { panels: rules.iter().map(|&rule| Panel::new(table, rule, length, published)).collect() }
    }

    fn kinds(&self) -> BTreeSet<Kind> {
        self.panels.iter().flat_map(|panel| &panel.cells).map(|cell| cell.kind).collect()
    }

    /// Each panel's top left corner, and the bottom right corner of them all.
    fn lay_out(&self) -> (Vec<Point>, Point) {
        let sizes: Vec<_> = self.panels.iter().map(Panel::size).collect();
        let is_one_line = sizes.iter().map(|size| size.0).sum::<i32>() <= MAX_WIDTH;
        let (mut corners, mut end) = (Vec::new(), (MARGIN, MARGIN));
        for (width, height) in sizes {
            let corner = if is_one_line { (end.0, MARGIN) } else { (MARGIN, end.1) };
            end = (end.0.max(corner.0 + width), end.1.max(corner.1 + height));
            corners.push(corner);
        }
        (corners, end)
    }
}

impl Figure for Grids {
    fn size(&self) -> Point {
        let (_, (width, height)) = self.lay_out();
        let legend: i32 = self.kinds().into_iter().map(Kind::legend_width).sum();
        (width.max(MARGIN + LABELS.0 + legend), height + LEGEND_HEIGHT)
    }

    fn draw<B: DrawingBackend>(&self, canvas: &Canvas<B>) -> Drawn<B> {
        let (corners, (_, bottom)) = self.lay_out();
        self.panels.iter().zip(corners).try_for_each(|(panel, corner)| panel.draw(canvas, corner))?;
        let mut left = MARGIN + LABELS.0 + 1;
        for kind in self.kinds() {
            kind.paint(canvas, (left, bottom), (SWATCH, SWATCH))?;
            canvas.write(
                kind.legend(),
                (left + SWATCH + 6, bottom + SWATCH / 2),
                HPos::Left,
                canvas.font(TEXT_SIZE),
            )?;
            left += kind.legend_width();
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cells_are_told_apart_by_what_is_known_of_them() {
        let text = "size,w,b,status\n2x2,,,unreachable\n3x2,12,13,exact\n3x3,18,17,exact\n3x4,>=18,>=19,bounded\n\
                    3x5,,,skipped\n6x6,26,27,exact\n7x7,28..30,29..31,bounded";
        let table = Table::parse(text, "t").unwrap();
        let panel = Panel::new(&table, Rule::Alternating, Length::Plies, &crate::table::published());
        let cells: Vec<_> = panel.cells.iter().map(|cell| (cell.place, cell.label.as_str(), cell.kind)).collect();
        let expected = [
            ((0, 0), "∞", Kind::Impossible),
            ((0, 1), "12", Kind::Published),
            ((1, 1), "17", Kind::Disputed),
            ((2, 1), "≥18", Kind::Bounded),
            ((3, 1), "?", Kind::Open),
            ((4, 2), "26", Kind::New),
            ((5, 3), "28–30", Kind::Bounded),
        ];
        assert_eq!(cells, expected);
    }
}
