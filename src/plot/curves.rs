//! Curves on shared axes, with their legend: censuses by ply, and any column against a side of the board.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use plotters::coord::ranged1d::{AsRangedCoord, ValueFormatter};
use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::canvas::{
    Canvas, DEEP_BLUE, Drawing, Drawn, LIGHT_GREY, MAUVE, ORANGE, Point, SEA_GREEN, SKY_BLUE, TEXT_SIZE, TITLE_SIZE,
    VERMILION, font, printable, stroke, width_of,
};
use super::scale::{Scale, power_of_ten};
use super::spread::Spread;
use crate::error::{Error, Result};
use crate::puzzle::{Board, Variant};
use crate::table::{Census, Measure, Origin, Schema, Slice};

const CHART: Point = (760, 520);
/// For one of several.
const SMALL_CHART: Point = (480, 360);
const MAX_NAME: usize = 40;

/// The side of the board that curves are drawn against.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Against {
    /// A curve for each number of columns
    Rows,
    /// A curve for each number of rows
    Cols,
}

fn check_count(curves: usize) -> Result<()> {
    if curves > MAX_CURVES {
        return Err(Error::TooLarge(format!(
            "{curves} curves are more than the {MAX_CURVES} that one figure can tell apart"
        )));
    }
    Ok(())
}

/// There is at least one census.
pub(crate) fn by_ply(censuses: &[Census], title: Option<&str>) -> Result<Spread<Chart>> {
    check_count(censuses.len())?;
    let rule = Some(censuses[0].subject.rule).filter(|&rule| censuses.iter().all(|it| it.subject.rule == rule));
    let is_one_origin = censuses.iter().all(|it| it.subject.origin == censuses[0].subject.origin);
    let curve = |(look, census): (usize, &Census)| {
        let (origin, board, _, fingerprint) = census.subject.key();
        let points: Vec<_> = census.points().filter(|&(_, count)| count > 0.0).collect();
        let is_partial = census.is_partial(Schema::ByPly);
        let shares_board = |other: &&Census| (other.subject.board, other.subject.rule) == (board, census.subject.rule);
        let is_namesake = |other: &Census| {
            shares_board(&other) && other.subject.origin == *origin && other.subject.fingerprint != fingerprint
        };
        let name = match origin {
            Origin::Swap(Variant::PLAIN_ROOKS) if is_one_origin => None,
            Origin::Unknown if is_one_origin && censuses.iter().filter(shares_board).count() == 1 => None,
            Origin::Unknown => Some(format!("({})", shortened(&census.source))),
            origin => Some(shortened(&origin.to_string())),
        };
        let parts = [
            Some(format!("{}×{}", board.rows(), board.cols())),
            rule.is_none().then(|| census.subject.rule.to_string()),
            name,
            fingerprint.filter(|_| censuses.iter().any(is_namesake)).map(|hash| format!("p{hash:016x}")),
            is_partial.then(|| "(partial)".to_owned()),
        ];
        let label = parts.into_iter().flatten().collect::<Vec<_>>().join(" ");
        Curve { label, look, runs: vec![points], is_partial, goal: census.goal.ply }
    };
    let curves: Vec<_> = censuses.iter().enumerate().map(curve).collect();
    let points = curves.iter().flat_map(|curve| &curve.runs[0]);
    let last_ply = points.clone().map(|point| point.0).max().unwrap_or(0);
    let top_power = points.map(|point| point.1).fold(1.0, f64::max).log10().floor() as i32 + 1;
    let caption = format!("Configurations by ply{}", rule.map(|rule| format!(", {rule} rule")).unwrap_or_default());
    let chart = Chart {
        caption: title.is_none().then_some(caption),
        size: CHART,
        across: ("ply", 0..last_ply + 1),
        up: ("configurations first reached (log scale)".to_owned(), Axis::Counts(top_power)),
        curves,
    };
    Ok(Spread::single(title, chart))
}

/// Names that are alike mostly differ at their end.
fn shortened(name: &str) -> String {
    let letters: Vec<_> = printable(name).chars().collect();
    String::from_iter(&letters[letters.len().saturating_sub(MAX_NAME)..])
}

/// Only exact values are drawn, and a curve breaks where one is missing.
pub(crate) fn against(
    slices: &[Slice],
    measure: &Measure,
    against: Against,
    title: Option<&str>,
) -> Result<Spread<Chart>> {
    let scale = Scale::new(slices, measure)
        .ok_or_else(|| Error::input(format!("there is no exact value of {} to draw", measure.name())))?;
    let sides = |board: &Board| {
        if against == Against::Rows { (board.rows(), board.cols()) } else { (board.cols(), board.rows()) }
    };
    let boards = slices.iter().flat_map(|slice| slice.spots.keys()).map(sides);
    let (along, fixed): (BTreeSet<_>, BTreeSet<_>) = boards.unzip();
    check_count(fixed.len())?;
    let across = along.first().map_or(0, |&side| side as u32 - 1)..along.last().map_or(0, |&side| side as u32 + 1);
    let [least, greatest] = scale.ends();
    let (name, room) = (printable(&measure.name()), 0.05 * (greatest - least.min(0.0)).max(0.001));
    let up = match scale.is_log {
        true => (name + " (log scale)", Axis::Powers(least.floor() - 0.15..greatest.floor() + 1.02)),
        false => (name, Axis::Linear(least.min(0.0)..greatest + room)),
    };
    let chart = |slice: &Slice, caption| {
        let mut points: BTreeMap<usize, Vec<(u32, f64)>> = BTreeMap::new();
        for (board, spot) in &slice.spots {
            let (x, side) = sides(board);
            if let Some(y) = scale.place(&measure.of(spot)) {
                points.entry(side).or_default().push((x as u32, y));
            }
        }
        let curve = |(side, points): (usize, Vec<(u32, f64)>)| Curve {
            label: if against == Against::Rows { format!("{side} columns") } else { format!("{side} rows") },
            look: fixed.range(..side).count(),
            runs: points.chunk_by(|a, b| a.0 + 1 == b.0).map(<[_]>::to_vec).collect(),
            is_partial: false,
            goal: None,
        };
        Chart {
            caption,
            size: if slices.len() > 2 { SMALL_CHART } else { CHART },
            across: (if against == Against::Rows { "rows" } else { "columns" }, across.clone()),
            up: up.clone(),
            curves: points.into_iter().map(curve).collect(),
        }
    };
    Ok(Spread::of_slices(slices, measure, title, 0, chart))
}

const COLOURS: [RGBColor; 7] = [DEEP_BLUE, ORANGE, SEA_GREEN, VERMILION, SKY_BLUE, MAUVE, BLACK];
/// Polygons around a point. Each serves twice, filled and open.
const MARKERS: [&[Point]; 4] = [
    &[(-3, -3), (3, -3), (3, 3), (-3, 3)],
    &[(0, -4), (4, 3), (-4, 3)],
    &[(0, -4), (4, 0), (0, 4), (-4, 0)],
    &[(0, 4), (4, -3), (-4, -3)],
];
/// The numbers of colours and of markers share no factor, so this many curves all differ in one or the other.
const MAX_CURVES: usize = COLOURS.len() * MARKERS.len() * 2;
const MAX_MARKERS_ON_A_CURVE: usize = 60;

const LEGEND_TOP: i32 = 56;
const LEGEND_LINE_HEIGHT: i32 = 18;
const LEGEND_SAMPLE: i32 = 26;
const GOAL: &str = "goal first reached";

struct Curve {
    label: String,
    /// Chooses the colour and the marker.
    look: usize,
    /// The points of each are joined.
    runs: Vec<Vec<(u32, f64)>>,
    /// Whether it goes on past its last point.
    is_partial: bool,
    /// The place along it at which the goal is first reached.
    goal: Option<u32>,
}

#[derive(Clone)]
enum Axis {
    /// From 1 to ten to this power.
    Counts(i32),
    /// The points are logarithms already, since their values may pass the largest double.
    Powers(Range<f64>),
    Linear(Range<f64>),
}

pub(crate) struct Chart {
    caption: Option<String>,
    /// Without the legend.
    size: Point,
    across: (&'static str, Range<u32>),
    up: (String, Axis),
    curves: Vec<Curve>,
}

impl Chart {
    fn legend(&self) -> impl Iterator<Item = &str> {
        let goal = self.curves.iter().any(|curve| curve.goal.is_some()).then_some(GOAL);
        self.curves.iter().map(|curve| curve.label.as_str()).chain(goal)
    }

    fn legend_column_width(&self) -> i32 {
        self.legend().map(|label| width_of(label, TEXT_SIZE)).max().unwrap_or(0) + LEGEND_SAMPLE + 20
    }

    fn legend_lines(&self) -> usize {
        ((self.size.1 - LEGEND_TOP) / LEGEND_LINE_HEIGHT - 1) as usize
    }

    /// The size of the axes, which grow to hold the caption.
    fn frame(&self) -> Point {
        (self.size.0.max(self.caption.as_ref().map_or(0, |caption| width_of(caption, TITLE_SIZE) + 32)), self.size.1)
    }

    fn draw_legend(&self, canvas: &Canvas) -> Drawn {
        let column_width = self.legend_column_width();
        for (index, label) in self.legend().enumerate() {
            let left = self.frame().0 + (index / self.legend_lines()) as i32 * column_width;
            let middle = LEGEND_TOP + (index % self.legend_lines()) as i32 * LEGEND_LINE_HEIGHT;
            let sample = [0, LEGEND_SAMPLE / 2, LEGEND_SAMPLE].map(|along| (left + along, middle));
            match self.curves.get(index) {
                Some(curve) => draw_line(canvas, curve.look, &sample, &sample[1..2])?,
                None => draw_ring(canvas, sample[1], BLACK)?,
            }
            canvas.write(label, (left + LEGEND_SAMPLE + 6, middle), HPos::Left, font(TEXT_SIZE))?;
        }
        Ok(())
    }

    fn draw_on<Y>(&self, canvas: &Canvas, up: Y, ticks: usize, tick: &dyn Fn(&f64) -> String) -> Drawn
    where
        Y: AsRangedCoord<Value = f64, CoordDescType: ValueFormatter<f64>>,
    {
        let area = canvas.part((0, 0), self.frame()).area;
        let mut builder = ChartBuilder::on(&area);
        if let Some(caption) = &self.caption {
            builder.caption(caption, font(TITLE_SIZE));
        }
        let mut chart = builder
            .margin(16)
            .x_label_area_size(44)
            .y_label_area_size(62)
            .build_cartesian_2d(self.across.1.clone(), up)?;
        chart
            .configure_mesh()
            .max_light_lines(1)
            .light_line_style(TRANSPARENT)
            .bold_line_style(stroke(LIGHT_GREY))
            .axis_style(stroke(BLACK))
            .set_all_tick_mark_size(5)
            .label_style(font(TEXT_SIZE))
            .x_desc(self.across.0)
            .y_desc(&self.up.0)
            .y_labels(ticks)
            .y_label_formatter(tick)
            .draw()?;
        let base = canvas.area.get_base_pixel();
        let pixel = |point| {
            let (x, y) = chart.backend_coord(point);
            (x - base.0, y - base.1)
        };
        for Curve { look, runs, is_partial, goal, .. } in &self.curves {
            let colour = COLOURS[look % COLOURS.len()];
            for run in runs {
                let pixels: Vec<_> = run.iter().map(pixel).collect();
                draw_line(canvas, *look, &pixels, pixels.iter().step_by(pixels.len() / MAX_MARKERS_ON_A_CURVE + 1))?;
            }
            if let Some((x, y)) = runs.last().and_then(|run| run.last()).map(pixel).filter(|_| *is_partial) {
                for along in [9, 15, 21] {
                    canvas.area.draw(&Circle::new((x + along, y), 2, colour.filled()))?;
                }
            }
            let mut at_goal = runs.iter().flatten().filter(|point| Some(point.0) == *goal);
            at_goal.try_for_each(|point| draw_ring(canvas, pixel(point), colour))?;
        }
        self.draw_legend(canvas)
    }
}

impl Drawing for Chart {
    fn size(&self) -> Point {
        let (width, height) = self.frame();
        (width + self.legend().count().div_ceil(self.legend_lines()) as i32 * self.legend_column_width(), height)
    }

    fn draw(&self, canvas: &Canvas) -> Drawn {
        const TICKS: usize = 10;
        match self.up.1.clone() {
            Axis::Counts(top) => {
                let up = (0.5..1.05 * 10_f64.powi(top)).log_scale();
                self.draw_on(canvas, up, top as usize + 2, &|count| power_of_ten(count.log10()))
            }
            Axis::Powers(up) => {
                let ticks = TICKS.min((up.end - up.start) as usize + 2);
                self.draw_on(canvas, up, ticks, &|&power| power_of_ten(power))
            }
            // Rounded, so that no tick reads 0.30000000000000004.
            Axis::Linear(up) => {
                self.draw_on(canvas, up, TICKS, &|&value| ((value * 1e6).round() / 1e6 + 0.0).to_string())
            }
        }
    }
}

/// Draws a line through `pixels` in the look of curve number `index`.
fn draw_line<'a>(
    canvas: &Canvas,
    index: usize,
    pixels: &[Point],
    marked: impl IntoIterator<Item = &'a Point>,
) -> Drawn {
    let colour = COLOURS[index % COLOURS.len()];
    let fill = if (index / MARKERS.len()).is_multiple_of(2) { colour } else { WHITE };
    canvas.area.draw(&PathElement::new(pixels, stroke(colour)))?;
    for (x, y) in marked {
        let marker = MARKERS[index % MARKERS.len()];
        let corners = marker.iter().cycle().map(|(dx, dy)| (x + dx, y + dy));
        let outline: Vec<_> = corners.take(marker.len() + 1).collect();
        canvas.area.draw(&Polygon::new(outline.clone(), fill))?;
        canvas.area.draw(&PathElement::new(outline, stroke(colour)))?;
    }
    Ok(())
}

fn draw_ring(canvas: &Canvas, centre: Point, colour: RGBColor) -> Drawn {
    canvas.area.draw(&Circle::new(centre, 8, colour.stroke_width(2)))
}
