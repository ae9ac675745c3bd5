//! Curves on shared axes, with their legend.

use std::ops::Range;

use plotters::coord::ranged1d::{AsRangedCoord, ValueFormatter};
use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::canvas::{
    Canvas, DEEP_BLUE, Drawing, Drawn, LIGHT_GREY, MAUVE, ORANGE, Point, SEA_GREEN, SKY_BLUE, TEXT_SIZE, TITLE_SIZE,
    VERMILION, font, stroke, width_of,
};
use super::scale::power_of_ten;

const COLOURS: [RGBColor; 7] = [DEEP_BLUE, ORANGE, SEA_GREEN, VERMILION, SKY_BLUE, MAUVE, BLACK];
/// Polygons around a point. Each serves twice, filled and open.
const MARKERS: [&[Point]; 4] = [
    &[(-3, -3), (3, -3), (3, 3), (-3, 3)],
    &[(0, -4), (4, 3), (-4, 3)],
    &[(0, -4), (4, 0), (0, 4), (-4, 0)],
    &[(0, 4), (4, -3), (-4, -3)],
];
/// The numbers of colours and of markers share no factor, so this many curves all differ in one or the other.
pub(super) const MAX_CURVES: usize = COLOURS.len() * MARKERS.len() * 2;
const MAX_MARKERS_ON_A_CURVE: usize = 60;

const LEGEND_TOP: i32 = 56;
const LEGEND_LINE_HEIGHT: i32 = 18;
const LEGEND_SAMPLE: i32 = 26;
const GOAL: &str = "goal first reached";

pub(super) struct Curve {
    pub(super) label: String,
    /// Chooses the colour and the marker.
    pub(super) look: usize,
    /// The points of each are joined.
    pub(super) runs: Vec<Vec<(u32, f64)>>,
    /// Whether it goes on past its last point.
    pub(super) is_partial: bool,
    /// The place along it at which the goal is first reached.
    pub(super) goal: Option<u32>,
}

#[derive(Clone)]
pub(super) enum Axis {
    /// From 1 to ten to this power.
    Counts(i32),
    /// The points are logarithms already, since their values may pass the largest double.
    Powers(Range<f64>),
    Linear(Range<f64>),
}

pub(crate) struct Chart {
    pub(super) caption: Option<String>,
    /// Without the legend.
    pub(super) size: Point,
    pub(super) across: (&'static str, Range<u32>),
    pub(super) up: (String, Axis),
    pub(super) curves: Vec<Curve>,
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
                self.draw_on(canvas, up.clone(), TICKS.min((up.end - up.start) as usize + 2), &|&power| {
                    power_of_ten(power)
                })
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
