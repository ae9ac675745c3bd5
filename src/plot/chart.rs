//! Curves on a pair of axes, told apart by marker and dashes as well as by colour.

use super::axis::Axis;
use super::canvas::{
    Anchor, BLACK, Canvas, Colour, DEEP_BLUE, LIGHT_GREY, MAUVE, ORANGE, Paint, Point, SEA_GREEN, SKY_BLUE, THIN,
    VERMILION,
};
use super::legend::Key;
use super::page::{Panel, Room};
use super::text::{LINE, widest, width_of, wrap};
use crate::error::{Error, Result};

/// Colours with their dashes, first those that print darkest.
const PENS: [(Colour, &[f64]); 7] = [
    (DEEP_BLUE, &[]),
    (VERMILION, &[0.6, 0.25]),
    (BLACK, &[0.12, 0.2]),
    (SEA_GREEN, &[0.7, 0.2, 0.12, 0.2]),
    (MAUVE, &[0.3, 0.2]),
    (ORANGE, &[1.1, 0.25]),
    (SKY_BLUE, &[0.6, 0.18, 0.12, 0.18, 0.12, 0.18]),
];
const SQUARE: &[Point] = &[(-0.23, -0.23), (0.23, -0.23), (0.23, 0.23), (-0.23, 0.23)];
const DIAMOND: &[Point] = &[(0.0, -0.33), (0.3, 0.0), (0.0, 0.33), (-0.3, 0.0)];
const UP: &[Point] = &[(0.0, -0.35), (0.31, 0.2), (-0.31, 0.2)];
const DOWN: &[Point] = &[(0.0, 0.35), (0.31, -0.2), (-0.31, -0.2)];
const CIRCLE: &[Point] = &[];
/// Each is filled and open in turn.
const MARKERS: [&[Point]; 8] = [CIRCLE, UP, SQUARE, DIAMOND, DOWN, CIRCLE, DIAMOND, SQUARE];
const MARKER_WIDTH: f64 = 0.62;
const PEN_WIDTH: f64 = 0.11;
const SAMPLE_WIDTH: f64 = 2.8;

/// A pen and a marker.
#[derive(Clone, Copy)]
pub(super) struct Look(usize);

impl Look {
    pub(super) fn first(count: usize) -> Result<impl Iterator<Item = Self>> {
        /// The two numbers share no factor, so this many looks all differ in dashes or marker.
        const MAX: usize = PENS.len() * MARKERS.len();
        let error =
            || Error::TooLarge(format!("{count} curves are more than the {MAX} that one figure can tell apart"));
        (count <= MAX).then(|| (0..count).map(Self)).ok_or_else(error)
    }

    fn colour(self) -> Colour {
        PENS[self.0 % PENS.len()].0
    }

    fn draw_line(self, canvas: &mut Canvas, points: &[Point]) {
        canvas.line(points, Paint::Stroke(self.colour(), PEN_WIDTH, PENS[self.0 % PENS.len()].1));
    }

    fn draw_marker(self, canvas: &mut Canvas, (x, y): Point) {
        let is_filled = self.0.is_multiple_of(2);
        let paint = if is_filled { Paint::Fill(self.colour()) } else { Paint::Stroke(self.colour(), 0.09, &[]) };
        match MARKERS[self.0 % MARKERS.len()] {
            [] => canvas.circle((x, y), 0.26, paint),
            corners => canvas.polygon(&corners.iter().map(|(dx, dy)| (x + dx, y + dy)).collect::<Vec<_>>(), paint),
        }
    }

    pub(super) fn key(self, label: &str) -> Key {
        Key::new(label, SAMPLE_WIDTH, move |canvas, (x, y)| {
            self.draw_line(canvas, &[(x, y), (x + SAMPLE_WIDTH, y)]);
            self.draw_marker(canvas, (x + SAMPLE_WIDTH / 2.0, y));
        })
    }
}

fn draw_ring(canvas: &mut Canvas, centre: Point, colour: Colour) {
    canvas.circle(centre, 0.6, Paint::Stroke(colour, PEN_WIDTH, &[]));
}

pub(super) fn goal_key() -> Key {
    Key::new("goal first reached", SAMPLE_WIDTH, |canvas, (x, y)| draw_ring(canvas, (x + SAMPLE_WIDTH / 2.0, y), BLACK))
}

/// Where a curve goes.
#[derive(PartialEq)]
pub(super) struct Trace {
    /// The points of each are joined.
    pub(super) runs: Vec<Vec<(u32, f64)>>,
    /// Whether it goes on past its last point.
    pub(super) is_partial: bool,
    /// The place along it at which the goal is first reached.
    pub(super) goal: Option<u32>,
}

impl Trace {
    /// It breaks where a point is missing.
    pub(super) fn in_runs(points: &[(u32, f64)]) -> Self {
        Self {
            runs: points.chunk_by(|a, b| a.0 + 1 == b.0).map(<[_]>::to_vec).collect(),
            is_partial: false,
            goal: None,
        }
    }

    pub(super) fn points(&self) -> impl Iterator<Item = &(u32, f64)> {
        self.runs.iter().flatten()
    }
}

pub(super) struct Curve {
    pub(super) look: Look,
    pub(super) trace: Trace,
}

pub(super) struct Chart {
    pub(super) across: Axis,
    pub(super) up: Axis,
    pub(super) is_one_of_many: bool,
    pub(super) curves: Vec<Curve>,
}

const TICK: f64 = 0.3;
/// Around the axes: above them for half a label, and below for the ticks, their labels and the name.
const TOP: f64 = 0.2;
const BOTTOM: f64 = TICK + 2.0 * LINE + 0.1;
/// Between the frame and the data, so that no marker is on it.
const INSET: f64 = 0.7;
/// The same to the left and the right, where markers may stand side by side.
const SIDE_INSET: f64 = 1.1;
/// The three dots after a partial curve.
const DOTS: [f64; 3] = [0.7, 1.1, 1.5];

impl Chart {
    /// For a frame of this height: the ticks, the lines of the name, and the width that both take.
    fn left_side(&self, height: f64) -> (Vec<(f64, String)>, Vec<String>, f64) {
        let (ticks, name) = (self.up.near_ticks(((height - 2.0 * INSET) / 1.4).min(10.0)), wrap(&self.up.name, height));
        let width = name.len() as f64 * LINE + widest(ticks.iter().map(|tick| &tick.1)) + TICK + 0.4;
        (ticks, name, width)
    }

    /// Of a frame beside which the name takes at most two lines.
    fn least_height(&self) -> f64 {
        (7..).map(f64::from).find(|&height| wrap(&self.up.name, height).len() <= 2).unwrap_or_default()
    }

    /// Between the data and the right end of the frame.
    fn right_inset(&self) -> f64 {
        let dots = if self.curves.iter().any(|curve| curve.trace.is_partial) { DOTS[2] + 0.3 } else { SIDE_INSET };
        dots.max(width_of(&self.across.ends[1].to_string()) / 2.0)
    }

    /// `step` is the distance between two whole numbers across.
    fn draw_curves(&self, canvas: &mut Canvas, step: f64, place: impl Fn(&(u32, f64)) -> Point) {
        // Where markers would touch, the curves take turns to have one.
        let stride = if step > 1.2 { 1 } else { (3.0 / step).ceil() as usize };
        let mut markers = Vec::new();
        for (turn, Curve { look, trace }) in self.curves.iter().enumerate() {
            for run in &trace.runs {
                let points: Vec<_> = run.iter().map(&place).collect();
                look.draw_line(canvas, &points);
                let phase = (turn * stride.div_ceil(self.curves.len()) % stride).min(run.len().saturating_sub(1));
                markers.extend(points.iter().skip(phase).step_by(stride).map(|&point| (point, *look)));
            }
            if let Some((x, y)) = trace.points().last().filter(|_| trace.is_partial).map(&place) {
                DOTS.iter().for_each(|along| canvas.circle((x + along, y), 0.11, Paint::Fill(look.colour())));
            }
            let at_goal = trace.points().filter(|point| Some(point.0) == trace.goal);
            at_goal.for_each(|point| draw_ring(canvas, place(point), look.colour()));
        }
        // Markers that would cover each other stand side by side, each still nearest to its own place.
        markers.sort_by(|(a, _), (b, _)| a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1)));
        for pile in markers.chunk_by(|(a, _), (b, _)| a.0 == b.0 && b.1 - a.1 < MARKER_WIDTH / 4.0) {
            let gaps = (pile.len() - 1) as f64;
            let width = (gaps * MARKER_WIDTH).min(0.7 * step).min(2.0 * SIDE_INSET - 1.5 * MARKER_WIDTH);
            for (at, ((x, y), look)) in pile.iter().enumerate() {
                look.draw_marker(canvas, (x + (at as f64 - gaps / 2.0) * width / gaps.max(1.0), *y));
            }
        }
    }
}

impl Panel for Chart {
    fn width(&self) -> Room {
        // A taller frame has more ticks, whose labels may be longer.
        let left = [self.least_height(), 40.0].map(|height| self.left_side(height).2).into_iter().fold(0.0, f64::max);
        let least = left + SIDE_INSET + 6.0 + self.right_inset();
        Room { least, best: least.max(if self.is_one_of_many { 32.0 } else { 56.0 }) }
    }

    fn height(&self, width: f64) -> Room {
        let least = self.least_height();
        Room { least, best: least.max(0.6 * width).max(12.0) }.map(|frame| TOP + frame + BOTTOM)
    }

    fn draw(&self, canvas: &mut Canvas, corner: Point, (width, height): Point) {
        let (top, bottom) = (corner.1 + TOP, corner.1 + height - BOTTOM);
        if self.curves.is_empty() {
            return canvas.write(
                "nothing to draw",
                (corner.0 + width / 2.0, (top + bottom) / 2.0),
                Anchor::Middle,
                BLACK,
            );
        }
        let (ticks, name, side) = self.left_side(bottom - top);
        let (left, right) = (corner.0 + side, corner.0 + width);
        let ([first, last], length) = (self.across.ends, right - self.right_inset() - left - SIDE_INSET);
        let step = length / (last - first).max(1.0);
        let across = |x: f64| left + SIDE_INSET + length / 2.0 + (x - (first + last) / 2.0) * step;
        let (lowest, highest) = (ticks[0].0.min(self.up.ends[0]), ticks[ticks.len() - 1].0.max(self.up.ends[1]));
        let up = |y: f64| bottom - INSET - (y - lowest) / (highest - lowest) * (bottom - top - 2.0 * INSET);

        let [rule, ink] = [LIGHT_GREY, BLACK].map(|colour| Paint::Stroke(colour, THIN, &[]));
        for (y, label) in &ticks {
            canvas.line(&[(left, up(*y)), (right, up(*y))], rule);
            canvas.line(&[(left - TICK, up(*y)), (left, up(*y))], ink);
            canvas.write(label, (left - TICK - 0.2, up(*y)), Anchor::End, BLACK);
        }
        let ticks = self.across.ticks((length / (width_of(&last.to_string()) + 0.5)).min(16.0));
        for (x, label) in ticks.iter().filter(|(x, _)| (first..=last).contains(x)) {
            canvas.line(&[(across(*x), bottom), (across(*x), bottom + TICK)], ink);
            canvas.write(label, (across(*x), bottom + TICK + 0.1 + LINE / 2.0), Anchor::Middle, BLACK);
        }
        canvas.line(&[(left, top), (left, bottom), (right, bottom)], ink);
        canvas.write(&self.across.name, ((left + right) / 2.0, bottom + BOTTOM - LINE / 2.0), Anchor::Middle, BLACK);
        for (at, line) in name.iter().enumerate() {
            canvas.write(line, (corner.0 + 0.5 + at as f64 * LINE, (top + bottom) / 2.0), Anchor::Upward, BLACK);
        }
        self.draw_curves(canvas, step, |&(x, y)| (across(x.into()), up(y)));
    }
}
